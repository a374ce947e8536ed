"""Text that a tool has quoted line by line: a diff, blame, `grep -n`, `cat -n`, a log.

A prefix parts a name from the value on the next line. So around each line that leaves something
open, the lines that share its prefix are read once more without it. Apart from a diff's and
blame's, a prefix is whatever neighbouring lines start with, whichever numbers it holds.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, islice, takewhile

from ctxd.redact.names import cue_pattern
from ctxd.redact.page import Finding, Page
from ctxd.redact.scanning import scanner

Span = tuple[int, int]

_LEAVES_OPEN = scanner(
    rf"""(?:(?:{cue_pattern()})[\w.-]*(?:\\?["'])?"""
    r"""(?:,|>|</\w+>| ?\(| \\| *(?::|=>?) *(?:[|>][-+]?|[(\[{\\`]|"{3}|'{3}|<<\S+)?)?"""
    r"""|(?:\b|string)data"?:(?: \{)?|-\|[-|: ]*) *(?:\n|\\n")"""
)
_LONGEST_PREFIX = 240
_NEIGHBOURS = 4  # the lines that are compared to find a prefix
_MOST_BETWEEN = 12  # lines from elsewhere: the other side of a diff, or another container

_BLAME = re.compile(rb"\^?[0-9a-f]{6,64}\s[^\n(]{0,200}(?:\([^\n]{0,120}?\s| *)\d+\)")
_HUNK = rb"@@+ [-+\d, ]+ @@+ |"  # after it, git names the block that the hunk is in
_DIFF_SIDES = [re.compile(_HUNK + side) for side in (rb"[ +]", rb"[ -]")]
_DIFF_LINE = re.compile(rb"^(?:@@|\+|-(?:[^ -]|  ))", re.MULTILINE)
_PART = re.compile(rb"(?P<number> *\d+)|(?P<joint>[:-])|[^\W\d]+|[^\n]")
_ANY_OF_ITS_KIND = {"number": rb" *\d+", "joint": rb"[:-]"}  # grep marks context lines with "-"
_STRING_REST = re.compile(rb'(?:[^"\\\n]|\\[^n\n]|\\n(?!"))*+')


class Unprefixed:
    """Some lines of a page without their prefixes, and the way back to its offsets."""

    def __init__(self, page: Page, lines: list[Span]) -> None:
        rows = [page.data[start:end] for start, end in lines]
        margin = min((len(r) - len(r.lstrip(b" \t")) for r in rows if r.strip()), default=0)
        rows = [row[margin:] for row in rows]
        self.page = Page(b"\n".join([*rows, b""]), page.path, None)
        self._starts = [0, *accumulate(len(row) + 1 for row in rows)]
        self._lines = [(min(start + margin, end), end) for start, end in lines]

    def in_source(self, found: Finding) -> Iterator[Finding]:
        """One finding for each line, so that the prefixes stay."""
        row = bisect_right(self._starts, found.start) - 1
        while row < len(self._lines) and self._starts[row] < found.end:
            start, end = self._lines[row]
            shift = start - self._starts[row]
            first, last = max(start, found.start + shift), min(end, found.end + shift)
            if first < last:
                yield found._replace(start=first, end=last)
            row += 1


def unprefixed(page: Page) -> Iterator[Unprefixed]:
    done: dict[re.Pattern[bytes], int] = {}
    for opening in _LEAVES_OPEN.finditer(page.lower):
        start = page.line_start(opening.start(), 2 * _LONGEST_PREFIX)
        for prefix in _prefixes(page, start, opening.start()):
            if start >= (floor := done.get(prefix, 0)):
                above = list(_sharing(page, prefix, _lines_above(page, start, floor)))
                below = list(_sharing(page, prefix, _lines_from(page, start)))
                if below:
                    done[prefix] = below[-1][1]
                    yield Unprefixed(page, above[::-1] + below)


def is_prefix(page: Page, offset: int) -> bool:
    """Whether a line starts here, as the one above it does, and then goes on."""
    if not page.data.endswith(b"\n", 0, offset):
        return False
    prefixes = _prefixes(page, page.line_start(offset - 1, 2 * _LONGEST_PREFIX), offset - 1)
    ends = (page.skip(prefix, offset) for prefix in prefixes)
    return any(offset + 3 < end < page.line_end(offset, 2 * _LONGEST_PREFIX) for end in ends)


def _prefixes(page: Page, start: int, limit: int) -> Iterator[re.Pattern[bytes]]:
    """What the prefix of the line at `start` may be. It ends before `limit`."""
    if _BLAME.match(page.data, start):
        yield _BLAME
        return
    below = list(islice(_lines_from(page, start), _NEIGHBOURS + 1))
    if _DIFF_LINE.search(page.data, start, below[-1][1]):
        yield from (side for side in _DIFF_SIDES if side.match(page.data, start))
    own = _shape(page, start, limit)
    for line, end in below[1:]:
        pairs = zip(own, _shape(page, line, end), strict=False)
        shared = b"".join(part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        is_string = page.data.find(b'\\n"', start, below[0][1]) >= 0  # which holds a line
        shared = shared.removesuffix(b"<").removesuffix(b"" if is_string else b'"')
        if shared := shared.rstrip(b" \t"):
            yield _compiled(shared)


def _shape(page: Page, start: int, end: int) -> list[bytes]:
    """A pattern for each part of a line's beginning."""
    parts = _PART.finditer(page.data, start, min(end, start + _LONGEST_PREFIX))
    return [
        _ANY_OF_ITS_KIND.get(part.lastgroup or "")
        or (part[0] if part[0].isspace() else re.escape(part[0]))
        for part in parts
    ]


_compiled = lru_cache(maxsize=256)(re.compile)


def _sharing(page: Page, prefix: re.Pattern[bytes], lines: Iterator[Span]) -> Iterator[Span]:
    """What follows the prefix in each line that has it. In a JSON log, that is a string's rest."""
    between = 0
    for start, end in lines:
        if match := prefix.match(page.data, start, end):
            is_string = match[0].endswith(b'"')
            yield match.end(), page.skip(_STRING_REST, match.end()) if is_string else end
            between = 0
        elif (between := between + 1) > _MOST_BETWEEN:
            return


def _lines_from(page: Page, start: int) -> Iterator[Span]:
    while start < len(page.data):
        end = page.line_end(start, len(page.data))
        yield start, end
        start = end + 1


def _lines_above(page: Page, start: int, floor: int) -> Iterator[Span]:
    while start > floor + 1:
        end, start = start - 1, page.line_start(start - 1, start - 1 - floor)
        yield start, end
