"""Files without a grammar: Markdown is cut by heading, other text by block."""

import re
from collections.abc import Iterator

from ctxd.languages.catalog import language_of
from ctxd.model import Facts, Symbol

SHORTEST_BLOCK = 8  # lines; shorter paragraphs join the next
LONGEST_BLOCK = 40
LONGEST_NAME = 60

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)[ \t]*$")
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")


class Prose:
    text_at = None

    def __init__(self, path: str, source: bytes) -> None:
        self.mentions: set[str] = set()
        self._language = language_of(path, source)
        self._lines = source.decode().removesuffix("\n").split("\n")

    def facts(self) -> Facts:
        lines = self._lines
        sections = _sections(lines) if self._language == "markdown" else []
        preamble = lines[: sections[0].line - 1] if sections else lines
        blocks = list(_blocks(preamble))
        for section in sections:
            if section.parent >= 0:
                section.parent += len(blocks)
        return Facts(self._language, blocks + sections)


def _blocks(lines: list[str]) -> Iterator[Symbol]:
    block = None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if block is None or _ends_before(block, number):
            block = Symbol(line.strip()[:LONGEST_NAME], "block", number, number, number, number)
            yield block
        block.end_line = number


def _ends_before(block: Symbol, line: int) -> bool:
    after_blank = line > block.end_line + 1
    return line - block.line >= (SHORTEST_BLOCK if after_blank else LONGEST_BLOCK)


def _sections(lines: list[str]) -> list[Symbol]:
    """A section runs to the next heading of its level or above, so sections nest."""
    sections: list[Symbol] = []
    unfinished: list[tuple[int, int]] = []  # level and index
    for number, level, title in _headings(lines):
        while unfinished and unfinished[-1][0] >= level:
            sections[unfinished.pop()[1]].end_line = number - 1
        parent = unfinished[-1][1] if unfinished else -1
        unfinished.append((level, len(sections)))
        sections.append(Symbol(title, "section", number, number, len(lines), number, parent=parent))
    for section in sections:
        while not lines[section.end_line - 1].strip():
            section.end_line -= 1
    return sections


def _headings(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    fence = ""
    for number, line in enumerate(lines, 1):
        if fence:
            fence = "" if line.lstrip().startswith(fence) else fence
        elif opening := _FENCE.match(line):
            fence = opening[1]
        elif heading := _HEADING.match(line):
            yield number, len(heading[1]), heading[2].rstrip("# \t")[:LONGEST_NAME]
        elif _is_underlined(lines, number):
            yield number, 1 if "=" in lines[number] else 2, line.strip()[:LONGEST_NAME]


def _is_underlined(lines: list[str], number: int) -> bool:
    stands_alone = number == 1 or not lines[number - 2].strip()
    return (
        stands_alone
        and number < len(lines)
        and lines[number - 1][:1].isalnum()
        and _UNDERLINE.match(lines[number]) is not None
    )
