"""Assignments, which in JavaScript also define methods and exports."""

import re

from tree_sitter import Node

from ctxd.languages.facts import FILE, Defined, Member, Part, Ref, This
from ctxd.languages.grammars.javascript_definitions import (
    FUNCTIONS,
    PATTERN_NAMES,
    JavaScriptDefinitions,
)
from ctxd.languages.grammars.javascript_modules import WRAPPERS
from ctxd.languages.walk import on, parts

_AROUND_TARGETS = {
    "assignment_pattern",
    "object_assignment_pattern",
    "rest_pattern",
    "non_null_expression",
}
_DOTTED_NAME = re.compile(r"(?!this\b)[\w$.]+")
_EXPORTS = ("exports", "module.exports")


class JavaScriptAssignments(JavaScriptDefinitions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._exported_function = FILE  # the symbol of `module.exports = function ...`

    @on("assignment_expression")
    def assignment(self, node: Node) -> Ref:
        target, right = node.named_children[0], node.named_children[-1]
        if target.type == "member_expression":
            return self._member_assignment(node, target, right)
        value = self.visit(right)
        self.store(target, value)
        return value

    def store(self, target: Node, value: Ref) -> None:
        """Assign to something that is already declared."""
        match target.type:
            case kind if kind in PATTERN_NAMES:
                if local := self.locals.get(self.text(target)):
                    self.assign(local, value)
                else:
                    self.written(self.variable(target))
            case "member_expression":
                self._store_member(self.visit(target), value)
            case "array_pattern":
                for position, part in enumerate(parts(target)):
                    self.store(part, value and self.emit(Part(value, position)))
            case "object_pattern":
                for entry in parts(target):
                    key = entry if entry.type in PATTERN_NAMES else entry.children[0]
                    taken = self.member(value, key) if key.is_named else value
                    self.store(entry.child_by_field_name("value") or entry, taken)
            case kind if kind in WRAPPERS or kind in _AROUND_TARGETS:
                inner, *others = parts(target)
                self.store(inner, self.either([value, *map(self.visit, others)]))
            case _:
                self.visit(target)

    def _store_member(self, ref: Ref, value: Ref) -> None:
        self.written(ref, value)
        member = self.table[ref]
        if type(member) is Member and type(self.table[member.of]) is This:
            self.set_field(member.name, value)

    def _member_assignment(self, node: Node, target: Node, right: Node) -> Ref:
        holder, name = self.text(target.children[0]), target.children[-1]
        if holder == "module" and self.text(name) == "exports":
            return self._whole_export(node, name, right)
        if holder in _EXPORTS and self.scope == FILE:
            return self._named_export(node, name, right)
        if right.type in FUNCTIONS and self._defines_members(holder):
            return self._method(node, target, right)
        member = self.visit(target)
        value = self.visit_as(right, member)
        self._store_member(member, value)
        if self.scope == FILE and holder in self.exports_names:
            self.export_as(self.text(name), value)
        return value

    def _whole_export(self, node: Node, name: Node, right: Node) -> Ref:
        if right.type in FUNCTIONS or right.type == "class":
            own_name = right.child_by_field_name("name") or name
            self._exported_function = len(self.symbols)
            value = self.define_value("variable", own_name, node, node, right)
        else:
            value = self.exported(right)
        if self.scope_kind in ("constant", "variable"):  # `const app = module.exports = {}`
            self.export_whole(self.in_file_table(Defined(self.scope)))
            self.exports_names.add(self.symbols[self.scope].name)
        elif self.detail.host == FILE:
            self.export_whole(value)
        return value

    def _named_export(self, node: Node, name: Node, right: Node) -> Ref:
        if right.type == "identifier" or self.required(right):
            value = self.exported(right)
        else:
            value = self.define_value("constant", name, node, node, right)
        if self.text(right) != self.text(name):
            self.file.exports[self.text(name)] = value
        return value

    def _defines_members(self, holder: str) -> bool:
        """Whether `holder.x = function...` is a definition rather than a step in a function.

        A module that is one function is often a mixin, which fills the object that it is given.
        """
        return self.scope in (FILE, self._exported_function) and bool(
            _DOTTED_NAME.fullmatch(holder)
        )

    def _method(self, node: Node, target: Node, function: Node) -> Ref:
        holder, name = target.children[0], target.children[-1]
        path = self.text(holder).removesuffix(".prototype")
        member = self.implied_member(self.visit(holder), self.text(name))
        owner, is_attached = path.rpartition(".")[2], self.scope == FILE and "." not in path
        value = self.define_function("method", name, node, function, owner, is_attached=is_attached)
        self.written(member, value)
        return value
