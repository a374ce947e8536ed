"""The parts of a file, a folder or the project, and which uses which, for a client to draw."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ctxd import graph
from ctxd.context import Target, find_focus
from ctxd.context.listing import counted
from ctxd.context.maps import worth
from ctxd.explain.anchors import Anchor, anchor_of
from ctxd.index.snapshot import Snapshot
from ctxd.languages.catalog import CODE
from ctxd.survey.maps import Map, survey
from ctxd.survey.maps.data import Place
from ctxd.survey.maps.usage import files_below

MOST_DEFINITIONS = 200  # of a file, the most used; its map counts the rest


class Part(Struct, omit_defaults=True):
    name: str
    anchor: Anchor | None  # None for the heading of a folder's own files
    size: str = ""
    entries: int = 0
    summary: str = ""
    inner: bool = False  # it belongs to the last part that is not
    uses: list[int] = []  # by their place in the list


def parts_of(snapshot: Snapshot, path: str) -> list[Part]:
    """The most important first."""
    found = survey(snapshot, path)
    return _of_file(snapshot, found) if found.kind == "file" else _of_folder(snapshot, found, path)


def _of_folder(snapshot: Snapshot, found: Map, folder: str) -> list[Part]:
    """Its own files come last and one by one, since no smaller map would lead to them."""
    own = f"{folder}*"
    listed = sorted(found.parts, key=lambda part: part.path == own)
    numbers = {part.path: number for number, part in enumerate(listed)}
    parts = [
        Part(
            part.path.removeprefix(folder),
            None if part.path == own else Anchor("area", part.path.removesuffix("*")),
            counted(part.files, "file") if part.path.endswith(("/", "*")) else "",
            part.entries,
            part.purpose or ", ".join(part.names),
            uses=[numbers[used.path] for used in part.depends_on if used.path in numbers],
        )
        for part in listed
    ]
    for file, language in sorted(files_below(snapshot, folder).items()) if own in numbers else ():
        if language in CODE and "/" not in (name := file.removeprefix(folder)):
            parts.append(Part(name, Anchor("area", file), inner=True))
    return parts


def _of_file(snapshot: Snapshot, found: Map) -> list[Part]:
    resolver = graph.resolver(snapshot)
    listed = list(_outlined(found))[:MOST_DEFINITIONS]
    parts, numbers = [], {}
    holders: dict[int, int] = {}  # by line
    for number, (place, inner) in enumerate(listed):
        name = place.name.rpartition(".")[2]
        definition = find_focus(resolver, Target(found.path, place.line, name=name))
        numbers[definition.key] = number
        holders |= dict.fromkeys(range(place.line, place.end_line + 1), number)
        size = counted(place.end_line - place.line + 1, "line")
        entries = sum(entry.line == place.line for entry in found.entries)
        anchor = anchor_of(snapshot, definition)
        parts.append(
            Part(name if inner else place.name, anchor, size, entries, place.summary, inner)
        )
    for link in resolver.links(found.path):
        if (user := holders.get(link.line)) is not None:
            used = {numbers[key] for key in link.targets if key in numbers}
            parts[user].uses = sorted({*parts[user].uses, *used} - {user})
    return parts


def _outlined(found: Map) -> Iterator[tuple[Place, bool]]:
    """Types and functions, with one level of members. Data counts only where there is no more."""

    def ranked(places: Sequence[Place]) -> list[Place]:
        code = [place for place in places if place.kind not in ("field", "variable", "constant")]
        return sorted(code, key=worth, reverse=True)

    for place in ranked(found.outline) or found.outline:
        yield place, False
        yield from ((member, True) for member in ranked(place.members))
