"""The shortest ways from one definition, or from the entry points, to another."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from ctxd.frameworks import EntryPoint
from ctxd.frameworks.testing import is_test_code
from ctxd.graph.reach import Reach, Step
from ctxd.index.snapshot import Snapshot
from ctxd.resolve import Certainty, Definition, Resolver
from ctxd.survey.places import gaps, name_of

MOST_WAYS = 5
DETOUR = 2.0  # the cost by which a further way may exceed the shortest

_DOUBTS = {"dispatch": "through a base or an interface", "name": "a guess by name"}


class Hop(Struct, omit_defaults=True):
    path: str
    line: int  # where it goes on to the next; for the last, where that is defined
    name: str
    link: Certainty  # to the next
    why: str = ""  # of a framework's link
    label: str = ""  # if it is an entry point


class Paths(Struct):
    text: str
    paths: list[list[Hop]]
    complete: bool


def find_paths(
    snapshot: Snapshot,
    resolver: Resolver,
    start: Definition | None,
    goal: Definition,
    routes: list[EntryPoint],
) -> Paths:
    """`routes` are the entry points by which the start was named, if it was."""
    with_tests = start is not None and is_test_code(start)
    reach = Reach(snapshot, resolver, with_tests=with_tests, by_length=True)
    visited: list[Step] = []
    found = (
        _from_entries(reach, goal, visited)
        if start is None
        else _from(reach, start, goal, visited, bool(routes))
    )
    firsts = list(islice(found, MOST_WAYS + 1))
    sure = [step for step in firsts if step.weakest != "name"]
    ways = [_hops(reach, step) for step in sure or firsts]
    for way in ways if routes else ():
        way[0].label = _label(routes)  # its handler may answer others too
    rows = [row for way in ways[:MOST_WAYS] for row in _rows(snapshot, way)]
    if not ways:
        origin = name_of(start) if start else "an entry point"
        rows = [f"No way from {origin} to {name_of(goal)} was found.", *_ends(reach, visited)]
    elif len(ways) > MOST_WAYS:
        rows.append("There are more ways. `impact` lists every caller and entry point.")
    elif len(ways) < len(firsts):
        rows.append("There may be more ways, by guesses. `impact` lists them all.")
    warnings = gaps(snapshot, resolver, (step.definition for step in visited))
    return Paths("\n".join([*rows, *warnings]).strip() + "\n", ways[:MOST_WAYS], not warnings)


def _from_entries(reach: Reach, goal: Definition, visited: list[Step]) -> Iterator[Step]:
    """Ways that only lead to a method's type count if no call leads to the method."""

    def calling(step: Step) -> Iterator[Step]:
        return (hop for hop in reach.callers(step) if not hop.only_has_it)

    for callers in (calling, reach.callers):
        visited.clear()
        for step in reach.walk([goal], callers=callers):
            visited.append(step)
            if reach.entries(step):
                yield step
        if any(map(reach.entries, visited)):
            return


def _from(
    reach: Reach, start: Definition, goal: Definition, visited: list[Step], is_route: bool
) -> list[Step]:
    """One way for each place where the start takes its first hop."""

    def begins(hop: Step) -> bool:
        # A class may answer a route by what it inherits. Its own handlers answer other routes.
        is_other_route = is_route and hop.definition.key != start.key and reach.entries(hop)
        return _is_within(hop.definition, start) and not is_other_route

    found: list[Step] = []
    for step in reach.walk([goal]):
        if found and step.cost > found[0].cost + DETOUR:
            break
        visited.append(step)
        if not any(map(begins, step.way())):
            firsts = filter(begins, reach.callers(step))
            found += sorted(firsts, key=lambda hop: hop.cost)[:1]
        elif step.next is None:
            return [step]
    return sorted(found, key=lambda step: step.cost)


def _is_within(inner: Definition, outer: Definition) -> bool:
    around = outer.symbol
    return inner.path == outer.path and around.start_line <= inner.symbol.line <= around.end_line


def _hops(reach: Reach, first: Step) -> list[Hop]:
    return [
        Hop(
            step.definition.path,
            step.line or step.definition.symbol.line,
            name_of(step.definition),
            step.link,
            step.why,
            _label(reach.entries(step)[: len(step.methods) or None]),
        )
        for step in first.way()
    ]


def _label(entries: list[EntryPoint]) -> str:
    return ", ".join(entry.label for entry in entries[:2])


def _rows(snapshot: Snapshot, way: list[Hop]) -> Iterator[str]:
    yield from [way[0].label] if way[0].label else ()
    for depth, hop in enumerate(way):
        why = f"a guess: {hop.why}" if hop.why and hop.link == "name" else hop.why
        note = why or _DOUBTS.get(hop.link, "")
        code = "".join(snapshot.lines(hop.path)[hop.line - 1 : hop.line]).strip()[:100]
        branch = f"{'  ' * (depth - 1)}└ " if depth else ""
        row = f"{branch}{hop.name}  {hop.path}:{hop.line}"
        yield row if hop is way[-1] else f"{row}  {code}" + (f"  ({note})" if note else "")
    yield ""


def _ends(reach: Reach, visited: list[Step]) -> Iterator[str]:
    ends = [step for step in visited if next(reach.callers(step), None) is None] or visited[-1:]
    yield "Going up from it, the trail ends at what nothing else is known to call:"
    for step in ends[:MOST_WAYS]:
        end = step.definition
        labels = "".join(f"  {entry.label}" for entry in reach.entries(step)[:1])
        yield f"  {name_of(end)}  {end.path}:{end.symbol.line}{labels}"
    if len(ends) > MOST_WAYS:
        yield f"  and {len(ends) - MOST_WAYS} more"
