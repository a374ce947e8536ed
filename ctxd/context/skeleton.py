"""A long function in a few lines: the statements that say most about what it does."""

from collections import Counter
from collections.abc import Collection

from ctxd.context import shapes
from ctxd.context.body import Body
from ctxd.context.quotes import Span
from ctxd.model import Symbol

LEAST_WEIGHT = 0.5
DEPTH_DISCOUNT = 0.9


def skeleton(symbol: Symbol, body: Body, project_calls: Collection[int], most: int) -> list[Span]:
    """Its signature and at most `most` lines, each statement with the conditions around it.

    `project_calls` are the lines on which it calls the project's own code.
    """
    weights = _weights(body, project_calls)
    kept: set[int] = set()
    for start in sorted(weights, key=lambda start: -weights[start]):
        if weights[start] < LEAST_WEIGHT or len(kept) >= most:
            break
        spans = body.statement(start, 4) + body.guards(start) + body.remark(start)
        if len(more := kept | shapes.covered(spans)) <= most:
            kept = more
    return shapes.signature(symbol) + [(line, line) for line in kept]


def _weights(body: Body, project_calls: Collection[int]) -> dict[int, float]:
    """Loops, exits and calls count. A name that is called again and again is routine."""
    times = Counter(name for names in body.calls.values() for name in names)
    weights = Counter[int]()
    for lines, points in (
        (body.steps[-1:], 3),
        (body.loops, 3),
        (body.exits, 2),
        (project_calls, 2),
        (body.catches, 1),
        (body.branches, 1),
    ):
        weights.update(dict.fromkeys(map(body.start, lines), points))
    rarity = {start: 2 / min(times[name] for name in names) for start, names in body.calls.items()}
    return {
        start: (weights[start] + rarity.get(start, 0)) * DEPTH_DISCOUNT ** len(body.around(start))
        for start in sorted({*weights, *rarity})
    }
