"""Places that outlast edits: anchors for them, and where an anchor is now."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ctxd.context import Area, Target
from ctxd.daemon.methods import Params, Request, method
from ctxd.errors import NotFound
from ctxd.explain.anchors import Anchor, anchors_around, follow, line_now
from ctxd.explain.parts import Part, parts_of
from ctxd.index.snapshot import Snapshot


class Place(Params):
    path: str
    line: int


class PlacesParams(Params):
    places: list[Place]


class AnchorParams(Params, kw_only=True):
    anchor: Anchor
    line: int | None = None


@method("ctxd/editor/anchors", PlacesParams)
def anchors(request: Request, params: PlacesParams) -> list[Anchor]:
    with request.snapshot() as snapshot:
        return anchors_around(snapshot, ((place.path, place.line) for place in params.places))


@method("ctxd/locate", AnchorParams)
def locate(request: Request, params: AnchorParams) -> Place:
    with followed(request, params.anchor) as (snapshot, target):
        if isinstance(target, Area):
            return Place(target.path, 0)
        line = line_now(snapshot, params.anchor, target, params.line or params.anchor.line)
        return Place(snapshot.libraries.shown(target.path), line)


@method("ctxd/editor/parts", AnchorParams)
def parts(request: Request, params: AnchorParams) -> list[Part]:
    request.wait_for_index()
    with followed(request, params.anchor) as (snapshot, target):
        return parts_of(snapshot, target.path) if isinstance(target, Area) else []


@contextmanager
def followed(request: Request, anchor: Anchor) -> Iterator[tuple[Snapshot, Target | Area]]:
    with request.snapshot() as snapshot:
        target = None
        with suppress(NotFound):
            target = follow(snapshot, anchor)
        if target:
            yield snapshot, target
            return
    request.wait_for_index(current=True)  # its file may have been renamed a moment ago
    with request.snapshot() as snapshot:
        yield snapshot, follow(snapshot, anchor)
