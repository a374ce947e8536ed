"""A place that holds installed packages, and the ecosystem that knows where those places are."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from ctxd.libraries.host import LARGEST_FILE, Host, listing
from ctxd.workspace import files


class Release(NamedTuple):
    package: str
    version: str = ""


class Store:
    """A real folder, read through no link. A subclass may hold its files elsewhere, as a jar does.

    Paths start at the store, and are already known to hold no "..".
    """

    def __init__(self, name: str, folder: str, *, is_standard: bool = False) -> None:
        self.name = name  # lasting, and unique among those of one project folder; never a path
        self.folder = folder
        self.is_standard = is_standard  # the language's own library

    def holds(self, path: str) -> bool:
        """Whether a path may be a package's. The folder may have other things in it too."""
        return True

    def stamp(self, path: str) -> int | None:
        """A number that changes when the file does; None if there is no such file."""
        status = files.status_of(self.folder, path)
        return None if not status or files.why_irregular(status) else files.settled_stamp(status)

    def install_folders(self) -> list[str]:
        """The real folders that change when a package is added."""
        return [self.folder]

    def witness(self, path: str) -> str:
        """A real file or folder that changes whenever what is, or is not, at a path does."""
        missing = ""
        while path and not files.status_of(self.folder, path):
            missing, path = path, files.parent_of(path)
        # A folder of the project changes all the time, so there the absence itself is noted.
        return f"{self.folder}/{path if self.holds(f'{path}/') else missing or path}"

    def read(self, path: str) -> bytes:
        """Raises OSError or `files.Skip`."""
        return files.read(self.folder, path, LARGEST_FILE + 1)

    def names(self, folder: str) -> Sequence[str]:
        """What is directly inside a folder."""
        return listing(f"{self.folder}/{folder}") if files.is_direct(self.folder, folder) else ()

    def find(self, name: str, near: str) -> Iterable[str]:
        """Where a package, class or header of some name may be, for one of the store's files."""
        return ()

    def declaring(self, package: str, method: str) -> Sequence[tuple[str, str]]:
        """The types in a package's folder that have a method, with their files; for guesses."""
        return ()

    def shown(self, path: str) -> str:
        """The path that readers see, which starts at the folder of installed packages."""
        return path

    def paths_shown_as(self, shown: str) -> list[str]:
        return [shown]

    def release(self, path: str) -> Release:
        """The package that a file belongs to."""
        return Release(path.partition("/")[0])

    def uri(self, path: str) -> str:
        return Path(self.folder, path).as_uri()


class Ecosystem:
    """One for each way of installing packages. It serves one request."""

    SOURCES: ClassVar[tuple[str, ...]] = ()  # the endings of the files that may be read
    MARKERS: ClassVar[tuple[str, ...]] = ()  # files that say a folder may have stores of its own

    def __init__(self, host: Host) -> None:
        self.host = host

    def stores(self, folder: str) -> list[Store]:
        """What one folder of the project has installed, in the order of an import's search.

        A folder with none uses those of the folder above; the root is "". A place that the
        repository names, by a link or in a file, must pass `host.may_enter`.
        """
        return []

    def describe(self, folder: str, stores: list[Store]) -> list[str]:
        """For `ctxd doctor`."""
        return [store.folder for store in stores]

    def why_missing(self, folder: str) -> str:
        """A likely reason, with its remedy, why a package of a project folder is not found."""
        return ""
