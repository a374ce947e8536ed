"""`ctxd/impact` and `ctxd/path`: what reaches a definition, and how."""

from msgspec import field

from ctxd import graph
from ctxd.context import find_focus, find_target
from ctxd.daemon.methods import Params, Request, method
from ctxd.daemon.methods.context import ContextParams, snapshot_for
from ctxd.daemon.methods.references import ReferencesParams, definition_for
from ctxd.errors import BadRequest
from ctxd.survey.changes import find_changes
from ctxd.survey.impact import Impact, impact_of, impact_of_changes
from ctxd.survey.path import Paths, find_paths


class ImpactParams(ReferencesParams):
    base: str | None = None
    all: bool = False


class PathParams(Params):
    to: str
    start: str | None = field(default=None, name="from")


@method("ctxd/impact", ImpactParams)
def impact(request: Request, params: ImpactParams) -> Impact:
    if params.target is None and params.text_document is None:
        request.wait_for_saves()
        with request.snapshot() as snapshot:
            resolver = graph.resolver(snapshot)
            changes = find_changes(snapshot, resolver, params.base)
            return impact_of_changes(snapshot, resolver, changes, everything=params.all)
    if params.base is not None:
        raise BadRequest("Both a target and a base are given.", "Give one of them.")
    request.wait_for_index()
    with snapshot_for(request, ContextParams(target=params.target)) as snapshot:
        resolver = graph.resolver(snapshot)
        target = definition_for(request, snapshot, resolver, params)
        return impact_of(snapshot, resolver, target, everything=params.all)


@method("ctxd/path", PathParams)
def path(request: Request, params: PathParams) -> Paths:
    with snapshot_for(request, ContextParams(target=params.to)) as snapshot:
        resolver = graph.resolver(snapshot)
        goal = find_focus(resolver, find_target(snapshot, params.to))
        start = find_focus(resolver, find_target(snapshot, params.start)) if params.start else None
        named = graph.application(snapshot).find(params.start) if params.start else []
        routes = [entry for entry in named if start and entry.handler == start.key]
        return find_paths(snapshot, resolver, start, goal, routes)
