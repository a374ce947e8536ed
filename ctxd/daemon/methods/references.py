"""`ctxd/references`: every reference to a definition."""

from contextlib import suppress

from ctxd import graph
from ctxd.context import Target, find_focus, find_target
from ctxd.daemon.methods import Params, Request, method
from ctxd.daemon.methods.context import ContextParams, snapshot_for, target_at
from ctxd.errors import BadRequest, NotFound
from ctxd.index.snapshot import Snapshot
from ctxd.resolve import Definition, Resolver
from ctxd.survey.references import References, find_references
from ctxd.wire.positions import Position, TextDocument


class ReferencesParams(Params):
    text_document: TextDocument | None = None
    position: Position | None = None
    target: str | None = None


@method("ctxd/references", ReferencesParams)
def references(request: Request, params: ReferencesParams) -> References:
    with snapshot_for(request, ContextParams(target=params.target)) as snapshot:
        resolver = graph.resolver(snapshot)
        definition = definition_for(request, snapshot, resolver, params)
        return find_references(snapshot, resolver, definition)


def definition_for(
    request: Request, snapshot: Snapshot, resolver: Resolver, params: ReferencesParams
) -> Definition:
    target = _target(request, snapshot, params)
    return _definition(resolver, target, is_pointed=params.target is None)


def _target(request: Request, snapshot: Snapshot, params: ReferencesParams) -> Target:
    if params.target is not None:
        return find_target(snapshot, params.target)
    if params.text_document is None or params.position is None:
        raise BadRequest(
            "The request names no code.", "Give `textDocument` and `position`, or `target`."
        )
    return target_at(request.session, snapshot, params.text_document.uri, params.position)


def _definition(resolver: Resolver, target: Target, *, is_pointed: bool) -> Definition:
    """What the name at a column refers to; failing that, the definition around the line."""
    if is_pointed or target.column:
        with suppress(NotFound):
            return find_focus(resolver, target, "definition")
    found = find_focus(resolver, target)
    if not found.symbol.detail or found.symbol.kind == "block":
        raise NotFound(
            f"{target.path}:{target.line} is not inside a definition that code can refer to.",
            "Name a function, type, field or constant, or point at one as PATH:LINE:COLUMN.",
        )
    return found
