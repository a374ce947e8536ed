"""From candidates to results: each signal has its say, in turn."""

from ctxd.search.candidates import Candidates, Match
from ctxd.search.signals import (
    calls,
    centrality,
    cited,
    file_name,
    names,
    phrases,
    standing,
    topic,
    variety,
    words,
)

SIGNALS = (words, phrases, names, standing, topic, file_name, centrality)
COMPARISONS = (calls, variety)  # of whole definitions, by their scores so far
# A fault lies in one place, and as often in a corner of the project as at its centre.
REPORT_SIGNALS = (words, cited, standing, topic)


def rank(candidates: Candidates) -> list[Match]:
    is_report = candidates.query.is_report
    for signal in REPORT_SIGNALS if is_report else SIGNALS:
        signal.apply(candidates)
    candidates.matches = _one_per_definition(candidates.ranked())
    for comparison in () if is_report else COMPARISONS:
        comparison.apply(candidates)
    return candidates.ranked()


def _one_per_definition(ranked: list[Match]) -> list[Match]:
    best: dict[tuple[str, int, str], Match] = {}
    for match in ranked:
        if match.score:
            best.setdefault((match.passage.path, match.passage.line, match.passage.name), match)
    return list(best.values())
