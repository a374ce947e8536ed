"""The few lines that show why a passage matched. They are verbatim, and each cut is marked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ctxd.search import english

CUT = "…"
LONGEST_ENDING = 7  # as in "-ational"
MAX_HITS = 20  # of one word in one passage

Span = tuple[int, int]


class Snippet(NamedTuple):
    text: str
    lines: list[int]  # the number of each of its lines; 0 for one that marks a cut
    is_cut: bool


class Highlighter:
    """Finds words where the index did: at the start of a word or hump, with any ending."""

    def __init__(self, words: Mapping[str, float]) -> None:
        self._weights = {english.root(word): weight for word, weight in words.items()}

    def hits(self, text: str) -> list[tuple[int, str]]:
        """Where each root starts, in order."""
        folded = text.replace("İ", "I").lower()  # the one letter that lower() makes longer
        hits = []
        for root in self._weights:
            at, left = folded.find(root), MAX_HITS
            while at >= 0 and left:
                if not (at and folded[at - 1].islower()) or text[at].isupper():
                    hits.append((at, root))
                at, left = folded.find(root, at + len(root)), left - 1
        hits.sort()
        return hits

    def spans(self, text: str) -> list[Span]:
        spans: list[Span] = []
        for start, root in self.hits(text):
            end = start + len(root)
            if root[-1].islower():  # of a script that parts its words with spaces
                is_shouted = text[start:end].isupper()
                while (after := text[end : end + 1]).islower() or (is_shouted and after.isupper()):
                    end += 1
            if end - start > len(root) + (LONGEST_ENDING if len(root) > 3 else len(root) - 1):
                continue
            if spans and start <= spans[-1][1]:
                start, end = spans[-1][0], max(end, spans.pop()[1])
            spans.append((start, end))
        return spans

    def best_lines(self, text: str) -> list[int]:
        """The lines with hits, counted from 0; first those that show the most."""
        worths: dict[int, float] = {}
        last_lines: dict[str, int] = {}  # a root counts once in a line
        line = counted = 0
        for at, root in self.hits(text):
            line, counted = line + text.count("\n", counted, at), at
            if last_lines.get(root) != line:
                last_lines[root] = line
                worths[line] = worths.get(line, 0) + self._weights[root]
        return sorted(worths, key=worths.__getitem__, reverse=True)


def whole(lines: Sequence[str], first: int) -> Snippet:
    return Snippet("\n".join(lines), list(range(first, first + len(lines))), False)


def excerpt(lines: Sequence[str], first: int, head: int, marks: Highlighter, room: int) -> Snippet:
    """The `head` line, the best lines that fit beside it, and then what follows the head."""
    text = "\n".join(lines)
    if len(text) <= room:
        return whole(lines, first)
    best = marks.best_lines(text)
    head = head - first if 0 <= head - first < len(lines) else next(iter(best), 0)
    room -= 2 * len(f"\n{CUT}")  # for a cut before the first line and one after the last
    best = [index for index in best if index != head]
    # The head gives way to the best line, but keeps at least half of the room.
    head_room = max(room - len(lines[best[0]]) - 3, room // 2) if best else room
    shown = {head: clipped(lines[head], marks, head_room)}
    room -= len(shown[head])
    if best and len(lines[best[0]]) + 3 > room >= 8:
        shown[best[0]], room = clipped(lines[best[0]], marks, room - 3), 0
    for index in best:
        if (cost := len(lines[index]) + 3) <= room:  # with its line end and a cut before it
            shown[index], room = lines[index], room - cost
    for index in range(head + 1, len(lines)):
        if index not in shown:
            if (room := room - len(lines[index]) - 1) < 0:
                break
            shown[index] = lines[index]
    return joined(shown, first, len(lines))


def joined(shown: dict[int, str], first: int, count: int) -> Snippet:
    parts, numbers, expected = [], [], 0
    for index in [*sorted(shown), count]:
        if index > expected:
            parts.append(CUT)
            numbers.append(0)
        if index < count:
            parts.append(shown[index])
            numbers.append(first + index)
        expected = index + 1
    return Snippet("\n".join(parts), numbers, True)


def clipped(line: str, marks: Highlighter, room: int) -> str:
    """As much of a line as fits, around its first hit."""
    if len(line) <= room:
        return line
    at = next((at for at, _ in marks.hits(line)), 0)
    if at > room // 2:
        line = CUT + line[min(at - room // 4, len(line) - room + 1) :]
    return line if len(line) <= room else line[: room - 1] + CUT
