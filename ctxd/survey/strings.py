"""Strings that name a Python definition, as in settings and in mocks. No link stands for them."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from ctxd.model import Sources
from ctxd.resolve import Definition, Reference


def naming(sources: Sources, target: Definition) -> Iterator[Reference]:
    """For `total` in `cart.py`: `"shop.cart.total"`, and the pair in `patch(cart, "total")`."""
    if target.file.family != "python" or target.is_local or not (name := target.symbol.name):
        return
    module = PurePosixPath(target.path.removesuffix("/__init__.py")).stem
    home = target.symbol.owner or module
    pattern = re.compile(
        rb"""(?: ["'](?:\w+\.)*%(home)b\. | \(\s*(?:\w+\.)*%(home)b,\s*["'] )
             (?P<name>%(name)b)["']"""
        % {b"home": re.escape(home).encode(), b"name": re.escape(name).encode()},
        re.VERBOSE,
    )
    for path in dict.fromkeys([*sources.mentioning(f"{home}.{name}"), *sources.mentioning(home)]):
        text = "\n".join(sources.lines(path)).encode() if path.endswith(".py") else b""
        for match in pattern.finditer(text):
            start = match.start("name")
            line, column = text.count(b"\n", 0, start) + 1, start - text.rfind(b"\n", 0, start) - 1
            yield Reference(path, line, column, name, -1, "name", "value")
