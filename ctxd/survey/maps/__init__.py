"""What a project, a folder or a file is, what it holds, and how that hangs together."""

from ctxd.index.snapshot import Snapshot, nothing_in_scope
from ctxd.survey.maps.data import Map
from ctxd.survey.maps.file import map_file
from ctxd.survey.maps.folder import map_folder
from ctxd.survey.maps.region import Region

__all__ = ["Map", "survey"]


def survey(snapshot: Snapshot, path: str) -> Map:
    """`path` is a file's, a folder's with its last slash, or "" for the project."""
    if snapshot.is_empty:
        raise nothing_in_scope()
    region = Region(snapshot, path)
    found = map_file(region) if region.is_file else map_folder(region)
    gaps = [] if snapshot.complete else ["The project is still being indexed."]
    found.warnings = [*gaps, *region.gaps, *region.walk.resolver.stops]
    found.complete = not found.warnings
    return found
