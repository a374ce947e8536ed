"""Lowering that is driven by a tree-sitter query, the quick way to add a language.

Each pattern marks one node with a role (`@function`, `@call`, ...) and some nodes around it as its
parts (`@name`, `@type`, ...). Patterns that mark the same node add up, so each can stay small; the
first of them gives the role. docs/languages.md lists the roles and their parts.
"""

from typing import ClassVar

from tree_sitter import Node

from ctxd.languages.builder import first_line, last_line
from ctxd.languages.facts import (
    UNKNOWN,
    Call,
    Defined,
    Element,
    Expected,
    Function,
    Index,
    Literal,
    Ref,
    This,
    Unwrap,
)
from ctxd.languages.query_walk import Parts, QueryWalk
from ctxd.languages.walk import parts
from ctxd.model import CALLABLE_KINDS, Kind, Symbol


class QueryLowering(QueryWalk):
    SEPARATOR: ClassVar[str] = "."  # between the names of a package
    IMPLICIT_PARAMETER: ClassVar[str] = ""  # of a lambda that declares none

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._function: Function | None = None
        self._callback = UNKNOWN

    def definition(self, kind: Kind, node: Node, found: Parts) -> Ref:
        if kind in ("field", "constant", "variable") and self.in_function and not self.in_type:
            return self._local_role(node, found)
        name = self.take_name(found)
        if name is None:
            return self.walk(node)
        owner = self.text(found["owner"][0]) if "owner" in found else ""
        owner = owner.partition("<")[0].replace(":", ".").rpartition(".")[2].strip("?")
        body = next(iter(found.get("body", ())), None)
        whole = found.get("whole", [node])[0]
        self.locals.pop(self.text(name), None)
        self.expected = UNKNOWN  # Ruby's `private def` is an argument, but no callback
        kind = self._refine(kind, name, owner)
        with self.define(kind, name, whole, body, owner) as symbol, self.own_locals():
            index = self.scope
            self.begin_definition(found)
            self.detail.receiver = self.owner_type(found) if owner else UNKNOWN
            self.detail.is_private = "private" in found
            self.detail.decorators = [self._take(d) for d in found.get("decorator", ())]
            self.detail.bases = [self._take(base) for base in found.get("base", ())]
            if symbol.kind == "extension":
                self.detail.receiver = self.extended_type(symbol.name, found)
            if symbol.kind in CALLABLE_KINDS:
                self.detail.is_signature = body is None
                self.detail.value = self._lambda_role(node, found)
            else:
                self._describe(symbol, node, found)
        self._done[node.id] = index + 1
        return self.emit(Defined(index))

    def begin_definition(self, found: Parts) -> None:
        """The new symbol is the scope, and none of its parts has been read yet."""

    def extended_type(self, name: str, found: Parts) -> Ref:
        return self.name(name, None)

    def owner_type(self, found: Parts) -> Ref:
        return self.part(found, "owner")

    def _refine(self, kind: Kind, name: Node, owner: str) -> Kind:
        owner = owner or (self.symbols[self.scope].name if self.in_type else "")
        if kind == "function" and owner:
            return "constructor" if self.is_constructor(self.text(name), owner) else "method"
        return "field" if kind == "variable" and self.in_type else kind

    def is_constructor(self, name: str, owner: str) -> bool:
        return name == owner

    def _describe(self, symbol: Symbol, node: Node, found: Parts) -> None:
        if symbol.kind == "namespace":
            symbol.owner, _, symbol.name = symbol.name.replace(self.SEPARATOR, ".").rpartition(".")
        value, _ = self._declared(found)
        self.detail.value = value
        outer, self._function = self._function, None
        self.walk(node)
        self._function = outer

    def _declared(self, found: Parts) -> tuple[Ref, bool]:
        declared, given = self.instance(self.part(found, "typed")), self.part(found, "value")
        if items := self.part(found, "items"):
            given = self.emit(Element(items))
        return self.holding(declared, given), bool(declared)

    def _lambda_role(self, node: Node, found: Parts) -> Ref:
        outer = self._function, self._callback, self.returned, self.declared_result
        function = self._function = Function([], lines=(first_line(node), last_line(node)))
        self._callback, self.returned = self.take_expected(), []
        with self.own_locals(), self.sharing_table():
            declared = self.declared_result = self.instance(self.part(found, "typed"))
            if self._callback and self.IMPLICIT_PARAMETER:
                self.declare(self.IMPLICIT_PARAMETER, self.callback_parameter(self._callback, 0))
            for child in node.named_children:
                value = self.visit(child)
                if child in found.get("body", ()):
                    self.returned.append(value)
        function.returns = declared or self.either(self.returned)
        self._function, self._callback, self.returned, self.declared_result = outer
        return self.emit(function)

    def _parameter_role(self, node: Node, found: Parts) -> Ref:
        name, function = self.take_name(found), self._function
        value, default = self.instance(self.part(found, "typed")), self.part(found, "value")
        typed = bool(value)
        if function is not None:
            label = "*" * ("rest" in found) + (self.text(name).lstrip("$") if name else "")
            value = value or self.callback_parameter(self._callback, len(function.parameters))
            if "typed" in found:  # so calls say nothing of its type, even if that is not followed
                function.parameters.append(value)
                function.names.append(label)
            else:
                value = self.add_parameter(function, label, value, default)
            function.variadic |= "rest" in found
            function.required += not found.keys() & {"value", "rest", "optional"}
        if name:
            self.declare(self.text(name), value, typed=typed)
            if "property" in found:
                self.set_field(self.text(name).lstrip("$"), value)
        return self.walk(node)

    def _local_role(self, node: Node, found: Parts) -> Ref:
        self.part(found, "decorator")
        name, (value, typed) = self.take_name(found), self._declared(found)
        if name:
            self.declare(self.text(name), value, typed=typed)
        return self.walk(node)

    def _assign_role(self, node: Node, found: Parts) -> Ref:
        """Sets a variable, declaring it if it is new, or a field of the `@of` receiver."""
        value, name = self.part(found, "value"), self.take_name(found)
        text = self.text(name) if name else ""
        if "of" in found or "property" in found:
            of = self.part(found, "of") or self.this(node)
            self.written(self.member(of, name or node), value)
            if type(self.table[of]) is This:
                self.set_field(text, value)
        elif local := self.locals.get(text):
            self.assign(local, value)
        else:
            self.declare(text, value)
        return value

    def _member_role(self, node: Node, found: Parts) -> Ref:
        of, name = self.part(found, "of"), self.take_name(found)
        if name is None:
            return UNKNOWN
        return self.member(of, name) if "of" in found else self.type_name(name)

    def _call_role(self, node: Node, found: Parts) -> Ref:
        callee = self._member_role(node, found) if "name" in found else self.part(found, "callee")
        listed = [argument for given in found.get("arguments", ()) for argument in parts(given)]
        ref = self.call_with(callee, listed + found.get("argument", []), "uncounted" not in found)
        self.walk(node)
        return ref

    def call_with(self, callee: Ref, arguments: list[Node], counted: bool = True) -> Ref:
        call = Call(callee, [], counted)
        ref = self.emit(call)
        for position, argument in enumerate(arguments):
            label = self._marked.get(argument.id, ("", {}))[1].get("name")
            self.expected = self.emit(Expected(ref, position, self.text(label[0]) if label else ""))
            key, value = self._entry(argument)
            self.expected = UNKNOWN
            if type(keyword := self.table[key]) is Literal:
                call.keywords = call.keywords or {}
                call.keywords[keyword.text] = value
            else:
                call.arguments.append(self.mapping([(key, value)]) if key else value)
        return ref

    def _pair_role(self, node: Node, found: Parts) -> Ref:
        """Outside a call or a collection, only its value counts."""
        return self._entry(node)[1]

    def _sum_role(self, node: Node, found: Parts) -> Ref:
        children = node.children
        return self.joined(self.STRING, self.visit(children[0]), self.visit(children[-1]), node)

    def _cast_role(self, node: Node, found: Parts) -> Ref:
        value = self.instance(self.part(found, "typed"))
        self.walk(node)
        return value

    def _index_role(self, node: Node, found: Parts) -> Ref:
        of = self.part(found, "of")
        self.walk(node)
        return of and self.emit(Index(of, []))

    def _unwrap_role(self, node: Node, found: Parts) -> Ref:
        return self.emit(Unwrap(self.last(node)))

    def _generic_role(self, node: Node, found: Parts) -> Ref:
        self.type_parameter(self.text(self.take_name(found) or node), [self._declared(found)[0]])
        return UNKNOWN

    def _package_role(self, node: Node, found: Parts) -> Ref:
        names = [self.file.package, *self.segments(found["name"][0])]
        self.file.package = ".".join(filter(None, names))
        return self.part(found, "body")

    def _import_role(self, node: Node, found: Parts) -> Ref:
        """A `@file` is included whole. A `@path` brings in its last name, or `@all` inside it."""
        for file in found.get("file", ()):
            name = self.text(file).strip("'\"<>").rpartition("/")[2]
            self.file.includes.append(name.partition(".")[0])
        written = sorted(found.get("path", ()), key=lambda part: part.start_byte)
        path = [name for part in dict.fromkeys(written) for name in self.segments(part)]
        if path and "all" in found:
            self.detail.wildcards.append(self.import_path(path, node))
        elif path:
            alias = self.text(found["alias"][0]) if "alias" in found else path[-1]
            self.detail.aliases[alias] = self.import_path(path, node)
        return UNKNOWN

    def segments(self, node: Node) -> list[str]:
        return self.text(node).replace(self.SEPARATOR, " ").split()

    def import_path(self, path: list[str], written: Node) -> Ref:
        self.mentions.update(path)
        return self.imported(".".join(path[:-1]), path[-1], within=written)

    def qualified(self, path: list[str], written: Node | None = None) -> Ref:
        """A name given with all the packages above it."""
        holder = self.imported(".".join(path[:-1]))
        self.mentions.update(path)
        return self.named_member(holder, path[-1], written)
