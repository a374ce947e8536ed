"""From a query to the few passages that are worth scoring."""

from operator import attrgetter

from ctxd.index.snapshot import Snapshot
from ctxd.search import clues, priors, report
from ctxd.search.bm25 import Bm25
from ctxd.search.candidates import Candidates, Match
from ctxd.search.lookup import Lookup
from ctxd.search.passage_index import Passage, PassageIndexes
from ctxd.search.query import Query
from ctxd.search.signals import file_name, names

FINALISTS = 30
REPORT_FINALISTS = 200

_place = attrgetter("path", "line")  # breaks ties, whatever order the files were indexed in


def retrieve(
    snapshot: Snapshot, indexes: PassageIndexes, query: Query, bm25: Bm25, limit: int
) -> Candidates:
    found: clues.Clues = {}
    if query.is_report:
        query = report.narrowed(query, indexes)
        found = clues.gather(snapshot, indexes, query.text)
    count = max(REPORT_FINALISTS if query.is_report else FINALISTS, 2 * limit)
    lookup = Lookup(indexes, query, bm25, count)
    passages = _finalists(indexes, query, lookup, count)
    if found:
        passages += indexes.passages(clues.strongest(found).difference(p.id for p in passages))
    matches = [Match(passage) for passage in sorted(passages, key=_place)]
    return Candidates(snapshot, indexes, query, bm25, lookup, found, matches)


def _finalists(indexes: PassageIndexes, query: Query, lookup: Lookup, count: int) -> list[Passage]:
    with_tests = priors.wants_tests(query)
    promise = lookup.leading(2 * count)
    shortlist = indexes.passages(promise)
    unsunk = sum(priors.of_file(passage, with_tests) == 1 for passage in shortlist)
    if unsunk < count <= len(shortlist):
        # Tests, with their long and wordy names, can bury the code that they are about.
        promise = lookup.leading(10 * count)
        shortlist = indexes.passages(promise)
    by_path = file_name.factors(query, lookup, {passage.path for passage in shortlist})

    def prospect(passage: Passage) -> tuple[bool, float]:
        """What defines the name that was typed comes before all else."""
        prior = priors.of_file(passage, with_tests) * by_path[passage.path]
        if passage.id in lookup.named:
            prior *= priors.of_kind(passage.kind, by_name=True)
            prior *= names.sureness(query, lookup, passage)
            return lookup.named[passage.id] == 1, promise[passage.id] * prior
        if not (passage.id in lookup.mentioned or names.is_spelt_out(lookup, passage)):
            prior *= priors.of_kind(passage.kind) * priors.of_logic(passage.branches)
        return False, promise[passage.id] * prior

    return sorted(sorted(shortlist, key=_place), key=prospect, reverse=True)[:count]
