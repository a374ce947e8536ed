"""Terraform. A block's owner is the prefix by which others name it, such as `var` or `aws_vpc`."""

import tree_sitter_hcl
from tree_sitter import Node

from ctxd.languages.facts import FILE, UNKNOWN, Ref
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on, parts

AT = "@"  # between a prefix and the folder of a called module
_OWNERS = {"variable": "var", "module": "module", "output": "output", "provider": "provider"}
_BUILT_IN = {"each", "count", "path", "self", "terraform"}
_OF_ANY_MODULE = {"source", "version", "count", "for_each", "providers", "depends_on"}


class Terraform(Lowering):
    GRAMMAR = tree_sitter_hcl.language
    TEXT = {}  # so it is checked for secrets as the configuration that it is
    RULES = {"comment": "comment", "statements": "body"}

    @on("block")
    def declaration(self, node: Node) -> Ref:
        word = self.text(node.children[0])
        labels = [part for part in parts(node)[1:] if part.type in ("string_lit", "identifier")]
        body = next((part for part in parts(node) if part.type == "body"), None)
        if word == "dynamic" and labels:
            self.declare(self._label(labels[0]), UNKNOWN)
        if self.scope == FILE and word == "locals":
            for part in body.named_children if body else ():
                self._local(part)
        elif self.scope == FILE and labels:
            kinds = [word] * (word != "resource") + [self._label(label) for label in labels[:-1]]
            owner = _OWNERS.get(word, ".".join(kinds))
            with self.define("constant", labels[-1], node, owner=owner) as symbol:
                symbol.name = self._label(labels[-1])
                self.visit(body)
                if word == "module":
                    self._module(parts(body))
        else:
            self.visit(body)
        return UNKNOWN

    def _label(self, node: Node) -> str:
        return self.text(node).strip('"')

    def _local(self, node: Node) -> None:
        if node.type != "attribute":
            self.visit(node)
            return
        with self.define("constant", node.children[0], node, owner="local"):
            self.walk(node)

    def _module(self, body: list[Node]) -> None:
        """A call of a module in the project sets its variables and has its outputs."""
        given = {self.text(part.children[0]): part for part in body if part.type == "attribute"}
        source = self._label(given["source"].children[-1]) if "source" in given else ""
        if source.startswith("."):
            self.detail.value = self.imported(f"output{AT}{source}")
            for name in (name for name in given if name not in _OF_ANY_MODULE):
                self.member(self.imported(f"var{AT}{source}"), given[name].children[0])

    @on("for_intro template_for_start")
    def loop(self, node: Node) -> Ref:
        for name in (part for part in parts(node) if part.type == "identifier"):
            self.declare(self.text(name), UNKNOWN)
        return self.walk(node)

    @on("variable_expr")
    def reference(self, node: Node) -> Ref:
        """The steps after it are its siblings."""
        owner, steps, step = self.text(node), [], node.next_named_sibling
        while step and step.type in ("get_attr", "index", "splat"):
            inner = parts(step.children[0]) if step.type == "splat" else [step]
            steps += [part.children[-1] for part in inner if part.type == "get_attr"]
            step = step.next_named_sibling
        if owner == "data" and steps:
            owner += f".{self.text(steps.pop(0))}"
        if steps and owner not in _BUILT_IN and owner not in self.locals:
            named = self.member(self.imported(owner), steps[0])
            if owner == "module" and steps[1:]:
                self.member(named, steps[1])
        return UNKNOWN
