"""A hook's command, quoted for the shell that will run it."""

import re
import shlex
from collections.abc import Sequence
from typing import Literal

from ctxd import platform

WindowsShell = Literal["bash", "powershell"]

_NEEDS_NO_QUOTES = re.compile(r"[\w:/.~+-]+")
_ACTS_IN_DOUBLE_QUOTES = re.compile('[$`"“”„]')


def command_line(words: Sequence[str], windows_shell: WindowsShell) -> str:
    """On Windows, as far as can be in a form that every shell reads, since clients differ."""
    if not platform.WINDOWS:
        return shlex.join(words)
    line = " ".join(_quoted(word.replace("\\", "/"), windows_shell) for word in words)
    is_mere_string = windows_shell == "powershell" and line[0] in "'\""
    return f"& {line}" if is_mere_string else line


def _quoted(word: str, shell: WindowsShell) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(word):
        return word
    if not _ACTS_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    if shell == "bash":
        return shlex.quote(word)
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
