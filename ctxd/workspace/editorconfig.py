"""The `charset` that a project's `.editorconfig` files give a file.

They come with a cloned repository. The reference library would follow links, climb out of the root
and match with a backtracking engine, so the project's own file reading and globs are used.
"""

import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ctxd.errors import CtxdError
from ctxd.workspace import files
from ctxd.workspace.globs import Rules
from ctxd.workspace.text import codec_named

FILE_NAME = ".editorconfig"
MAX_BYTES = 256 * 1024

_SETTING = re.compile(r"(charset|root)\s*[=:]\s*[\"']?([\w-]+)", re.IGNORECASE)
_STARS_IN_NAME = re.compile(r"\*\*(?=[^/*])")  # `lib/**.js` is git's `lib/**/*.js`


class Charsets(NamedTuple):
    """What one file says."""

    is_root: bool = False
    sections: tuple[tuple[str, str | None], ...] = ()  # a glob and its codec; None unsets it


def charset_of(root: str, path: str) -> str | None:
    """The nearest file decides, and in it the last section that matches."""
    folder = path
    while folder:
        folder = files.parent_of(folder)
        is_root, sections = charsets_in(root, folder)
        below = path[len(folder) :].lstrip("/")
        with suppress(CtxdError):  # globs past the limits state nothing
            if sections and (rule := _rules(sections).deciding(below, is_folder=False)):
                return sections[rule.line - 1][1]
        if is_root:
            break
    return None


def charsets_in(root: str, folder: str) -> Charsets:
    path = f"{folder}/{FILE_NAME}".lstrip("/")
    if files.status_of(root, path):
        with suppress(OSError, files.Skip):
            return _parse(files.read(root, path, MAX_BYTES))
    return Charsets()


@lru_cache(maxsize=64)
def _parse(data: bytes) -> Charsets:
    is_root, glob, sections = False, None, []
    for line in map(str.strip, data.decode(json.detect_encoding(data), "replace").splitlines()):
        if line.startswith("[") and "]" in line:
            glob = _STARS_IN_NAME.sub("**/*", line[1 : line.rindex("]")])
        elif setting := _SETTING.match(line):
            key, value = setting[1].lower(), setting[2].lower()
            if key == "root" and glob is None:
                is_root = value == "true"
            elif key == "charset" and glob:
                sections.append((glob, _codec(value)))
    return Charsets(is_root, tuple(sections))


def _codec(charset: str) -> str | None:
    try:
        return codec_named(charset)
    except CtxdError:  # `unset`, or a value that the specification says to ignore
        return None


@lru_cache(maxsize=64)
def _rules(sections: tuple[tuple[str, str | None], ...]) -> Rules:
    return Rules((glob for glob, _ in sections), braces=True)
