"""Which of the tests that may reach a definition really run it.

Whether a way is taken depends on values: the type behind an override, the input that enters a
branch. A test that makes such values tends to share rare words with the code that they lead to.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ctxd.graph.reach import Step
from ctxd.index.terms import words
from ctxd.model import Sources
from ctxd.resolve import Definition

SPREAD = 4.0  # a test that costs this much more than the likeliest is unlikely
LIKENESS = 2.0  # how much shared words take off a test's cost
OF_THE_WAY = 0.5  # weights of other words, beside those of the target's name
OF_THE_CODE = 0.15
IN_THE_BODY = 0.5  # of the test, beside its name
EARLY_EXIT = 0.7  # a test of a refusal seldom gets far
LINES_ABOVE = 2  # of a call, for the condition that it stands under

_REFUSAL = re.compile(
    r"error|fail|reject|invalid|missing|require|forbid|unauthori[sz]ed|denied|bad|wrong|40\d"
)
_IDENTIFIER = re.compile(r"\w+")


class LikelyTest(NamedTuple):
    cost: float
    step: Step


class _Words(NamedTuple):
    title: frozenset[str]
    body: frozenset[str]


def ranked(sources: Sources, tests: Iterable[Step]) -> list[LikelyTest]:
    """The likeliest first."""
    told = {id(step): (step, _of_test(sources, step.definition)) for step in tests}
    counts = Counter(word for _, own in told.values() for word in own.title | own.body)
    scale = math.log(len(told) + 1)
    ways: dict[int, dict[str, float]] = {}
    found = []
    for step, own in told.values():
        wanted = _of_way(sources, step.next or step, ways)
        likeness = math.fsum(  # exact, so that the order of a set decides no tie
            wanted[word]
            * (1 if word in own.title else IN_THE_BODY)
            * math.log((len(told) + 1) / counts[word])
            / scale
            for word in wanted.keys() & (own.title | own.body)
        )
        exits_early = step.depth > 1 and _REFUSAL.search(step.definition.symbol.name.lower())
        cost = step.cost + EARLY_EXIT * bool(exits_early) - LIKENESS * math.log1p(likeness)
        found.append(LikelyTest(cost, step))
    return sorted(found, key=lambda test: (test.cost, test.step.definition.key))


def shortlist(tests: list[Step], count: int) -> list[Step]:
    """Those worth ranking, judged by their names alone, which takes no file's text."""

    def cost(step: Step) -> float:
        return step.cost - len(_title(step.definition) & _names_on(step.next or step)) / 2

    return sorted(tests, key=cost)[:count] if len(tests) > count else tests


def _names_on(step: Step) -> frozenset[str]:
    *between, target = (hop.definition for hop in step.way())
    return _title(target).union(*(_stems(definition.symbol.owner) for definition in between))


def _title(definition: Definition) -> frozenset[str]:
    symbol = definition.symbol
    return _stems(symbol.name) | _stems(symbol.owner) | _stems(definition.path)


def likeliest(tests: list[LikelyTest]) -> list[LikelyTest]:
    """Of ranked tests, those not far behind the best for the same target."""
    best: dict[Definition, float] = {}
    return [
        test
        for test in tests
        if test.cost <= best.setdefault(test.step.way()[-1].definition, test.cost) + SPREAD
    ]


def _of_test(sources: Sources, test: Definition) -> _Words:
    symbol = test.symbol
    return _Words(
        _title(test), _words(sources.lines(test.path)[symbol.start_line - 1 : symbol.end_line])
    )


def _of_way(sources: Sources, step: Step, known: dict[int, dict[str, float]]) -> dict[str, float]:
    """The words of the code from a step to its target, each with its weight."""
    if id(step) not in known:
        definition, symbol = step.definition, step.definition.symbol
        lines = sources.lines(definition.path)
        if step.next is None:
            body = _words(lines[symbol.line - 1 : symbol.end_line])
            named = _title(definition)
            known[id(step)] = dict.fromkeys(body, OF_THE_CODE) | dict.fromkeys(named, 1.0)
        else:
            site = _words(lines[max(symbol.line, step.line - 1 - LINES_ABOVE) : step.line])
            own = dict.fromkeys(site, OF_THE_CODE) | dict.fromkeys(
                _words([symbol.owner]), OF_THE_WAY
            )
            further = _of_way(sources, step.next, known)
            known[id(step)] = further | {w: max(v, further.get(w, 0)) for w, v in own.items()}
    return known[id(step)]


def _words(texts: Sequence[str]) -> frozenset[str]:
    return frozenset().union(*map(_stems, _IDENTIFIER.findall(" ".join(texts))))


@lru_cache(maxsize=1 << 14)
def _stems(identifier: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in words(identifier))
