"""Telling a formatter's change from a real one."""

import re

_TOKEN = re.compile(r"\w+|\S")
_OPTIONAL = re.compile(r";[ \t]*$|,(?=\s*[)\]}])", re.MULTILINE)
_INDENTED = (".py", ".pyi", ".yaml", ".yml")


def is_cosmetic(path: str, patch: str) -> bool:
    """Whether a patch changes only spacing, line breaks, quotes and optional punctuation."""
    rows = patch.partition("\n@@")[2].split("\n")[1:]
    old, new = ([row[1:] for row in rows if row.startswith((" ", sign))] for sign in "-+")
    if path.endswith(_INDENTED) and _stripped(old) == _stripped(new):
        # Here, indentation decides which block a line is in.
        return list(map(str.rstrip, old)) == list(map(str.rstrip, new))
    return _tokens(old) == _tokens(new)


def _stripped(lines: list[str]) -> list[str]:
    return list(map(str.strip, lines))


def _tokens(lines: list[str]) -> list[str]:
    return _TOKEN.findall(_OPTIONAL.sub("", "\n".join(lines)).replace("'", '"'))
