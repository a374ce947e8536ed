"""`ctxd/context`: the pack for a place in the code."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from ctxd.context import (
    DEFAULT_RECIPE,
    Area,
    Branch,
    Depth,
    FocusKind,
    PackRequest,
    Recipe,
    Target,
    build_pack,
    find_subject,
    innermost_frame,
    stream_pack,
)
from ctxd.daemon.chunks import send_items
from ctxd.daemon.methods import Params, Request, Session, Token, method
from ctxd.errors import BadRequest, NotFound, OutOfScope
from ctxd.index.snapshot import Snapshot
from ctxd.model import ContextMode, Pack
from ctxd.project import Project
from ctxd.wire import uris
from ctxd.wire.positions import Position, Range, TextDocument, to_column
from ctxd.workspace.globs import Globs


class ContextParams(Params, kw_only=True):
    text_document: TextDocument | None = None
    position: Position | None = None
    range: Range | None = None
    target: str | None = None
    base: Annotated[str, Meta(max_length=1000)] | None = None
    focus: FocusKind | None = None
    max_chars: int | None = None
    mode: str | None = None
    depth: Depth | None = None
    context_mode: ContextMode | None = None
    paths: Annotated[list[str], Meta(max_length=100)] | None = None
    question: Annotated[str, Meta(max_length=1_000_000)] | None = None
    wait_for_history: bool = False
    partial_result_token: Token | None = None


@method("ctxd/context", ContextParams)
def context(request: Request, params: ContextParams) -> Pack:
    with snapshot_for(request, params) as snapshot:
        recipe = _recipe(request.project, params)
        wanted = pack_request(request, snapshot, params)
        if wanted.context_mode != "stream":
            return build_pack(snapshot, wanted, recipe)
        if params.partial_result_token is None:
            raise BadRequest(
                "The context mode stream sends its items as partial results.",
                "Give a `partialResultToken`, or use the context mode auto or full.",
            )
        send_items(request, params.partial_result_token, stream_pack(snapshot, wanted, recipe))
        return Pack("", [], [], 0, snapshot.complete)


@contextmanager
def snapshot_for(request: Request, params: ContextParams) -> Iterator[Snapshot]:
    """A position needs only its file. Whether a name is known, and unique, depends on them all."""
    if params.target is not None:
        request.wait_for_index()
        with request.snapshot() as snapshot:
            if _is_known(snapshot, params.target):
                yield snapshot
                return
        request.wait_for_index(current=True)  # it may have been saved a moment ago
    elif _is_of_a_branch(params):
        request.wait_for_saves()
    elif params.text_document is None:
        request.wait_for_index()
    with request.snapshot() as snapshot:
        yield snapshot


def _is_of_a_branch(params: ContextParams) -> bool:
    names_code = params.target is not None or params.text_document is not None
    return not names_code and (params.mode == "review" or params.base is not None)


def _is_known(snapshot: Snapshot, target: str) -> bool:
    try:
        find_subject(snapshot, target)
    except NotFound:
        return False
    return True


def pack_request(
    request: Request, snapshot: Snapshot, params: ContextParams, known: Target | Area | None = None
) -> PackRequest:
    if params.paths:
        for glob in Globs(params.paths).unmatched(request.project.index.files()):
            request.session.warn(f"The glob {glob!r} matches no indexed file.")
    return PackRequest(
        known or _target(request, snapshot, params),
        params.focus or "function",
        params.max_chars,
        params.context_mode or "auto",
        tuple(params.paths or ()),
        params.question or "",
        wait_for_history=params.wait_for_history,
    )


def _recipe(project: Project, params: ContextParams) -> Recipe:
    settings = project.settings
    if params.mode or params.question or settings.project.modes or settings.user.modes:
        return project.explainer.recipe(params.mode, params.depth, params.question or "")
    # The modes take longer to load than many packs take to build.
    return Recipe(DEFAULT_RECIPE.shares, params.depth or "normal")


def _target(request: Request, snapshot: Snapshot, params: ContextParams) -> Target | Area | Branch:
    if _is_of_a_branch(params):
        return Branch(params.base)
    if params.base is not None:
        raise BadRequest("Both a target and a base are given.", "Give one of them.")
    if params.target is not None:
        return find_subject(snapshot, params.target)
    if params.text_document is None and params.question:
        return innermost_frame(snapshot, params.question)
    selection = params.range if params.focus == "selection" or not params.position else None
    start = selection.start if selection else params.position
    if params.text_document is None or start is None:
        raise BadRequest(
            "The request names no code.", "Give `textDocument` and `position`, or `target`."
        )
    target = target_at(request.session, snapshot, params.text_document.uri, start)
    return replace(target, end_line=_last_line(selection)) if selection else target


def target_at(session: Session, snapshot: Snapshot, uri: str, at: Position) -> Target:
    try:
        path = session.path_of(uri)
        snapshot.require(path)
    except OutOfScope:
        if (library := snapshot.libraries.locate(str(uris.path_of(uri)), snapshot)) is None:
            raise
        path = library
    line = "".join(snapshot.lines(path)[at.line : at.line + 1])
    return Target(path, at.line + 1, to_column(line, at.character, session.encoding))


def _last_line(selection: Range) -> int:
    """A selection of whole lines ends at the start of the next."""
    start, end = selection.start, selection.end
    return end.line if end.character == 0 and end.line > start.line else end.line + 1
