"""Headings and nested lists in a terminal: drawn as trees, with places that can be clicked."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ctxd.cli import terminal

_ROW = re.compile(r"( *)- (.*)")
_SPAN = re.compile(r"(`+) ?(.+?) ?\1(?!`)|\\([`<(:\\])")
_PLACE = re.compile(r"(.*?)(?::(\d+)(?:-\d+)?)?\*?")
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def print_tree(text: str, root: Path, file: str = "") -> None:
    """Markdown, which stays as it is in a pipe. A bare `:12` is a line of `file`."""
    if terminal.is_fancy():
        print(*_drawn(terminal.harmless(text).splitlines(), root, file), sep="\n")
    else:
        print(terminal.harmless(text), end="")


def _drawn(lines: list[str], root: Path, file: str) -> Iterator[str]:
    fence = language = folder = ""
    for number, line in enumerate(lines):
        if line.startswith(fence or "```"):
            language = line.lstrip("`")
            fence = "" if fence else line.removesuffix(language)
        elif fence:
            style = _DIFF_STYLES.get(line[:1]) if language == "diff" else None
            yield f"  {terminal.styled(line, style) if style else line}"
        elif row := _ROW.fullmatch(line):
            depth = len(row[1]) // 2
            goes_on = [_has_sibling(lines, number, level) for level in range(depth + 1)]
            guides = "".join("│  " if more else "   " for more in goes_on[:-1])
            guides += "├─ " if goes_on[-1] else "└─ "
            yield terminal.styled(guides, "dim") + _inline(row[2], root, folder * bool(depth), file)
            if not depth:
                folder = row[2].strip("`") if row[2].endswith("/`") else ""
        elif line.startswith("#") and "`" not in line:
            yield terminal.styled(line.lstrip("# "), "magenta")
        else:
            yield _inline(line.lstrip("# "), root, "", file)


def _has_sibling(lines: list[str], number: int, depth: int) -> bool:
    for later in range(number + 1, len(lines)):
        row = _ROW.fullmatch(lines[later])
        if row is None or len(row[1]) // 2 <= depth:
            return row is not None and len(row[1]) // 2 == depth
    return False


def _inline(text: str, root: Path, folder: str, file: str) -> str:
    def shown(span: re.Match[str]) -> str:
        if span[3]:
            return span[3]
        place = _PLACE.fullmatch(span[2])
        assert place
        path, line = folder + place[1] if place[1] else file, place[2]
        is_inside = not os.path.isabs(path) and ".." not in path
        if is_inside and re.search(r"[./:]", span[2]) and os.path.lexists(root / path):
            return terminal.location(root, path, int(line) if line else None, span[2])
        return terminal.styled(span[2], "bold")

    return _SPAN.sub(shown, text)
