"""`ctxd/map`: what a project, a folder or a file holds."""

from typing import Annotated

from msgspec import Meta

from ctxd.context.areas import find_area
from ctxd.context.maps import DEFAULT_MAP_CHARS, map_text
from ctxd.daemon.methods import Params, Request, method
from ctxd.errors import NotFound
from ctxd.survey.maps import Map, survey


class MapParams(Params):
    path: Annotated[str, Meta(max_length=4096)] = "."
    max_chars: Annotated[int, Meta(ge=1)] = DEFAULT_MAP_CHARS


@method("ctxd/map", MapParams)
def map_(request: Request, params: MapParams) -> Map:
    request.wait_for_index()
    try:
        return _map(request, params)
    except NotFound:
        request.wait_for_index(current=True)  # it may have been made a moment ago
        return _map(request, params)


def _map(request: Request, params: MapParams) -> Map:
    with request.snapshot() as snapshot:
        found = survey(snapshot, find_area(snapshot, params.path).path)
        found.text, _ = map_text(snapshot, found, params.max_chars)
        return found
