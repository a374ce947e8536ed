"""From a query to the few passages that are worth scoring."""

from operator import attrgetter

from ctxd.index.snapshot import Snapshot
from ctxd.search import clues, priors, report
from ctxd.search.bm25 import Bm25
from ctxd.search.candidates import Candidates, Match
from ctxd.search.lookup import Lookup
from ctxd.search.passage_index import Passage, PassageIndexes
from ctxd.search.query import Query

FINALISTS = 30
REPORT_FINALISTS = 120
SHORTLIST, WIDE_SHORTLIST = 2, 6  # times the finalists

_place = attrgetter("path", "line")  # breaks ties, whatever order the files were indexed in


def retrieve(
    snapshot: Snapshot, indexes: PassageIndexes, query: Query, bm25: Bm25, limit: int
) -> Candidates:
    found: clues.Clues = {}
    if query.is_report:
        query = report.narrowed(query, indexes)
        bm25 = report.tempered(bm25)
        found = clues.gather(snapshot, indexes, query.text)
    count = max(REPORT_FINALISTS if query.is_report else FINALISTS, 2 * limit)
    lookup = Lookup(indexes, query, bm25, count)
    promise = lookup.leading(SHORTLIST * count)
    passages = indexes.passages(promise)
    if len(passages) >= count and len(unsunk := _unsunk(query, passages)) < count:
        # Tests, with their long and wordy names, can bury the code that they are about.
        promise = lookup.leading(WIDE_SHORTLIST * count)
        more = indexes.passages(promise.keys() - {passage.id for passage in passages})
        more.sort(key=lambda passage: (-promise[passage.id], _place(passage)))
        passages += _unsunk(query, more)[: SHORTLIST * count - len(unsunk)]
    if found:
        passages += indexes.passages(clues.strongest(found) - {passage.id for passage in passages})
    passages.sort(key=_place)
    matches = [Match(passage, promise.get(passage.id, 0.0)) for passage in passages]
    return Candidates(snapshot, indexes, query, bm25, lookup, found, matches, count)


def _unsunk(query: Query, passages: list[Passage]) -> list[Passage]:
    with_tests = priors.wants_tests(query)
    return [passage for passage in passages if priors.of_file(passage, with_tests) == 1]
