"""C#: written types, variables and patterns."""

from tree_sitter import Node

from ctxd.languages.facts import (
    UNKNOWN,
    Element,
    Part,
    Ref,
)
from ctxd.languages.grammars.extensible import (
    ExtensibleLowering,
    child,
    following,
)
from ctxd.languages.walk import on, parts


class CSharpVariables(ExtensibleLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.tested = UNKNOWN  # what stands before `?.`, or is matched with a pattern

    # Types

    def written_type(self, node: Node | None) -> Ref:
        if node is None or node.type == "implicit_type":
            return UNKNOWN
        match node.type:
            case "identifier" | "generic_name":
                return self.named_type(*self.split_name(node))
            case "predefined_type":
                return self.builtin(self.text(node))
            case "qualified_name":
                of = self.written_type(node.children[0])
                return self.named_type(*self.split_name(node.children[-1]), of)
            case "alias_qualified_name":
                return self.named_type(*self.split_name(node.children[-1]), self.imported(""))
            case "array_type":
                self.field(node, "rank")
                return self.builtin("list", self.typed(node))
            case "tuple_type":
                values = {part: self.typed(part) for part in parts(node)}
                return self.named_tuple(
                    [(p.child_by_field_name("name"), v) for p, v in values.items()]
                )
            case "nullable_type" | "pointer_type" | "ref_type" | "scoped_type":
                return self.written_type(node.child_by_field_name("type"))
        return self.walk(node)

    def typed(self, node: Node, field: str = "type") -> Ref:
        return self.instance(self.written_type(node.child_by_field_name(field)))

    def split_name(self, name: Node) -> tuple[Node, list[Ref]]:
        """A name, and its type arguments."""
        if name.type != "generic_name":
            return name, []
        listed = name.children[-1]
        unbound = [UNKNOWN] * (listed.child_count - 1)  # as in `typeof(Map<,>)`
        return name.children[0], [self.written_type(part) for part in parts(listed)] or unbound

    def named_tuple(self, elements: list[tuple[Node | None, Ref]]) -> Ref:
        named = {self.text(name): value for name, value in elements if name}
        whole = self.builtin("tuple", *(value for _, value in elements))
        return self.either([whole, self.record(named)]) if named else whole

    # Variables

    @on("variable_declaration")
    def local_declaration(self, node: Node) -> Ref:
        declared = self.typed(node)
        for declarator in parts(node)[1:]:
            value = self.initialised(declared, following(declarator, "="))
            self.bind(declarator.children[0] if declarator.children else None, value)
        return UNKNOWN

    @on("declaration_expression catch_declaration")
    def declaration(self, node: Node, given: Ref = UNKNOWN) -> Ref:
        given = self.take_expected() or given
        value = self.typed(node) or given
        self.bind(node.child_by_field_name("name") or self._designation(node), value)
        return value

    def _designation(self, node: Node) -> Node | None:
        return child(node, "parenthesized_variable_designation")

    def bind(self, target: Node | None, value: Ref) -> None:
        match target.type if target else "":
            case "identifier" if target:
                self.declare(self.text(target), value, typed=True)
            case "declaration_expression" if target:
                self.declaration(target, value)
            case "parenthesized_variable_designation" | "tuple_pattern" | "tuple_expression":
                for position, part in enumerate(parts(target)):
                    inner = part.children[-1] if part.type == "argument" else part
                    if inner is not part and inner.type != "declaration_expression":
                        self.write(inner)
                    else:
                        self.bind(inner, value and self.emit(Part(value, position)))

    @on("assignment_expression")
    def assignment(self, node: Node) -> Ref:
        left, right = node.children[0], node.children[-1]
        if left.type in ("declaration_expression", "tuple_expression"):
            self.bind(left, self.visit(right))
        elif right.type in self.CALLBACKS:
            self.visit_as(right, self.write(left))
        else:
            return self.assigning(node)
        return UNKNOWN

    @on("foreach_statement")
    def loop(self, node: Node) -> Ref:
        element = self.emit(Element(self.field(node, "right")))
        with self.own_locals():
            self.bind(node.child_by_field_name("left"), self.typed(node) or element)
            return self.field(node, "body")

    @on("labeled_statement")
    def after_label(self, node: Node) -> Ref:
        return self.visit(node.children[-1])

    def against(self, tested: Ref, node: Node | None) -> Ref:
        outer, self.tested = self.tested, tested
        value, self.tested = self.visit(node), outer
        return value

    # Patterns

    @on("is_pattern_expression")
    def pattern_test(self, node: Node) -> Ref:
        self.against(self.visit(node.children[0]), node.children[-1])
        return self.builtin("bool")

    @on("switch_statement")
    def switch(self, node: Node) -> Ref:
        return self.against(self.field(node, "value"), node.child_by_field_name("body"))

    @on("switch_expression")
    def switch_expression(self, node: Node) -> Ref:
        expected = self.take_expected()
        subject, *arms = parts(node)
        tested, values = self.visit(subject), []
        for arm in arms:
            self.mark(self.landmarks.branches, arm)
            *conditions, result = parts(arm) or [arm]
            with self.own_locals():
                for condition in conditions:
                    self.against(tested, condition)
                values.append(self.visit_as(result, expected))
        return self.either(values)

    @on("declaration_pattern recursive_pattern list_pattern")
    def pattern(self, node: Node) -> Ref:
        value = self.declaration(node, self.tested)
        for part in parts(node):
            if part.type.endswith("_pattern"):
                self.against(self.emit(Element(value)), part)
            for position, entry in enumerate(parts(part) if part.type.endswith("_clause") else ()):
                *path, inner = parts(entry) or [entry]
                held = self._path(value, path[0]) if path else self.emit(Part(value, position))
                self.against(held, inner)
        return UNKNOWN

    def _path(self, of: Ref, path: Node) -> Ref:
        if path.type != "member_access_expression":
            return self.member(of, path)
        return self.member(self._path(of, path.children[0]), path.children[-1])
