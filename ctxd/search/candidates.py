"""What retrieval hands to ranking."""

from dataclasses import dataclass
from operator import attrgetter

from ctxd.index.snapshot import Snapshot
from ctxd.search.bm25 import Bm25
from ctxd.search.clues import Clues
from ctxd.search.lookup import Lookup
from ctxd.search.passage_index import Passage, PassageIndexes
from ctxd.search.query import Query


class Match:
    """Its score is the sum of its points, times each of its factors."""

    __slots__ = ("factors", "passage", "points", "product", "promise", "score", "words")

    def __init__(self, passage: Passage, promise: float) -> None:
        self.passage = passage
        self.promise = promise  # the first pass's guess at its points
        self.words: dict[str, float] = {}  # those that it holds, with what each earns
        self.points: dict[str, float] = {}
        self.factors: dict[str, float] = {}
        self.product = 1.0  # of the factors
        self.score = 0.0

    def earn(self, reason: str, points: float) -> None:
        self.points[reason] = points
        self.score += points * self.product

    def scale(self, reason: str, factor: float) -> None:
        self.factors[reason] = factor
        self.score *= factor
        self.product *= factor


@dataclass
class Candidates:
    snapshot: Snapshot
    indexes: PassageIndexes
    query: Query
    bm25: Bm25
    lookup: Lookup
    clues: Clues
    matches: list[Match]
    finalists: int  # how many of the matches are worth a closer look

    def ranked(self) -> list[Match]:
        """By their scores so far. Equal ones stay in the order of their paths and lines."""
        return sorted(self.matches, key=attrgetter("score"), reverse=True)
