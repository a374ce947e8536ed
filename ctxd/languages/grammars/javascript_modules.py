"""Imports and exports, both ECMAScript's and CommonJS's."""

import posixpath
import re
from typing import NamedTuple

from tree_sitter import Node

from ctxd.languages.facts import (
    DEFAULT_EXPORT,
    FILE,
    IMPORT,
    UNKNOWN,
    Defined,
    Member,
    Name,
    Record,
    Ref,
)
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on, parts

WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression"})

_IMPORTING = (b"require", b"import", b"await", b"(")
_PROMISE_METHOD = re.compile(rb"\s*\.(?:then|catch|finally)\b")
_MEMBER = re.compile(rb"\s*\.")


class Required(NamedTuple):
    """`require("m").a.b` or `(await import("m")).a.b`."""

    specifier: Node
    names: tuple[Node, ...] = ()


class JavaScriptModules(Lowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.exports_names: set[str] = set()  # the variables that hold `module.exports`

    @on("import_statement")
    def import_statement(self, node: Node) -> Ref:
        for clause in parts(node):
            if clause.type == "import_require_clause":
                if specifier := clause.child_by_field_name("source"):
                    self.alias_required(clause.named_children[0], Required(specifier))
            elif clause.type == "import_clause":
                self._import_clause(clause, self._source(node))
        return UNKNOWN

    def _import_clause(self, clause: Node, module: str) -> None:
        for part in parts(clause):
            if part.type == "identifier":
                self._alias(part, self.imported(module, DEFAULT_EXPORT, within=part))
            elif part.type == "namespace_import":
                self._alias(part.children[-1], self.imported(module))
            else:
                for names in filter(None, map(parts, parts(part))):
                    self._alias(names[-1], self._taken(module, names[0]))

    @on("export_statement")
    def export_statement(self, node: Node) -> Ref:
        self.file.is_private = True
        module, first_new = self._source(node), len(self.symbols)
        keywords = {child.type for child in node.children}
        value = UNKNOWN
        for part in parts(node):
            if part.type == "export_clause":
                self._export_clause(part, module)
            elif part.type == "namespace_export":
                self.detail.exports[self.text(part.children[-1])] = self.imported(module)
            elif part.type == "decorator":
                self.attribute(part)
            elif not module:
                value = self.exported(part) if keywords & {"default", "="} else self.visit(part)
        if "*" in keywords:
            self.detail.reexports.append(self.imported(module))
        elif "=" in keywords and self.scope == FILE:
            self.export_whole(value)
        elif "=" in keywords:  # in `declare module`
            self.detail.exports[DEFAULT_EXPORT] = value
            self.detail.reexports.append(value)
        elif "default" in keywords:
            declared = not value and first_new < len(self.symbols)
            self.detail.exports[DEFAULT_EXPORT] = (
                self.emit(Defined(first_new)) if declared else value
            )
        return UNKNOWN

    def _export_clause(self, clause: Node, module: str) -> None:
        for names in filter(None, map(parts, parts(clause))):
            value = self._taken(module, names[0]) if module else self._passed_on(names[0])
            if module or len(names) > 1:
                self.detail.exports[self.text(names[-1])] = value

    def _taken(self, module: str, name: Node) -> Ref:
        return self.imported(module, self.text(name), within=name)

    def _passed_on(self, name: Node) -> Ref:
        """A name that is exported, which is no more a use of it than an import is."""
        text, (row, column) = self.text(name), name.start_point
        self.mentions.add(text)
        return self.emit(Name(text, row + 1, column, self.scope, IMPORT))

    def exported(self, node: Node) -> Ref:
        """Lower the value that a module gives as a whole."""
        if node.type == "identifier" and self.text(node) not in self.locals:
            return self._passed_on(node)
        return self.visit(node)

    def export_whole(self, value: Ref) -> None:
        self.file.is_private = True
        self.file.exports[DEFAULT_EXPORT] = value
        self.file.reexports.append(value)
        if type(record := self.file.table[value]) is Record:
            for name, ref in record.fields.items():
                self.export_as(name, ref)

    def export_as(self, name: str, value: Ref) -> None:
        """Note the name under which importers know something, if it is not its own."""
        given = self.file.table[value]
        if isinstance(given, Name | Member) and given.name != name:
            self.file.exports[name] = value

    def own_exports(self, node: Node) -> Ref:
        """`module.exports` as a value. The file's own value says that it may gain members."""
        self.file.value = self.file.value or self.in_file_table(Defined(FILE))
        if (around := node.parent) and around.type == "variable_declarator":
            self.exports_names.add(self.text(around.children[0]))
        return self.emit(Defined(FILE))

    def in_file_table(self, expression: Defined) -> Ref:
        self.file.table.append(expression)
        return len(self.file.table) - 1

    def required(self, node: Node | None, *, awaited: bool = False) -> Required | None:
        if node is None or not self.source.startswith(_IMPORTING, node.start_byte):
            return None
        first = next(iter(parts(node)), None)
        match node.type:
            case "await_expression":
                return self.required(first, awaited=True)
            case kind if kind in WRAPPERS:
                return self.required(first, awaited=awaited)
            case "member_expression" if before := self.required(first):
                return Required(before.specifier, (*before.names, node.children[-1]))
            case "call_expression" if first and self._is_loader(first, awaited):
                return self._loaded(node)
        return None

    def _is_loader(self, function: Node, awaited: bool) -> bool:
        if function.type == "import":
            return awaited
        return function.type == "identifier" and self.text(function) == "require"

    def _loaded(self, call: Node) -> Required | None:
        given = next(iter(parts(call.children[-1])), None)
        is_fixed = given and "string" in given.type and "${" not in self.text(given)
        return Required(given) if given and is_fixed else None

    def loading(self, call: Node) -> Ref:
        """The value of `require("m")` or `import("m")`; unknown for any other call."""
        function = call.children[0]
        loaded = self._is_loader(function, awaited=True) and self._loaded(call)
        if not loaded:
            return UNKNOWN
        module = self.imported(self._specifier(loaded.specifier))
        around = call.parent.type if call.parent else ""
        if function.type != "import":
            if around in ("member_expression", "expression_statement"):
                return module
            whole = self.named_member(module, DEFAULT_EXPORT, loaded.specifier)
            return whole if around == "call_expression" else module
        if around == "arrow_function":  # whoever loads it lazily takes its default export
            self.named_member(module, DEFAULT_EXPORT, loaded.specifier)
        is_type = around == "type_query" or (
            _MEMBER.match(self.source, call.end_byte)
            and not _PROMISE_METHOD.match(self.source, call.end_byte)
        )
        return module if is_type else self.builtin("Promise", module)

    def alias_required(self, pattern: Node, required: Required) -> None:
        value = self.imported(self._specifier(required.specifier))
        for name in required.names:
            value = self._imported_member(value, self.text(name), name)
        if pattern.type == "identifier" and not required.names:  # `module.exports` as a whole
            self._imported_member(value, DEFAULT_EXPORT, pattern)
        self._alias_pattern(pattern, value)

    def _alias_pattern(self, pattern: Node, value: Ref) -> None:
        if pattern.type != "object_pattern":
            self._alias(pattern, value)
            return
        for entry in parts(pattern):
            key, *renamed = parts(entry) or [entry]
            if entry.type == "rest_pattern":
                self._alias(key, value)
            else:
                local = renamed[0] if entry.type == "pair_pattern" else key
                self._alias_pattern(local, self._imported_member(value, self.text(key), key))

    def _imported_member(self, of: Ref, name: str, written: Node) -> Ref:
        row, column = written.start_point
        self.mentions.add(name)
        return self.emit(Member(of, name, row + 1, column, IMPORT))

    def _alias(self, name: Node, value: Ref) -> None:
        text = self.text(name)
        if self.in_function and text in self.detail.aliases:  # taken by another callback or block
            self.declare(text, value)
        else:
            self.locals.pop(text, None)
            self.detail.aliases[text] = value

    def _source(self, node: Node) -> str:
        source = node.child_by_field_name("source")
        return self._specifier(source) if source else ""

    def _specifier(self, string: Node) -> str:
        self.file.is_private = True
        module = self.text(string)[1:-1]
        # A default import can have any name, so its users are found by the module's.
        self.mentions.update(part.partition(".")[0] for part in posixpath.split(module))
        return module
