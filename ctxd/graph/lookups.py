"""What links rest on: each lookup that resolving them made, failed ones included, as a number.

`changes` gives the same numbers for the lookups that an edit affects. Two lookups that share a
number only cause work to be redone needlessly.
"""

from array import array
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from typing import Literal
from zlib import crc32

from ctxd.index import names
from ctxd.model import Facts, Sources, Symbol
from ctxd.resolve.core.files import File

Lookup = int
Subject = Literal[
    "file",  # that it is there, and in which language
    "symbols",  # those of one name in a file
    "inside",  # the symbols within one
    "detail",  # the code of one symbol, or of the top level
    "search",  # where a file mentions a name
    "text",
    "exists",
    "named",
    "folder",
    "under",
    "token",  # which files have a token in the table `names`
]


def lookup(subject: Subject, about: str, part: str | int = "") -> Lookup:
    return crc32(f"{subject}\n{about}\n{part}".encode(errors="replace"))


def labels(symbols: Sequence[Symbol]) -> list[int]:
    """For each symbol, and last for the file, a number that other symbols do not change."""
    found = [0] * (len(symbols) + 1)
    earlier: dict[int, int] = {}  # how many namesakes
    for index, symbol in enumerate(symbols):
        about = f"{symbol.name}\n{symbol.kind}\n{symbol.owner}".encode(errors="replace")
        label = crc32(about, found[symbol.parent])
        count = earlier[label] = earlier.get(label, -1) + 1
        found[index] = crc32(count.to_bytes(4), label) if count else label
    return found


def pack(lookups: Iterable[Lookup]) -> bytes:
    return array("I", sorted(lookups)).tobytes()


def includes_any(packed: bytes, wanted: Collection[Lookup]) -> bool:
    made = memoryview(packed).cast("I")
    return any((at := bisect_left(made, one)) < len(made) and made[at] == one for one in wanted)


class Recorder:
    """Implements `model.Sources` by way of another, and notes what is asked."""

    def __init__(self, sources: Sources) -> None:
        self.files: set[str] = set()  # whose content was asked for
        self.libraries = sources.libraries  # which keep their own evidence
        self._sources = sources
        self._asked: set[tuple[Subject, str]] = set()

    def lookups(self, opened: Iterable[File] = ()) -> set[Lookup]:
        made = {lookup(subject, about) for subject, about in self._asked}
        for file in (file for file in opened if not file.is_library):
            path, named = file.path, labels(file.facts.symbols)
            made.update(lookup("detail", path, named[index]) for index in file.decoded())
            made.update(lookup("inside", path, named[index]) for index in file.listed)
            made.update(lookup("symbols", path, name) for name in file.sought)
            made.update(lookup("search", path, name) for name in file.searched)
        return made

    def facts(self, path: str) -> Facts | None:
        self.files.add(path)
        self._asked.add(("file", path))
        return self._sources.facts(path)

    def lines(self, path: str) -> Sequence[str]:
        self.files.add(path)
        self._asked.add(("text", path))
        return self._sources.lines(path)

    def has(self, path: str) -> bool:
        self._asked.add(("exists", path))
        return self._sources.has(path)

    def named(self, file_name: str) -> Sequence[str]:
        self._asked.add(("named", file_name))
        return self._sources.named(file_name)

    def folder(self, path: str) -> Sequence[str]:
        self._asked.add(("folder", path))
        return self._sources.folder(path)

    def under(self, folder: str) -> Sequence[str]:
        self._asked.add(("under", folder))
        return self._sources.under(folder)

    def defining(self, name: str) -> Sequence[str]:
        self._asked.update(("token", token) for token in names.defining(name))
        return self._sources.defining(name)

    def mentioning(self, *wanted: str) -> Sequence[str]:
        self._asked.update(("token", token) for token in names.mentioning(wanted))
        return self._sources.mentioning(*wanted)

    def check_cancelled(self) -> None:
        self._sources.check_cancelled()
