"""What a resolver cannot find: a name in docs, templates and settings, or a misspelt one."""

import re

from ctxd.index.snapshot import Snapshot
from ctxd.index.terms import name_key, squashed, words
from ctxd.languages.catalog import CODE
from ctxd.search.filters import Filters
from ctxd.search.passage_index import PassageIndexes
from ctxd.search.query import MAX_WORDS, quoted
from ctxd.search.request import SearchRequest
from ctxd.search.spelling import longer_names, respelt_names

_CANDIDATES = 50
_MAX_READ = 8  # passages


def related(
    snapshot: Snapshot, name: str, exclude_path: str, limit: int, paths: tuple[str, ...] = ()
) -> list[tuple[str, int]]:
    """A path and line for each such file. A name of one word too often means something else."""
    parts = words(name)
    if not 1 < len(parts) <= MAX_WORDS:
        return []
    index = Filters(snapshot, SearchRequest(name, paths, kinds=("section", "block"))).stored()
    passages = index.passages(*index.matching([f"body: {quoted(' '.join(parts))}"], _CANDIDATES))
    prose = [p for p in passages if p.language not in CODE and p.path != exclude_path]
    found: dict[str, int] = {}
    for passage in sorted(prose, key=lambda p: name not in p.name)[:_MAX_READ]:
        lines = snapshot.lines(passage.path)[passage.start_line - 1 : passage.end_line]
        for number, line in enumerate(lines, passage.start_line):
            if name in line and name in re.findall(r"[\w$]+", line):
                found.setdefault(passage.path, number)
    return list(found.items())[:limit]


def readers(snapshot: Snapshot, key: str, paths: tuple[str, ...] = ()) -> list[tuple[str, int]]:
    """Lines of code that spell a setting's last name, those with most of its dotted path first."""
    names = key.split(".")
    parts = words(names[-1])
    if not 0 < len(parts) <= MAX_WORDS:
        return []
    index = Filters(snapshot, SearchRequest(key, paths)).stored()
    passages = index.passages(*index.matching([f"body: {quoted(' '.join(parts))}"], _CANDIDATES))
    spelling = re.compile(rf"""["'`.:]{re.escape(names[-1])}(?![\w(-])""")
    found: dict[tuple[str, int], int] = {}
    for passage in [p for p in passages if p.language in CODE][: 2 * _MAX_READ]:
        lines = snapshot.lines(passage.path)[passage.start_line - 1 : passage.end_line]
        for number, line in enumerate(lines, passage.start_line):
            if spelling.search(line):
                found[passage.path, number] = sum(name in line for name in names)
    return sorted(found, key=lambda place: -found[place])


def similar_names(snapshot: Snapshot, name: str) -> list[str]:
    """Names of definitions that a misspelt or half-typed name may stand for."""
    indexes = PassageIndexes([Filters(snapshot, SearchRequest(name)).stored()])
    typed = squashed(name)
    near = [typed, *respelt_names(indexes, typed), *longer_names(indexes, typed)]
    ids = [id_ for key in near for id_ in indexes.matching(quoted(name_key(key)), _MAX_READ)]
    return sorted({passage.name for passage in indexes.passages(ids)})
