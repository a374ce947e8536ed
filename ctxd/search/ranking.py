"""From candidates to results: each signal has its say, in turn."""

from collections.abc import Sequence
from types import ModuleType
from typing import NamedTuple

from ctxd.search import clues
from ctxd.search.candidates import Candidates, Match
from ctxd.search.signals import (
    centrality,
    cited,
    file_name,
    names,
    phrases,
    standing,
    title,
    topic,
    variety,
    words,
)


class Signals(NamedTuple):
    first: Sequence[ModuleType]  # cheap enough for the whole shortlist
    closer: Sequence[ModuleType]  # for the finalists
    last: Sequence[ModuleType]  # these compare whole definitions by their scores so far


QUESTION = Signals((standing, file_name), (words, phrases, names, topic, centrality), (variety,))
# A fault lies in one place, and as often in a corner of the project as at its centre.
REPORT = Signals((standing,), (words, cited, title, topic), ())


def rank(candidates: Candidates) -> list[Match]:
    signals = REPORT if candidates.query.is_report else QUESTION
    for signal in signals.first:
        signal.apply(candidates)
    candidates.matches = _finalists(candidates)
    for signal in signals.closer:
        signal.apply(candidates)
    candidates.matches = _one_per_definition(candidates.ranked())
    for signal in signals.last:
        signal.apply(candidates)
    return candidates.ranked()


def _finalists(candidates: Candidates) -> list[Match]:
    """The most promising, and what a report points at most clearly, in the order that they had."""
    lookup, query = candidates.lookup, candidates.query

    def prospect(match: Match) -> tuple[bool, float]:
        """What defines the name that was typed comes before all else."""
        if likeness := lookup.named.get(match.passage.id):
            sure = names.sureness(query, lookup, match.passage)
            return likeness == 1, match.promise * match.product * sure
        return False, match.promise * match.product

    best = sorted(candidates.matches, key=prospect, reverse=True)[: candidates.finalists]
    chosen = clues.strongest(candidates.clues).union([match.passage.id for match in best])
    return [match for match in candidates.matches if match.passage.id in chosen]


def _one_per_definition(ranked: list[Match]) -> list[Match]:
    best: dict[tuple[str, int, str], Match] = {}
    for match in ranked:
        if match.score:
            best.setdefault((match.passage.path, match.passage.line, match.passage.name), match)
    return list(best.values())
