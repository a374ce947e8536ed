"""Where the keys of a settings file stand, in .properties, YAML or JSON.

Such files often hold a build's placeholders or comments, which strict parsers refuse. Only keys and
their lines are wanted, so they are scanned for.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxd.frameworks.annotated import AnnotatedFramework
from ctxd.frameworks.statements import Edge
from ctxd.model import Sources
from ctxd.resolve import Definition, Key, span_key

_PROPERTY = re.compile(r"\s*([^\s#!=:][^\s=:]*)\s*[=:]?\s*(.*)")
_YAML_KEY = re.compile(r"""( *+)(- +)?["']?([^\s#"':][^"':]*+)["']?\s*+:(?:\s++(.*))?$""")
_YAML_COMMENT = re.compile(r"(?:^|\s)#.*")
_JSON_TOKEN = re.compile(r'"((?:[^"\\\n]|\\.)*+)"(\s*:)?|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|[{}\[\]\n]')


class Setting(NamedTuple):
    key: str  # with dots between its parts
    path: str
    line: int
    value: str
    is_default: bool  # it holds whatever the profile or the environment

    def read_by(self, source: Key, path: str, line: int) -> Edge:
        target = span_key(self.path, self.line, self.line)
        return Edge(path, line, "setting", source, target, f"sets `{self.key}`")


class Settings:
    def __init__(self, sources: Sources, defaults: list[str], profiles: list[str]) -> None:
        self._by_key: dict[str, list[Setting]] = {}
        for path in (*defaults, *profiles):
            lines, scan = sources.lines(path), _SCANNERS.get(path.rpartition(".")[2], _yaml)
            found = list(scan(lines))
            # The further documents of a file are those of profiles.
            breaks = (n for n, text in enumerate(lines, 1) if text.startswith(("---", "#---")))
            end = next((n for n in breaks if found and n > found[0][1]), len(lines))
            for key, line, value in found:
                setting = Setting(key, path, line, value, path in defaults and line <= end)
                self._by_key.setdefault(_relaxed(key), []).append(setting)

    def __bool__(self) -> bool:
        return bool(self._by_key)

    def default(self, *keys: str) -> str | None:
        """The value of the first of some keys that is set."""
        return next((s.value for key in keys for s in self.find(key) if s.is_default), None)

    def find(self, key: str) -> list[Setting]:
        return self._by_key.get(_relaxed(key), [])


def bound_fields(
    reader: AnnotatedFramework, settings: Settings, kind: Definition, prefix: str, depth: int = 4
) -> Iterator[Edge]:
    """For a class that is filled from a section: the settings of each field, and of its getter."""
    for field in reader.fields(kind) if depth else ():
        name = field.symbol.name
        key = f"{prefix}.{name}".lstrip(".")
        if inner := reader.code(field).kind:
            yield from bound_fields(reader, settings, inner, key, depth - 1)
        getters = (name, *(verb + name[0].upper() + name[1:] for verb in ("get", "is")))
        for setting in settings.find(key) if not inner or inner.symbol.kind == "enum" else ():
            for source in (field, *reader.methods_named(kind, getters)):
                yield setting.read_by(source.key, field.path, field.symbol.line)


def _relaxed(key: str) -> str:
    """`maxSize`, `max-size` and `MAX_SIZE` are one key, as are `a:b` and `a.b`."""
    return key.lower().replace("-", "").replace("_", "").replace(":", ".")


def _properties(lines: Sequence[str]) -> Iterator[tuple[str, int, str]]:
    is_continued = False
    for number, line in enumerate(lines, 1):
        if not is_continued and (found := _PROPERTY.match(line)):
            yield found[1], number, found[2].strip()
        is_continued = line.endswith("\\")


def _yaml(lines: Sequence[str]) -> Iterator[tuple[str, int, str]]:
    around: list[tuple[int, str, str]] = []  # indentation, key and value
    for number, line in enumerate(lines, 1):
        if found := _YAML_KEY.match(line):
            depth = len(found[1]) + len(found[2] or "")
            around = [outer for outer in around if outer[0] < depth]
            if not around or not around[-1][2].startswith(("|", ">")):  # or it is only text
                value = _YAML_COMMENT.sub("", found[4] or "").strip().strip("\"'")
                around.append((depth, found[3].rstrip(), value))
                yield ".".join(key for _, key, _ in around), number, value


def _json(lines: Sequence[str]) -> Iterator[tuple[str, int, str]]:
    keys: list[str] = []  # the latest in each open bracket
    number = 1
    for token in _JSON_TOKEN.finditer("\n".join(lines)):
        if token[0] in "{[":
            keys.append("")
        elif token[0] in "}]":
            keys = keys[:-1]
        elif token[2] and keys:
            keys[-1] = token[1]
            yield ".".join(keys), number, ""
        number += token[0].count("\n")


_SCANNERS = {"properties": _properties, "json": _json}
