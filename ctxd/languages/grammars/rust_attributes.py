"""Rust's attributes, as calls: `#[serde(rename = "id", default)]` has a keyword and an argument.

Their names are only implied, since they live apart from those of types and functions.
"""

from itertools import groupby

from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Call, Name, Ref
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on

_LITERALS = frozenset({"string_literal", "raw_string_literal", "boolean_literal"})


class RustAttributes(Lowering):
    RULES = {"attribute": "attribute_item"}

    @on("string_literal raw_string_literal")
    def string(self, node: Node) -> Ref:
        return self.literal("str", self.text(node).partition('"')[2].rpartition('"')[0], node)

    @on("boolean_literal")
    def truth(self, node: Node) -> Ref:
        return self.literal("bool", self.text(node), node)

    def attributes_of(self, item: Node) -> list[Ref]:
        if not self.unattached:
            return []
        self.unattached, found = [], []
        above = item.prev_named_sibling
        while above and (above.is_extra or above.type == "attribute_item"):
            if not above.is_extra:
                found.append(self._meta(above.named_children[0].children))
            above = above.prev_named_sibling
        return [ref for ref in reversed(found) if ref]

    def condition_of(self, item: Node) -> Ref:
        """The `cfg` of an item that is no definition."""
        calls = [(ref, self.table[ref]) for ref in self.attributes_of(item)]
        heads = [(ref, self.table[call.callee]) for ref, call in calls if type(call) is Call]
        return next(
            (ref for ref, head in heads if type(head) is Name and head.name == "cfg"), UNKNOWN
        )

    def _meta(self, tokens: list[Node]) -> Ref:
        """A literal, or a path with perhaps `(...)` or `= value` after it."""
        if len(tokens) == 1 and tokens[0].type in _LITERALS:
            return self.visit(tokens[0])
        end = next((i for i, t in enumerate(tokens) if t.type in ("=", "token_tree")), len(tokens))
        first, *rest = "".join(map(self.text, tokens[:end])).split("::")
        if not first.isidentifier():
            return UNKNOWN
        value = self.name(first, None)
        for name in rest:
            value = self.named_member(value, name, None)
        if end == len(tokens):
            return value
        call = Call(value, [])
        ref, given = self.emit(call), tokens[end]
        self._arguments(call, tokens[end + 1 :] if given.type == "=" else given.children[1:-1])
        return ref

    def _arguments(self, call: Call, tokens: list[Node]) -> None:
        """A keyword that is given several times has an `Either` of its values."""
        keywords: dict[str, list[Ref]] = {}
        for is_comma, group in groupby((t for t in tokens if not t.is_extra), _is_comma):
            entry = list(group)
            if len(entry) > 2 and entry[1].type == "=":
                keywords.setdefault(self.text(entry[0]), []).append(self._meta(entry[2:]))
            elif not is_comma:
                call.arguments.append(self._meta(entry))
        call.keywords = {name: self.either(values) for name, values in keywords.items()} or None


def _is_comma(token: Node) -> bool:
    return token.type == ","
