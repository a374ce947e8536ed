"""A file that the query names, as "session handling" names `sessions.py`."""

from collections.abc import Iterable
from functools import lru_cache

from ctxd.search.candidates import Candidates
from ctxd.search.lookup import Lookup
from ctxd.search.query import FEW_WORDS, Query

LIFT = 1.0
_NAMED_BY_FOLDER = ("__init__", "index", "mod")


def apply(candidates: Candidates) -> None:
    paths = {match.passage.path for match in candidates.matches}
    by_path = factors(candidates.query, candidates.lookup, paths)
    for match in candidates.matches:
        match.scale("filename", by_path[match.passage.path])


def factors(query: Query, lookup: Lookup, paths: Iterable[str]) -> dict[str, float]:
    """The longer the query, the likelier that it has a file's name by chance."""
    lift = LIFT * min(FEW_WORDS / max(len(query.words), 1), 1)
    return {path: 1 + lift * lookup.coverage(_name_of(path)) for path in paths}


@lru_cache(maxsize=2048)
def _name_of(path: str) -> str:
    folder, _, file = path.rpartition("/")
    name = file.rpartition(".")[0] or file
    return folder.rpartition("/")[2] if name in _NAMED_BY_FOLDER else name
