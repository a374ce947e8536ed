"""`ctxd/search`: the definitions that a query most likely means, or every match as a stream."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, json

from ctxd.config import Lines, Ranking, SnippetChars
from ctxd.daemon.chunks import CHUNK_BYTES, send_items
from ctxd.daemon.methods import Params, Request, Token, method
from ctxd.errors import TooLarge
from ctxd.model import ContextMode, Item
from ctxd.search import Results, SearchRequest, every_match, search
from ctxd.search.request import Exact


class SearchParams(Params, kw_only=True):
    query: str
    paths: Lines | None = None
    languages: Lines | None = None
    kinds: Lines | None = None
    limit: Annotated[int, Meta(ge=1, le=2**53)] | None = None
    max_chars: SnippetChars | None = None
    context_mode: ContextMode | None = None
    ranking: Ranking | None = None
    why: bool = False
    exact: Exact | None = None
    ignore_case: bool = False
    chunk_bytes: Annotated[int, Meta(ge=4096, le=4 << 20)] = CHUNK_BYTES
    partial_result_token: Token | None = None


class Streamed(Results):
    total: int  # `items` is empty if they went as partial results


@method("ctxd/search", SearchParams)
def search_project(request: Request, params: SearchParams) -> Results:
    wanted = SearchRequest(
        params.query,
        params.paths or (),
        params.languages or (),
        params.kinds or (),
        params.limit,
        params.max_chars,
        params.context_mode or "auto",
        params.ranking or Ranking(),
        params.why,
        params.exact,
        params.ignore_case,
    )
    if wanted.context_mode == "stream":
        return _stream(request, wanted, params.partial_result_token, params.chunk_bytes)
    with request.snapshot() as snapshot:
        return search(snapshot, request.project.settings, wanted)


def _stream(
    request: Request, wanted: SearchRequest, token: Token | None, chunk_bytes: int
) -> Streamed:
    stream = every_match(request.snapshot, request.project.settings, wanted)
    items = _one_chunk(stream, chunk_bytes) if token is None else []
    total = len(items) if token is None else send_items(request, token, stream, chunk_bytes)
    return Streamed(items, stream.best.complete, stream.best.warnings, total)


def _one_chunk(stream: Iterable[Item], room: int) -> list[Item]:
    items = []
    for item in stream:
        if (room := room - len(json.encode(item)) - 1) < 0:
            raise TooLarge(
                "The matches do not fit in one reply.",
                "Give a `partialResultToken` to get them in chunks, or a `limit`.",
            )
        items.append(item)
    return items
