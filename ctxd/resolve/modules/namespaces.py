"""Packages that files declare for themselves, wherever they lie: C#, Kotlin and Scala."""

import re
from collections.abc import Iterable, Iterator

from ctxd.languages.facts import COMPANION, UNKNOWN, Defined
from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.modules import Modules
from ctxd.resolve.core.paths import folders_above, join, nearest_first
from ctxd.resolve.core.values import Declared, Foreign, Package, Values
from ctxd.resolve.modules.jars import Jars

# What the SDKs add to a project. Its extensions are often put into these for that reason.
_IMPLICIT_USINGS = [
    "System",
    *(
        f"System.{name}"
        for name in ("Collections.Generic", "IO", "Linq", "Net.Http", "Threading.Tasks")
    ),
    *(f"Microsoft.AspNetCore.{name}" for name in ("Builder", "Hosting", "Http", "Routing")),
    *(
        f"Microsoft.Extensions.{name}"
        for name in ("Configuration", "DependencyInjection", "Hosting", "Logging")
    ),
]
_PROJECT_USING = re.compile(r'<Using\s+Include="([\w.]+)"')


class NamespaceModules(Modules):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._declared: dict[tuple[str, str], list[Definition]] = {}

    def locate(self, origin: File, module: str) -> Values:
        return [Package(module, origin)]

    def inside_package(self, package: Package, name: str) -> Values:
        found = self.declared(package.name, name, package.origin)
        return [Declared(found) if found else Foreign(name, is_type=True)]

    def declared(self, package: str, name: str, origin: File) -> list[Definition]:
        """What a package holds under a name, nearest first."""
        if not self.files.defining(name):
            return []
        if (package, name) not in self._declared:
            self._declared[package, name] = [
                definition
                for file in self.files.each(self.candidates(package, name), origin)
                for definition in file.named(name)
                if _is_top_level(definition) and package_of(definition) == package
            ]
        found = self._declared[package, name]
        found = [d for d in found if d.file is origin or not d.detail.is_private]
        if len(found) > 1:
            order = nearest_first({d.path for d in found}, origin.path)
            found.sort(key=lambda definition: order.index(definition.path))
        return found

    def candidates(self, package: str, name: str) -> Iterable[str]:
        return self.files.defining(name)

    def open_packages(self, scope: Definition) -> list[str]:
        """Those whose names need no import, innermost first."""
        return list(outward(package_of(scope)))


class KotlinModules(NamespaceModules):
    ECOSYSTEM = "jvm"

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._jars = Jars(files)

    def declared(self, package: str, name: str, origin: File) -> list[Definition]:
        own = [] if origin.is_library else super().declared(package, name, origin)
        if own or (package == origin.top.detail.package and not origin.is_library):
            return own
        return self._jars.declared(package, name, origin)

    def missing(self, origin: File, module: str) -> str:
        return self._jars.missing(origin, module)

    def module_name(self, file: File) -> str:
        return file.top.detail.package

    def open_packages(self, scope: Definition) -> list[str]:
        return [package_of(scope)]

    def members_apart(self, holder: Definition, name: str) -> list[Definition]:
        """What Java sees besides: static members, accessors and an object's instance."""
        if name == "INSTANCE" and holder.detail.is_static:
            return [holder]
        companion = companion_of(holder)
        if companion and (found := companion.children(name)):
            return found
        return accessed([holder, companion] if companion else [holder], name)

    def inside_module(self, module: Definition, name: str) -> Values:
        found = accessed([module], name)
        return [Declared(found)] if found else []


class DotNetModules(NamespaceModules):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._declaring: dict[str, set[str]] = {}
        self._projects: dict[str, str] = {}
        self._shared: dict[str, tuple[list[File], list[str]]] = {}

    def candidates(self, package: str, name: str) -> Iterable[str]:
        if package and package not in self._declaring:
            self._declaring[package] = set(self.files.sources.mentioning(package))
        return [
            p for p in self.files.defining(name) if not package or p in self._declaring[package]
        ]

    def global_usings(self, origin: File) -> tuple[list[File], list[str]]:
        """The project's files with a `global using`, and the namespaces that its build adds."""
        project = self.project_of(origin.path)
        if project not in self._shared:
            sources = self.files.sources
            paths = sources.mentioning("global", "using")
            own = (p for p in paths if self.project_of(p) == project)
            above = (join(f, "Directory.Build.props") for f in folders_above(project))
            builds = [path for path in (project, *above) if path and sources.has(path)]
            text = "".join(line for path in builds for line in sources.lines(path))
            namespaces = _PROJECT_USING.findall(text) + _IMPLICIT_USINGS
            self._shared[project] = list(self.files.each(own, origin)), namespaces
        return self._shared[project]

    def project_of(self, path: str) -> str:
        """The nearest project file, or "" if there is none."""
        folder = path.rpartition("/")[0]
        if folder not in self._projects:
            own = (path for path in self.files.sources.folder(folder) if path.endswith(".csproj"))
            self._projects[folder] = next(own, "") or (folder and self.project_of(folder))
        return self._projects[folder]


def companion_of(holder: Definition) -> Definition | None:
    defined = holder.table.expressions[holder.detail.exports.get(COMPANION, UNKNOWN)]
    return holder.file.definition(defined.symbol) if isinstance(defined, Defined) else None


def accessor_names(name: str) -> list[str]:
    """A property's getter and setter on the JVM."""
    if name.startswith("is") and name[2:3].isupper():
        return [name, f"set{name[2:]}"]
    return [f"{verb}{name[:1].upper()}{name[1:]}" for verb in ("get", "set")]


def property_name(accessor: str) -> str:
    """Empty for a method that is not named like an accessor."""
    is_accessor = accessor.startswith(("get", "set")) and accessor[3:4].isupper()
    return accessor[3].lower() + accessor[4:] if is_accessor else ""


def accessed(holders: list[Definition], accessor: str) -> list[Definition]:
    name = property_name(accessor)
    found = (d for holder in holders for d in holder.children(name)) if name else ()
    return [d for d in found if d.detail.is_property or d.symbol.kind in ("field", "variable")]


def package_of(scope: Definition) -> str:
    names = [d.symbol.name for d in scope.outward() if d.symbol.kind == "namespace"]
    return ".".join(filter(None, [scope.file.top.detail.package, *reversed(names)]))


def outward(package: str) -> Iterator[str]:
    """A package and those above it, the nameless one last."""
    yield package
    while package:
        package = package.rpartition(".")[0]
        yield package


def _is_top_level(definition: Definition) -> bool:
    holder = definition.parent
    return (
        holder is not None
        and holder.symbol.kind == "namespace"
        and definition.symbol.kind != "namespace"
    )
