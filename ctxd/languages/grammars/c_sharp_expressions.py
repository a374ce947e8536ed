"""C#: lambdas, calls and other expressions."""

from collections.abc import Iterator

from tree_sitter import Node

from ctxd.languages.facts import (
    UNKNOWN,
    Call,
    Element,
    Function,
    Index,
    Instance,
    Literal,
    Member,
    Name,
    Ref,
    Unwrap,
)
from ctxd.languages.grammars.c_sharp_variables import CSharpVariables
from ctxd.languages.grammars.extensible import (
    Argument,
    child,
    children,
    following,
)
from ctxd.languages.walk import on, parts

_COMPARISONS = {"==", "!=", "<", ">", "<=", ">=", "&&", "||"}
_SUFFIXES = {"ul": "ulong", "lu": "ulong", "l": "long", "u": "uint", "f": "float", "m": "decimal"}


class CSharpExpressions(CSharpVariables):
    STRING = "string"
    CALLBACKS = frozenset(
        {
            "lambda_expression",
            "implicit_object_creation_expression",
            "declaration_expression",
            "arrow_expression_clause",
            "conditional_expression",
            "switch_expression",
            "collection_expression",
            "initializer_expression",
        }
    )
    LITERALS = {"char": "character_literal"}
    RULES = {
        "variable": "identifier",
        "scoped_statements": "block",
        "statements": "switch_section",
        "scoped": "for_statement using_statement fixed_statement catch_clause",
        "returning": "return_statement",
        "this": "this",
        "base": "base",
        "last": "parenthesized_expression collection_element expression_element argument "
        "implicit_array_creation_expression ref_expression checked_expression",
        "string": "string_literal verbatim_string_literal raw_string_literal "
        "interpolated_string_expression",
        "truth": "boolean_literal",
        "stepping": "prefix_unary_expression postfix_unary_expression",
        "written_type": "nullable_type array_type pointer_type ref_type scoped_type tuple_type "
        "qualified_name alias_qualified_name generic_name predefined_type",
        "skip": "implicit_type goto_statement",
    }

    # Functions

    @on("lambda_expression anonymous_method_expression")
    def closure(self, node: Node) -> Ref:
        expected = self.take_expected()
        with self.signature(node) as function:
            self.parameters(node, function, expected)
            self.declared_result = self.typed(node)
            self.returned.append(self.visit(node.children[-1]))
        return self.emit(function)

    def parameters(self, node: Node, function: Function, expected: Ref) -> None:
        listed = node.child_by_field_name("parameters") or child(node, "parameter_list")
        if listed is None:
            return
        is_bare = listed.type == "implicit_parameter"
        for position, part in enumerate([listed] if is_bare else parts(listed)):
            if not is_bare and part.type != "parameter":
                continue
            name = self.text(part.child_by_field_name("name") or part)
            value = self.typed(part) or self.callback_parameter(expected, position)
            if position == 0 and "this" in self.modifiers(part):
                function.receiver = value
                self.declare(name, value, typed=True)
                continue
            self.visit(default := following(part, "="))
            self.parameter(function, name, value, optional=default is not None)
            self.annotate_parameter(function, self.annotations(part))
        if rest := listed.child_by_field_name("name"):  # after `params`
            array = self.typed(listed)  # a call may also give it whole
            self.rest_parameter(
                function, self.text(rest), self.either([self.emit(Element(array)), array])
            )
            self.declare(self.text(rest), array, typed=True)

    def modifiers(self, node: Node) -> set[str]:
        return {self.text(word) for word in children(node, "modifier")}

    def annotations(self, node: Node) -> list[Ref]:
        lists = children(node, "attribute_list")
        return [self.visit(found) for part in lists for found in children(part, "attribute")]

    @on("attribute")
    def annotation(self, node: Node) -> Ref:
        name, listed = node.children[0], child(node, "attribute_argument_list")
        last = name.child_by_field_name("name") or name
        short = last.children[0] if last.type == "generic_name" else last
        of = self.written_type(name.children[0]) if name.type == "qualified_name" else None
        arity = len(parts(last.children[-1])) if last.type == "generic_name" else 0
        declared = self.named_type(short, [], of)
        mention = self.table[declared]
        assert isinstance(mention, Name | Member)
        mention.name, mention.arity = f"{mention.name}Attribute", arity
        self.mentions.add(mention.name)
        arguments = self.arguments(listed)
        self.emit(Call(declared, [UNKNOWN] * sum(not key for key, _ in arguments)))
        value = self.written_type(name)
        value = self.call_with(value, arguments) if listed else value
        for keyword, _ in arguments:
            if keyword:
                self.written(self.member(declared, keyword))
        return value

    @on("arrow_expression_clause")
    def arrow(self, node: Node) -> Ref:
        return self.visit_as(node.children[-1], self.take_expected())

    # Calls and members

    def arguments(self, listed: Node | None) -> list[Argument]:
        found = children(listed, "argument", "attribute_argument")
        return [(a.child_by_field_name("name"), (parts(a) or [a])[-1]) for a in found]

    @on("invocation_expression")
    def invocation(self, node: Node) -> Ref:
        function = node.children[0]
        types: list[Ref] = []
        if function.type in ("member_access_expression", "member_binding_expression"):
            of = self._receiver(function)
            name, types = self.split_name(function.children[-1])
            callee = self.member(of, name)
        elif function.type == "generic_name":
            name, types = self.split_name(function)
            callee = self.type_name(name)
        elif function.type == "identifier" and self.text(function) == "nameof":
            self.walk(node.children[-1])
            named = self.text(node.children[-1]).strip("()").rpartition(".")[2]
            return self.literal(self.STRING, named, node)
        else:
            callee = self.visit(function)
        return self.call_with(callee, self.arguments(node.children[-1]), types)

    def _receiver(self, access: Node) -> Ref:
        is_bound = access.type == "member_binding_expression"
        return self.tested if is_bound else self.visit(access.children[0])

    @on("member_access_expression member_binding_expression")
    def access(self, node: Node) -> Ref:
        of = self._receiver(node)
        name, types = self.split_name(node.children[-1])
        return self.named_type(name, types, of) if types else self.member(of, name)

    @on("conditional_access_expression")
    def conditional_access(self, node: Node) -> Ref:
        return self.against(self.visit(node.children[0]), node.children[-1])

    @on("element_access_expression element_binding_expression")
    def element_access(self, node: Node) -> Ref:
        if node.type == "element_binding_expression":
            of, keys = self.tested, node
        else:
            of, keys = self.visit(node.children[0]), node.children[-1]
        self.operate(of, "this", keys, values := self.each(keys))
        given = [key for key in values if type(self.table[key]) is Literal]
        return of and self.emit(Index(of, given))

    @on("object_creation_expression")
    def new(self, node: Node) -> Ref:
        return self._construct(self.written_type(node.child_by_field_name("type")), node)

    @on("implicit_object_creation_expression")
    def implicit_new(self, node: Node) -> Ref:
        made = self.take_expected()
        return self._construct(self.constructor(made, node), node, made)

    def _construct(self, callee: Ref, node: Node, made: Ref = UNKNOWN) -> Ref:
        arguments = self.arguments(child(node, "argument_list"))
        called = self.call_with(callee, arguments)
        made = made or called
        for keyword, _ in arguments:
            if keyword and self.text(keyword)[:1].isupper():  # a record's property
                self.written(self.member(made, keyword))
        given = self.visit_as(child(node, "initializer_expression"), made)
        fields = getattr(self.table[given], "fields", None)
        return self.emit(Instance(made, fields)) if fields else made

    @on("initializer_expression collection_expression")
    def initializer(self, node: Node) -> Ref:
        made = self.take_expected()
        element = made and self.emit(Element(made))
        fields, values = {}, []
        for entry in parts(node):
            while entry.type in ("collection_element", "expression_element"):
                entry = entry.children[0]
            if entry.type != "assignment_expression":
                values.append(self.visit_as(entry, element))
            elif entry.children[0].type == "identifier":
                fields[self.text(entry.children[0])] = self._set(made, entry)
            else:
                self.walk(entry)
        return self.record(fields) if fields else self.builtin("list", self.either(values))

    def _set(self, made: Ref, entry: Node) -> Ref:
        target = self.member(made, entry.children[0])
        value = self.visit_as(entry.children[-1], target)
        self.written(target, value)
        return value

    @on("with_expression")
    def copy(self, node: Node) -> Ref:
        original, *entries = parts(node)
        value = self.visit(original)
        for entry in entries:
            self._set(value, entry) if entry.type == "with_initializer" else self.visit(entry)
        return value

    @on("anonymous_object_creation_expression")
    def anonymous_object(self, node: Node) -> Ref:
        fields, name = {}, ""
        for part in parts(node):
            if (after := part.next_sibling) and after.type == "=":
                name = self.text(part)
            else:
                fields[name or self.text(part).rpartition(".")[2]], name = self.visit(part), ""
        return self.record(fields)

    @on("array_creation_expression stackalloc_expression")
    def new_array(self, node: Node) -> Ref:
        declared = self.typed(node)
        given = self.visit_as(child(node, "initializer_expression"), declared)
        is_text = "string" in self.text(node.child_by_field_name("type") or node)
        return (is_text and given) or declared

    # Values

    def string_pieces(self, node: Node) -> Iterator[str | Ref]:
        for piece in node.named_children:
            if piece.type == "interpolation":
                yield self.either(self.each(piece))
            elif piece.type.endswith(("content", "sequence")):
                yield self.text(piece)

    @on("integer_literal real_literal")
    def number(self, node: Node) -> Ref:
        text = self.text(node).lower()
        suffix = text.lstrip("0123456789_.+-xabcdef" if text[:2] == "0x" else "0123456789_.+-eb")
        return self.builtin(_SUFFIXES.get(suffix, "double" if "real" in node.type else "int"))

    @on("tuple_expression")
    def tuple_expression(self, node: Node) -> Ref:
        return self.named_tuple([(name, self.visit(value)) for name, value in self.arguments(node)])

    @on("cast_expression default_expression")
    def cast(self, node: Node) -> Ref:
        value = self.typed(node)
        self.visit_as(node.child_by_field_name("value"), value)
        return value

    @on("as_expression is_expression")
    def type_test(self, node: Node) -> Ref:
        self.field(node, "left")
        if node.type == "as_expression":
            return self.typed(node, "right")
        self.field(node, "right")  # a type, or a constant
        return self.builtin("bool")

    @on("typeof_expression")
    def type_of(self, node: Node) -> Ref:
        return self.builtin("Type", self.typed(node))

    @on("await_expression")
    def awaited(self, node: Node) -> Ref:
        return self.emit(Unwrap(self.last(node)))

    @on("conditional_expression")
    def conditional(self, node: Node) -> Ref:
        expected = self.take_expected()
        condition, *branches = parts(node)
        self.visit(condition)
        return self.either([self.visit_as(branch, expected) for branch in branches])

    @on("binary_expression")
    def binary(self, node: Node) -> Ref:
        left = self.field(node, "left")
        sign = node.child_by_field_name("operator") or node
        operator, right = sign.type, self.visit_as(node.child_by_field_name("right"), left)
        if right and operator not in ("&&", "||", "??"):
            self.operate(left, f"operator {operator}", sign, [left, right])
        if operator in _COMPARISONS:
            return self.builtin("bool")
        if operator == "??":
            return left or right
        return (operator == "+" and self.joined(self.STRING, left, right, node)) or left

    @on("query_expression")
    def query(self, node: Node) -> Ref:
        selected = UNKNOWN
        with self.own_locals():
            for clause in parts(node):
                name = clause.child_by_field_name("name")
                if name and clause.type in ("from_clause", "join_clause"):
                    source = following(clause, "in")
                    element = self.emit(Element(self.visit(source)))
                    self.bind(name, self.typed(clause) or element)
                    while source and (source := source.next_named_sibling):
                        self.visit(source)
                elif name:
                    self.bind(name, self.visit(following(clause, "=")))
                elif clause.type == "identifier":  # after `into`
                    self.bind(clause, UNKNOWN)
                else:
                    selected = self.last(clause)
        return self.builtin("list", selected)
