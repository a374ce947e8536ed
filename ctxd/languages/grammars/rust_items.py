"""Rust's items: modules, `use`, types, traits, `impl` blocks and functions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from ctxd.languages.facts import IMPORT, UNKNOWN, Conditional, Defined, Function, Member, Name, Ref
from ctxd.languages.grammars.rust_attributes import RustAttributes
from ctxd.languages.walk import on, parts
from ctxd.model import Kind, Symbol

_PATH = re.compile(rb'#\[path ?= ?"([^"]+)\.rs"\][^;{}]*\Z')
_TYPE_KINDS: dict[str, Kind] = {
    "struct_item": "class",
    "union_item": "class",
    "enum_item": "enum",
    "trait_item": "interface",
}


def positions(node: Node | None) -> list[Node]:
    """The entries of a list of patterns, in which `_` takes a place too."""
    entries = node.children if node else []
    return [
        entry for entry in entries if entry.type == "_" or (entry.is_named and not entry.is_extra)
    ]


class RustItems(RustAttributes):
    @contextmanager
    def define(
        self, kind: Kind, name: Node, whole: Node, body: Node | None = None, owner: str = ""
    ) -> Iterator[Symbol]:
        with super().define(kind, name, whole, body, owner) as symbol:
            self.detail.decorators = self.attributes_of(whole)
            yield symbol

    @on("mod_item")
    def module(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        if body is None:
            modules, value = self.detail.modules, self.imported(self._module_file(name))
            if condition := self.condition_of(node):
                earlier = modules.get(self.text(name), value)
                value = self.emit(Conditional(condition, value, earlier))
            modules[self.text(name)] = value
        else:
            with self.define("namespace", name, node, body):
                self.walk(body)
        return UNKNOWN

    def _module_file(self, name: Node) -> str:
        """Inside `mod a { ... }`, `mod b;` is the file a/b, unless `#[path]` names another."""
        moved = _PATH.search(self.source, max(name.start_byte - 200, 0), name.start_byte)
        folders, scope = [moved[1].decode() if moved else self.text(name)], self.scope
        while scope != self.file.host:
            folders.append(self.symbols[scope].name)
            scope = self.symbols[scope].parent
        return "/".join(reversed(folders))

    @on("use_declaration")
    def use(self, node: Node) -> Ref:
        if argument := node.child_by_field_name("argument"):
            self._use(argument, UNKNOWN, self.condition_of(node))
        return UNKNOWN

    @on("extern_crate_declaration")
    def extern_crate(self, node: Node) -> Ref:
        name = self.text(node.child_by_field_name("name") or node)
        alias = node.child_by_field_name("alias")
        crate = self.name("crate", None) if name == "self" else self.imported(f"::{name}")
        self._alias(self.text(alias) if alias else name, crate, self.condition_of(node))
        return UNKNOWN

    def _alias(self, name: str, value: Ref, condition: Ref) -> None:
        aliases = self.detail.aliases
        if name == "_" and type(trait := self.table[value]) is Member:  # brings its methods in
            aliases.setdefault(trait.name, value)
        elif condition and name in aliases:
            aliases[name] = self.emit(Conditional(condition, value, aliases[name]))
        else:
            aliases[name] = value

    def _use(self, node: Node, prefix: Ref, condition: Ref) -> None:
        match node.type:
            case "use_list":
                for part in parts(node):
                    self._use(part, prefix, condition)
            case "scoped_use_list":
                self._use(node.children[-1], self._used(prefix, node.children[0]), condition)
            case "use_wildcard":
                # Its names cannot be told from others, so in a function it counts as a use itself.
                value = self._used(prefix, node, not self.in_function)
                self.detail.wildcards.append(value)
                if condition:  # so that it comes before its twins
                    self.detail.wildcards.insert(0, self.emit(Conditional(condition, value)))
            case _:
                alias = node.child_by_field_name("alias")
                value = self._used(prefix, node.children[0] if alias else node)
                if alias:
                    self._alias(self.text(alias), value, condition)
                elif type(last := self.table[value]) is Member:
                    self._alias(last.name, value, condition)
                elif type(last) is Name:
                    self._alias(last.name, self.imported(f"::{last.name}"), condition)

    def _used(self, value: Ref, path: Node, is_import: bool = True) -> Ref:
        for name in self.text(path).replace("::", " ").split():
            if name != "*" and not (value and name == "self"):
                value = self.named_member(value, name, path) if value else self.name(name, path)
                if is_import and isinstance(mention := self.table[value], Name | Member):
                    mention.usage = IMPORT
        return value

    @on(*_TYPE_KINDS)
    def type_definition(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        with self.define(_TYPE_KINDS[node.type], name, node, body):
            self._generics(node)
            self.detail.bases = self.each(node.child_by_field_name("bounds"))
            self.visit(body)
        return UNKNOWN

    @on("enum_variant")
    def variant(self, node: Node) -> Ref:
        with self.define("field", node.child_by_field_name("name") or node, node):
            self.holder = self.detail
            self.detail.bases = [self.emit(Defined(self.symbols[self.scope].parent))]
            self.field(node, "body")
            self.field(node, "value")
        return UNKNOWN

    @on("ordered_field_declaration_list")
    def tuple_fields(self, node: Node) -> Ref:
        for position, written in enumerate(node.children_by_field_name("type")):
            self.set_field(str(position), self.instance(self.visit(written)))
        return UNKNOWN

    @on("field_declaration const_item static_item")
    def typed_item(self, node: Node) -> Ref:
        kind: Kind = "field" if node.type == "field_declaration" else "constant"
        with self.define(kind, node.child_by_field_name("name") or node, node):
            self.detail.value = self.typed(node)
            self.field(node, "value")
        return UNKNOWN

    @on("type_item associated_type")
    def type_alias(self, node: Node) -> Ref:
        name, index = node.child_by_field_name("name") or node, len(self.symbols)
        with self.define("type", name, node):
            self._generics(node)
            self.detail.value = self.field(node, "type") or self.field(node, "bounds")
        if self.scope_kind == "extension" and self.text(name) == "Target":
            self.detail.bases.append(self.emit(Defined(index)))  # `Deref` lends its methods
        return UNKNOWN

    @on("impl_item")
    def implementation(self, node: Node) -> Ref:
        written, body = node.child_by_field_name("type") or node, node.child_by_field_name("body")
        with self.define("extension", written, node, body) as symbol:
            symbol.name = (
                symbol.name.partition("<")[0].replace(":", " ").rpartition(" ")[2].lstrip("&")
            )
            self._generics(node)
            self.detail.receiver = self.visit(written)
            self.detail.bases = [trait] if (trait := self.field(node, "trait")) else []
            self.visit(body)
        return UNKNOWN

    @on("function_item function_signature_item")
    def function_definition(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        with self.define("method" if self.in_type else "function", name, node, body):
            self._generics(node)
            self.detail.value = self.function(node)
        return UNKNOWN

    def _generics(self, node: Node) -> None:
        bounds: dict[str, list[Ref]] = {}
        for parameter in parts(node.child_by_field_name("type_parameters")):
            if parameter.type in ("type_parameter", "const_parameter"):
                name = self.text(parameter.child_by_field_name("name") or parameter)
                # Where no argument is given, the default says as much as a bound.
                bounds[name] = [self.typed(parameter, part) for part in ("bounds", "default_type")]
        for clause in node.named_children:
            for predicate in parts(clause) if clause.type == "where_clause" else ():
                bounded = predicate.children[0]
                bounds.setdefault(self.text(bounded), []).append(self.typed(predicate, "bounds"))
                self.visit(bounded)
        for name, given in bounds.items():
            if name.isidentifier() and name != "Self":
                self.type_parameter(name, given)

    def parameters(self, node: Node, function: Function, expected: Ref) -> None:
        for parameter in positions(node.child_by_field_name("parameters")):
            pattern = parameter.child_by_field_name("pattern")
            if parameter.type == "self_parameter" or (pattern and pattern.type == "self"):
                continue
            if node.type == "function_type":
                value = self.instance(self.visit(parameter))
            else:
                contextual = self.callback_parameter(expected, len(function.parameters))
                value = self.typed(parameter) if pattern else contextual
                self.bind(pattern or parameter, value)
            function.parameters.append(value)
            function.names.append(self.text(pattern or parameter))

    def inferred_result(self, node: Node) -> Ref:
        return super().inferred_result(node) if node.type == "closure_expression" else UNKNOWN

    def bind(self, pattern: Node, value: Ref) -> None:
        raise NotImplementedError
