"""Python's variables, expressions and annotations."""

import re

import tree_sitter_python
from tree_sitter import Node

from ctxd.languages.facts import (
    HOLE,
    UNKNOWN,
    Call,
    Element,
    Index,
    Literal,
    Member,
    Part,
    Ref,
    Super,
    This,
    TypeOf,
    TypeParameter,
    Unwrap,
)
from ctxd.languages.grammars.python_definitions import PythonDefinitions
from ctxd.languages.lowering import on, parts
from ctxd.model import Kind, Symbol

_DOTTED_NAME = re.compile(r"[^\W\d][\w.]*")
_LONGEST_COMMENT = 100  # lines
_LONG_COMMENT = re.compile(rb"(?:\n[ \t]*+(?:#.*+)?(?=\n)){%d,}+" % _LONGEST_COMMENT)
_FORMAT_FIELD = re.compile(r"%(?:\(\w+\))?[sdr]|\{\w*\}")
_UNPACKING = {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"}


class Python(PythonDefinitions):
    GRAMMAR = tree_sitter_python.language
    TEXT = {"string": "string", "comment": "comment"}
    INTERPOLATIONS = frozenset({"interpolation"})
    CALLBACKS = frozenset({"lambda"})
    SPREADS = frozenset({"list_splat", "dictionary_splat"})
    KEYWORD_ARGUMENT = "keyword_argument"
    RULES = {
        "variable": "identifier",
        "comment": "comment",
        "statements": "block",
        "branching": "if_statement elif_clause",
        "returning": "return_statement",
        "function": "lambda",
        "last": "parenthesized_expression",
        "any_part": "boolean_operator union_type",
        "sequence": "list set",
        "tuple_value": "tuple expression_list",
        "generic_type": "generic_type",
        "path": "member_type",
        "skip": "integer float none future_import_statement",
    }
    LANDMARKS = {
        "raises": "raise_statement",
        "catches": "except_clause",
        "branches": "if_statement elif_clause else_clause case_clause conditional_expression",
        "loops": "for_statement while_statement",
        "returns": "return_statement",
        "cleanups": "finally_clause",
    }

    @staticmethod
    def prepared(source: bytes) -> bytes:
        """At each line of a comment the scanner reads on to its end, which takes quadratic time."""
        is_few = source.count(b"#") < _LONGEST_COMMENT
        return source if is_few else _LONG_COMMENT.sub(_only_its_end, source)

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._in_annotation = False
        self._globals: set[tuple[int, str]] = set()

    # Variables

    @on("assignment")
    def assignment(self, node: Node) -> Ref:
        target = node.named_children[0]
        declares = not self.in_function or self.in_type
        if declares and target.type == "identifier":
            with self.define(self._variable_kind(self.text(target)), target, node) as symbol:
                self.detail.value = self._declared_value(node, symbol)
            return UNKNOWN
        if declares and target.type in _UNPACKING:
            for position, name in enumerate(parts(target)):
                with self.define(self._variable_kind(self.text(name)), name, node):
                    self.detail.value = self.emit(Part(self.field(node, "right"), position))
            return UNKNOWN
        annotated, value = self._annotated(node), self.field(node, "right")
        if annotated and target.type == "identifier":
            self.declare(self.text(target), annotated, typed=True)
        else:
            self._bind(target, annotated or value)
        return value

    def _variable_kind(self, name: str) -> Kind:
        if self.in_type:
            return "field"
        return "constant" if name.isupper() else "variable"

    def _declared_value(self, node: Node, symbol: Symbol) -> Ref:
        annotation, right = node.child_by_field_name("type"), node.child_by_field_name("right")
        if annotation and self.text(annotation).endswith("TypeAlias"):
            symbol.kind = "type"
            return self.annotation(right) if right else UNKNOWN
        annotated, value = self._annotated(node), self.visit(right)
        if right and right.type == "call" and self.text(right.children[0]).endswith("TypeVar"):
            symbol.kind = "type"
            bounds = [a for a in parts(right.children[1]) if self.text(a).startswith("bound")]
            bound = [self.instance(self.annotation(a.children[-1])) for a in bounds]
            return self.emit(TypeParameter(symbol.name, bound))
        return annotated or value

    def _annotated(self, node: Node) -> Ref:
        annotation = node.child_by_field_name("type")
        if annotation is None or self.text(annotation).endswith(("Final", "ClassVar")):
            return UNKNOWN
        return self.instance(self.visit(annotation))

    def _bind(self, target: Node, value: Ref) -> None:
        match target.type:
            case "identifier":
                name = self.text(target)
                if local := self.locals.get(name):
                    self.assign(local, value)
                elif (self.scope, name) in self._globals:
                    self.written(self.variable(target))
                else:
                    self.declare(name, value)
            case "attribute":
                of, attribute = self.field(target, "object"), target.children[-1]
                self.written(self.member(of, attribute), value)
                if type(self.table[of]) is This:
                    self.set_field(self.text(attribute), value)
            case kind if kind in _UNPACKING:
                for position, part in enumerate(parts(target)):
                    self._bind(part, value and self.emit(Part(value, position)))
            case "list_splat_pattern" | "as_pattern_target" | "parenthesized_expression":
                for part in parts(target):
                    self._bind(part, value)
            case _:
                self.visit(target)

    @on("augmented_assignment")
    def update(self, node: Node) -> Ref:
        target = node.children[0]
        if target.type == "attribute":
            self.written(self.visit(target))
        elif self.text(target) not in self.locals:
            self.visit(target)
        self.field(node, "right")
        return UNKNOWN

    @on("global_statement")
    def global_names(self, node: Node) -> Ref:
        self._globals.update((self.scope, self.text(name)) for name in parts(node))
        return UNKNOWN

    @on("named_expression")
    def walrus(self, node: Node) -> Ref:
        value = self.field(node, "value")
        self._bind(node.named_children[0], value)
        return value

    @on("for_statement for_in_clause")
    def loop(self, node: Node) -> Ref:
        items = self.field(node, "right")
        if target := node.child_by_field_name("left"):
            if target.type == "identifier":
                self.locals.pop(self.text(target), None)
            self._bind(target, items and self.emit(Element(items)))
        self.field(node, "body")
        self.field(node, "alternative")
        return UNKNOWN

    @on("list_comprehension set_comprehension generator_expression dictionary_comprehension")
    def comprehension(self, node: Node) -> Ref:
        body, *clauses = parts(node)
        with self.own_locals():
            for clause in clauses:
                self.visit(clause)
            if body.type == "pair":
                return self.builtin("dict", *self.each(body))
            return self.builtin("list", self.visit(body))

    @on("as_pattern")
    def named_value(self, node: Node) -> Ref:
        subject, *_, target = parts(node)
        value = self.visit(subject)
        match node.parent.type if node.parent else "":
            case "except_clause":
                value = self.instance(
                    self.emit(Element(value)) if subject.type == "tuple" else value
                )
            case "case_pattern":
                pass
            case _:
                value = value and self.emit(Call(self.implied_member(value, "__enter__"), []))
        self.locals.pop(self.text(target), None)
        self._bind(target, value)
        return UNKNOWN

    @on("case_pattern keyword_pattern splat_pattern")
    def pattern(self, node: Node) -> Ref:
        value = UNKNOWN
        for part in parts(node)[node.type == "keyword_pattern" :]:
            if part.type in ("dotted_name", "identifier") and part.named_child_count <= 1:
                self.declare(self.text(part), UNKNOWN)
            else:
                value = self.visit(part)
        return value

    @on("class_pattern")
    def class_pattern(self, node: Node) -> Ref:
        return self.instance(self.first(node))

    @on("dotted_name")
    def dotted_name(self, node: Node) -> Ref:
        return self._dotted(self.text(node), node)

    # Values

    @on("attribute")
    def attribute_access(self, node: Node) -> Ref:
        if self.source.endswith(b".__class__", 0, node.end_byte):
            return self.emit(TypeOf(self.field(node, "object")))
        return self.selection(node)

    @on("call")
    def calling(self, node: Node) -> Ref:
        children = node.children
        function, arguments = children[0], children[-1]
        name = self.text(function) if function.type == "identifier" else ""
        if name == "super":
            named = self.each(arguments)
            return self.emit(Super(self.instance(named[0]))) if named else self.base(node)
        callee = self.visit(function)
        if arguments.type == "generator_expression":
            call = Call(callee, [])
            ref = self.emit(call)
            call.arguments.append(self.visit(arguments))
            return ref
        if name == "isinstance" and len(given := parts(arguments)) == 2:
            self.visit(given[0])
            tested = self.any_part(given[1]) if given[1].type == "tuple" else self.visit(given[1])
            self.narrow(self.text(given[0]), tested)
            return UNKNOWN
        if type(self.table[callee]) is TypeOf:  # `cls(...)`
            self.call(self.constructor(callee, node), arguments)
            return self.instance(callee)
        if name == "cast" and len(given := parts(arguments)) == 2:
            self.visit(given[1])
            return self.instance(self.annotation(given[0]))
        result, called = self.call(callee, arguments), self.table[callee]
        if type(called) is Member and called.name == "format":
            return self._formatted(called.of, node) or result
        return result

    def _formatted(self, template: Ref, node: Node) -> Ref:
        """A string with a hole for each field that `%` or `format` fills."""
        literal = self.table[template]
        if type(literal) is not Literal or literal.holes:
            return UNKNOWN
        text, count = _FORMAT_FIELD.subn(HOLE, literal.text)
        return self.literal("str", text, node, [UNKNOWN] * count)

    @on("keyword_argument")
    def keyword_argument(self, node: Node) -> Ref:
        self.field(node, "value")
        return UNKNOWN

    @on("subscript")
    def subscript(self, node: Node) -> Ref:
        of, *keys = parts(node)
        value = self.visit(of)
        outer = self._in_annotation
        name = self.text(of) if of.type == "identifier" else ""
        if name in ("Union", "Optional", "Callable", "Type", "List", "Dict", "Tuple", "Literal"):
            self._in_annotation = name != "Literal"
        arguments = [self.visit(key) for key in keys]
        self._in_annotation = outer
        if keys and keys[0].type == "slice":
            return value
        if len(keys) == 1 and keys[0].type == "integer" and self.text(keys[0]).isdecimal():
            return value and self.emit(Part(value, int(self.text(keys[0])[:4])))
        return value and self.emit(Index(value, arguments))

    @on("dictionary")
    def dictionary(self, node: Node) -> Ref:
        entries = [self.each(entry) for entry in parts(node)]
        return self.builtin("dict", UNKNOWN, self.either(entry[-1] for entry in entries if entry))

    @on("binary_operator")
    def binary(self, node: Node) -> Ref:
        left, right = self.field(node, "left"), self.field(node, "right")
        match node.children[1].type:
            case "|":
                return self.either([left, right])
            case "+":
                return self.joined("str", left, right, node)
            case "%":
                return self._formatted(left, node)
        return UNKNOWN

    @on("true false")
    def truth(self, node: Node) -> Ref:
        return self.literal("bool", node.type, node)

    @on("conditional_expression")
    def conditional(self, node: Node) -> Ref:
        chosen, condition, *other = parts(node)
        self.visit(condition)
        return self.either([self.visit(value) for value in (chosen, *other)])

    @on("await")
    def awaiting(self, node: Node) -> Ref:
        return self.emit(Unwrap(self.last(node)))

    @on("type")
    def annotation(self, node: Node) -> Ref:
        if self.source.startswith(b"Literal[", node.start_byte):
            return UNKNOWN  # its strings are values, not forward references
        if self.source.endswith((b" Self", b".Self", b'"Self"'), 0, node.end_byte) and self.holder:
            return self.own_type(node)
        outer, self._in_annotation = self._in_annotation, True
        value = self.last(node) if node.type == "type" else self.visit(node)
        self._in_annotation = outer
        return value

    @on("string")
    def string(self, node: Node) -> Ref:
        if self._in_annotation:
            return self._quoted_type(node)
        start, end = node.start_byte, node.end_byte
        opening = self.source[start : start + 3]
        if opening in (b'"""', b"'''"):
            return UNKNOWN  # as a rule a doc string
        if opening[0] in b"\"'":
            return self.literal(
                "str", self.source[start + 1 : end - 1].decode(errors="ignore"), node
            )
        text, holes = "", []
        for part in node.children[1:-1]:
            if part.type == "interpolation":
                text += HOLE
                holes.append(self.first(part))
            else:
                text += self.text(part)
        return self.literal("str", text, node, holes)

    def _quoted_type(self, node: Node) -> Ref:
        """A forward reference. In "List[Item]" each name counts, and the first gives the type."""
        names = [self._dotted(name, node) for name in _DOTTED_NAME.findall(self.text(node))]
        if len(names) > 1 and "[" in self.text(node):
            return self.emit(Index(names[0], names[1:]))
        return self.either(names)

    def _dotted(self, text: str, node: Node) -> Ref:
        first, *rest = text.split(".")
        local = self.locals.get(first)
        value = local.value if local else self.name(first, node)
        for name in rest:
            value = self.named_member(value, name, node)
        return value


def _only_its_end(comment: re.Match[bytes]) -> bytes:
    """The rest is blanked, but for the first triple quotes: it may all be inside a string."""
    lines = comment[0].split(b"\n")
    start, end = lines[:-_LONGEST_COMMENT], lines[-_LONGEST_COMMENT:]
    places = (comment[0].find(quotes) for quotes in (b'"""', b"'''"))
    kept = {comment[0].count(b"\n", 0, place) for place in places if place >= 0}
    blank = (line if row in kept else b" " * len(line) for row, line in enumerate(start))
    return b"\n".join([*blank, *end])
