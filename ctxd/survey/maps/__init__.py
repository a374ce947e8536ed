"""What a project, a folder or a file is, what it holds, and how that hangs together."""

import sys

from ctxd import graph
from ctxd.frameworks.usage import missed_routes
from ctxd.index.gaps import gap_notes
from ctxd.index.snapshot import Snapshot, nothing_in_scope
from ctxd.survey.maps.data import Map
from ctxd.survey.maps.file import map_file
from ctxd.survey.maps.folder import map_folder
from ctxd.survey.maps.region import Region
from ctxd.survey.places import gaps

__all__ = ["Map", "survey"]


def survey(snapshot: Snapshot, path: str) -> Map:
    """`path` is a file's, a folder's with its last slash, or "" for the project."""
    if snapshot.is_empty:
        raise nothing_in_scope()
    region = Region(snapshot, path)
    found = map_file(region) if region.is_file else map_folder(region)
    found.warnings = [*gaps(snapshot, region.walk.resolver), *region.gaps]
    found.warnings += gap_notes(snapshot, [(path, 1, sys.maxsize)] * region.is_file)
    if not path:
        found.warnings += missed_routes(region.walk.resolver.evaluator, graph.application(snapshot))
    found.complete = not found.warnings
    return found
