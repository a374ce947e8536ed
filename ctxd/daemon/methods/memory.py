"""Notes, and questions about captures. None of them waits for the index."""

from typing import Literal

from ctxd.captures.journal import Kind
from ctxd.captures.memory import Listing
from ctxd.captures.query import DEFAULT_ROWS, Answer
from ctxd.captures.search import DEFAULT_HITS, Hits
from ctxd.daemon.methods import Params, Request, method
from ctxd.errors import BadRequest


class SearchParams(Params):
    capture: str
    query: str
    limit: int = DEFAULT_HITS


@method("ctxd/searchCapture", SearchParams)
def search_capture(request: Request, params: SearchParams) -> Hits:
    return request.project.memory.search(params.capture, params.query, params.limit)


class QueryParams(Params):
    capture: str
    sql: str
    limit: int = DEFAULT_ROWS


@method("ctxd/query", QueryParams)
def query(request: Request, params: QueryParams) -> Answer:
    return request.project.memory.query(
        params.capture, params.sql, params.limit, request.cancelled.is_set
    )


class RememberParams(Params):
    text: str
    kind: Literal["note", "decision"] = "note"
    conversation: str = ""


@method("ctxd/remember", RememberParams)
def remember(request: Request, params: RememberParams) -> dict[str, str]:
    return {"id": request.project.memory.remember(params.text, params.kind, params.conversation)}


class RecordParams(Params):
    conversation: str = ""
    function: str = ""
    question: str = ""


@method("ctxd/record", RecordParams)
def record(request: Request, params: RecordParams) -> None:
    request.project.memory.record(params.conversation, params.function, params.question)


class ResumeParams(Params):
    query: str = ""
    conversation: str = ""


@method("ctxd/resume", ResumeParams)
def resume(request: Request, params: ResumeParams) -> dict[str, str]:
    return {"text": request.project.memory.resume(params.query, params.conversation)}


class ListParams(Params):
    kind: Kind | None = None
    conversation: str = ""
    limit: int = 50


@method("ctxd/memory", ListParams)
def list_memory(request: Request, params: ListParams) -> Listing:
    return request.project.memory.entries(params.kind, max(params.limit, 0), params.conversation)


class ForgetParams(Params):
    ids: tuple[str, ...] = ()
    all: bool = False


@method("ctxd/forget", ForgetParams)
def forget(request: Request, params: ForgetParams) -> dict[str, int]:
    if params.all == bool(params.ids):
        raise BadRequest("It is not clear what to delete.", "Give either `ids` or `all`.")
    return {"deleted": request.project.memory.forget(None if params.all else list(params.ids))}


@method("ctxd/stats", Params)
def stats(request: Request, params: Params) -> dict[str, object]:
    project = request.project
    return {"savings": project.memory.net_savings(), "modes": project.explainer.statistics()}
