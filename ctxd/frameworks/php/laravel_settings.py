"""Where the settings that Laravel's `config()` reads are defined."""

from collections.abc import Iterator

from ctxd.frameworks.framework import names
from ctxd.frameworks.php.shared import LARAVEL, PhpFramework, entries
from ctxd.frameworks.statements import Edge
from ctxd.languages import facts
from ctxd.languages.facts import HOLE
from ctxd.languages.paths import is_test
from ctxd.resolve import Key, span_key
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import nearest_first

_GETTERS = names("get string integer boolean array")


class LaravelSettings(PhpFramework):
    NAME = "Laravel: settings"
    MARKS = LARAVEL
    WORDS = names("config Config")

    def read(self, file: File) -> Iterator[Edge]:
        for call in self.calls(file, _GETTERS | {"config"}) if not is_test(file.path) else ():
            name = call.argument(0).text
            is_read = call.name == "config" or call.receiver.name in self.WORDS
            if is_read and (lines := self._setting(name, file)):
                why = f"defines `{name.replace(HOLE, '…')}`"
                yield Edge(file.path, call.line, "setting", call.holder, lines, why)

    def _setting(self, name: str, near: File) -> Key:
        """The entry of the deepest key that `config/NAME.php` has."""
        (first, *keys), files = name.split("."), self.evaluator.files
        paths = [p for p in files.sources.named(f"{first}.php") if "/config/" in f"/{p.lower()}"]
        file = files.first(nearest_first(paths, near.path))
        # The array that the file returns is the last of its expressions.
        array = self.code(file.top, len(file.top.table.expressions) - 1) if file else None
        found = ""
        for wanted in keys:
            entry = (
                next((e for e in entries(array) if e[0].text == wanted), None) if array else None
            )
            if entry is None:
                break
            key, array = entry
            inside = key.table.expressions[key.ref : max(key.ref, array.ref) + 1]
            found = span_key(
                key.path, key.line, max(x.line for x in inside if type(x) is facts.Literal)
            )
        return found
