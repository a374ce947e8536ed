"""What test runners have in common: which functions are tests, and what runs before each."""

import re
from collections.abc import Iterator

from ctxd.frameworks.framework import Framework, may_be_decorated, names
from ctxd.frameworks.statements import Edge
from ctxd.index.passages import TEST_MODULES
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

_TEST_NAME = re.compile(r"(?i:test)|Example|Fuzz")
_TEST_MARK = re.compile(r"(?i).*test(?:case|method)?|fact|theory")
_SET_UPS = names(
    "setUp setUpClass setUpTestData setUpModule asyncSetUp setup setup_method setup_class "
    "setup_module setup_function SetUp SetupTest SetupSuite TestMain tearDown teardown_method"
)
_SET_UP_MARKS = names(
    "Before BeforeEach BeforeAll BeforeClass BeforeTest BeforeMethod SetUp OneTimeSetUp "
    "TestInitialize ClassInitialize"
)


def is_test_code(definition: Definition) -> bool:
    modules = (d.symbol.name for d in definition.outward() if d.symbol.kind == "namespace")
    return is_test(definition.path) or any(name in TEST_MODULES for name in modules)


def is_test_case(definition: Definition) -> bool:
    """One that a runner runs: marked as a test, named like one, or titled with a sentence."""
    if not definition.is_callable or not is_test_code(definition):
        return False
    name, marks = definition.symbol.name, _marks(definition)
    if name in _SET_UPS or "fixture" in marks:
        return False
    return bool(_TEST_NAME.match(name)) or " " in name or any(map(_TEST_MARK.fullmatch, marks))


def _marks(definition: Definition) -> list[str]:
    if not may_be_decorated(definition):
        return []
    table = definition.table
    heads = (table.expressions[table.head(ref)] for ref in definition.detail.decorators)
    return [getattr(head, "name", "") for head in heads]


class SetUps(Framework):
    """The methods that a test's class, its bases and its file have run around it."""

    NAME = "test set-ups"
    WORDS = _SET_UPS | _SET_UP_MARKS

    def read(self, file: File) -> Iterator[Edge]:
        found: dict[Definition, list[Definition]] = {}
        for test in filter(is_test_case, file.inside(file.top)):
            holder = self.evaluator.hierarchy.owner(test) or file.top
            if holder not in found:
                found[holder] = self._set_ups(holder)
            for set_up in found[holder]:
                line = test.symbol.line
                yield Edge(file.path, line, "hook", test.key, set_up.key, "runs before it")

    def _set_ups(self, holder: Definition) -> list[Definition]:
        members = self.evaluator.members.all_own
        return [
            member
            for around in dict.fromkeys([*self.lineage(holder), holder.file.top])
            if is_test_code(around)
            for member in members(around)
            if member.is_callable
            if member.symbol.name in _SET_UPS or not _SET_UP_MARKS.isdisjoint(_marks(member))
        ]
