"""The query's words in a row, or its very text."""

from ctxd.search.candidates import Candidates

# Each of these multiplies the weight of all the words.
VERBATIM = 0.3  # for each word after the first, up to four
EXACT = 3.0


def apply(candidates: Candidates) -> None:
    lookup, query = candidates.lookup, candidates.query
    quotation = "" if lookup.named else query.quotation
    for match in candidates.matches:
        if match.passage.id in lookup.verbatim:
            match.earn("verbatim", VERBATIM * lookup.weight * min(len(query.sequence) - 1, 4))
            if quotation and quotation in candidates.text_of(match.passage):
                match.earn("exact", EXACT * lookup.weight)
