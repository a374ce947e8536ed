"""BM25F: a word's frequencies in each column are weighted and summed before they saturate."""

import apsw

from ctxd.index.passages import COLUMNS
from ctxd.search.candidates import Candidates

DOC, BODY = map(COLUMNS.index, ("doc", "body"))


def apply(candidates: Candidates) -> None:
    lookup, bm25, indexes = candidates.lookup, candidates.bm25, candidates.indexes
    by_id = {match.passage.id: match for match in candidates.matches}

    def read(row: apsw.FTS5ExtensionApi) -> None:
        match = by_id[row.rowid]
        dilution = bm25.dilution(row.column_size(DOC) + row.column_size(BODY), indexes.usual_length)
        best: dict[str, float] = {}  # of the terms that stand for one typed word, only one counts
        for phrase, (word, typed, weight) in enumerate(lookup.terms):
            if any(places := row.phrase_locations(phrase)):
                name, owner, path, doc, body, _ = places
                gain = weight * bm25.gain(
                    bm25.name * len(name)
                    + bm25.owner * bool(owner)
                    + bm25.path * bool(path)
                    + (bm25.doc * len(doc) + bm25.body * len(body)) / dilution
                )
                match.words[word] = gain
                if gain > best.get(typed, 0):
                    best[typed] = gain
        match.earn("words", sum(best.values()))

    if by_id and lookup.terms:
        indexes.visit(lookup.expression, by_id, read)
