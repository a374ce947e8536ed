"""PHP's statements and expressions."""

import re

import tree_sitter_php
from tree_sitter import Node

from ctxd.languages.builder import first_line
from ctxd.languages.declaring_calls import PHP_TESTS
from ctxd.languages.facts import (
    FILE,
    HOLE,
    LOCAL,
    UNKNOWN,
    Call,
    Either,
    Element,
    Expected,
    Index,
    Literal,
    Member,
    Name,
    Ref,
    This,
    TypeOf,
)
from ctxd.languages.grammars.php_definitions import PhpDefinitions
from ctxd.languages.grammars.php_types import tags_in, variable_in
from ctxd.languages.walk import on, parts

_PROPERTIES = (
    "member_access_expression",
    "nullsafe_member_access_expression",
    "scoped_property_access_expression",
)
_TEXT_PIECES = ("string_content", "escape_sequence", "nowdoc_string")
_DOTTED = re.compile(r"[\w.-]+")
_FUNCTION_NAME = re.compile(r"[a-z]+_\w+")


class Php(PhpDefinitions):
    GRAMMAR = tree_sitter_php.language_php
    TEXT = {
        "string": "string",
        "encapsed_string": "string",
        "heredoc_body": "string",
        "nowdoc_body": "string",
        "comment": "comment",
        "text": "markup",
    }
    CALLBACKS = frozenset({"anonymous_function", "arrow_function"})
    RULES = {
        "statements": "compound_statement colon_block case_statement default_statement",
        "returning": "return_statement",
        "last": "parenthesized_expression named_type optional_type clone_expression by_ref "
        "error_suppression_expression match_conditional_expression match_default_expression "
        "match_expression",
        "any_part": "union_type intersection_type disjunctive_normal_form_type type_list "
        "match_block",
        "stepping": "update_expression",
        "skip": "named_label_statement goto_statement declare_directive",
    }
    LANDMARKS = {
        "raises": "throw_expression",
        "catches": "catch_clause",
        "branches": "if_statement else_if_clause else_clause case_statement "
        "match_conditional_expression conditional_expression",
        "loops": "for_statement foreach_statement while_statement do_statement",
        "returns": "return_statement",
        "cleanups": "finally_clause",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._annotated: dict[str, tuple[int, Ref]] = {}  # by `@var`, with the comment's line

    @on("comment")
    def annotation(self, node: Node) -> Ref:
        """`/** @var A $a */` types a variable, both as it is and as it is next assigned."""
        if (self.in_function or not self.in_type) and "@var" in (text := self.text(node)):
            for _, tokens in (found for found in tags_in(text) if found[0] == "var"):
                name = variable_in(tokens)
                if tokens[0] == name:
                    tokens.popleft()
                if value := self.doc_type(tokens):
                    self.declare(name, value)
                    self._annotated[name] = node.end_point[0] + 1, value
        self.note_doc(node)
        return self.comment(node)

    # Variables and members

    @on("variable_name")
    def variable_name(self, node: Node) -> Ref:
        name = self.text(node)
        local = self.locals.get(name)
        return self.this(node) if name == "$this" else local.value if local else UNKNOWN

    def _receiver(self, node: Node) -> Ref:
        """A variable's name is kept, as a hint to the type of what it holds."""
        value = self.visit(node) or self.emit(Either([]))
        if node.type == "variable_name" and (name := self.text(node)) != "$this":
            self.detail.labels[value] = name
            if name not in self.locals:
                self.declare(name, value)
            self.locals[name].value = value
        return value

    @on(*_PROPERTIES, "class_constant_access_expression")
    def selected(self, node: Node) -> Ref:
        return self._member(node, node.child_by_field_name("name") or node.children[-1])

    def _member(self, node: Node, name: Node) -> Ref:
        of = self._receiver(node.children[0])
        if node.type == "scoped_property_access_expression" and name.type == "variable_name":
            name = name.children[-1]
        if name.type == "name" and not name.named_child_count:
            return self.member(of, name)
        (self.walk if name.type == "name" else self.visit)(name)  # it is computed
        return UNKNOWN

    @on("subscript_expression")
    def subscript(self, node: Node) -> Ref:
        of, *keys = self.each(node)
        return of and self.emit(Index(of, keys))

    # Calls

    @on("function_call_expression")
    def function_call(self, node: Node) -> Ref:
        named, arguments = node.children[0], node.child_by_field_name("arguments")
        given = [argument.children[-1] for argument in parts(arguments) if argument.child_count]
        if self.text(named) == "compact":  # an array of the variables that it names
            held = (self.locals.get(f"${self.text(name)[1:-1]}") for name in given)
            values = [local.value if local else UNKNOWN for local in held]
            return self.mapping(list(zip(map(self.visit, given), values, strict=True)))
        is_test = (
            self.text(named) in PHP_TESTS and len(given) == 2 and given[1].type in self.CALLBACKS
        )
        if not is_test or self.scope != FILE:
            return self._apply(self.visit(named), arguments)
        with self.define("function", named, node, given[1].child_by_field_name("body")) as symbol:
            symbol.name = f"{symbol.name} {self.text(given[0])}"
            self.detail.value = self.closure(given[1])
        return UNKNOWN

    @on("require_expression require_once_expression include_expression include_once_expression")
    def inclusion(self, node: Node) -> Ref:
        call = Call(self.name("require", node.children[0]), [])
        self.emit(call)
        call.arguments += self.each(node)
        return UNKNOWN

    @on("member_call_expression nullsafe_member_call_expression scoped_call_expression")
    def method_call(self, node: Node) -> Ref:
        callee = self._member(node, node.child_by_field_name("name") or node.children[-1])
        return self._apply(callee, node.child_by_field_name("arguments"))

    @on("object_creation_expression")
    def new(self, node: Node) -> Ref:
        written, *_ = parts(node) or [node.children[0]]
        around = written if written.type == "anonymous_class" else node
        arguments = next((part for part in parts(around) if part.type == "arguments"), None)
        made = self.visit(written)
        if type(self.table[made]) is TypeOf:
            self._apply(self.constructor(made, written), arguments)
            return self.instance(made)
        return self._apply(made, arguments)

    @on("attribute")
    def applied_attribute(self, node: Node) -> Ref:
        named, arguments = self.visit(node.children[0]), node.child_by_field_name("parameters")
        return self._apply(named, arguments) if arguments else named

    def _apply(self, callee: Ref, arguments: Node | None) -> Ref:
        call = Call(callee, [])
        ref = self.emit(call)
        for argument in parts(arguments):
            if argument.type != "argument":  # `f(...)` is the function itself
                call.counted = False
                return callee
            given = argument.children[-1]
            call.counted &= given.type != "variadic_unpacking"
            is_callback = given.type in self.CALLBACKS
            value = self.visit_as(
                given, is_callback and self.emit(Expected(ref, len(call.arguments)))
            )
            if name := argument.child_by_field_name("name"):
                call.keywords = (call.keywords or {}) | {self.text(name): value}
            else:
                call.arguments.append(value)
            if type(literal := self.table[value]) is Literal and _DOTTED.fullmatch(literal.text):
                self.mentions.add(literal.text)  # it may name a template
            if given.type == "string" and _FUNCTION_NAME.fullmatch(text := self.text(given)[1:-1]):
                self.mentions.add(text)  # as a callback, a function may be named by a string
                self.emit(
                    Name(text, first_line(given), given.start_point[1] + 1, self.scope, LOCAL)
                )
        return ref

    @on("variadic_unpacking")
    def spread(self, node: Node) -> Ref:
        return self.emit(Element(self.last(node)))

    @on("yield_expression")
    def yielding(self, node: Node) -> Ref:
        for given in parts(node):
            is_one = given.type == "array_element_initializer"
            self.returned.append(
                self.builtin("list", self.last(given)) if is_one else self.visit(given)
            )
        return UNKNOWN

    # Assignment

    @on("assignment_expression reference_assignment_expression")
    def assignment(self, node: Node) -> Ref:
        value = self.field(node, "right")
        self._store(node.children[0], value)
        return value

    @on("augmented_assignment_expression")
    def update(self, node: Node) -> Ref:
        target, value = node.children[0], self.field(node, "right")
        if node.children[1].type != "??=":
            self.write(target)
            return UNKNOWN
        if target.type == "variable_name":
            value = self.either([self.visit(target), value])
        return self.either([value, self._store(target, value)])

    @on("static_variable_declaration")
    def static_variable(self, node: Node) -> Ref:
        return self._store(node.children[0], self.field(node, "value"))

    def _store(self, target: Node, value: Ref) -> Ref:
        if target.type == "variable_name":
            self._set_variable(target, value)
        elif target.type in _PROPERTIES:
            return self._set_property(target, value)
        elif target.type == "subscript_expression":
            container, *keys = parts(target)
            for key in keys:
                self.visit(key)
            filled = value and self.builtin("list", value)
            is_variable = container.type == "variable_name"
            self._store(
                container, self.either([self.visit(container), filled]) if is_variable else filled
            )
        elif target.type in ("list_literal", "by_ref"):
            each = value if target.type == "by_ref" else value and self.emit(Element(value))
            for part in parts(target):
                self._store(part, each)
        else:
            self.visit(target)
        return UNKNOWN

    def _set_variable(self, target: Node, value: Ref) -> None:
        name = self.text(target)
        line, annotated = self._annotated.pop(name if name in self._annotated else "", (0, UNKNOWN))
        if annotated and first_line(target) <= line + 1:
            self.declare(name, self.refined(annotated, value))
        elif local := self.locals.get(name):
            self.assign(local, value)
        else:
            self.declare(name, value)

    def _set_property(self, target: Node, value: Ref) -> Ref:
        ref = self.write(target, value)
        member = self.table[ref]
        is_own = type(member) is Member and type(self.table[member.of]) in (This, TypeOf)
        if is_own and type(member) is Member and member.name not in self.typed_fields:
            self.set_field(member.name, value)
        return ref

    # Control flow

    @on("if_statement else_if_clause conditional_expression")
    def choice(self, node: Node) -> Ref:
        condition, self.narrowings = node.child_by_field_name("condition"), []
        tested = self.visit(condition)
        if condition and re.search(r"!(?!=)", self.text(condition)):
            self.narrowings = []
        body = node.child_by_field_name("body")
        with self.tests_passed():
            value = self.visit(body) if body else tested
        return self.either([value, *map(self.visit, node.children_by_field_name("alternative"))])

    @on("foreach_statement")
    def loop(self, node: Node) -> Ref:
        items, *rest = parts(node)
        each = self.emit(Element(self.visit(items)))
        for target in rest[:1]:
            *keys, held = parts(target) if target.type == "pair" else [target]
            for name in (*keys, held):
                self.locals.pop(self.text(name), None)
                self._store(name, each if name is held else self.builtin("string"))
        for body in rest[1:]:
            self.visit(body)
        return UNKNOWN

    @on("catch_clause")
    def catch(self, node: Node) -> Ref:
        caught = self.typed(node)
        if name := node.child_by_field_name("name"):
            self.declare(self.text(name), caught)
        self.field(node, "body")
        return UNKNOWN

    @on("binary_expression")
    def binary(self, node: Node) -> Ref:
        return self.chain(node, self._operation)

    def _operation(self, node: Node, left: Ref, right: Ref) -> Ref:
        match (node.child_by_field_name("operator") or node).type:
            case "??" | "+":
                return self.either([left, right])
            case ".":
                return self.joined("string", left, right, node)
            case "instanceof":
                self.narrow(self.text(node.children[0]), right)
        return UNKNOWN

    # Literals

    @on("string encapsed_string heredoc_body nowdoc_body")
    def string(self, node: Node) -> Ref:
        text, holes = "", []
        for piece in node.named_children:
            if piece.type in _TEXT_PIECES:
                text += self.text(piece).replace("\\\\", "\\")
            else:
                text += HOLE
                holes.append(self.visit(piece))
        return self.literal("string", text, node, holes)

    @on("boolean")
    def truth(self, node: Node) -> Ref:
        return self.literal("bool", self.text(node).lower(), node)

    @on("array_creation_expression")
    def array(self, node: Node) -> Ref:
        written = parts(node)
        entries = [
            (UNKNOWN, *self.each(entry))[-2:] for entry in written if entry.named_child_count
        ]
        if any(entry.named_child_count > 1 for entry in written):
            return self.mapping([(key, value) for key, value in entries])
        if len(entries) == 2:
            self._note_callable(entries[0][1], entries[1][1], written[1])
        return self.builtin("list", self.either(value for _, value in entries))

    def _note_callable(self, of: Ref, name: Ref, written: Node) -> None:
        """`[$object, 'method']` names a method."""
        method = self.table[name]
        if (
            type(method) is Literal
            and method.text.isidentifier()
            and of
            and type(self.table[of]) is not Literal
        ):
            self.emit(Call(self.named_member(of, method.text, written), [], counted=False))
