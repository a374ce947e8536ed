"""The pack for a file, a folder or the project: its map, and then the code that matters most."""

from collections.abc import Iterator

from ctxd import graph
from ctxd.context import markdown, shapes
from ctxd.context.entries import Entry, Section
from ctxd.context.fitting import fit
from ctxd.context.focus import stretch
from ctxd.context.listing import place_items
from ctxd.context.maps import map_text, worth
from ctxd.context.quotes import Quote, excerpt, whole
from ctxd.context.request import LARGEST_PACK, Area, PackRequest
from ctxd.context.shapes import Size
from ctxd.errors import BadRequest
from ctxd.index.snapshot import Snapshot
from ctxd.model import Item, Metadata, Pack
from ctxd.resolve import Definition
from ctxd.survey.maps import Map, survey

MAP_SHARES = {"project": 0.65, "folder": 0.65, "file": 0.5}
SMALL = 2000  # characters; so few all go to the map
HEADINGS_ROOM = 200
MOST_QUOTED = 12
SHORT = 30  # lines
HEADING = "Code"


def overview_pack(snapshot: Snapshot, area: Area, request: PackRequest, limit: int) -> Pack:
    if request.paths:
        raise BadRequest("A map cannot be narrowed by paths.", "Name a folder as the target.")
    found = survey(snapshot, area.path)
    share = 1 if limit < SMALL else MAP_SHARES[found.kind]
    text, rows = map_text(snapshot, found, int(limit * share))
    about = Metadata(found.path, "", found.path, 0, 0, 0, False, "asked about", found.kind)
    items = [Item("map", "focus", text, about), *place_items(rows)]
    entries = [_entry(snapshot, d) for d in _worth_quoting(snapshot, found, limit - len(text))]
    for entry in entries if found.kind == "file" or limit == LARGEST_PACK else ():
        entry.largest = Size.WHOLE
    chosen = fit({Section(HEADING, entries): 1}, limit - len(text))
    # The map has said as much as one line would.
    shown = [e for e in entries if e in chosen and chosen[e].size > Size.LINE]
    text += markdown.section(HEADING, [chosen[entry] for entry in shown]) if shown else ""
    items += (entry.item(chosen[entry].quote) for entry in shown)
    omitted = [entry.omitted() for entry in entries if entry not in shown]
    return Pack(text, items, omitted, text.count("[REDACTED]"), snapshot.complete)


def _worth_quoting(snapshot: Snapshot, found: Map, room: int) -> Iterator[Definition]:
    resolver = graph.resolver(snapshot)
    lines = snapshot.lines(found.path) if found.kind == "file" else ()
    if lines and len("\n".join(lines)) + len(found.path) + HEADINGS_ROOM <= room:
        yield stretch(resolver.enclosing(found.path, 1)[0], "", 1, len(lines))
        return
    members = [member for place in found.outline for member in place.members or [place]]
    members = sorted((m for m in members if m.end_line > m.line + 2), key=worth, reverse=True)
    places = members or [*found.start, *found.offered[:4], *found.types[:4], *found.functions[:2]]
    named = dict.fromkeys((place.path, place.line) for place in places if place.name)
    for path, line in list(named)[:MOST_QUOTED]:
        yield from resolver.enclosing(path, line)[-1:]


def _entry(snapshot: Snapshot, definition: Definition) -> Entry:
    symbol, lines = definition.symbol, snapshot.lines(definition.path)
    bounds = symbol.start_line, symbol.end_line

    def quote(size: Size) -> Quote:
        if size == Size.WHOLE:
            return whole(lines, bounds)
        return excerpt(lines, bounds, shapes.definition(lines, definition, size, SHORT))

    about = Metadata(
        definition.path, definition.language, symbol.name, symbol.line, *bounds, False, "much used"
    )
    about.kind, about.owner = symbol.kind, symbol.owner
    return Entry("related", about, symbol.qualified_name, "", quote)
