"""Which lookups an edit affects.

Links name their targets by key, so code that has only moved to other lines affects no other file.
An edit within a function affects only those who read that function's code, and a new definition
those who looked for its name or listed what is around it.
"""

from array import array
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

import apsw

from ctxd.graph.lookups import Lookup, labels, lookup
from ctxd.index import names
from ctxd.languages import facts
from ctxd.model import Facts, Symbol
from ctxd.resolve.core.paths import folders_above
from ctxd.workspace.files import name_of, parent_of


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


def fingerprint(path: str, known: Facts) -> bytes:
    """For each lookup into a file, a hash of its answer."""
    return array("Q", (made << 32 | answer for made, answer in _answers(path, known))).tobytes()


def affected(path: str, before: Before | None, after: After | None) -> set[Lookup]:
    """`before` is None for a file that is new, and `after` for one that is gone."""
    tokens = (before.tokens if before else set()) ^ (after.tokens if after else set())
    found = {lookup("text", path), *(lookup("token", token) for token in tokens)}
    if before and after:
        old = before.fingerprint
        return found | (_in_code(path, old, after.facts) if old else {lookup("file", path)})
    places = lookup("named", name_of(path)), lookup("folder", parent_of(path))
    found |= {lookup("under", folder) for folder in folders_above(path)}
    return found | {lookup("file", path), lookup("exists", path), *places}


def _in_code(path: str, old: bytes, known: Facts) -> set[Lookup]:
    differing = set(memoryview(old).cast("Q")) ^ set(memoryview(fingerprint(path, known)).cast("Q"))
    found = {pair >> 32 for pair in differing}
    details = [*(symbol.detail for symbol in known.symbols), known.detail]
    for label, packed in zip(labels(known.symbols), details, strict=True):
        if packed and lookup("detail", path, label) in found:
            # Whoever searched for a name that was here before has read this symbol.
            table = facts.decode(packed).table
            mentions = (x for x in table if isinstance(x, facts.Name | facts.Member))
            found.update(lookup("search", path, mention.name) for mention in mentions)
    return found


def _answers(path: str, known: Facts) -> Iterator[tuple[Lookup, int]]:
    symbols, named = known.symbols, labels(known.symbols)
    by_name: dict[str, int] = {}
    inside: dict[int, int] = {}
    for symbol, label in zip(symbols, named, strict=False):
        mark, outer = label.to_bytes(4), symbol.parent
        by_name[symbol.name] = crc32(mark, by_name.get(symbol.name, 0))
        while outer != facts.FILE:
            inside[outer] = crc32(mark, inside.get(outer, 0))
            outer = symbols[outer].parent
        inside[outer] = crc32(mark, inside.get(outer, 0))
        yield lookup("detail", path, label), _hash(symbol.detail, symbols, named)
    yield lookup("file", path), crc32(known.language.encode())
    yield lookup("detail", path, named[facts.FILE]), _hash(known.detail, symbols, named)
    yield from ((lookup("symbols", path, name), found) for name, found in by_name.items())
    yield from ((lookup("inside", path, named[outer]), found) for outer, found in inside.items())


def _hash(packed: bytes, symbols: list[Symbol], named: list[int]) -> int:
    """Of code, with labels for its symbols' numbers, and without positions.

    All that resolving asks about a position is whether a name stands in its scope's head.
    """
    if not packed:
        return 0
    detail = facts.decode(packed)
    detail.landmarks, detail.host = None, named[detail.host]
    for values in detail.fields.values():
        values[:] = [(named[host], value) for host, value in values]
    for expression in detail.table:
        if type(expression) is facts.Name:
            scope, line = expression.scope, expression.line
            expression.column = scope != facts.FILE and line <= symbols[scope].head_end
            expression.line, expression.scope = line != facts.UNWRITTEN, named[scope]
        elif type(expression) is facts.Member:
            expression.line, expression.column = expression.line != facts.UNWRITTEN, 0
        elif type(expression) is facts.Literal:
            expression.line = 0
        elif type(expression) is facts.Function:
            expression.lines = (0, 0)
        elif type(expression) is facts.Defined:
            expression.symbol = named[expression.symbol]
        elif type(expression) is facts.This or type(expression) is facts.Parameter:
            expression.scope = named[expression.scope]
    return crc32(facts.encode(detail))
