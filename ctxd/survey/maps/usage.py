"""Which files use which definitions, counted over many files at once."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from ctxd.graph.popularity import popularity
from ctxd.graph.walk import Walk
from ctxd.index.snapshot import Snapshot
from ctxd.model import is_library
from ctxd.resolve import Definition, Key

MOST_READ = 1500  # files inside what is mapped, and as many outside it
NAMES_FOLLOWED = 40


def files_below(snapshot: Snapshot, folder: str) -> dict[str, str]:
    """Each file's language, by path. `folder` ends with a slash, or is "" for the root."""
    query = "SELECT path, language FROM files WHERE path BETWEEN ?1 AND ?1 || char(1114111)"
    return dict(snapshot.db.execute(f"{query} ORDER BY path", (folder,)))


def path_of(key: Key) -> str:
    return key.partition("\n")[0]


def spread(paths: Sequence[str]) -> Sequence[str]:
    """As many as are worth reading, evenly from all."""
    return paths[:: math.ceil(len(paths) / MOST_READ) or 1]


class Usage:
    """A use of a member is also one of its type. A file's use of itself is not counted."""

    def __init__(self, snapshot: Snapshot, walk: Walk) -> None:
        self._snapshot, self._walk = snapshot, walk
        self.users = defaultdict[Key, set[str]](set)
        self.used_files = defaultdict[str, set[str]](set)
        self.first_lines: dict[tuple[str, str], int] = {}  # by user and used file
        self.own_uses = Counter[Key]()

    def read(self, paths: Sequence[str]) -> None:
        for path, links in self._walk.links(paths):
            self._snapshot.check_cancelled()
            lines: dict[Key, int] = {}
            own = f"{path}\n"
            for link in links:
                for key in link.targets:
                    if key.startswith(own):
                        self.own_uses[key] += 1
                    elif link.line and not is_library(key):
                        lines[key] = min(link.line, lines.get(key, link.line))
            for key, line in lines.items():
                self._add(path, key, line)

    def _add(self, user: str, key: Key, line: int) -> None:
        used, _, names = key.partition("\n")
        if self._snapshot.has(used):
            self.used_files[user].add(used)
            self.first_lines[user, used] = min(line, self.first_lines.get((user, used), line))
            while names:
                self.users[f"{used}\n{names}"].add(user)
                names = names.rpartition("/")[0]

    def ranked(
        self, keys: Iterable[Key], counts: Callable[[str], bool] = bool
    ) -> Iterator[tuple[Definition, int]]:
        """Definitions, each with how many of the files that count use it. The most used first."""
        counted = ((sum(map(counts, self.users[key])), key) for key in keys)
        for users, key in sorted(counted, key=lambda pair: (-pair[0], pair[1])):
            definition = self._walk.definition(key) if users else None
            if definition and definition.symbol.kind not in ("namespace", "extension", "block"):
                yield definition, users


def likely_users(snapshot: Snapshot, prefix: str, others: Sequence[str]) -> Sequence[str]:
    """Those of too many files that mention the most used names whose keys start with `prefix`."""
    if len(others) <= MOST_READ:
        return others
    counts, allowed = popularity(snapshot, prefix), set(others)
    keys = sorted(counts, key=lambda key: -counts[key])[:NAMES_FOLLOWED]
    names = dict.fromkeys(key.rpartition("/")[2].rpartition(".")[2].split("~")[0] for key in keys)
    in_turn = chain.from_iterable(zip_longest(*map(snapshot.mentioning, filter(None, names))))
    found = [path for path in dict.fromkeys(in_turn) if path in allowed]
    return found[:MOST_READ] or spread(others)
