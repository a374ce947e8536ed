"""Adding a table to a TOML file and taking it out again, with every other line as it was.

tomlkit keeps a file's layout, but counts the comments below a table as part of it. So a table is
appended and cut as text, and a parser checks that nothing else changed.
"""

import re
import tomllib
from typing import Any

import tomlkit

from ctxd.agent.jsonc import Malformed


def with_table(data: bytes, parent: str, name: str, values: dict[str, Any]) -> bytes:
    """A table that is there keeps what its user added, as does a list that is given as a tuple."""
    text = data.decode().replace("\r\n", "\n")
    if name in _tables(text, parent):
        document: Any = tomlkit.parse(text)
        _merge(document[parent], {name: values})
        text = tomlkit.dumps(document)
    else:
        text += "\n" * bool(text) + tomlkit.dumps({parent: {name: values}})
        tomllib.loads(text)  # an inline table cannot be added to
    return text.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode()


def without_table(data: bytes, parent: str, name: str) -> bytes:
    text = data.decode()
    others = _tables(text, parent)
    if others.pop(name, None) is None:
        return data
    header = rf"""^[ \t]*\[{parent}\.["']?{name}["']?[].].*"""
    up_to_last_value = r"(?:(?:\n[ \t]*(?:#.*|\r)?)*\n[ \t]*[^\s#\[].*)*"
    text = re.sub(rf"(?:^\r?\n)?{header}{up_to_last_value}\n?", "", text, flags=re.MULTILINE)
    if _tables(text, parent) != others:
        raise Malformed(f"its {parent}.{name} is not a table with a header of its own")
    return text.encode()


def _tables(text: str, parent: str) -> dict[str, Any]:
    tables = tomllib.loads(text).get(parent, {})
    if not isinstance(tables, dict):
        raise Malformed(f"its {parent} is not a table")
    return tables


def _merge(table: dict[str, Any], values: dict[str, Any]) -> None:
    for key, value in values.items():
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            _merge(table[key], value)
        elif isinstance(value, tuple) and isinstance(table.get(key), list):
            table[key].extend([item for item in value if item not in table[key]])
        elif table.get(key) != value:
            table[key] = value
