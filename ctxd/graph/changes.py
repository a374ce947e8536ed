"""Which lookups an edit affects.

Links name their targets by key, so code that has only moved to other lines affects no other file.
An edit within a function affects only those who read that function's code.
"""

from hashlib import blake2b
from typing import NamedTuple

import apsw

from ctxd.graph.lookups import Lookup, lookup
from ctxd.index import names
from ctxd.languages import facts
from ctxd.model import Facts, Symbol
from ctxd.resolve.core.paths import folders_above
from ctxd.workspace.files import name_of, parent_of

HASH_BYTES = 8


class Before(NamedTuple):
    tokens: set[str]
    fingerprint: bytes | None  # None until the file's own links have been resolved


class After(NamedTuple):
    tokens: set[str]
    facts: Facts


def before(graph: apsw.Connection, path: str) -> Before | None:
    """The file as the graph knows it."""
    row = graph.execute(
        "SELECT tokens, fingerprint FROM files JOIN names USING (id) LEFT JOIN links USING (id)"
        " WHERE path = ?",
        (path,),
    ).get
    return Before(names.unpack(row[0]), row[1]) if row else None


def fingerprint(known: Facts) -> bytes:
    """A hash of the outline, and then one of each symbol's code, all without positions."""
    symbols = known.symbols
    outline = [(s.name, s.kind, s.parent, s.owner) for s in symbols]
    parts = [
        facts.encode((known.language, outline)) + _without_positions(known.detail, symbols),
        *(_without_positions(symbol.detail, symbols) for symbol in symbols),
    ]
    return b"".join(blake2b(part, digest_size=HASH_BYTES).digest() for part in parts)


def affected(path: str, before: Before | None, after: After | None) -> set[Lookup]:
    """`before` is None for a file that is new, and `after` for one that is gone."""
    tokens = (before.tokens if before else set()) ^ (after.tokens if after else set())
    found = {lookup("text", path), *(lookup("token", token) for token in tokens)}
    if before and after:
        return found | _in_code(path, before.fingerprint or b"", after.facts)
    places = lookup("named", name_of(path)), lookup("folder", parent_of(path))
    found |= {lookup("under", folder) for folder in folders_above(path)}
    return found | {lookup("outline", path), lookup("exists", path), *places}


def _in_code(path: str, old: bytes, known: Facts) -> set[Lookup]:
    new = fingerprint(known)
    if old[:HASH_BYTES] != new[:HASH_BYTES]:
        return {lookup("outline", path)}
    found = set()
    for index, symbol in enumerate(known.symbols):
        part = slice((index + 1) * HASH_BYTES, (index + 2) * HASH_BYTES)
        if old[part] != new[part]:
            found.add(lookup("detail", path, index))
            # Whoever searched for a name that was here before has read this symbol.
            table = facts.decode(symbol.detail).table if symbol.detail else []
            mentions = (x for x in table if isinstance(x, facts.Name | facts.Member))
            found.update(lookup("search", path, mention.name) for mention in mentions)
    return found


def _without_positions(packed: bytes, symbols: list[Symbol]) -> bytes:
    """All that resolving asks about a position is whether a name stands in its scope's head."""
    if not packed:
        return packed
    detail = facts.decode(packed)
    detail.landmarks = None
    for expression in detail.table:
        if type(expression) is facts.Name:
            scope, line = expression.scope, expression.line
            expression.column = scope != facts.FILE and line <= symbols[scope].head_end
            expression.line = line != facts.UNWRITTEN
        elif type(expression) is facts.Member:
            expression.line, expression.column = expression.line != facts.UNWRITTEN, 0
        elif type(expression) is facts.Literal:
            expression.line = 0
        elif type(expression) is facts.Function:
            expression.lines = (0, 0)
    return facts.encode(detail)
