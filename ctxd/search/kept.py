"""What searches have read of an index, kept between them until the index changes.

Of words, only the project's common ones are kept: they are most of what a search reads, and the
same few keep coming. A rare word is never kept, so neither is a secret.
"""

from array import array
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import apsw

COMMON = 30  # passages
ROOM = 100_000  # ids, of 8 bytes each


class Totals(NamedTuple):
    passages: int
    words: int  # in docs and bodies


class Kept:
    def __init__(self, version: int) -> None:
        self.version = version
        self.totals: Totals | None = None
        self.sizes: dict[int, int] = {}  # by file id, how many passages it has
        self.mentions: dict[str, int] = {}  # by a file's name, how many files mention it
        self._lists: dict[str, Sequence[int]] = {}  # the last used comes last
        self._size = 0

    def holders(self, word: str) -> Sequence[int] | None:
        if ids := self._lists.pop(word, None):
            self._lists[word] = ids
        return ids

    def offer(self, word: str, ids: Sequence[int]) -> None:
        if len(ids) >= COMMON:
            self._lists[word] = array("q", ids)
            self._size += len(ids)
            while self._size > ROOM:
                self._size -= len(self._lists.pop(next(iter(self._lists))))


# By connection, because one thread has it at a time.
_kept: WeakKeyDictionary[apsw.Connection, Kept] = WeakKeyDictionary()


def kept_for(db: apsw.Connection) -> Kept:
    version = db.execute("PRAGMA data_version").get
    kept = _kept.get(db)
    if kept is None or kept.version != version:
        kept = _kept[db] = Kept(version)
    return kept
