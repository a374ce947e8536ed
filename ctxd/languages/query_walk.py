"""A walk that hands each node that a query has marked to the method of its role."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from typing import ClassVar, cast, get_args

from tree_sitter import Node, Query, QueryCursor

from ctxd.languages.facts import (
    HOLE,
    UNKNOWN,
    Defined,
    Ref,
)
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import Rule, parts
from ctxd.model import Kind

Parts = dict[str, list[Node]]

_KINDS = frozenset(get_args(Kind))
_ROLES = _KINDS | {"parameter", "local", "assign", "lambda", "member", "call", "cast", "index"}
_ROLES |= {"unwrap", "generic", "import", "package", "pair", "sum"}
_DELIMITERS = ("_start", "_end", "_quote", "_delimiter")


class QueryWalk(Lowering):
    QUERIES: ClassVar[tuple[str, ...]]  # files beside the grammar's module
    STRING: ClassVar[str] = "String"  # the name of the type

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._plain_rules = self.rules
        self.rules = defaultdict(lambda: cast(Rule, QueryWalk._dispatch))
        self._marked: dict[int, tuple[str, Parts]] = {}
        self._done: dict[int, Ref] = {}

    @classmethod
    @functools.cache
    def _query(cls) -> Query:
        folder = files("ctxd.languages.grammars")
        text = "".join((folder / name).read_text(encoding="utf-8") for name in cls.QUERIES)
        return Query(cls.language(), text)

    def lower(self, root: Node) -> None:
        matches = QueryCursor(self._query()).matches(root)
        for _, captures in sorted(matches, key=lambda match: match[0]):
            role = next(name for name in captures if name in _ROLES)
            _, known = self._marked.setdefault(captures.pop(role)[0].id, (role, {}))
            for name, nodes in captures.items():
                # The one is only there to be tested. The other waits for its definition.
                if name.startswith("_") or name == "decorator":
                    self._done[nodes[0].id] = UNKNOWN
                earlier = known.setdefault(name, [])
                earlier += [node for node in nodes if node not in earlier]
        super().lower(root)

    def _dispatch(self, node: Node) -> Ref:
        if node.id in self._done:  # as a part of its parent, or as a name
            return UNKNOWN
        marked = self._marked.get(node.id)
        if marked is None:
            return self._plain_rules[node.kind_id](self, node)
        role, found = marked
        if role in _KINDS:
            return self.definition(cast(Kind, role), node, found)
        value: Ref = getattr(self, f"_{role}_role")(node, found)
        return value

    def definition(self, kind: Kind, node: Node, found: Parts) -> Ref:
        raise NotImplementedError

    # Parts

    def part(self, found: Parts, name: str) -> Ref:
        """The value of a part. Walking its parent afterwards passes over it."""
        return self.either([self._take(node) for node in found.get(name, ())])

    def _take(self, node: Node) -> Ref:
        earlier = self._done.pop(node.id, UNKNOWN)  # several variables may share one type
        value = self.emit(Defined(earlier - 1)) if earlier else self.visit(node)
        self._done.setdefault(node.id, earlier)
        return value

    def take_name(self, found: Parts) -> Node | None:
        name = self.name_in(found["name"][0]) if "name" in found else None
        if name:
            self._done[name.id] = UNKNOWN
        return name

    def name_in(self, node: Node) -> Node | None:
        """The name itself, where `@name` marks something larger."""
        return node

    # Rules that grammars choose in `RULES`

    def string(self, node: Node) -> Ref:
        pieces = list(self.string_pieces(node))
        text = "".join(piece if isinstance(piece, str) else HOLE for piece in pieces)
        return self.literal(self.STRING, text, node, [p for p in pieces if isinstance(p, int)])

    def string_pieces(self, node: Node) -> Iterator[str | Ref]:
        """Its text, and the values that are put into it."""
        for piece in node.named_children:
            if piece.type in self.INTERPOLATIONS:
                yield self.either(self.each(piece))
            elif not piece.type.endswith(_DELIMITERS):
                yield self.text(piece)

    def truth(self, node: Node) -> Ref:
        return self.literal("bool", self.text(node).lower(), node)

    def collection(self, node: Node) -> Ref:
        """A list or, if some of its entries are marked `@pair`, a dictionary."""
        entries = [self._entry(entry) for entry in parts(node)]
        if any(key for key, _ in entries):
            return self.mapping(entries)
        return self.builtin("list", self.either(value for _, value in entries))

    def _entry(self, node: Node) -> tuple[Ref, Ref]:
        role, found = self._marked.get(node.id, ("", {}))
        if role != "pair":
            return UNKNOWN, self._take(node)
        self._done[node.id], name = UNKNOWN, self.take_name(found)
        key = self.literal(self.STRING, self.text(name), name) if name else self.part(found, "key")
        return key, self.part(found, "value")
