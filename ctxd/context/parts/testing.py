"""The tests that exercise the focus, and what they rely on."""

from collections.abc import Iterator

from ctxd.context.entries import Entry, Section, at_most, essential
from ctxd.context.links import CALLERS_OWED, TESTS_OWED, Caller
from ctxd.context.markdown import code_span
from ctxd.context.parts.callers import caller_entry
from ctxd.context.quoting import definition_entry, reference_entry
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.frameworks.testing import is_test_code
from ctxd.graph import tests as likely
from ctxd.graph.reach import Step
from ctxd.resolve import Definition

TESTS_RANKED = 40
NEARLY_SURE = -0.5  # a test's cost
DOUBTFUL_TESTS = 2  # are shown where none is sure
NEARLY_AS_LIKELY = 0.6
TESTS_COMPARED = 12
ALIKE = 0.6  # the share of their words that two tests have in common


def gather_tests(scene: Scene) -> Section:
    references = scene.links.references
    entries = [caller_entry(scene, test, "test") for test in references.tests if _names_it(test)]
    if len(entries) < TESTS_OWED or scene.everything:
        entries += [_indirect_entry(scene, step) for step in _indirect(scene, len(entries))]
    guessed = [
        caller_entry(scene, t, "related")
        for t in references.guessed_tests
        if t.definition not in scene.shown
    ]
    if scene.everything:
        entries, guessed = entries + guessed, []
    entries = entries if scene.everything else _distinct_first(scene, entries)
    callers = references.callers if scene.recipe.shares.get("callers") else []
    owed = max(1, CALLERS_OWED - sum(caller.link == "direct" for caller in callers))
    section = scene.section("tests", "Tests", essential(entries, owed), at_least=owed)
    section.surplus += guessed
    if not entries and scene.recipe.shares.get("fixtures"):
        section.notes.append("No test was found near it. `ctxd impact` looks further.")
    return section


def gather_fixtures(scene: Scene) -> Section:
    direct = [test.definition for test in scene.links.references.tests if test.definition]
    tests = (direct or [step.definition for step in _indirect(scene, 0)])[: scene.limit("tests")]
    entries = [entry for test in tests for entry in _relied_on(scene, test)]
    return scene.section("fixtures", "What the tests rely on", essential(entries, 3), len(tests))


def _names_it(test: Caller) -> bool:
    return test.link == "direct"


def _indirect(scene: Scene, direct: int) -> list[Step]:
    """The tests that get to it by some other way, likeliest first."""
    shown = {test.definition for test in scene.links.references.tests if _names_it(test)}
    steps = [s for s in scene.reaching if s.depth and s.definition not in shown and s.is_test]
    ranking = likely.Ranking(scene.snapshot, scene.reach)
    if scene.everything:
        return [test.step for test in likely.likeliest(ranking.ranked(steps))]
    ranked = likely.likeliest(ranking.ranked(steps, TESTS_RANKED))[: TESTS_OWED - direct]
    sure = [test for test in ranked if test.cost <= NEARLY_SURE]
    if direct or len(sure) >= DOUBTFUL_TESTS:
        return [test.step for test in sure]
    near = (test for test in ranked if test.cost <= ranked[0].cost + NEARLY_AS_LIKELY)
    return [test.step for test in near][:DOUBTFUL_TESTS]


def _indirect_entry(scene: Scene, step: Step) -> Entry:
    through = " > ".join(code_span(hop.name) for hop in step.way()[1:-1])
    routes = [
        hop.why.removeprefix("serves ") for hop in step.way() if hop.why.startswith("serves ")
    ]
    verb = (
        "may reach"
        if step.weakest == "name" or any(h.link == "dispatch" for h in step.way())
        else "reaches"
    )
    how = [
        *(f"by {code_span(route)}" for route in routes[:1]),
        *[f"through {through}"] * bool(through),
    ]
    caller = Caller(step.definition.path, step.definition, step.line, step.weakest)
    return reference_entry(scene, caller, "related", " ".join([f"{verb} it", *how]))


def _distinct_first(scene: Scene, tests: list[Entry]) -> list[Entry]:
    """A test that is much like an earlier one comes after the rest, and gets only a line."""
    distinct: list[tuple[Entry, set[str]]] = []
    alike = []
    for test in tests[:TESTS_COMPARED]:
        about = test.metadata
        own = set(" ".join(scene.snapshot.lines(about.path)[about.line : about.end_line]).split())
        twins = (e for e, other in distinct if len(own & other) > ALIKE * len(own | other))
        if twin := next(twins, None):
            test.caption = f"much like {code_span(twin.metadata.name)}, {test.caption}"
            alike.append(at_most(Size.LINE, test))
        else:
            distinct.append((test, own))
    return [test for test, _ in distinct] + alike + tests[TESTS_COMPARED:]


def _relied_on(scene: Scene, test: Definition) -> Iterator[Entry]:
    """Its fixtures and set-ups, theirs in turn, and its helpers."""
    name = test.symbol.name
    waiting = [test.key]
    for key in waiting:
        for edge in scene.application.outgoing(key):
            found = scene.resolver.definition(edge.target) if edge.kind == "hook" else None
            if found and edge.target not in waiting and scene.is_new(found):
                waiting.append(edge.target)
                reason = f"{edge.why.removesuffix(' it')} {name}"
                yield definition_entry(scene, found, "related", reason)
    for use in scene.resolver.uses(test):
        if use.how != "member" and is_test_code(use.definition) and scene.is_new(use.definition):
            yield definition_entry(scene, use.definition, "related", f"a helper of {name}")
