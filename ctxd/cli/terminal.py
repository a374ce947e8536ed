"""Output. Results go to stdout and all else to stderr; only a terminal gets colour and links.

A project's text and file names are not trusted, so their control characters never reach a terminal.
"""

import json
import os
import re
import sys
from pathlib import Path
from typing import TextIO

from ctxd.errors import CtxdError

_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "magenta": 35, "cyan": 36}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PLACE = re.compile(r"(?<!\S)(\S+\.\w+):(\d+)(?!\S)")
_BAR_WIDTH = 30


def is_fancy(stream: TextIO | None = None) -> bool:
    """Whether `stream`, stdout unless given, is a terminal that wants colour."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return (stream or sys.stdout).isatty() and not plain


def harmless(text: str, stream: TextIO | None = None) -> str:
    """`text` without what a terminal would obey; unchanged when piped."""
    return _CONTROL.sub("\ufffd", text) if (stream or sys.stdout).isatty() else text


def styled(text: str, style: str, stream: TextIO | None = None) -> str:
    text = harmless(text, stream)
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if is_fancy(stream) else text


def location(root: Path, path: str, line: int | None = None, label: str = "") -> str:
    """`path:line`, or a label for it, clickable in a terminal."""
    label = styled(label or (path if line is None else f"{path}:{line}"), "cyan")
    if not is_fancy():
        return label
    target = (root / path).as_uri() + (f"#{line}" if line else "")
    return f"\x1b]8;;{target}\x1b\\{label}\x1b]8;;\x1b\\"


def linked(root: Path, text: str) -> str:
    """`text` with each `path:line` in it clickable."""
    if not is_fancy():
        return harmless(text)
    return _PLACE.sub(lambda found: location(root, found[1], int(found[2])), harmless(text))


def mermaid_text(text: str) -> str:
    """For between quotes in a diagram, where no character of it can act as syntax."""
    return "".join(c if c.isalnum() or c in " ./_-:" else f"#{ord(c)};" for c in text)


def print_json(result: object) -> None:
    """One line when piped, so that a series of results is JSON Lines."""
    print(json.dumps(result, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None))


def note(message: str) -> None:
    clear_progress()
    print(harmless(message, sys.stderr), file=sys.stderr)


def warn(message: str) -> None:
    _labelled("warning", "yellow", message)


def report(error: CtxdError) -> None:
    _labelled("error", "red", error.message.rstrip("\n"))
    _labelled("hint", "cyan", error.hint)


def _labelled(label: str, style: str, message: str) -> None:
    clear_progress()
    print(styled(f"{label}:", style, sys.stderr), harmless(message, sys.stderr), file=sys.stderr)


class ProgressBar:
    """Redrawn in place on a terminal; one line in all when stderr is a pipe."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._announced = False

    def show(self, done: int, total: int) -> None:
        if is_fancy(sys.stderr):
            filled = _BAR_WIDTH * done // max(total, done, 1)
            bar = styled("━" * filled, "green", sys.stderr)
            rest = styled("━" * (_BAR_WIDTH - filled), "dim", sys.stderr)
            line = f"\r\x1b[K{self._title} {bar}{rest} {done:,}/{total:,} files"
            print(line, end="", file=sys.stderr, flush=True)
        elif not self._announced:
            self._announced = True
            note(f"{self._title}...")


def clear_progress() -> None:
    if is_fancy(sys.stderr):
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
