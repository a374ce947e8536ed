"""Quoting a template: the lines that use what it is given."""

import re
from collections.abc import Sequence
from itertools import chain, zip_longest

from ctxd.context.entries import Entry
from ctxd.context.focus import stretch
from ctxd.context.quotes import Span
from ctxd.context.quoting import shaped_entry
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.resolve import Definition

MOST_LINES = {Size.LINE: 1, Size.OUTLINE: 3, Size.BEST: 12}

# What marks a word as a variable: a sigil, or open code in which it is no string and no member.
_AS_VARIABLE = (
    r"""(?:[$@]|(?:\{[{%]|[$*#]\{|<%|@\w* ?\(|^\s*(?:-|[\w.#%-]*!?= |each |if ))"""
    r"""(?:[^}%'"]|'[^']*+'|"[^"]*+"){0,200}?(?<![\w.>-]))"""
)


def template_entry(
    scene: Scene, template: Definition, passed: Sequence[str], reason: str, site: int
) -> Entry:
    lines = scene.snapshot.lines(template.path)
    using = _lines_using(lines, passed) or list(range(1, MOST_LINES[Size.BEST] + 1))
    shown = stretch(template, template.path.rpartition("/")[2], 1, max(1, len(lines)))
    shown.symbol.line = using[0]

    def shape(lines: Sequence[str], size: Size) -> list[Span]:
        return [(line, line) for line in using[: MOST_LINES[size]]]

    return shaped_entry(scene, shown, "related", shape, reason, (scene.focus.path, site))


def _lines_using(lines: Sequence[str], names: Sequence[str]) -> list[int]:
    """The first use of each variable comes before the second of any."""
    uses = []
    for name in names:
        search = re.compile(rf"{_AS_VARIABLE}{re.escape(name)}\b").search
        uses.append([n for n, line in enumerate(lines, 1) if name in line and search(line)])
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*uses)))))
