"""Imports and exports, both ECMAScript's and CommonJS's."""

import posixpath

from tree_sitter import Node

from ctxd.languages.facts import DEFAULT_EXPORT, UNKNOWN, Defined, Ref
from ctxd.languages.lowering import Lowering, on, parts

_IMPORTING = (b"require", b"import", b"await")


class JavaScriptModules(Lowering):
    @on("import_statement")
    def import_statement(self, node: Node) -> Ref:
        for clause in parts(node):
            if clause.type == "import_require_clause":
                self._alias(clause.named_children[0], self.imported(self._source(clause)))
            elif clause.type == "import_clause":
                self._import_clause(clause, self._source(node))
        return UNKNOWN

    def _import_clause(self, clause: Node, module: str) -> None:
        for part in parts(clause):
            if part.type == "identifier":
                self._alias(part, self.imported(module, DEFAULT_EXPORT))
            elif part.type == "namespace_import":
                self._alias(part.children[-1], self.imported(module))
            else:
                for names in filter(None, map(parts, parts(part))):
                    self._alias(names[-1], self.imported(module, self.text(names[0])))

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
        elif "=" in keywords:
            self.export_whole(value)
        elif "default" in keywords:
            declared = not value and first_new < len(self.symbols)
            self.detail.exports[DEFAULT_EXPORT] = (
                self.emit(Defined(first_new)) if declared else value
            )
        return UNKNOWN

    def _export_clause(self, clause: Node, module: str) -> None:
        for names in filter(None, map(parts, parts(clause))):
            name, exported = self.text(names[0]), self.text(names[-1])
            if module:
                self.detail.exports[exported] = self.imported(module, name)
            elif exported != name:
                self.detail.exports[exported] = self.name(name, None)

    def exported(self, node: Node) -> Ref:
        """Lower the value that a module gives as a whole."""
        if node.type == "identifier" and self.text(node) not in self.locals:
            return self.name(self.text(node), None)
        return self.visit(node)

    def export_whole(self, value: Ref) -> None:
        self.file.is_private = True
        if self.detail.host == self.file.host:
            self.file.exports[DEFAULT_EXPORT] = value
            self.file.reexports.append(value)

    def required(self, node: Node | None) -> tuple[str, ...]:
        """For `require("m").a` or `await import("m")`, the module and the names after it."""
        if node is None or not self.source.startswith(_IMPORTING, node.start_byte):
            return ()
        if node.type == "await_expression":
            return self.required(node.children[-1])
        if node.type == "member_expression":
            before = self.required(node.children[0])
            return before and (*before, self.text(node.children[-1]))
        if node.type != "call_expression" or node.children[0].type not in ("identifier", "import"):
            return ()
        if self.text(node.children[0]) not in ("require", "import"):
            return ()
        given = parts(node.children[-1])
        return (self._specifier(given[0]),) if given and given[0].type == "string" else ()

    def alias_required(self, pattern: Node, source: tuple[str, ...]) -> None:
        if pattern.type != "object_pattern":
            self._alias(pattern, self.imported(*source))
            return
        for entry in parts(pattern):
            key, *renamed = parts(entry) or [entry]
            local = renamed[0] if entry.type == "pair_pattern" else key
            self._alias(local, self.imported(*source, self.text(key)))

    def _alias(self, name: Node, value: Ref) -> None:
        self.detail.aliases[self.text(name)] = value

    def _source(self, node: Node) -> str:
        source = node.child_by_field_name("source")
        return self._specifier(source) if source else ""

    def _specifier(self, string: Node) -> str:
        self.file.is_private = True
        module = self.text(string)[1:-1]
        # A default import can have any name, so its users are found by the module's.
        self.mentions.update(part.partition(".")[0] for part in posixpath.split(module))
        return module
