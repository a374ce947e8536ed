"""The tests that exercise the focus, and what they rely on."""

import re
from collections.abc import Iterator

from ctxd.context.body import Body
from ctxd.context.entries import Entry, Section, at_most, essential
from ctxd.context.focus import defined_in, stretch
from ctxd.context.links import CALLERS_OWED, Caller, is_test_code
from ctxd.context.markdown import code_span
from ctxd.context.parts.callers import caller_entry
from ctxd.context.quoting import definition_entry, reference_entry
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.languages.paths import is_test
from ctxd.model import Symbol
from ctxd.resolve import Definition

CALLERS_FOLLOWED = 3
MOST_FILES = 40
TESTS_COMPARED = 12
ALIKE = 0.6  # the share of their words that two tests have in common

_SET_UP = re.compile(
    r"(?i)_?(?:async)?set_?up(?:_?(?:class|method|module|test(?:data)?))?|TestMain"
)
_RUNS_BEFORE = re.compile(r"\s*(?:@Before\w*|\[\w*(?:SetUp|Initialize)\]|@.*\bautouse=True)")
_HOOKS = frozenset({"before", "beforeEach", "beforeAll"})
_WORD = re.compile(r"\w+")


def gather_tests(scene: Scene) -> Section:
    references = scene.links.references
    entries = [caller_entry(scene, test, "test") for test in references.tests]
    entries = entries or [
        reference_entry(scene, test, "related", f"reaches it through {name}")
        for name, test in _tests_of_callers(scene)
    ]
    guessed = [caller_entry(scene, test, "related") for test in references.guessed_tests]
    # Where other definitions have its name, a test most likely means one of those.
    if scene.everything or (guessed and not entries and _has_unique_name(scene)):
        entries, guessed = entries + guessed, []
    entries = entries if scene.everything else _distinct_first(scene, entries)
    callers = references.callers if scene.recipe.shares.get("callers") else []
    owed = max(1, CALLERS_OWED - sum(caller.link == "direct" for caller in callers))
    section = scene.section("tests", "Tests", essential(entries, owed), at_least=owed)
    section.surplus += guessed
    if scene.everything and not references.tests and len(references.callers) > CALLERS_FOLLOWED:
        section.notes.append(f"Tests were sought only for its first {CALLERS_FOLLOWED} callers.")
    if not entries and scene.recipe.shares.get("fixtures"):
        section.notes.append("No test was found that calls it or its nearest callers.")
    return section


def gather_fixtures(scene: Scene) -> Section:
    callers = scene.links.references.tests or [test for _, test in _tests_of_callers(scene)]
    tests = [caller.definition for caller in callers[: scene.limit("tests")] if caller.definition]
    entries = [entry for test in tests for entry in _relied_on(scene, test)]
    return scene.section("fixtures", "What the tests rely on", essential(entries, 3), len(tests))


def _has_unique_name(scene: Scene) -> bool:
    name = (scene.links.subject or scene.focus).symbol.name
    return len(scene.snapshot.defining(name)) == len(scene.focus.file.named(name)) == 1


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


def _tests_of_callers(scene: Scene) -> list[tuple[str, Caller]]:
    found: dict[Definition | None, tuple[str, Caller]] = {}
    for caller in scene.links.references.callers[:CALLERS_FOLLOWED]:
        assert caller.definition
        if caller.link != "direct" or not _is_worth_following(scene, caller.definition):
            continue
        for test in scene.links.references_to(caller.definition).tests:
            found.setdefault(test.definition, (caller.definition.symbol.qualified_name, test))
    return list(found.values())


def _is_worth_following(scene: Scene, caller: Definition) -> bool:
    """The callers of a very common name take longer to find than the whole pack."""
    symbol = caller.symbol
    name = symbol.owner if symbol.kind == "constructor" else symbol.name
    return scene.everything or len(scene.snapshot.mentioning(name)) <= MOST_FILES


def _relied_on(scene: Scene, test: Definition) -> Iterator[Entry]:
    helpers = [use.definition for use in scene.resolver.uses(test) if use.how != "member"]
    for reason, found in (
        ("a fixture of", _fixtures(scene, test)),
        ("runs before", _set_ups(scene, test)),
        ("a helper of", filter(is_test_code, helpers)),
    ):
        for definition in filter(scene.is_new, found):
            yield definition_entry(scene, definition, "related", f"{reason} {test.symbol.name}")


def _fixtures(scene: Scene, test: Definition) -> Iterator[Definition]:
    """pytest finds a fixture by a parameter's name, nearest file first. One may need others."""
    if test.language != "python":
        return
    fixtures = {
        definition.symbol.name: definition
        for path in reversed(_conftests(scene, test.path))
        for definition in defined_in(scene.resolver, path)
        if any("fixture" in line for line in _decorators(scene, path, definition.symbol))
    }
    waiting = [test]
    while waiting:
        asker = waiting.pop(0)
        head = scene.snapshot.lines(asker.path)[asker.symbol.line - 1 : asker.symbol.head_end]
        for word in _WORD.findall(" ".join(head).partition("(")[2]):
            if fixture := fixtures.pop(word, None):
                waiting.append(fixture)
                yield fixture


def _set_ups(scene: Scene, test: Definition) -> Iterator[Definition]:
    for path in _conftests(scene, test.path):
        for definition in defined_in(scene.resolver, path):
            symbol = definition.symbol
            in_reach = symbol.parent < 0 or (path, symbol.parent) == (test.path, test.symbol.parent)
            marked = any(map(_RUNS_BEFORE.match, _decorators(scene, path, symbol)))
            if in_reach and (marked or _SET_UP.fullmatch(symbol.name)):
                yield definition
    if is_test(test.path):
        yield from _hooks(scene, test)


def _hooks(scene: Scene, test: Definition) -> Iterator[Definition]:
    """The `beforeEach` calls of the suites around a JavaScript test."""
    lines, line = scene.snapshot.lines(test.path), test.symbol.line
    body = Body(stretch(test, "", 1, len(lines)), near=line)
    for level in (line, *body.around(line)):
        for start in body.siblings(level):
            if not _HOOKS.isdisjoint(body.calls.get(start, ())):
                yield stretch(test, "set-up", start, body.end(start))


def _conftests(scene: Scene, path: str) -> list[str]:
    """A test's file, and then the pytest files that apply to it, nearest first."""
    above = scene.snapshot.named("conftest.py") if path.endswith(".py") else []
    applying = [file for file in above if path.startswith(file.removesuffix("conftest.py"))]
    return [path, *sorted(applying, key=len, reverse=True)]


def _decorators(scene: Scene, path: str, symbol: Symbol) -> list[str]:
    return list(scene.snapshot.lines(path)[symbol.start_line - 1 : symbol.line - 1])
