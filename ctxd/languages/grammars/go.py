import re

import tree_sitter_go
from tree_sitter import Node

from ctxd.languages.builder import first_line
from ctxd.languages.facts import (
    HOLE,
    UNKNOWN,
    Call,
    Element,
    Function,
    Index,
    Instance,
    Literal,
    Part,
    Ref,
    Unwrap,
)
from ctxd.languages.lowering import Lowering, on, parts
from ctxd.model import Kind

# The package in "gopkg.in/yaml.v3", "example.com/chi/v5" or "example.com/go-redis".
_PACKAGE_NAME = re.compile(r"(?:.*?/)??(?:go-)?(\w+)[^/]*(?:/v\d+)?")
_CONSTRAINT = re.compile(rb"^//go:build (.*)", re.MULTILINE)
_DEFAULT_TAGS = re.compile(r"go1\.\d+|gc|cgo|unix|linux|amd64")
_VERB = re.compile(r"%[-+# \d.]*[a-zA-Z%]")
_COLLECTIONS = {"map_type", "slice_type", "array_type", "implicit_length_array_type"}
_TYPE_KINDS: dict[str, Kind] = {"struct_type": "class", "interface_type": "interface"}


class Go(Lowering):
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

    @on("package_clause")
    def package(self, node: Node) -> Ref:
        self.file.package = self.text(node.children[-1])
        if constraint := _CONSTRAINT.search(self.source, 0, node.start_byte):
            self.file.is_dormant = not _holds_by_default(constraint[1].decode())
        return UNKNOWN

    @on("import_spec")
    def import_spec(self, node: Node) -> Ref:
        path = self.text(node.children[-1])[1:-1]
        written, implied = node.child_by_field_name("name"), _PACKAGE_NAME.fullmatch(path)
        name = self.text(written) if written else implied[1] if implied else path
        if name == ".":
            self.file.wildcards.append(self.imported(path))
        else:
            self.file.aliases[name] = self.imported(path)
        return UNKNOWN

    # Functions

    @on("function_declaration method_declaration method_elem")
    def function_definition(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return self.walk(node)
        receiver = next(iter(parts(node.child_by_field_name("receiver"))), None)
        written = receiver and receiver.child_by_field_name("type")
        owner, _, generics = (
            self.text(written).strip("*() ").partition("[") if written else ("",) * 3
        )
        kind: Kind = "function" if node.type == "function_declaration" else "method"
        with self.define(kind, name, node, body, owner), self.own_locals():
            for generic in re.findall(r"\w+", generics):
                self.type_parameter(generic, [])
            if receiver:
                self.detail.receiver = self._declare_typed(receiver)[0]
            self.field(node, "type_parameters")
            self.detail.value = self.signature(node)
        return UNKNOWN

    @on("func_literal function_type")
    def signature(self, node: Node) -> Ref:
        return self.function(node, "result")

    def parameters(self, node: Node, function: Function, expected: Ref) -> None:
        for parameter in parts(node.child_by_field_name("parameters")):
            function.variadic = parameter.type == "variadic_parameter_declaration"
            names = [self.text(name) for name in parameter.children_by_field_name("name")]
            for name, value in zip(names or [""], self._declare_typed(parameter), strict=True):
                self.add_parameter(function, "*" * function.variadic + name, value)

    @on("parameter_list")
    def results(self, node: Node) -> Ref:
        values = [value for result in parts(node) for value in self._declare_typed(result)]
        return values[0] if len(values) == 1 else self.builtin("tuple", *values)

    def _declare_typed(self, node: Node) -> list[Ref]:
        value, names = self.typed(node), node.children_by_field_name("name")
        if node.type == "variadic_parameter_declaration":
            value = self.builtin("list", value)
        for name in names:
            self.declare(self.text(name), value, typed=True)
        return [value] * max(1, len(names))

    # Types

    @on("type_spec type_alias")
    def type_definition(self, node: Node) -> Ref:
        name, written = node.named_children[0], node.child_by_field_name("type")
        kind = _TYPE_KINDS.get(written.type if written else "", "type")
        with self.define(kind, name, node):
            self.field(node, "type_parameters")
            if node.type == "type_alias":
                self.detail.value = self.visit(written)
            elif written and kind != "type":
                self.detail.bases = self._members(written)
            else:
                self.detail.bases = [self.visit(written)]
        return UNKNOWN

    def _members(self, node: Node) -> list[Ref]:
        """Define fields and methods, and return the embedded types."""
        embedded = []
        for member in (node.children[-1] if node.type == "struct_type" else node).named_children:
            if member.type != "field_declaration":
                embedded.append(self.visit(member))
            elif names := member.children_by_field_name("name"):
                for name in names:
                    with self.define("field", name, member):
                        self.detail.value = self.typed(member)
            elif written := member.child_by_field_name("type"):
                embedded.append(self.visit(written))
                self.set_field(self.text(written).rpartition(".")[2], self.instance(embedded[-1]))
        return [base for base in embedded if base]

    @on("struct_type")
    def anonymous_struct(self, node: Node) -> Ref:
        fields: dict[str, Ref] = {}
        for member in parts(node.children[-1]):
            value = self.typed(member)
            fields |= {self.text(name): value for name in member.children_by_field_name("name")}
        return self.record(fields)

    @on("interface_type")
    def anonymous_interface(self, node: Node) -> Ref:
        for member in parts(node):
            self.signature(member) if member.type == "method_elem" else self.visit(member)
        return UNKNOWN

    @on("type_parameter_declaration")
    def declare_type_parameters(self, node: Node) -> Ref:
        bound = self.typed(node)
        for name in node.children_by_field_name("name"):
            self.type_parameter(self.text(name), [bound])
        return UNKNOWN

    @on("slice_type array_type implicit_length_array_type channel_type")
    def collection_type(self, node: Node) -> Ref:
        return self.builtin("list", self.instance(self.last(node)))

    @on("map_type")
    def map_type(self, node: Node) -> Ref:
        return self.builtin("dict", self.typed(node, "key"), self.typed(node, "value"))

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
        return declared or value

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


def _holds_by_default(constraint: str) -> bool:
    """Judges a build constraint for a current Go on Linux, without regard to its brackets."""

    def holds(term: str) -> bool:
        return bool(_DEFAULT_TAGS.fullmatch(term.strip(" ()!"))) != ("!" in term)

    return any(all(map(holds, option.split("&&"))) for option in constraint.split("||"))
