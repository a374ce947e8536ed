"""What the core asks about the way that files are arranged."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.values import Foreign, Object, Package, Values


class Modules:
    """Each question has no answer by default."""

    FOLDER_FILES: ClassVar[tuple[str, ...]] = ()  # stems of the files that stand for their folder
    ECOSYSTEM: ClassVar[str] = ""  # whose packages may define any name, with no import

    def __init__(self, files: Files) -> None:
        self.files = files

    def locate(self, origin: File, module: str) -> Values:
        """What an import names."""
        return []

    def missing(self, origin: File, module: str) -> str:
        """The package that an import names, if it is neither here nor the language's own."""
        return ""

    def missing_for(self, origin: File, name: str) -> str:
        """Likewise, for a bare name that nothing defines, where imports do not say."""
        return ""

    def installed(self, qualified_name: str) -> Iterator[tuple[Definition, list[str]]]:
        """The installed modules that a typed name may start with, each with the rest of it."""
        return iter(())

    def imported_packages(self, file: File) -> list[str]:
        """The folders of the installed packages that a file imports."""
        return []

    def module_name(self, file: File) -> str:
        """What an import calls a library's file."""
        return ""

    def beside(self, scope: Definition, name: str) -> Values:
        """What other files put into a scope without an import."""
        return []

    def inside_package(self, package: Package, name: str) -> Values:
        return []

    def inside_module(self, module: Definition, name: str) -> Values:
        """What a module has without defining or importing it."""
        return []

    def keyword(self, scope: Definition, name: str) -> Values:
        """The module that a reserved word stands for."""
        return []

    def members_apart(self, holder: Definition, name: str) -> list[Definition]:
        """A type's members of some name that are defined outside its body."""
        return []

    def may_use(self, path: str, definition: Definition) -> bool:
        """False if a file's path alone shows that it cannot name a definition."""
        return True

    def defining(self, name: str, near: File) -> Sequence[str]:
        """The files that may define a name, in the project or in a library's file's own package."""
        return self.files.defining(name)

    def may_define(self, name: str, origin: File) -> bool:
        """False if no source that a file can see has a definition of a name."""
        has_libraries = self.ECOSYSTEM and self.files.sources.libraries.stores(
            self.ECOSYSTEM, origin.path
        )
        return bool(has_libraries or self.files.defining(name))

    def name_of(self, path: str) -> str:
        """What importers call a file."""
        folder, name = posixpath.split(path)
        stem = name.partition(".")[0]
        return posixpath.basename(folder) or stem if stem in self.FOLDER_FILES else stem


def attached(files: Iterable[File], holder: Definition, name: str) -> list[Definition]:
    """The definitions in some files that name `holder` as their owner."""
    found = (definition for file in files for definition in file.named(name))
    return [d for d in found if d.symbol.owner == holder.symbol.name and d.detail.receiver]


def module_or_foreign(file: File | None, name: str) -> Values:
    return [Object(file.top) if file else Foreign(name, is_type=True)]
