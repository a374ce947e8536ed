"""What a search is asked, and what it answers. All of it is plain data."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from ctxd.config import Ranking
from ctxd.model import ContextMode, Item, Metadata

Exact = Literal["literal", "regex"]


class SearchRequest(Struct, frozen=True):
    query: str
    paths: tuple[str, ...] = ()  # globs
    languages: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    limit: int | None = None  # by default `snippets.top_k`, and none for a stream
    max_chars: int | None = None  # of a snippet; by default `snippets.max_chars`
    context_mode: ContextMode = "auto"
    ranking: Ranking = Ranking()  # overrides the project's
    why: bool = False  # whether to itemise each score
    exact: Exact | None = None  # to match lines rather than rank by words
    ignore_case: bool = False  # of an exact search; words never have a case


class Score(Struct):
    """The total is the sum of the points, times each factor."""

    points: dict[str, float]
    factors: dict[str, float]


class MatchMetadata(Metadata, rename="camel", omit_defaults=True):
    lines: Sequence[int] = ()  # the number of each line of the content; 0 where one marks a cut
    highlights: Sequence[tuple[int, int]] = ()  # offsets into the content, in code points
    score: float = 0.0
    parts: Score | None = None


class Results(Struct):
    """No field repeats the query, which may be a secret."""

    items: list[Item]
    complete: bool
    warnings: list[str]
