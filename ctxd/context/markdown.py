"""The text of a pack.

Invariant: nothing from a project can leave its place. Code stands in a fence longer than any it
holds, and names and paths stand in code spans, on one line.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctxd.context.entries import Entry
from ctxd.context.quotes import Quote, numbered
from ctxd.context.shapes import Size
from ctxd.model import Metadata

LINES_NAMED = 12

_BACKTICKS = re.compile("`+")
_MARKUP = re.compile(r"(`+)[^`]+\1(?!`)|(?P<mark>`|<(?=[A-Za-z/!])|(?<=\])[(:]|\\(?=[`<(:]))")
_JAVADOC_CODE = re.compile(r"\{@(?:code|link|linkplain) +#?([^{}`]+)\}")

_HIGHLIGHTED_AS = {"notebook": "python", "angular": "html", "thymeleaf": "html"}


class Block(NamedTuple):
    """An entry as it stands in the text."""

    size: Size
    quote: Quote
    text: str
    group: str = ""  # for a row of code: the line that it shares with the other rows of its file


def heading(text: str) -> str:
    return f"\n## {text}\n"


def section(title: str, blocks: Sequence[Block]) -> str:
    """Rows come first, where no heading seems to own them."""
    rows: dict[str, list[str]] = {}
    for row in blocks:
        if row.group:
            rows.setdefault(row.group, []).append(row.text)
    listed = "".join(group + "".join(texts) for group, texts in rows.items())
    return heading(title) + listed + "".join(found.text for found in blocks if not found.group)


def block(entry: Entry, size: Size) -> Block:
    """A line or two make a row in a list, which costs far less than a heading and a fence."""
    quote, about = entry.quote(size), entry.metadata
    caption = _one_line(entry.caption)
    may_be_row = entry.type in ("code", "library", "commit") and not entry.stands_alone
    if not may_be_row or not (code := _inline(quote, about.start_line)):
        return Block(size, quote, headed(entry, quote))
    if entry.type == "commit":
        return Block(size, quote, f"- {code_span(entry.title)} {code} ({caption})\n")
    owner = f", in {code_span(about.owner)}" if about.owner else ""
    row = f"  - {_extent(about)}{owner}: {code}{caption and f' ({caption})'}\n"
    return Block(size, quote, row, f"- {code_span(about.path)}{_release(about)}\n")


def headed(entry: Entry, quote: Quote) -> str:
    about = entry.metadata
    place = f"{about.path}:{_extent(about)}" if entry.type in ("code", "library", "diff") else ""
    title = " in ".join(code_span(name) for name in (entry.title, place) if name)
    caption = f": {_one_line(entry.caption)}" if entry.caption else ""
    opening = "#" if entry.role == "focus" else "\n###"
    return f"{opening} {title}{_release(about)}{caption}\n{fenced(quote.text, about.language)}\n"


def _release(about: Metadata) -> str:
    return f" ({code_span(f'{about.package} {about.version}'.strip())})" if about.package else ""


def _extent(about: Metadata) -> str:
    several = about.end_line > about.start_line
    return f"{about.start_line}-{about.end_line}" if several else str(about.line)


def _inline(quote: Quote, first: int) -> str:
    """One line, or two out of a longer whole, with a mark for each cut. Else nothing."""
    if quote.text.count("\n") > (4 if quote.truncated else 0):
        return ""
    shown = [(number, line.strip()) for number, line in numbered(quote.text, first)]
    code = [line for _, line in shown if line]
    if not 0 < len(code) <= 2 or not all(map(str.isprintable, code)):
        return ""
    parts, expected = [], first
    for number, line in shown:
        parts += ["..."] * (number > expected) + [code_span(line)] * bool(line)
        expected = number + 1
    ends_in_a_cut = shown[-1][1] != quote.text.rpartition("\n")[2].strip()
    return " ".join(parts + ["..."] * ends_in_a_cut)


def fenced(code: str, language: str) -> str:
    fence = "`" * (_longest_run(code) + 1) if "```" in code else "```"
    return f"{fence}{_HIGHLIGHTED_AS.get(language, language)}\n{code}\n{fence}"


def footer(notes: Sequence[str], left_out: Sequence[Entry], room: int) -> str:
    """The notes that fit in `room`, and what was left out: by name, or at least by number."""
    text = heading("Notes")
    count = f"- Not shown: {len(left_out)} more.\n" if left_out else ""
    for note in notes:
        if len(text) + len(row := f"- {_one_line(note)}\n") + len(count) <= room:
            text += row
    rows = (_not_shown(left_out, named) for named in range(min(len(left_out), 8), 0, -1))
    text += next((row for row in rows if len(text) + len(row) <= room), count)
    return text if len(heading("Notes")) < len(text) <= room else ""


def code_span(text: str) -> str:
    text = _one_line(text)
    if "`" not in text:
        return f"`{text}`"
    marks = "`" * (_longest_run(text) + 1)
    return f"{marks} {text} {marks}"


def prose(text: str) -> str:
    """A project's words stay words: no image, link or tag can be made of them."""
    text = _JAVADOC_CODE.sub(r"`\1`", text)
    return _MARKUP.sub(lambda found: f"\\{found[0]}" if found["mark"] else found[0], text)


def listed_lines(lines: list[int]) -> str:
    more = len(lines) - LINES_NAMED
    named = ", ".join(map(str, lines[:LINES_NAMED])) + (f" and {more} more" if more > 0 else "")
    return f"line{'s' * (len(lines) > 1)} {named}"


def _not_shown(left_out: Sequence[Entry], named: int) -> str:
    names = ", ".join(
        code_span(f"{entry.title} {entry.metadata.path}:{entry.metadata.line}".strip())
        for entry in left_out[:named]
    )
    more = len(left_out) - named
    return f"- Not shown: {names}{f' and {more} more' if more else ''}.\n"


def _one_line(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _longest_run(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)))
