"""BM25F: a word's frequencies in each column are weighted and summed before they saturate."""

import apsw

from ctxd.index.passages import COLUMNS
from ctxd.search.candidates import Candidates

NAME, DOC, BODY = map(COLUMNS.index, ("name", "doc", "body"))
WORDS_IN_NAME = 0.5  # the lift for a name that is made of the query's words, and has them all


def apply(candidates: Candidates) -> None:
    lookup, bm25, indexes = candidates.lookup, candidates.bm25, candidates.indexes
    by_id = {match.passage.id: match for match in candidates.matches}
    terms, usual_length, gain_of = list(enumerate(lookup.terms)), indexes.usual_length, bm25.gain
    lift = 0 if candidates.query.is_report else WORDS_IN_NAME * min(bm25.name, 1)

    def read(row: apsw.FTS5ExtensionApi) -> None:
        match, places_of = by_id[row.rowid], row.phrase_locations
        dilution = bm25.dilution(row.column_size(DOC) + row.column_size(BODY), usual_length)
        best: dict[str, float] = {}  # of the terms that stand for one typed word, only one counts
        named_words, named_weight = 0, 0.0
        for phrase, (word, typed, weight) in terms:
            name, owner, path, doc, body, _ = places_of(phrase)
            if body or doc or name or owner or path:
                frequency = (bm25.doc * len(doc) + bm25.body * len(body)) / dilution
                if name:
                    frequency += bm25.name * len(name)
                    named_words, named_weight = named_words + len(name), named_weight + weight
                if owner:
                    frequency += bm25.owner
                if path:
                    frequency += bm25.path
                match.words[word] = gain = weight * gain_of(frequency)
                if gain > best.get(typed, 0):
                    best[typed] = gain
        match.earn("words", sum(best.values()))
        if named_words and row.rowid not in lookup.named:
            of_name = min(named_words / row.column_size(NAME), 1)
            match.scale("name", 1 + lift * of_name * min(named_weight / lookup.weight, 1))

    if by_id and lookup.terms:
        indexes.visit(lookup.expression, by_id, read)
