"""Keeps one construct that a grammar does not know from costing the code around it.

After an error, tree-sitter may pair braces wrongly and lose the rest of a type or a file. The
braces themselves are still right. So each piece between them is parsed alone, within its enclosing
heads, until the lines at fault are found, and the file is parsed again without those lines.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node, Parser

from ctxd.languages.blanking import Span, without
from ctxd.languages.lowering import Lowering

EFFORT = 20  # times the file's size, parsed in all
LEAST_EFFORT = 100_000  # bytes
DEEPEST_BLOCK = 50

_BRACKET = re.compile(
    rb'//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?'
    rb"|'(?:\\.|[^'\\\n])'|([][(){}])"
)
_REST_OF_PIECE = re.compile(rb"[ \t;]*+(?://[^\n]*+)?\n(?!\s*+(?:else|catch|finally|[.?:&|]))")
_SPACES = re.compile(rb"  ++")
_LINE = re.compile(rb"[^\n]+")


class Reading(NamedTuple):
    root: Node
    seen: bytes  # the text as the parser got it
    dropped: list[Span]  # code that was kept from the parser


class _Block(NamedTuple):
    start: int  # after its opening brace
    end: int  # at its closing one
    inner: list["_Block"]
    is_argument: bool  # stands in parentheses, so the statement goes on after it


def read(grammar: type[Lowering], script: bytes) -> Reading:
    parser = Parser(grammar.language())
    seen, dropped = grammar.masked(script)
    root = parser.parse(seen).root_node
    if root.has_error and (mended := grammar.repaired(seen)) != seen:
        seen, root = mended, parser.parse(mended).root_node
    best = Reading(root, seen, dropped)
    if not grammar.HAS_BRACES or not (least := _damage(root)):
        return best
    # A small error is better left in, unless it turns out to be what derails the parser.
    for is_bad in (_damage, lambda piece: piece.has_error):
        faults = _Search(parser, seen, is_bad, list(_derailed(root))).faults()
        text = without(seen, faults)
        attempt = parser.parse(text).root_node if faults else root
        left = _damage(attempt)
        if (cost := left + sum(end - start for start, end in faults)) < least:
            best, least = Reading(attempt, text, dropped + faults), cost
        if not left:
            break
    return best


def errors(root: Node) -> Iterator[Node]:
    """The outermost nodes that could not be parsed, and those that the parser made up."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_error or node.is_missing:
            yield node
        else:
            waiting += [child for child in reversed(node.children) if child.has_error]


def _derailed(root: Node) -> Iterator[Span]:
    """What an error that involves a brace may have spoiled: all that follows it."""
    for node in errors(root):
        if node.type == "}":
            holder = node.parent or node
            yield holder.start_byte, holder.end_byte
        elif node.is_error and (
            node.end_point[0] > node.start_point[0] or any(c.type in "{}" for c in node.children)
        ):
            yield node.start_byte, node.end_byte


def _damage(root: Node) -> int:
    """In bytes. After a stray brace, all that follows may be in the wrong scope."""
    return root.end_byte - min((start for start, _ in _derailed(root)), default=root.end_byte)


class _Search:
    def __init__(
        self, parser: Parser, text: bytes, is_bad: Callable[[Node], object], spoiled: list[Span]
    ) -> None:
        self._parser = parser
        self._text = text
        self._is_bad = is_bad
        self._last = max(end for _, end in spoiled)  # the cause lies before its last effect
        self._effort = max(EFFORT * len(text), LEAST_EFFORT)

    def faults(self) -> list[Span]:
        whole = _outline(self._text)
        return list(self._inside(whole, b"", b"")) if whole else []

    def _inside(self, block: _Block, before: bytes, after: bytes) -> Iterator[Span]:
        text = self._text
        for (start, end), inner in self._pieces(block):
            if start > self._last or self._parses(before + text[start:end] + after):
                continue
            hollows = [(b.start - start, b.end - start) for b in inner]
            frame = without(text[start:end], hollows)
            faults = self._in_frame(frame, before, after)
            if faults is None:
                yield start, end
                continue
            yield from ((start + first, start + last) for first, last in faults)
            frame = without(frame, faults)
            ended = [last for _, last in _statements(frame) if frame[last - 1] == ord(";")]
            for child, (first, last) in zip(inner, hollows, strict=True):
                if frame[first - 1 : first] == b"{":
                    begins = max((at for at in ended if at < first), default=0)
                    head, tail = (_SPACES.sub(b" ", t) for t in (frame[begins:first], frame[last:]))
                    yield from self._inside(child, before + head, tail + after)

    def _pieces(self, block: _Block) -> Iterator[tuple[Span, list[_Block]]]:
        """Stretches of whole statements, each ending with a block."""
        start, inner = block.start, []
        for child in block.inner:
            inner.append(child)
            rest = _REST_OF_PIECE.match(self._text, child.end + 1)
            if rest and not child.is_argument:
                yield (start, rest.end()), inner
                start, inner = rest.end(), []
        yield (start, block.end), inner

    def _in_frame(self, frame: bytes, before: bytes, after: bytes) -> list[Span] | None:
        """The statements at fault in a piece whose blocks are empty. None if it has no good one."""
        if self._parses(before + frame + after):
            return []
        statements = list(_statements(frame))
        for statement in statements:
            if self._parses(before + without(frame, [statement]) + after):
                return [statement]
        bad = [(a, b) for a, b in statements if not self._parses(before + frame[a:b] + after)]
        return bad if self._parses(before + without(frame, bad) + after) else None

    def _parses(self, text: bytes) -> bool:
        """Once the effort is spent, all passes."""
        self._effort -= len(text)
        return self._effort < 0 or not self._is_bad(self._parser.parse(text).root_node)


def _outline(text: bytes) -> _Block | None:
    """None if the braces do not pair up, as while someone types."""
    around: list[tuple[int, int, list[_Block]]] = []
    inner: list[_Block] = []
    parentheses = 0
    for token in _BRACKET.finditer(text):
        if token[1] == b"{":
            around.append((token.end(), parentheses, inner))
            inner, parentheses = [], 0
        elif token[1] == b"}":
            if not 0 < len(around) <= DEEPEST_BLOCK:
                return None
            start, parentheses, siblings = around.pop()
            siblings.append(_Block(start, token.start(), inner, parentheses > 0))
            inner = siblings
        elif token[1]:
            parentheses += 1 if token[1] in b"([" else -1
    return None if around else _Block(0, len(text), inner, is_argument=False)


def _statements(text: bytes) -> Iterator[Span]:
    """Lines, joined while a bracket is open."""
    start, depth = 0, 0
    for line in _LINE.finditer(text):
        start = start if depth > 0 else line.start()
        brackets = [bracket for bracket in _BRACKET.findall(line[0]) if bracket]
        depth = max(0, depth + sum(1 if bracket in b"([{" else -1 for bracket in brackets))
        if not depth and text[start : line.end()].strip():
            yield start, line.end()
