"""Go's variables and expressions."""

import re

import tree_sitter_go
from tree_sitter import Node

from ctxd.languages.builder import first_line
from ctxd.languages.facts import (
    HOLE,
    UNKNOWN,
    Call,
    Element,
    Index,
    Instance,
    Literal,
    Part,
    Ref,
    Unwrap,
)
from ctxd.languages.grammars.go_definitions import GoDefinitions
from ctxd.languages.walk import on, parts

_VERB = re.compile(r"%[-+# \d.]*[a-zA-Z%]")
_COLLECTIONS = {"map_type", "slice_type", "array_type", "implicit_length_array_type"}


class Go(GoDefinitions):
    GRAMMAR = tree_sitter_go.language
    TEXT = {
        "interpreted_string_literal": "string",
        "raw_string_literal": "string",
        "comment": "comment",
    }
    RULES = {
        "variable": "identifier",
        "type_name": "type_identifier package_identifier",
        "comment": "comment",
        "statements": "statement_list",
        "scoped": "block if_statement for_statement expression_switch_statement expression_case "
        "default_case communication_case",
        "selection": "selector_expression qualified_type",
        "generic_type": "generic_type",
        "last": "parenthesized_expression parenthesized_type pointer_type literal_element "
        "variadic_argument",
        "first": "slice_expression",
        "any_part": "type_elem type_constraint",
        "skip": "int_literal nil",
    }
    LANDMARKS = {
        "branches": "if_statement expression_case type_case default_case communication_case",
        "loops": "for_statement",
        "returns": "return_statement",
    }

    # Variables

    @on("const_spec var_spec")
    def value_spec(self, node: Node) -> Ref:
        names = [name for name in node.children_by_field_name("name") if name.is_named]
        for position, name in enumerate(names):
            if self.in_function or self.text(name) == "_":
                self.declare(self.text(name), self._spec_value(node, position, len(names)))
                continue
            with self.define("constant" if node.type == "const_spec" else "variable", name, node):
                self.detail.value = self._spec_value(node, position, len(names))
        return UNKNOWN

    def _spec_value(self, node: Node, position: int, count: int) -> Ref:
        declared, given = self.typed(node), parts(node.child_by_field_name("value"))
        if len(given) == count:
            value = self.visit(given[position])
        else:
            value = self.emit(Part(self.visit(given[0]), position)) if given else UNKNOWN
        return self.holding(declared, value)

    @on("short_var_declaration receive_statement")
    def short_declaration(self, node: Node) -> Ref:
        right = node.child_by_field_name("right")
        given = parts(right) if right and right.type == "expression_list" else [right or node]
        names, values = parts(node.child_by_field_name("left")), list(map(self.visit, given))
        if len(values) < len(names) and given[0].type == "call_expression":
            values = [self.emit(Part(values[0], position)) for position in range(len(names))]
        self._declare_all(names, values)
        return UNKNOWN

    def _declare_all(self, names: list[Node], values: list[Ref]) -> None:
        for position, name in enumerate(names):
            self.declare(self.text(name), values[position] if position < len(values) else UNKNOWN)

    @on("assignment_statement")
    def assignment(self, node: Node) -> Ref:
        targets, values = parts(node.children[0]), self.each(node.children[-1])
        operator = node.child_by_field_name("operator")
        if len(values) == 1 < len(targets):
            values = [self.emit(Part(values[0], position)) for position in range(len(targets))]
        for target, value in zip(targets, values + [UNKNOWN] * len(targets), strict=False):
            self._store(target, value, operator.type if operator else "=")
        return UNKNOWN

    @on("return_statement")
    def first_result(self, node: Node) -> Ref:
        for results in parts(node):
            self.returned += self.each(results)[:1]
        return UNKNOWN

    @on("inc_statement dec_statement")
    def step(self, node: Node) -> Ref:
        self._store(node.children[0], UNKNOWN, node.children[-1].type)
        return UNKNOWN

    def _store(self, target: Node, value: Ref, operator: str) -> None:
        if local := self.locals.get(self.text(target)):
            # A variable keeps its type, so only a string's text is worth following.
            if type(self.table[local.value]) is Literal:
                if operator == "+=":
                    value = self.joined("string", local.value, value, target)
                self.assign(local, value or self.builtin("string"))
        elif target.type in ("identifier", "selector_expression"):
            self.written(self.visit(target), value if operator == "=" else UNKNOWN)
        else:
            self.visit(target)

    @on("range_clause")
    def range_clause(self, node: Node) -> Ref:
        items = self.field(node, "right")
        values = [self.emit(Element(items)), self.emit(Index(items, []))]
        self._declare_all(parts(node.child_by_field_name("left")), values)
        return UNKNOWN

    @on("type_switch_statement")
    def type_switch(self, node: Node) -> Ref:
        with self.own_locals():
            self.field(node, "initializer")
            value, alias = self.field(node, "value"), parts(node.child_by_field_name("alias"))
            for case in parts(node):
                if case.type in ("type_case", "default_case"):
                    types = [t for t in case.children_by_field_name("type") if t.is_named]
                    tested = self.instance(self.visit(types[0])) if len(types) == 1 else value
                    self._declare_all(alias, [tested])
                    with self.own_locals():
                        self.visit(case)
        return UNKNOWN

    # Values

    @on("call_expression")
    def calling(self, node: Node) -> Ref:
        function, *type_arguments, arguments = node.children
        if self.source.startswith((b"panic(", b"recover("), node.start_byte):
            if (name := self.text(function)) == "panic":
                self.landmarks.raises.append(first_line(node))
            elif name == "recover":
                self.landmarks.catches.append(first_line(node))
        for given in type_arguments:
            self.walk(given)
        result = self.call(self.visit(function), arguments)
        is_formatting = self.source.startswith(b"fmt.Sprintf(", node.start_byte)
        return (is_formatting and self._formatted(self.table[result], node)) or result

    def _formatted(self, call: object, node: Node) -> Ref:
        """A string with a hole for each verb of its format."""
        given = call.arguments if type(call) is Call else []
        template = self.table[given[0]] if given else None
        if type(template) is not Literal or template.holes:
            return UNKNOWN
        text = _VERB.sub(lambda verb: "%" if verb[0] == "%%" else HOLE, template.text)
        count = text.count(HOLE)
        return self.literal("string", text, node, (given[1:] + [UNKNOWN] * count)[:count])

    @on("interpreted_string_literal raw_string_literal")
    def string(self, node: Node) -> Ref:
        text = self.source[node.start_byte + 1 : node.end_byte - 1].decode(errors="ignore")
        return self.literal("string", text, node)

    @on("true false")
    def truth(self, node: Node) -> Ref:
        return self.literal("bool", node.type, node)

    @on("binary_expression")
    def binary(self, node: Node) -> Ref:
        left, right = self.field(node, "left"), self.field(node, "right")
        return self.joined("string", left, right, node) if node.children[1].type == "+" else UNKNOWN

    @on("index_expression")
    def index(self, node: Node) -> Ref:
        of, key = self.field(node, "operand"), self.field(node, "index")
        return of and self.emit(Index(of, [key]))

    @on("unary_expression")
    def unary(self, node: Node) -> Ref:
        value = self.last(node)
        return self.emit(Unwrap(value)) if node.children[0].type == "<-" else value

    @on("type_assertion_expression type_conversion_expression")
    def conversion(self, node: Node) -> Ref:
        self.field(node, "operand")
        return self.typed(node)

    @on("composite_literal")
    def composite_literal(self, node: Node) -> Ref:
        written = node.children[0]
        return self._composite(self.visit(written), written, node.children[-1])

    def _composite(self, of: Ref, written: Node | None, body: Node) -> Ref:
        """`written` is the type's syntax, which the literal itself may leave out."""
        fields: dict[str, Ref] = {}
        value = self.emit(Instance(of, fields))
        is_collection = written is not None and written.type in _COLLECTIONS
        is_imported = written is not None and written.type == "qualified_type"
        inner = written.named_children[-1] if written and is_collection else None
        for position, element in enumerate(parts(body)):
            name, field = str(position), UNKNOWN
            if element.type == "keyed_element":
                key, element = element.children[0], element.children[-1]
                name = self.text(key).strip('"`')
                # Another package's fields begin with a capital, so any other key is a map's.
                is_key = is_collection or (is_imported and not name[:1].isupper())
                if not is_key and key.children[0].type == "identifier":
                    field = self.member(value, key)
                else:
                    self.visit(key)
            given = element.children[0] if element.child_count else element
            if given.type == "literal_value":
                fields[name] = self._composite(self.emit(Index(value, [])), inner, given)
            else:
                fields[name] = self.visit(given)
            self.written(field, fields[name])
        return value

    @on("literal_value")
    def untyped_composite(self, node: Node) -> Ref:
        return self._composite(UNKNOWN, None, node)
