"""Go: a package is a folder, and `go.mod` says what its import path is."""

import re
from collections.abc import Iterable, Iterator

from ctxd.model import is_library
from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.modules import Modules, attached
from ctxd.resolve.core.paths import folders_above, join
from ctxd.resolve.core.values import Declared, Foreign, Package, Values

_MODULE = re.compile(r'\s*module\s+"?([^\s"]+)')


class GoModules(Modules):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._modules: dict[str, str] = {}

    def locate(self, origin: File, module: str) -> Values:
        for folder in () if origin.is_library else self._candidates(origin, module):
            if any(path.endswith(".go") for path in self.files.sources.folder(folder)):
                return [Package(folder, origin)]
        installed = self._installed(module, origin.path)
        return [Package(installed, origin) if installed else Foreign(module, is_type=True)]

    def missing(self, origin: File, module: str) -> str:
        is_standard = "." not in module.partition("/")[0]
        return "" if is_standard or type(self.locate(origin, module)[0]) is Package else module

    def installed(self, qualified_name: str) -> Iterator[tuple[Definition, list[str]]]:
        for dot in re.finditer(r"\.(?=[\w.]+$)", qualified_name):
            module, steps = qualified_name[: dot.start()], qualified_name[dot.end() :].split(".")
            for near in self.files.sources.named("go.mod"):
                paths = self.files.declaring(self._installed(module, near), steps[0])
                yield from ((file.top, steps) for file in filter(None, map(self.files.get, paths)))

    def module_name(self, file: File) -> str:
        return re.sub(r"@[^/]*|!", "", self.files.sources.libraries.shown(file.folder))

    def _installed(self, module: str, near: str) -> str:
        libraries = self.files.sources.libraries
        return next(filter(libraries.names, libraries.find("go", module, near)), "")

    def beside(self, scope: Definition, name: str) -> Values:
        file = scope.file
        if scope is not file.top:
            return []
        package = scope.detail.package
        siblings = self._defining(file.folder, name, file)
        return _declared((f for f in siblings if f.top.detail.package == package), name)

    def inside_package(self, package: Package, name: str) -> Values:
        return _declared(self._defining(package.name, name, package.origin), name)

    def members_apart(self, holder: Definition, name: str) -> list[Definition]:
        if holder.symbol.kind == "interface":
            return []
        return attached(self._defining(holder.file.folder, name, holder.file), holder, name)

    def may_use(self, path: str, definition: Definition) -> bool:
        exported = definition.symbol.name[:1].isupper()
        return exported or path.rpartition("/")[0] == definition.file.folder

    def name_of(self, path: str) -> str:
        return path.rpartition("/")[0].rpartition("/")[2]

    def _defining(self, folder: str, name: str, origin: File) -> list[File]:
        if is_library(folder):
            paths = self.files.declaring(folder, name)
        else:
            paths = [p for p in self.files.defining(name) if p.rpartition("/")[0] == folder]

        def remoteness(path: str) -> tuple[bool, int, str]:
            # Files for different builds define the same names; they are named like their users.
            return path.endswith("_test.go"), -len(_words(path) & _words(origin.path)), path

        files = list(self.files.each(sorted(paths, key=remoteness), origin))
        built = [file for file in files if file is origin or not file.top.detail.is_dormant]
        return files if origin.top.detail.is_dormant else built

    def _candidates(self, origin: File, module: str) -> Iterator[str]:
        sources = self.files.sources
        own = [path for f in folders_above(origin.path) if sources.has(path := join(f, "go.mod"))]
        is_standard = "." not in module.partition("/")[0]
        for manifest in own if is_standard else [*own, *sources.named("go.mod")]:
            name = self._module_name(manifest)
            if name and f"{module}/".startswith(f"{name}/"):
                yield join(manifest.rpartition("/")[0], module[len(name) + 1 :])
        if not own and not is_standard:  # a GOPATH tree, or a root inside the module
            steps = module.split("/")
            yield from ("/".join(steps[start:]) for start in range(len(steps)))
        elif any(self._module_name(manifest) == "std" for manifest in own):
            yield join(own[0].rpartition("/")[0], module)

    def _module_name(self, manifest: str) -> str:
        if manifest not in self._modules:
            found = filter(None, map(_MODULE.match, self.files.sources.lines(manifest)))
            self._modules[manifest] = next((match[1] for match in found), "")
        return self._modules[manifest]


def _words(path: str) -> set[str]:
    return set(path.removesuffix(".go").split("_"))


def _declared(files: Iterable[File], name: str) -> Values:
    for file in files:
        if found := [d for d in file.top.children(name) if not d.symbol.owner]:
            return [Declared(found)]
    return []
