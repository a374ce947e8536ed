"""C and C++: a file sees what it includes, and the linker finds the rest."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ctxd.languages.facts import UNKNOWN
from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.paths import join, nearest_first
from ctxd.resolve.core.values import Declared, Object, Package, Values
from ctxd.resolve.modules.c_installed import InstalledHeaders
from ctxd.resolve.modules.packages import PackageModules

MOST_HEADERS = 64  # are read for what they include; past that, any header may be in sight
FEW_FILES = 8

SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".m", ".mm")


class CModules(PackageModules):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._included: dict[File, list[str]] = {}
        self._using: dict[File, list[Definition]] = {}
        self._visible: dict[File, dict[str, int]] = {}
        self._installed = InstalledHeaders(files, self._not_ours)

    def beside(self, scope: Definition, name: str) -> Values:
        found = super().beside(scope, name)
        if found or scope is not scope.file.top or not self.files.defining(name):
            return found
        return self._used_by_headers(scope.file, name) if scope.file.rules.has_overloads else []

    def installed(self, qualified_name: str) -> Iterator[tuple[Definition, list[str]]]:
        """As the files that mention its first name see it."""
        steps = qualified_name.replace("::", ".").strip(".").split(".")
        for user in self._installed.users(steps[0]):
            package = Package("", user)
            for position, step in enumerate(steps):
                match self._installed.declared(package, step, self._is_in):
                    case [Package() as package]:
                        continue
                    case [Declared([first, *_])] if first.parent:
                        yield first.parent, steps[position:]
                break

    def missing_for(self, origin: File, name: str) -> str:
        return self._installed.missing_for(origin, name)

    def _used_by_headers(self, origin: File, name: str) -> Values:
        """A `using` holds in the files that include it, and where its namespace is reopened."""
        if origin not in self._using:
            headers = islice(self._visible_from(origin), MOST_HEADERS)
            self._using[origin] = [
                scope
                for file in self.files.each(headers, origin)
                for scope in (file.top, *file.inside(file.top))
                if scope.symbol.kind == "namespace"
                if scope is file.top or origin.named(scope.symbol.name)
                if scope.detail.aliases or scope.detail.wildcards
            ]
        evaluator = origin.rules.evaluator
        for scope in self._using[origin]:
            found = evaluator.referents(scope.table, scope.detail.aliases.get(name, UNKNOWN))
            opened = (
                v for ref in scope.detail.wildcards for v in evaluator.values(scope.table, ref)
            )
            inside = (v for space in opened for v in evaluator.members.lookup(space, name, None))
            if declared := next((v for v in chain(found, inside) if type(v) is Declared), None):
                return [declared]
        return []

    def members_apart(self, holder: Definition, name: str) -> list[Definition]:
        paths = set(self.files.defining(name))
        if len(paths) > 1:
            paths &= set(self.files.sources.mentioning(name, holder.symbol.name))
        return [
            member
            for file in self.files.each(nearest_first(paths, holder.path), holder.file)
            for member in file.named(name)
            if member.symbol.owner == holder.symbol.name and member.detail.receiver
            if qualifier(member) in (holder, None)
        ]

    def _declared(self, package: Package, name: str) -> Values:
        origin = package.origin
        found: list[Definition] = []
        renames: list[Definition] = []
        for file in self._nearest(() if origin.is_library else self.files.defining(name), origin):
            seen = [d for d in file.named(name) if self._may_see(d, package)]
            renames = renames or list(filter(_is_rename, seen))
            here = [d for d in seen if not _is_rename(d)]
            if not found:
                found = here
            elif self._is_overload(file, origin):
                found += [d for d in here if d.is_callable]
            else:
                break
            if found and not (origin.rules.has_overloads and _is_function(found[0])):
                break
        if found or renames:
            return [Declared(found or renames)]
        return self._installed.declared(package, name, self._is_in)

    def _not_ours(self, origin: File) -> Iterator[str]:
        if self.files.sources.libraries.stores("headers", origin.path):
            for file in self.files.each(islice(self._visible_from(origin), FEW_FILES), origin):
                yield from (w for w in file.top.detail.includes if not self._located(file, w))

    def _is_overload(self, file: File, origin: File) -> bool:
        """Whether a file's functions are declared where the origin sees them."""
        visible = self._visible_from(origin)
        return file.path in visible or any(path in visible for path in self._includes(file)[:1])

    def _may_see(self, definition: Definition, package: Package) -> bool:
        origin, detail = package.origin, definition.detail
        if detail.is_macro:
            is_there = not package.name
        elif definition.symbol.owner and detail.receiver and definition.is_callable:
            is_there = self._is_defined_apart(definition, package)
        else:
            is_there = self._is_in(definition, package)
        if not is_there or definition.file is origin:
            return is_there
        is_linked = definition.symbol.kind in ("function", "method", "variable", "constant")
        is_shared = (
            not detail.is_private
            and not detail.is_macro
            and (definition.symbol.kind != "constant" or definition.parent is definition.file.top)
        )
        if is_shared and (is_linked or definition.symbol.kind in ("class", "namespace")):
            return True
        if definition.path in (visible := self._visible_from(origin)):
            return True
        # A header or a fragment may rely on what is included before it.
        is_whole = origin.path.endswith(SOURCES) and 1 < len(visible) <= MOST_HEADERS
        return not is_whole and not definition.path.endswith(SOURCES)

    def _is_defined_apart(self, function: Definition, package: Package) -> bool:
        """As `void tax::rate() {}` is, from its namespace."""
        if function.symbol.owner != package.name.rpartition(".")[2]:
            return False
        owner = qualifier(function)
        return owner is None or not owner.is_type

    def _is_shared(self, definition: Definition, origin: File) -> bool:
        return True  # `_may_see` judges that

    def _nearest(self, paths: Iterable[str], origin: File) -> Iterator[File]:
        """Its own, those that it includes, and then those that implement what it includes."""
        ordered = nearest_first(paths, origin.path)
        if len(ordered) > 1:
            visible = self._visible_from(origin)
            headers = {self.name_of(path) for path in visible}
            if len(ordered) <= FEW_FILES:
                ordered.sort(key=lambda path: not self._shares_a_header(path, origin))
            far = len(visible)
            ordered.sort(key=lambda p: (visible.get(p, far), self.name_of(p) not in headers))
        return self.files.each(ordered, origin)

    def _shares_a_header(self, path: str, origin: File) -> bool:
        file, visible = self.files.get(path), self._visible_from(origin)
        return file is not None and any(header in visible for header in self._includes(file))

    def _visible_from(self, origin: File) -> dict[str, int]:
        """A file and what it includes, each with how far away it is."""
        if origin not in self._visible:
            visible, waiting = {origin.path: 0}, [origin.path]
            for file in filter(None, map(self.files.get, islice(waiting, MOST_HEADERS))):
                for path in self._includes(file):
                    if path not in visible:
                        visible[path] = visible[file.path] + 1
                        waiting.append(path)
            self._visible[origin] = visible
        return self._visible[origin]

    def _includes(self, file: File) -> list[str]:
        if file not in self._included:
            written = file.top.detail.includes
            self._included[file] = [path for w in written for path in self._located(file, w)]
        return self._included[file]

    def _located(self, file: File, written: str) -> list[str]:
        """Beside the file, or else the nearest of that name, as no include path is known."""
        written = written.replace("\\", "/")
        if self.files.sources.has(beside := join(file.folder, written)) and beside != file.path:
            return [beside]
        ending = "/" + written.rpartition("./")[2]
        named = self.files.sources.named(written.rpartition("/")[2])
        matching = (path for path in named if f"/{path}".endswith(ending) and path != file.path)
        return nearest_first(matching, file.path)[:1]


def qualifier(definition: Definition) -> Definition | None:
    """What `A` is, for something defined as `A::b`."""
    values = definition.file.rules.evaluator.values(definition.table, definition.detail.receiver)
    return next((value.definition for value in values if isinstance(value, Object)), None)


def _is_rename(definition: Definition) -> bool:
    """`#define crc32 z_crc32` renames the definition of `crc32` too, which is what is meant."""
    detail = definition.detail
    return detail.is_macro and definition.symbol.kind == "constant" and bool(detail.value)


def _is_function(definition: Definition) -> bool:
    return definition.is_callable and not definition.detail.is_macro
