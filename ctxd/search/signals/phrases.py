"""The query's words in a row, or its very text."""

from ctxd.search.candidates import Candidates
from ctxd.search.passage_index import Passage

# Each of these multiplies the weight of all the words.
VERBATIM = 0.3  # for each word after the first, up to four
EXACT = 6.0


def apply(candidates: Candidates) -> None:
    lookup, query = candidates.lookup, candidates.query
    quotation = "" if lookup.named else query.quotation
    for match in candidates.matches:
        if match.passage.id in lookup.verbatim:
            match.earn("verbatim", VERBATIM * lookup.weight * min(len(query.sequence) - 1, 4))
            if quotation and quotation in _text_of(candidates, match.passage):
                match.earn("exact", EXACT * lookup.weight)


def _text_of(candidates: Candidates, passage: Passage) -> str:
    return "\n".join(candidates.snapshot.lines(passage.path)[passage.line - 1 : passage.end_line])
