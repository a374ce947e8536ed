"""The files in scope, in memory, whether they are indexed yet or not.

The indexer's thread changes it. Any thread may read it: each reading method copies in one step.
"""

from collections.abc import Iterator

from ctxd.workspace.files import name_of, parent_of


class Folder:
    __slots__ = ("files", "folders")

    def __init__(self) -> None:
        self.files: dict[str, int | None] = {}  # the stored stamp, once there is one
        self.folders: set[str] = set()


class Catalog:
    def __init__(self) -> None:
        self.folders = {"": Folder()}
        self.skipped: dict[str, str] = {}  # for what is in them, with the reason
        self.unparsed: dict[str, str] = {}
        self.stored = 0
        self._by_name: dict[str, list[str]] = {}

    @property
    def indexed(self) -> int:
        return self.stored - len(self.skipped)

    def has(self, path: str) -> bool:
        return self.knows(path) and path not in self.skipped

    def knows(self, path: str) -> bool:
        folder = self.folders.get(parent_of(path))
        return folder is not None and path in folder.files

    def stamp(self, path: str) -> int | None:
        folder = self.folders.get(parent_of(path))
        return folder.files.get(path) if folder else None

    def named(self, name: str) -> list[str]:
        return [path for path in tuple(self._by_name.get(name, ())) if path not in self.skipped]

    def inside(self, folder: str) -> list[str]:
        found = self.folders.get(folder)
        return [path for path in tuple(found.files if found else ()) if path not in self.skipped]

    def under(self, folder: str) -> list[str]:
        found = self.folders.get(folder)
        deeper = (self.under(inner) for inner in tuple(found.folders if found else ()))
        return [*self.inside(folder), *(path for paths in deeper for path in paths)]

    def paths(self) -> Iterator[str]:
        return (path for folder in tuple(self.folders.values()) for path in tuple(folder.files))

    def below(self, folder: str) -> Iterator[str]:
        """For the indexer's thread alone."""
        yield from self.folders[folder].files
        for subfolder in self.folders[folder].folders:
            yield from self.below(subfolder)

    def folder(self, path: str) -> Folder:
        """Adds it if need be."""
        if path not in self.folders:
            self.folder(parent_of(path)).folders.add(path)
            self.folders[path] = Folder()
        return self.folders[path]

    def add(self, path: str) -> None:
        files = self.folder(parent_of(path)).files
        if path not in files:
            files[path] = None
            self._by_name.setdefault(name_of(path), []).append(path)

    def record(self, path: str, stamp: int, skipped: str, unparsed: str) -> None:
        self.add(path)
        self.stored += self.stamp(path) is None
        self.restamp(path, stamp)
        _note(self.skipped, path, skipped)
        _note(self.unparsed, path, unparsed)

    def restamp(self, path: str, stamp: int) -> None:
        self.folders[parent_of(path)].files[path] = stamp

    def remove(self, path: str) -> None:
        self.stored -= self.folders[parent_of(path)].files.pop(path) is not None
        self.skipped.pop(path, None)
        self.unparsed.pop(path, None)
        namesakes = self._by_name[name_of(path)]
        namesakes.remove(path)
        if not namesakes:
            del self._by_name[name_of(path)]

    def remove_folder(self, path: str) -> None:
        """It must be empty. The root stays."""
        if path:
            del self.folders[path]
            self.folders[parent_of(path)].folders.remove(path)


def _note(reasons: dict[str, str], path: str, reason: str) -> None:
    if reason:
        reasons[path] = reason
    else:
        reasons.pop(path, None)
