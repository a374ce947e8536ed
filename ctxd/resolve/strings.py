"""Strings that name a Python definition, as in settings and in mocks. No link stands for them."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.references import Reference

# The options of an admin, a form or a serializer that list attributes of a model, or its own.
_LISTS_ATTRIBUTES = re.compile(
    r"list_(?:display(?:_links)?|filter|editable)|(?:\w+_)?fields|fieldsets|exclude|actions|ordering"
)


def naming(files: Files, target: Definition) -> Iterator[Reference]:
    """For `total` in `cart.py`: `"shop.cart.total"`, and the pair in `patch(cart, "total")`.

    For a member, also `list_display = ["total"]` in a file that mentions its class.
    """
    if target.file.family != "python" or target.is_local or not (name := target.symbol.name):
        return
    sources, owner = files.sources, target.symbol.owner
    home = owner or PurePosixPath(target.path.removesuffix("/__init__.py")).stem
    paths = [*sources.mentioning(f"{home}.{name}"), *sources.mentioning(home, f'"{name}')]
    for file in files.each(dict.fromkeys(paths), target.file):
        text = "\n".join(sources.lines(file.path)).encode()
        is_quoted = any(f"{name}{quote}".encode() in text for quote in "\"'")
        for match in _pattern(home, name).finditer(text) if is_quoted else ():
            start = match.start("name")
            line, column = text.count(b"\n", 0, start) + 1, start - text.rfind(b"\n", 0, start) - 1
            if match["qualified"] or (owner and _lists_attributes(file, line)):
                yield Reference(file.path, line, column, name, file.holder(line), "name", "value")


def _pattern(home: str, name: str) -> re.Pattern[bytes]:
    return re.compile(
        rb"""(?: (?P<qualified> ["'](?:\w+\.)*%(home)b\. | \(\s*(?:\w+\.)*%(home)b,\s*["'] )
               | ["'] )
             (?P<name>%(name)b)["']"""
        % {b"home": re.escape(home).encode(), b"name": re.escape(name).encode()},
        re.VERBOSE,
    )


def _lists_attributes(file: File, line: int) -> bool:
    around = (s for s in file.facts.symbols if s.line <= line <= s.end_line)
    return any(s.kind == "field" and _LISTS_ATTRIBUTES.fullmatch(s.name) for s in around)
