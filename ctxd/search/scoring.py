"""The second pass: how well one passage answers a query, from where its words stand."""

import math
from collections.abc import Callable
from itertools import pairwise

import apsw

from ctxd.index.passages import COLUMNS
from ctxd.index.terms import squashed
from ctxd.search import priors
from ctxd.search.bm25 import Bm25
from ctxd.search.lookup import Lookup
from ctxd.search.passage_index import Passage
from ctxd.search.query import Query

NAME, DOC, BODY = map(COLUMNS.index, ("name", "doc", "body"))
Places = list[list[int]]  # of one word: its offsets in each column

# Each of these multiplies the weight of the words concerned.
WHOLE_NAME = 1.2  # the query and a name cover each other
ADJACENT = 1.2
VERBATIM = 0.3  # for each word after the first, up to four
EXACT = 3.0
IDENTIFIER = 0.5
DEFINITION = 8.0  # more than any mention can earn
GUESS = 0.6  # of that, for a name that is only like the one typed


class Match:
    """Its score is the sum of its points, times each of its factors."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.words: dict[str, float] = {}  # those that it holds, with what each earns
        self.points: dict[str, float] = {}
        self.factors: dict[str, float] = {}
        self.score = 0.0

    def settle(self) -> None:
        self.score = sum(self.points.values()) * math.prod(self.factors.values())

    def scale(self, reason: str, factor: float) -> None:
        self.factors[reason] = factor
        self.score *= factor


class Scorer:
    def __init__(
        self,
        query: Query,
        lookup: Lookup,
        bm25: Bm25,
        usual_length: float,
        text_of: Callable[[Passage], str],
    ) -> None:
        self._text_of = text_of
        self._query = query
        self._lookup = lookup
        self._bm25 = bm25
        self._usual_length = usual_length
        self._quotation = "" if lookup.named else query.quotation
        self._with_tests = priors.wants_tests(query)
        self._name_gain = bm25.gain(bm25.name) / 2
        self._texts = ((DOC, min(bm25.doc, 1)), (BODY, min(bm25.body, 1)))
        typed = [(n, t) for n, t in enumerate(lookup.terms) if t.is_typed]
        self._neighbours = [
            (m, n, query.words[b.word] - query.words[a.word], min(a.weight, b.weight))
            for (m, a), (n, b) in pairwise(typed)
        ]

    def read(self, match: Match, row: apsw.FTS5ExtensionApi) -> None:
        """Give points for the words in a row that was found by `lookup.terms`, in their order."""
        places = list(map(row.phrase_locations, range(len(self._lookup.terms))))
        self._weigh_words(match, places, row.column_size(DOC) + row.column_size(BODY))
        in_name = [t.weight for t, at in zip(self._lookup.terms, places, strict=True) if at[NAME]]
        if in_name:
            of_name = min(len(in_name) / row.column_size(NAME), 1)
            of_query = min(sum(in_name) / self._lookup.weight, 1)
            fit = of_name * of_query**2
            match.points["name"] = WHOLE_NAME * self._name_gain * sum(in_name) * fit
        if len(match.words) > 1:
            match.points["adjacent"] = ADJACENT * self._adjacent(places)

    def finish(self, match: Match, topic: float) -> None:
        lookup, passage = self._lookup, match.passage
        if passage.id in lookup.verbatim:
            match.points["verbatim"] = (
                VERBATIM * lookup.weight * min(len(self._query.sequence) - 1, 4)
            )
            if self._quotation and self._quotation in self._text_of(passage):
                match.points["exact"] = EXACT * lookup.weight
        if rarity := lookup.mentioned.get(passage.id):
            match.points["identifier"] = IDENTIFIER * self._name_gain * rarity
        if likeness := lookup.named.get(passage.id):
            sureness = self._sureness(passage) * (1 if likeness == 1 else GUESS * likeness)
            match.points["definition"] = DEFINITION * self._name_gain * lookup.weight * sureness
        match.factors["kind"] = priors.of_kind(passage.kind, by_name=bool(likeness))
        match.factors["file"] = priors.of_file(passage, self._with_tests)
        if not likeness:
            match.factors["logic"] = priors.of_logic(passage.branches)
            match.factors["topic"] = topic
        match.settle()

    def _weigh_words(self, match: Match, places: list[Places], length: int) -> None:
        """BM25F: a word's frequencies are weighted and summed before they saturate."""
        bm25 = self._bm25
        dilution = bm25.dilution(length, self._usual_length)
        best: dict[str, float] = {}  # of the terms that stand for one typed word, only one counts
        for (word, typed, weight), at in zip(self._lookup.terms, places, strict=True):
            if any(at):
                name, owner, path, doc, body, _ = at
                gain = weight * bm25.gain(
                    bm25.name * len(name)
                    + bm25.owner * bool(owner)
                    + bm25.path * bool(path)
                    + (bm25.doc * len(doc) + bm25.body * len(body)) / dilution
                )
                match.words[word] = gain
                if gain > best.get(typed, 0):
                    best[typed] = gain
        match.points["words"] = sum(best.values())

    def _adjacent(self, places: list[Places]) -> float:
        """For each two words that are as far apart as in the query. One such pair is chance."""
        points = 0.0
        for first, second, distance, weight in self._neighbours:
            for column, counts in self._texts:
                before, after = places[first][column], places[second][column]
                if before and after and not {at + distance for at in before}.isdisjoint(after):
                    points += weight * counts
                    break
        return points**2 / self._lookup.weight

    def _sureness(self, passage: Passage) -> float:
        """That this is the one meant, among all that define the name."""
        if squashed(passage.name) not in self._lookup.names:
            return 0.2  # it has a field of that name
        return self._fit_to_qualifier(passage) * (1 if passage.name in self._query.text else 0.8)

    def _fit_to_qualifier(self, passage: Passage) -> float:
        qualifier = "".join(self._query.qualifier)
        if not qualifier:
            return 1.0
        if qualifier == squashed(passage.owner):
            return 1.0 if passage.owner in self._query.text else 0.8
        modules = passage.path.rpartition(".")[0].split("/")[-2:]
        return (0.5 if passage.owner else 0.8) if qualifier in map(squashed, modules) else 0.3
