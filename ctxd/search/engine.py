"""One search, from its request to its items.

A result's lines are quoted from the file as it is now. If the index turns out to be behind on that
file, the search runs again with the file indexed afresh in memory, as unsaved text always is.
"""

from collections.abc import Sequence
from itertools import islice

from msgspec import structs

from ctxd.config import MAX_RESULTS, Settings
from ctxd.errors import BadRequest, TooLarge
from ctxd.index.snapshot import Snapshot, nothing_in_scope
from ctxd.model import Item
from ctxd.search import clues, exact, snippets
from ctxd.search.bm25 import Bm25, tuned
from ctxd.search.candidates import Match
from ctxd.search.filters import Filters
from ctxd.search.passage_index import Passage, PassageIndexes
from ctxd.search.query import Query, parse
from ctxd.search.ranking import rank
from ctxd.search.request import MatchMetadata, Results, Score, SearchRequest
from ctxd.search.retrieval import retrieve
from ctxd.search.snippets import Highlighter, Snippet

MAX_FULL_CHARS = 1_000_000
_ATTEMPTS = 4
_UNSEARCHED = "Secrets and files out of scope, such as translations, are not searched."


def search(snapshot: Snapshot, settings: Settings, request: SearchRequest) -> Results:
    defaults = settings.project.snippets
    usual = exact.USUAL_LIMIT if request.exact else defaults.top_k
    limit = usual if request.limit is None else request.limit
    if not 1 <= limit <= MAX_RESULTS:
        raise BadRequest(
            f"A limit of {limit} is not between 1 and {MAX_RESULTS:,}.",
            "The context mode `stream` gives every match.",
        )
    filters, room = Filters(snapshot, request), request.max_chars or defaults.max_chars
    if request.exact:
        items, notes = _exact_items(snapshot, request, filters, limit, room)
        is_settled = True
    else:
        bm25 = tuned(settings.project.ranking, request.ranking)
        matches, is_settled = _current_matches(snapshot, parse(request.query), bm25, filters, limit)
        items, notes = [_item(snapshot, match, request, room) for match in matches], []
    if request.context_mode == "full":
        _check_size(items)
    warnings = filters.warnings + notes + snapshot.encoding_notes(i.metadata.path for i in items)
    if snapshot.is_empty:
        warnings.append(str(nothing_in_scope()))
    return Results(items, snapshot.complete and is_settled, warnings)


def item_of(passage: Passage, snippet: Snippet, marks: Highlighter, why: str) -> Item:
    metadata = MatchMetadata(
        passage.path,
        passage.language,
        passage.name,
        passage.line,
        passage.start_line,
        passage.end_line,
        snippet.is_cut,
        why,
        passage.kind,
        passage.owner,
        lines=snippet.lines,
        highlights=marks.spans(snippet.text),
    )
    return Item("code", "match", snippet.text, metadata)


def _exact_items(
    snapshot: Snapshot, request: SearchRequest, filters: Filters, limit: int, room: int
) -> tuple[list[Item], list[str]]:
    matcher = exact.Matcher(request, room)
    hits = matcher.hits(snapshot, filters, filters.paths())
    items = list(matcher.items(snapshot, islice(hits, limit)))
    more = f"More lines match than these {limit:,}. Raise the limit, or narrow the paths."
    return items, [more] if next(hits, None) else [] if items else [_UNSEARCHED]


def _current_matches(
    snapshot: Snapshot, query: Query, bm25: Bm25, filters: Filters, limit: int
) -> tuple[list[Match], bool]:
    """The best matches, and False if some were left out because the index is far behind."""
    fresh = list(snapshot.unsaved)
    for _ in range(_ATTEMPTS):
        indexes = [filters.stored(hiding=fresh), *([filters.fresh(fresh)] if fresh else [])]
        matches = rank(retrieve(snapshot, PassageIndexes(indexes), query, bm25, limit))[:limit]
        paths = {match.passage.path for match in matches}.difference(fresh)
        stale = [path for path in paths if not snapshot.is_indexed(path)]
        if not stale:
            break
        fresh += sorted(stale)
    return [match for match in matches if match.passage.path not in stale], not stale


def _item(snapshot: Snapshot, match: Match, request: SearchRequest, room: int) -> Item:
    is_full = request.context_mode == "full"
    passage = _whole_definition(snapshot, match.passage) if is_full else match.passage
    first = passage.start_line
    lines: Sequence[str] = snapshot.lines(passage.path)[first - 1 : passage.end_line]
    marks = Highlighter(match.words)
    if is_full:
        snippet = snippets.whole(lines, first)
    else:
        snippet = snippets.excerpt(lines, first, passage.line, marks, room)
    item = item_of(passage, snippet, marks, _why(match))
    assert isinstance(item.metadata, MatchMetadata)
    item.metadata.score = round(match.score, 3)
    if request.why:
        item.metadata.parts = Score(_telling(match.points, 0), _telling(match.factors, 1))
    return item


def _whole_definition(snapshot: Snapshot, passage: Passage) -> Passage:
    for symbol in snapshot.require(passage.path).symbols:
        if (symbol.line, symbol.name) == (passage.line, passage.name):
            return structs.replace(passage, start_line=symbol.start_line, end_line=symbol.end_line)
    return passage


def _why(match: Match) -> str:
    """It names only words that the passage holds, which are no secret."""
    if "definition" in match.points:
        return "defines that name, or one like it"
    if "exact" in match.points:
        return "has that very text"
    if "verbatim" in match.points:
        return "has those words in a row"
    if cited := [says for reason, says in clues.REASONS.items() if reason in match.points]:
        return cited[0]
    if not match.words:
        return "is in a type or file that the text names"
    return f"has {', '.join(match.words)}"


def _telling(parts: dict[str, float], neutral: float) -> dict[str, float]:
    return {name: round(value, 3) for name, value in parts.items() if value != neutral}


def _check_size(items: list[Item]) -> None:
    if (size := sum(len(item.content) for item in items)) > MAX_FULL_CHARS:
        raise TooLarge(
            f"These definitions have {size:,} characters; the limit is {MAX_FULL_CHARS:,}.",
            "Lower the limit, narrow the paths, or use the context mode `auto` or `stream`.",
        )
