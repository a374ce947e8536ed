"""Where a setting of a Rails application is defined."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.ruby.shared import RubyFramework, lines_of
from ctxd.frameworks.statements import Edge
from ctxd.languages import facts
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.values import Declared, Foreign, Value, Values

_APPLICATION = Foreign("Application")
_CONFIG = ("config", "configuration")


class RailsSettings(RubyFramework):
    NAME = "Rails: settings"
    MARKS = names("Rails")
    WORDS = frozenset(_CONFIG)
    CALLS = names("application")

    def result(self, table: Table, call: facts.Ref) -> Values:
        return [_APPLICATION] if Code(self.evaluator, table, call).receiver.name == "Rails" else []

    def member(self, of: Value, name: str) -> Values:
        """A method that the configuration gives to `Rails.application`."""
        files = self._configuring(name) if of == _APPLICATION else []
        found = [d for file in files for d in file.named(name) if d.is_callable]
        return [Declared(found[:1])] if found else []

    def read(self, file: File) -> Iterator[Edge]:
        for table, ref, written in mentions.every(file) if "config/" not in file.path else ():
            code = Code(self.evaluator, table, ref)
            if (
                written.usage == facts.READ
                and (path := _setting(code))
                and code.receiver.origin.startswith("Rails.")
            ):
                for place in self._assignments(path):
                    why = f"sets `{'.'.join(path)}`"
                    yield Edge(
                        file.path, written.line, "setting", code.holder, lines_of(place, place), why
                    )

    def _assignments(self, path: list[str]) -> Iterator[Code]:
        for file in self._configuring(f"{path[-1]}="):
            for table, ref, written in mentions.of_name(file, path[-1]):
                code = Code(self.evaluator, table, ref)
                if written.usage == facts.WRITE and _setting(code) == path:
                    yield code

    def _configuring(self, word: str) -> list[File]:
        files = self.evaluator.files
        paths = sorted(p for p in files.sources.mentioning(word) if "/config/" in f"/{p}")
        return [file for file in map(files.get, paths) if file and file.family == "ruby"]


def _setting(code: Code) -> list[str]:
    """`["x", "tax"]` of `Rails.configuration.x.tax`."""
    path: list[str] = []
    while code.name and code.name not in _CONFIG:
        path, code = [code.name, *path], code.receiver
    return path if code.name else []
