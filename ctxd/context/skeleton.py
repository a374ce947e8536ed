"""A long function in a few lines: the statements that say most about what it does."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from ctxd.context import shapes
from ctxd.context.body import Body
from ctxd.context.quotes import Span
from ctxd.model import Symbol

LEAST_WEIGHT = 0.5
DEPTH_DISCOUNT = 0.95
LINES_FOR_A_POINT = 10  # of a callee, or of a call's own arguments
MOST_FOR_LENGTH = 3


def skeleton(symbol: Symbol, body: Body, callees: Mapping[int, int], most: int) -> list[Span]:
    """Its signature and at most `most` lines, each statement with the conditions around it.

    `callees` gives, by the line of the call, the length of each project function that it calls.
    """
    weights = _weights(body, callees)
    kept: set[int] = set()
    for start in sorted(weights, key=lambda start: -weights[start]):
        if weights[start] < LEAST_WEIGHT or len(kept) >= most:
            break
        if len(more := kept | shapes.covered(_in_brief(body, start) + body.guards(start))) <= most:
            kept = more
    remarks = [span for line in kept for span in body.remark(line)]
    return shapes.signature(symbol) + [(line, line) for line in kept] + remarks


def _in_brief(body: Body, start: int) -> list[Span]:
    end = body.end(start)
    return [(start, end) if end - start < 4 else body.head(start)]


def _weights(body: Body, callees: Mapping[int, int]) -> dict[int, float]:
    """Loops, exits and calls count, large calls most. A name called again and again is routine."""
    weights = defaultdict[int, float](float)
    for lines, points in (
        (body.steps[-1:], 4),
        (body.loops, 4),
        (body.exits, 3),
        (body.catches, 1),
        (body.branches, 1),
    ):
        for start in set(map(body.start, lines)):
            weights[start] += points
    for line, length in callees.items():
        weights[body.start(line)] += _for_length(length)
    times = Counter(name for names in body.calls.values() for name in names)
    for start, names in body.calls.items():
        rarest = min(times[name] for name in names)
        weights[start] += (2 + _for_length(body.end(start) - start)) / rarest
    return {n: weights[n] * DEPTH_DISCOUNT ** len(body.around(n)) for n in sorted(weights)}


def _for_length(lines: int) -> float:
    return min(lines / LINES_FOR_A_POINT, MOST_FOR_LENGTH)
