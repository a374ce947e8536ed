"""What a change to some definitions may affect: callers, entry points, and the tests to run."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct, structs

from ctxd.frameworks import EntryPoint, runners
from ctxd.frameworks.testing import is_test_code
from ctxd.graph import tests as likely
from ctxd.graph.reach import MOST_COST, Reach, Step
from ctxd.index.snapshot import Snapshot
from ctxd.languages.paths import is_test
from ctxd.resolve import Certainty, Definition, Resolver
from ctxd.survey.changes import Changes
from ctxd.survey.places import EntryPlace, Place, entry_place, gaps, name_of, place_of
from ctxd.survey.references import in_unparsed_files

LIKELY_COST = 4.0  # callers and entry points past this are only counted
ROWS = 12  # of each list in the text


class Caller(Struct):
    path: str
    line: int
    name: str
    depth: int
    link: Certainty  # the weakest on its way


class Entry(EntryPlace):
    link: Certainty  # the weakest on its way


class Test(Struct):
    path: str
    line: int
    name: str
    through: list[str]  # the definitions between it and the change
    link: Certainty  # the weakest on its way


class Unfollowed(Struct):
    path: str
    why: str


class Impact(Struct, rename="camel"):
    text: str
    changed: list[Place]
    callers: list[Caller]  # nearest first
    entries: list[Entry]
    distant_callers: int  # that are left out of `callers`, and their entry points with them
    tests: list[Test]  # likeliest first
    unlikely_tests: int  # that only a doubtful way leads from
    runners: dict[str, list[str]]  # for each test runner, the arguments that select `tests`
    unfollowed: list[Unfollowed]
    complete: bool
    warnings: list[str]


def impact_of_changes(
    snapshot: Snapshot, resolver: Resolver, changes: Changes, *, everything: bool = False
) -> Impact:
    unfollowed = [
        Unfollowed(file.path, file.unfollowed) for file in changes.files if file.unfollowed
    ]
    targets, removed = [], []
    for file in changes.files:
        for old, new in file.changes:
            if new:
                targets.append(new)
                if not (new.is_callable or new.is_type or old is None or resolver.references(new)):
                    why = f"no code names `{new.symbol.name}`, so a library may read it"
                    unfollowed.append(Unfollowed(file.path, why))
            elif old:
                removed.append(old)
    users = [user for old in removed for user, _ in resolver.dangling(old)]
    title = f"Impact of the change {changes.since}"
    if not changes.files:
        title = f"Nothing has changed {changes.since}."
    return _impact(
        snapshot, resolver, title, targets + users, targets + removed, unfollowed, everything
    )


def impact_of(
    snapshot: Snapshot, resolver: Resolver, target: Definition, *, everything: bool = False
) -> Impact:
    """Of a type, that of all its members."""
    members = [d for d in resolver.members(target) if target.is_type and d.is_callable]
    title = f"Impact of {name_of(target)}"
    return _impact(snapshot, resolver, title, [target, *members], [target], [], everything)


def _impact(
    snapshot: Snapshot,
    resolver: Resolver,
    title: str,
    targets: list[Definition],
    changed: list[Definition],
    unfollowed: list[Unfollowed],
    everything: bool,
) -> Impact:
    reach = Reach(snapshot, resolver)
    steps = list(reach.walk(dict.fromkeys(targets), MOST_COST))
    ranked = likely.Ranking(snapshot, reach).ranked(step for step in steps if step.is_test)
    direct = _direct_callers(reach, steps)
    steps = [direct.get(step.definition, step) if step.depth > 1 else step for step in steps]
    near = [s for s in steps if everything or s.cost <= LIKELY_COST or s.definition in direct]
    tests = [test.step for test in (ranked if everything else likely.likeliest(ranked))]
    callers = list(filter(_is_caller, near))
    warnings = gaps(snapshot, resolver, (step.definition for step in near))
    standing = list(filter(set(targets).__contains__, changed))
    unfollowed = [*unfollowed, *_unparsed_uses(snapshot, standing)]
    found = Impact(
        "",
        [place_of(definition) for definition in changed],
        [_caller(step) for step in sorted(callers, key=lambda step: step.depth)],
        [_entry(entry, step) for step in near for entry in reach.entries(step)],
        sum(map(_is_caller, steps)) - len(callers),
        [_test(step) for step in tests],
        len(ranked) - len(tests),
        runners.arguments(resolver, [step.definition for step in tests]),
        unfollowed,
        complete=not (warnings or unfollowed),
        warnings=warnings,
    )
    rows = _rows(found, _mentions(resolver, standing)) if changed or unfollowed else ()
    found.text = "\n".join([title, *rows]) + "\n"
    return found


def _unparsed_uses(snapshot: Snapshot, changed: list[Definition]) -> Iterator[Unfollowed]:
    for definition in changed:
        for path, uses in groupby(in_unparsed_files(snapshot, definition), lambda use: use.path):
            use = next(uses)
            yield Unfollowed(
                path, f"it could not be parsed, and line {use.line} names `{use.name}`"
            )


def _mentions(resolver: Resolver, changed: list[Definition]) -> Iterator[str]:
    """The references that make no caller. An import may offer it to code outside the project."""
    for definition in changed:
        first, last = definition.symbol.start_line, definition.symbol.end_line
        for use in resolver.references(definition):
            if use.how == "import" and not is_test(use.path):
                yield f"{use.path}:{use.line} imports {name_of(definition)}"
            elif use.link != "name" and use.path == definition.path and first <= use.line <= last:
                yield f"{use.path}:{use.line} {name_of(definition)} uses itself"


def _direct_callers(reach: Reach, steps: list[Step]) -> dict[Definition, Step]:
    """A caller's likeliest way may be a longer one, and its own call an unlikely one."""
    targets = (step for step in steps if not (step.depth or step.is_test))
    hops = [hop for target in targets for hop in reach.callers(target) if hop.link != "name"]
    return {hop.definition: hop for hop in sorted(hops, key=lambda hop: -hop.cost)}


def _is_caller(step: Step) -> bool:
    return bool(step.depth and step.line) and not is_test_code(step.definition)


def _caller(step: Step) -> Caller:
    return Caller(
        step.definition.path, step.line, name_of(step.definition), step.depth, step.weakest
    )


def _entry(entry: EntryPoint, step: Step) -> Entry:
    return Entry(**structs.asdict(entry_place(entry, step.definition)), link=step.weakest)


def _test(step: Step) -> Test:
    test, through = step.definition, [name_of(hop.definition) for hop in step.way()[1:-1]]
    return Test(test.path, test.symbol.line, test.symbol.qualified_name, through, step.weakest)


def _rows(impact: Impact, mentions: Iterable[str]) -> Iterator[str]:
    yield from _section("Changed", [f"{p.path}:{p.line} {p.name}" for p in impact.changed])
    unfollowed = [f"{file.path}: {file.why}" for file in impact.unfollowed]
    yield from _section("Not followed, so other tests may be affected", unfollowed)
    for depth, callers in groupby(impact.callers, lambda caller: min(caller.depth, 3)):
        rows = [f"{c.path}:{c.line} {c.name}{_DOUBTS.get(c.link, '')}" for c in callers]
        yield from _section(f"Callers at depth {depth}{' or more' * (depth == 3)}", rows)
    if impact.changed and not (impact.callers or impact.distant_callers):
        if rows := list(dict.fromkeys(mentions)):
            yield from _section("Outside tests, only these references were found", rows)
        else:
            followed = " in what was followed" * bool(impact.unfollowed)
            yield f"\nNo caller was found outside tests{followed}."
    yield from _section("Entry points", list(_entry_rows(impact.entries)))
    if impact.distant_callers:
        yield (
            f"  Callers by long or doubtful ways: {impact.distant_callers} more;"
            " `all` lists them and their entry points."
        )
    tests = [
        f"{t.path}:{t.line} {t.name}"
        + (f", by {t.through[0]}" if t.through else "")
        + (_DOUBTS["name"] if t.link == "name" else "")
        for t in impact.tests
    ]
    yield from _section("Tests, likeliest first", tests)
    if impact.unlikely_tests:
        yield f"  {impact.unlikely_tests} more may reach it by doubtful ways; `all` lists them."
    if not impact.tests:
        yield "\nNo test was found to reach it. That does not show that none is affected."
    yield from (f"\n{warning}" for warning in impact.warnings)


_DOUBTS = {
    "dispatch": " (through a base)",
    "framework": " (framework)",
    "name": " (a guess by name)",
}


def _entry_rows(entries: list[Entry]) -> Iterator[str]:
    """One for each handler."""
    for (path, line), own in groupby(entries, lambda entry: (entry.path, entry.line)):
        first, *others = own
        doubt = _DOUBTS["name"] * (first.link == "name")
        yield f"{first.label}{f' and {len(others)} more' * bool(others)}  {path}:{line}{doubt}"


def _section(heading: str, rows: list[str]) -> Iterator[str]:
    if rows:
        yield f"\n{heading} ({len(rows)})"
        shown = rows if len(rows) <= ROWS + 1 else [*rows[:ROWS], f"and {len(rows) - ROWS} more"]
        for number, row in enumerate(shown, 1):
            yield f"{'└' if number == len(shown) else '├'} {row}"
