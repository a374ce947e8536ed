import tree_sitter_lua
from tree_sitter import Node

from ctxd.languages.facts import DEFAULT_EXPORT, UNKNOWN, Ref
from ctxd.languages.queries import QueryLowering
from ctxd.languages.query_walk import Parts
from ctxd.languages.walk import on, parts


class Lua(QueryLowering):
    GRAMMAR = tree_sitter_lua.language
    QUERIES = ("lua.scm",)
    STRING = "string"
    HAS_BRACES = False
    TEXT = {"string": "string", "comment": "comment"}
    RULES = {
        "variable": "identifier",
        "comment": "comment",
        "scoped_statements": "block",
        "last": "parenthesized_expression",
        "first": "expression_list",
        "string": "string",
        "truth": "true false",
    }
    LANDMARKS = {
        "branches": "if_statement elseif_statement else_statement",
        "loops": "for_statement while_statement repeat_statement",
        "returns": "return_statement",
    }

    def is_constructor(self, name: str, owner: str) -> bool:
        return False

    def owner_type(self, found: Parts) -> Ref:
        table = self.part(found, "owner")
        self.declare("self", table)
        return table

    @on("return_statement")
    def return_statement(self, node: Node) -> Ref:
        if self.in_function:
            return self.returning(node)
        module = self.file.exports[DEFAULT_EXPORT] = self.last(node)
        self.file.reexports.append(module)
        return UNKNOWN

    @on("table_constructor")
    def table_constructor(self, node: Node) -> Ref:
        entries = [
            (entry.child_by_field_name("name"), self.field(entry, "value")) for entry in parts(node)
        ]
        if entries and not any(name for name, _ in entries):
            return self.builtin("list", self.either(value for _, value in entries))
        return self.record({self.text(name): value for name, value in entries if name})

    @on("assignment_statement")
    def assignment(self, node: Node) -> Ref:
        targets, values = (parts(side) for side in (node.children[0], node.children[-1]))
        declares = node.parent is not None and node.parent.type == "variable_declaration"
        if [value.type for value in values] == ["function_definition"] and len(targets) == 1:
            return self.visit(values[0])
        for target, value in zip(targets, values, strict=False):
            found: Parts = {"name": [target], "value": [value], "whole": [node]}
            if module := self._required(value):
                self.detail.aliases[self.text(target)] = self.imported(*module, within=value)
            elif target.type == "identifier" and (declares or not self.in_function):
                self.definition("variable", target, found | ({"private": []} if declares else {}))
            else:
                self.write(target, self.visit(value))
        return UNKNOWN

    def _required(self, node: Node) -> tuple[str, ...]:
        """For `require("m").a`, the module and the names after it."""
        if node.type == "dot_index_expression":
            before = self._required(node.children[0])
            return before and (*before, self.text(node.children[-1]))
        if node.type != "function_call" or self.text(node.children[0]) != "require":
            return ()
        module = self.text(node.children[-1]).strip("()'\" ")
        self.mentions.add(module.rpartition(".")[2])
        return (module,)
