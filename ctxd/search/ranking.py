"""From a query to its best passages: many are found, a few are scored, and those compete."""

import math
from collections import Counter
from collections.abc import Callable
from operator import attrgetter

from ctxd.model import CALLABLE_KINDS
from ctxd.search import priors, topics
from ctxd.search.bm25 import Bm25
from ctxd.search.lookup import Lookup
from ctxd.search.passage_index import Passage, PassageIndexes
from ctxd.search.query import Query
from ctxd.search.scoring import Match, Scorer

FINALISTS = 30
CALLED = 0.3
CALLERS = 6  # how many of the best matches lift what they call
REPEAT = 0.8

_score = attrgetter("score")
_place = attrgetter("path", "line")  # breaks ties, whatever order the files were indexed in


def rank(
    indexes: PassageIndexes, query: Query, bm25: Bm25, limit: int, text_of: Callable[[Passage], str]
) -> list[Match]:
    wanted = max(FINALISTS, 2 * limit)
    lookup = Lookup(indexes, query, bm25, wanted)
    finalists = _finalists(indexes, query, lookup, wanted)
    matches = {passage.id: Match(passage) for passage in sorted(finalists, key=_place)}
    scorer = Scorer(query, lookup, bm25, indexes.usual_length, text_of)
    if matches and lookup.terms:
        indexes.visit(
            lookup.expression,
            matches,
            lambda row: scorer.read(matches[row.rowid], row),
        )
    for id_, topic in topics.factors(indexes, lookup, matches).items():
        scorer.finish(matches[id_], topic)
    ranked = _one_per_definition(sorted(matches.values(), key=_score, reverse=True))
    _lift_callees(ranked, text_of)
    ranked.sort(key=_score, reverse=True)
    _sink_namesakes(ranked)
    return sorted(ranked, key=_score, reverse=True)[:limit]


def _finalists(indexes: PassageIndexes, query: Query, lookup: Lookup, count: int) -> list[Passage]:
    with_tests = priors.wants_tests(query)
    promise = lookup.leading(2 * count)
    shortlist = indexes.passages(promise)
    unsunk = sum(priors.of_file(passage, with_tests) == 1 for passage in shortlist)
    if unsunk < count <= len(shortlist):
        # Tests, with their long and wordy names, can bury the code that they are about.
        promise = lookup.leading(10 * count)
        shortlist = indexes.passages(promise)

    def prospect(passage: Passage) -> float:
        is_named = passage.id in lookup.named
        return (
            promise[passage.id]
            * priors.of_kind(passage.kind, by_name=is_named)
            * priors.of_file(passage, with_tests)
            * (1 if is_named else priors.of_logic(passage.branches))
        )

    return sorted(sorted(shortlist, key=_place), key=prospect, reverse=True)[:count]


def _one_per_definition(ranked: list[Match]) -> list[Match]:
    best: dict[tuple[str, int, str], Match] = {}
    for match in ranked:
        if match.score:
            best.setdefault((match.passage.path, match.passage.line, match.passage.name), match)
    return list(best.values())


def _lift_callees(ranked: list[Match], text_of: Callable[[Passage], str]) -> None:
    """What good matches call is often where the work is done."""
    callers = [m for m in ranked[:CALLERS] if m.passage.kind in CALLABLE_KINDS]
    texts = [(m.passage.name, text_of(m.passage), m.score / ranked[0].score) for m in callers]
    namesakes = Counter(match.passage.name for match in ranked)
    for match in ranked[: len(ranked) // 2 + CALLERS]:
        name, votes = match.passage.name, 0.0
        for caller, text, say in texts:
            if name in text and name != caller and _calls(text, name):
                votes += say**2
        if votes:  # a call may mean any of the definitions that share the name
            match.scale("called", (1 + votes / math.sqrt(namesakes[name])) ** CALLED)


def _calls(text: str, name: str) -> bool:
    return bool(name) and any(not part[-1:].isidentifier() for part in text.split(f"{name}(")[:-1])


def _sink_namesakes(ranked: list[Match]) -> None:
    """Copies, overloads and overrides should not crowd out everything else."""
    seen: Counter[str] = Counter()
    for match in ranked:
        if name := match.passage.name:
            match.scale("repeat", REPEAT ** min(seen[name], 3))
            seen[name] += 1
