"""The Blade views and Inertia pages that Laravel renders."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.php.shared import LARAVEL, chain
from ctxd.frameworks.views import Render, Views
from ctxd.languages.paths import is_test
from ctxd.resolve.core.files import File

_INCLUDES = names("blade_include blade_includeIf blade_extends blade_component")
_RENDERS = _INCLUDES | names("view markdown Content")


class Blade(Views):
    NAME = "Laravel: Blade"
    MARKS = LARAVEL
    WORDS = _RENDERS | {"View"}
    LANGUAGES = names("blade")
    FOLDERS = names("views")
    SUFFIXES = (".blade.php", ".php")

    def rendering(self, template: File) -> list[str]:
        name = template.path.rpartition("views/")[2].partition(".")[0].replace("/", ".")
        return [p for p in self.evaluator.files.sources.mentioning(name) if not is_test(p)]

    def renders(self, file: File) -> Iterator[Render]:
        for call in self.calls(file, _RENDERS | {"make"}) if not is_test(file.path) else ():
            on = call.receiver.name
            if on == "Route" or (call.name == "make" and on.lower() != "view"):
                continue
            written = call.argument(0, "view", "markdown").texts
            paths = [name.rpartition("::")[2].replace(".", "/") for name in written]
            yield Render(call.holder, call.line, paths, _variables(call))
            if call.name in _INCLUDES:
                yield Render(call.holder, call.line, paths, shares=True)


class Inertia(Views):
    NAME = "Inertia"
    MARKS = WORDS = names("Inertia inertia")
    FOLDERS = names("pages")
    SUFFIXES = (".vue", ".tsx", ".jsx", ".svelte")

    def renders(self, file: File) -> Iterator[Render]:
        for call in self.calls(file, {"inertia", "render"}):
            if call.name == "inertia" or call.receiver.name == "Inertia":
                yield Render(
                    call.holder, call.line, call.argument(0).texts, call.argument(1).fields
                )


def _variables(call: Code) -> dict[str, Code]:
    found = dict(call.argument(1, "with").fields)
    for step in chain(call):
        if step.name == "with":
            first = step.argument(0)
            found |= {first.text: step.argument(1)} if first.text else first.fields
    return found
