"""Haskell. A function's signature and equations are one symbol; names are resolved by scope."""

from collections.abc import Iterator
from itertools import groupby

import tree_sitter_haskell
from tree_sitter import Node

from ctxd.languages.builder import last_line
from ctxd.languages.facts import IMPORT, UNKNOWN, Call, Name, Ref
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

_TYPES: dict[str, Kind] = {
    "data_type": "class",
    "newtype": "class",
    "type_synonym": "type",
    "type_family": "type",
    "data_family": "type",
    "class": "interface",
}


class Haskell(Lowering):
    GRAMMAR = tree_sitter_haskell.language
    HAS_BRACES = False
    TEXT = {
        "string": "string",
        "quasiquote_body": "string",
        "comment": "comment",
        "haddock": "comment",
    }
    RULES = {"comment": "comment haddock", "type_name": "name constructor", "skip": "fixity"}
    LANDMARKS = {"branches": "alternative conditional guards"}

    # Modules

    @on("header")
    def header(self, node: Node) -> Ref:
        self.file.package = self.text(node.child_by_field_name("module") or node)
        return UNKNOWN

    def lower(self, root: Node) -> None:
        self._imported_as: dict[str, list[str]] = {}
        super().lower(root)
        header = next((part for part in parts(root) if part.type == "header"), None)
        for export in parts(header.child_by_field_name("exports") if header else None):
            if export.type == "module_export":
                modules = self._imported_as.get(self.text(export.children[-1]), [])
                self.file.reexports += map(self.imported, modules)
            elif names := parts(export):
                name, (row, column) = self._bare(names[0]), names[0].start_point
                self.mentions.add(name)
                self.file.exports[name] = self.emit(Name(name, row + 1, column, self.scope, IMPORT))

    @on("import")
    def importing(self, node: Node) -> Ref:
        module = self.text(node.child_by_field_name("module") or node)
        alias, listed = node.child_by_field_name("alias"), node.child_by_field_name("names")
        self._imported_as.setdefault(self.text(alias) if alias else module, []).append(module)
        keywords = {part.type for part in node.children}
        if "qualified" in keywords:
            return UNKNOWN
        has_constructors = any(item.child_by_field_name("children") for item in parts(listed))
        if listed is None or "hiding" in keywords or has_constructors:
            self.file.includes.append(module)
        for item in () if "hiding" in keywords else parts(listed):
            name = self._bare(next(iter(parts(item)), item))
            self.file.aliases[name] = self.imported(module, name, within=item)
        return UNKNOWN

    def _bare(self, name: Node) -> str:
        return self.text(name).strip("()`")

    # Definitions

    @on("declarations class_declarations instance_declarations")
    def declarations(self, node: Node) -> Ref:
        for comment in (part for part in node.named_children if part.is_extra):
            self.comment(comment)
        for name, group in groupby(
            parts(node), lambda part: self._bare(n) if (n := _name(part)) else ""
        ):
            equations = list(group)
            if name:
                self._define_function(name, equations)
                continue
            for declaration in equations:
                self.visit(declaration)
        return UNKNOWN

    def _define_function(self, name: str, equations: list[Node]) -> None:
        first = equations[0]
        kind: Kind = "method" if self.in_type else "function"
        with self.define(kind, _name(first) or first, first, first) as symbol:
            symbol.name, symbol.end_line = name, last_line(equations[-1])
            symbol.head_end = last_line(first) if first.type == "signature" else symbol.line
            self.detail.is_signature = all(part.type == "signature" for part in equations)
            for equation in equations:
                self.mark(self.landmarks.statements, equation)
                self.visit(equation)

    @on(*_TYPES)
    def type_definition(self, node: Node) -> Ref:
        name = node.child_by_field_name("name")
        if name is None:
            return UNKNOWN
        with self.define(_TYPES[node.type], name, node):
            self._others(node, name)
        return UNKNOWN

    @on("instance")
    def instance_definition(self, node: Node) -> Ref:
        names = (n for n in _inside(node.child_by_field_name("patterns")) if n.type == "name")
        base = node.child_by_field_name("name")
        name = next(names, base or node.children[0])
        with self.define("extension", name, node):
            self.detail.receiver = self.type_name(name)
            self.detail.bases = [self.visit(base)]
            self.field(node, "declarations")
        return UNKNOWN

    @on("prefix record newtype_constructor gadt_constructor field")
    def member_definition(self, node: Node) -> Ref:
        """A constructor or a record's field; `record` is also the use of one."""
        names = node.children_by_field_name("name")
        for name in filter(lambda name: name.is_named and self.in_type, names):
            with self.define("function" if node.type == "field" else "constant", name, name):
                pass
        return self._others(node, *names)

    def _others(self, node: Node, *skipped: Node) -> Ref:
        for part in node.named_children:
            if part not in skipped:
                self.visit(part)
        return UNKNOWN

    # Expressions

    @on("signature")
    def signature(self, node: Node) -> Ref:
        self.field(node, "expression")
        for part in _inside(node.child_by_field_name("type")):
            if part.type == "qualified" or (part.type == "name" and not _is_qualified(part)):
                self.visit(part)
        return UNKNOWN

    @on("function bind lambda alternative do let_in list_comprehension")
    def binding(self, node: Node) -> Ref:
        """What is bound anywhere in it, but for its inner functions, is local throughout."""
        with self.own_locals():
            for name in _bound(node):
                self.declare(self.text(name), UNKNOWN)
            own = _name(node)
            if own and own.parent != node:  # an operator, defined between its operands
                return self._others(node, node.children[0])
            return self._others(node, *filter(None, [own]))

    @on("variable operator")
    def value(self, node: Node) -> Ref:
        if self.text(node) not in self.locals and not self.in_type:
            self.emit(Call(self.type_name(node), [], counted=False))
        return UNKNOWN

    @on("qualified")
    def qualified(self, node: Node) -> Ref:
        modules = self._imported_as.get(self.text(node.children[0]).rstrip("."), [])
        member = self.member(self.either(map(self.imported, modules)), node.children[-1])
        if node.children[-1].type == "variable":
            self.emit(Call(member, [], counted=False))
        return member


def _name(declaration: Node) -> Node | None:
    if declaration.type not in ("signature", "function", "bind"):
        return None
    first = declaration.children[0]
    if first.type == "infix" and (operator := first.child_by_field_name("operator")):
        return operator
    return (
        first.children[0]
        if first.type == "binding_list"
        else declaration.child_by_field_name("name")
    )


def _is_qualified(name: Node) -> bool:
    return name.parent is not None and name.parent.type == "qualified"


def _inside(node: Node | None) -> Iterator[Node]:
    waiting = [node] if node else []
    while waiting:
        yield (current := waiting.pop())
        waiting += reversed(current.named_children)


def _bound(node: Node) -> Iterator[Node]:
    patterns = [node.child_by_field_name(field) for field in ("patterns", "pattern")]
    if node.type == "function" and node.children[0].type == "infix":
        patterns += node.children[0].children[::2]
    yield from (part for p in patterns for part in _inside(p) if part.type == "variable")
    for part in node.named_children:
        if part.type == "local_binds":
            for local in parts(part):
                yield from filter(None, [_name(local)])
                yield from _bound(local) if local.type == "bind" else ()
        elif part.type in (
            "bind",
            "let",
            "match",
            "guards",
            "qualifiers",
            "generator",
            "pattern_guard",
        ):
            yield from _bound(part)
