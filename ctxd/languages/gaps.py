"""What the parser did not understand is not lost: its names count, and its lines are reported."""

import bisect
import re
from collections.abc import Iterator

from tree_sitter import Node

from ctxd.languages.blanking import Span
from ctxd.languages.facts import UNKNOWN, Member, Name
from ctxd.languages.lowering import Lowering
from ctxd.languages.recovery import Reading, errors

_WORD = re.compile(
    rb'//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|\d\w*+|([^\W\d][\w\x80-\xff]*+)'
)
_NAME = re.compile(rb"[^\W\d][\w\x80-\xff]*")


def note(lowering: Lowering, reading: Reading) -> list[tuple[int, int]]:
    """Add the names that lowering missed. Returns the first and last line of each gap."""
    script, seen = lowering.source, reading.seen
    if not reading.root.has_error and seen == script:
        return []
    starts = [0, *(found.end() for found in re.finditer(b"\n", script))]
    broken = [span for error in errors(reading.root) for span in _loose(error, lowering)]
    hidden = [word for word in _words(script, seen, starts) if seen[word[0]] == ord(" ")]
    known = {(symbol.line, symbol.name) for symbol in lowering.symbols} | {
        (mention.line, mention.name)
        for table in lowering.tables
        for mention in table
        if type(mention) is Name or type(mention) is Member
    }
    for start, end in hidden + broken:
        line, name = bisect.bisect_right(starts, start), script[start:end].decode(errors="ignore")
        if (line, name) not in known and line not in lowering.read_apart:
            # As a member of something unknown, it may be any definition of that name.
            lowering.file.table.append(Member(UNKNOWN, name, line, start - starts[line - 1]))
            lowering.mentions.add(name)
    gaps: list[tuple[int, int]] = []
    for start, end in sorted(reading.dropped + broken):
        if code := script[start:end].strip():
            first = bisect.bisect_right(starts, script.index(code, start))
            last = first + code.count(b"\n")
            if gaps and first <= gaps[-1][1] + 1:
                first, last = gaps[-1][0], max(last, gaps.pop()[1])
            gaps.append((first, last))
    return gaps


def _words(script: bytes, seen: bytes, starts: list[int]) -> Iterator[Span]:
    """The names on the lines that the parser did not get as they are."""
    for start, end in zip(starts, [*starts[1:], len(script)], strict=True):
        if script[start:end] != seen[start:end]:
            yield from (word.span() for word in _WORD.finditer(script, start, end) if word[1])


def _loose(error: Node, lowering: Lowering) -> Iterator[Span]:
    """The words in an error, but for those in the whole constructs that it holds."""
    waiting = [error]
    while waiting:
        node = waiting.pop()
        if node.is_error and not node.child_count:  # not even split into tokens
            found = _NAME.finditer(lowering.source, node.start_byte, node.end_byte)
            yield from (word.span() for word in found)
        elif node.is_error:
            waiting += node.children
        elif node.has_error:
            waiting += (inner for inner in errors(node) if inner.is_error)
        elif node.type not in lowering.TEXT and _NAME.fullmatch(lowering.source, *node.byte_range):
            yield node.byte_range
