"""Which lines or fields stand for a long record. Finding words and marking cuts is search's."""

import re
from typing import Any

from ctxd.captures.formats.json import KEY, as_text
from ctxd.captures.ranking import telling_words
from ctxd.captures.text import size
from ctxd.search.snippets import CUT, Highlighter, clipped, joined

_IDENTIFYING = re.compile(
    rf"(?:{KEY}|id|number|key|name|title|sha|hash|version|path|file|time|timestamp|date)", re.I
)


def of_lines(lines: list[str], query: str, room: int) -> str:
    """The opening lines, the best matches, the last line, and then what surrounds the matches."""
    lines = [line for line in lines if line.strip()]
    text = "\n".join(lines)
    marks = _highlighter(query, text)
    matches = marks.best_lines(text)[:3]
    errors = [at for at, line in enumerate(lines) if line.startswith("E  ")][:2]
    around = [at + step for step in (1, -1, 2, 3, -2, 4, 5, 6, 7, 8) for at in matches]
    opening = [1, 2, 3] if lines[0].startswith("commit ") else []  # author, date and subject
    order = [0, *matches[:1], *opening, *errors, *matches[1:], len(lines) - 1, *around]
    longest = room // 2 if len(lines) > 1 else room - 10
    chosen: dict[int, str] = {}
    for at in order:
        if 0 <= at < len(lines) and at not in chosen:
            line = _window(lines[at], marks, longest)
            if size(line) >= room:
                break
            chosen[at] = line
            room -= size(line) + 2
    return joined(chosen, 1, len(lines)).text


def of_fields(fields: dict[str, Any], query: str, room: int) -> str:
    """The fields that identify the record, those that match, and then the shortest."""
    texts = {name: v if isinstance(v, str) else as_text(v) for name, v in fields.items()}
    marks = _highlighter(query, "\n".join(texts.values()))
    identifying = [name for name in fields if _IDENTIFYING.fullmatch(name)][:4] or list(fields)[:1]
    found = {name: {root for _, root in marks.hits(f"{name} {texts[name]}")} for name in texts}
    others = sorted(fields, key=lambda name: (-len(found[name]), len(texts[name])))
    chosen: dict[str, Any] = {}
    longest = room // 2
    for name in dict.fromkeys([*identifying, *others]):
        text = _window(texts[name], marks, 100 if name in identifying else longest)
        cost = size(name) + size(text) + 6
        if cost <= room or name in identifying or name == others[0]:
            chosen[name] = fields[name] if text == texts[name] else text
            room -= cost
    return as_text({name: chosen[name] for name in fields if name in chosen}) + CUT


def _highlighter(query: str, text: str) -> Highlighter:
    """A word that is rare in the record tells more."""
    folded = text.lower()
    return Highlighter({word: 1 + 1 / max(folded.count(word), 1) for word in telling_words(query)})


def _window(text: str, marks: Highlighter, max_bytes: int) -> str:
    """Search counts characters, and a capture's budgets are in bytes."""
    window = clipped(text, marks, max_bytes)
    if size(window) > max_bytes:
        window = clipped(text, marks, max_bytes * len(window) // size(window))
    return window
