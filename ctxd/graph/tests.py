"""Which of the tests that may reach a definition really run it.

Whether a way is taken depends on values: the type behind an override, the input that enters a
branch. A test that makes such values tends to share rare words with the code that they lead to.
The weights are rounded from a logistic fit to traced test suites, so costs are log-odds.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ctxd.graph.reach import OF_OWNER, Reach, Step
from ctxd.index.terms import words
from ctxd.languages.paths import is_test
from ctxd.model import Sources
from ctxd.resolve import Definition

LIKELY = 3.0  # a test that costs more seldom runs it
SPREAD = 3.5  # but where all do, those this near the likeliest are kept
HOPELESS = 7.5  # unless they cost more than this
MOST_TYPES = 4  # whose users are looked for, in one ranking

NAMES_IT = -1.4
OTHER_TYPE = 0.8  # its way passes through a method that another type's may stand in for
USES_THE_TYPE = -1.1
MOCKED = 2.3  # it mocks something on its way
NO_SERVER = 12.0  # a unit test of front-end code mocks the network
REFUSAL = 0.4  # for its title and its code: it seldom gets far, unless its way is a failure's
OTHER_VERB = 0.8  # its way is for an HTTP method that it does not mention
# What rare words take off, by the logarithm of how many a test shares with each part of its way
OF_THE_NAME = 0.55
OF_THE_CODE = 0.5
OF_THE_FILE = 0.5  # in the name of the test's file or class
OF_THE_CALLS = 0.6  # in its title
OF_THE_TYPES = 1.5  # likewise
OF_THE_TYPES_IN_BODY = 0.8

_REFUSAL = re.compile(
    r"error|fail|reject|invalid|missing|require|forbid|denied|bad|wrong|40\d"
    r"|unauth|anonymous"
)
_EXPECTS_FAILURE = re.compile(r"[rR]aise(?:s|_error)|[tT]hrow|(?<![\d.])40\d(?!\d)")
_MOCKING = re.compile(r"(?i)mock(?!mvc)|stub|spyon|monkeypatch|(?<![.\w])patch[.(]|to receive")
_IDENTIFIER = re.compile(r"\w+")
_VERBS = frozenset({"post", "put", "patch", "delete"})

_Words = frozenset[str]


class LikelyTest(NamedTuple):
    cost: float
    step: Step


class _Way(NamedTuple):
    """What the code from a step to its target asks of a test."""

    target: Definition
    code: _Words  # of the target
    names: _Words  # of the definitions on it, whole
    calls: _Words = frozenset()
    types: _Words = frozenset()  # of those whose methods it may miss
    method: Definition | None = None  # the last of those methods
    verbs: _Words = frozenset()  # that its conditions name
    is_failure: bool = False
    is_request: bool = False
    needs_browser: bool = False  # front-end code makes the request, and no visit leads there


class _Text(NamedTuple):
    """What a test's code says."""

    words: _Words = frozenset()
    mocks: _Words = frozenset()  # the names on the lines that make mocks
    refuses: bool = False


class _Test(NamedTuple):
    step: Step
    way: _Way
    place: _Words  # of its file and class
    title: _Words  # those, and its name's
    text: _Text = _Text()


class Ranking:
    def __init__(self, sources: Sources, reach: Reach) -> None:
        self._sources, self._reach = sources, reach
        self._ways: dict[Step, _Way] = {}
        self._users: dict[Definition, set[Definition]] = {}

    def ranked(self, steps: Iterable[Step], most: int | None = None) -> list[LikelyTest]:
        """The likeliest first. All but `most` are dropped by their names, which takes no text."""
        tests = list(map(self._named, steps))
        if most is not None and len(tests) > most:
            tests = [test for _, test in self._sorted(tests)[:most]]
        return [LikelyTest(c, t.step) for c, t in self._sorted(list(map(self._read, tests)))]

    def _sorted(self, tests: list[_Test]) -> list[tuple[float, _Test]]:
        counts = Counter(word for test in tests for word in test.title | test.text.words)
        scale = math.log(len(tests) + 1)
        rarity = {word: 1 - math.log(count) / scale for word, count in counts.items()}
        costs = ((self._cost(test) - _likeness(test, rarity), test) for test in tests)
        return sorted(costs, key=lambda pair: (pair[0], pair[1].step.definition.key))

    def _cost(self, test: _Test) -> float:
        step, way, cost = test.step, test.way, test.step.cost
        if step.depth == 1 and step.link == "direct":
            cost += NAMES_IT
        elif step.depth > 1:
            signs = bool(_REFUSAL.search(step.definition.symbol.name.lower())) + test.text.refuses
            cost += signs * (-REFUSAL if way.is_failure else REFUSAL)
        if way.method:
            cost += OTHER_TYPE + USES_THE_TYPE * (step.definition in self._using(way.method))
        if (
            way.is_request
            and way.verbs
            and test.text.words
            and way.verbs.isdisjoint(test.text.words)
        ):
            cost += OTHER_VERB
        return cost + MOCKED * bool(way.names & test.text.mocks) + NO_SERVER * way.needs_browser

    def _using(self, method: Definition) -> set[Definition]:
        """The nearest tests that use a method's type."""
        if method not in self._users and len(self._users) < MOST_TYPES:
            self._users[method] = self._reach.tests_of_owner(method)
        return self._users.get(method, set())

    def _named(self, step: Step) -> _Test:
        test = step.definition
        place = _stems(test.symbol.owner) | _stems(test.path)
        return _Test(step, self._way(step), place, place | _stems(test.symbol.name))

    def _read(self, test: _Test) -> _Test:
        symbol = test.step.definition.symbol
        lines = self._sources.lines(test.step.definition.path)
        text = _of_test("\n".join(lines[symbol.start_line - 1 : symbol.end_line]))
        return _Test(test.step, test.way, test.place, test.title, text)

    def _way(self, step: Step) -> _Way:
        if step not in self._ways:
            self._ways[step] = self._further(step, step.next) if step.next else self._end(step)
        return self._ways[step]

    def _end(self, step: Step) -> _Way:
        symbol = step.definition.symbol
        code = self._sources.lines(step.definition.path)[symbol.line - 1 : symbol.end_line]
        return _Way(step.definition, _words(code), frozenset([symbol.name, symbol.owner]))

    def _further(self, step: Step, following: Step) -> _Way:
        way, callee = self._way(following), following.definition
        if step.link in ("dispatch", "name") and callee.is_callable and callee.symbol.owner:
            types = way.types | _stems(callee.symbol.owner)
            way = way._replace(types=types, method=way.method or callee)
        if step.is_request:
            client = step.definition
            is_browsers = client.file.family == "javascript" and not is_test(client.path)
            way = way._replace(is_request=True, needs_browser=is_browsers)
        if step.site is None or step.why == OF_OWNER:
            return way
        lines = self._sources.lines(step.definition.path)
        conditions = _words([lines[line - 1] for line in step.site.conditions])
        return way._replace(
            names=way.names | {step.definition.symbol.name},
            calls=way.calls | _words(lines[step.line - 1 : step.line]),
            verbs=way.verbs | (conditions & _VERBS),
            is_failure=way.is_failure or step.site.is_failure,
        )


def likeliest(tests: list[LikelyTest]) -> list[LikelyTest]:
    """Of ranked tests, the likely ones, and those not far behind the best for the same target."""
    best: dict[Definition, float] = {}
    return [
        test
        for test in tests
        if test.cost <= max(LIKELY, best.setdefault(_target(test.step), test.cost) + SPREAD)
        and test.cost <= HOPELESS
    ]


def _target(step: Step) -> Definition:
    return step.way()[-1].definition


def _likeness(test: _Test, rarity: dict[str, float]) -> float:
    way, every = test.way, test.title | test.text.words
    shared = (
        (OF_THE_NAME, _stems(way.target.symbol.name) & every),
        (OF_THE_CODE, way.code & every),
        (OF_THE_FILE, _stems(way.target.path) & test.place),
        (OF_THE_CALLS, way.calls & test.title),
        (OF_THE_TYPES, way.types & test.title),
        (OF_THE_TYPES_IN_BODY, way.types & test.text.words),
    )
    # An exact sum, so that the order of a set decides no tie.
    rare = rarity.__getitem__
    return sum(weight * math.log1p(math.fsum(map(rare, own))) for weight, own in shared if own)


@lru_cache(maxsize=1 << 10)
def _of_test(text: str) -> _Text:
    mocking = filter(_MOCKING.search, text.split("\n")) if _MOCKING.search(text) else ()
    mocks = frozenset(_IDENTIFIER.findall(" ".join(mocking)))
    return _Text(_words([text]), mocks, bool(_EXPECTS_FAILURE.search(text)))


def _words(texts: Sequence[str]) -> _Words:
    return frozenset().union(*map(_stems, set(_IDENTIFIER.findall(" ".join(texts)))))


@lru_cache(maxsize=1 << 14)
def _stems(identifier: str) -> _Words:
    return frozenset(word.removesuffix("s") for word in words(identifier))
