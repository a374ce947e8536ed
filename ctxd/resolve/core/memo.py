"""Works each thing out once, and gives the same result in any order of asking.

Three things could make a remembered result depend on the order, and each is kept apart:

- A task that meets itself again gets nothing back. What was worked out from that stand-in is
  dropped when the cycle closes, as in Tarjan's search for strongly connected components. Only the
  cycle's first task is kept, and it is not used while another task of that cycle is under way.
- A type that is inferred from callers is followed for a bounded number of hops, so a result that
  rests on one is kept for its number of hops alone.
- A task that lies too deep for Python's stack is put off, and then solved from the top.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ctxd.resolve.core.values import Values

MOST_HOPS = 2  # calls and assignments through which a type reaches an untyped name
DEEPEST = 60  # tasks that wait for one another; well within Python's stack
MOST_RESTARTS = 32

Results = dict[Any, Values]
_Task = tuple[int, Hashable, int]
_Work = tuple[Results, Hashable, Callable[..., Values], tuple[Any, ...], int]
_SETTLED = 1 << 62
_TOO_DEEP = -1
_NO_CYCLE: frozenset[_Task] = frozenset()


class _Conditional(NamedTuple):
    values: Values
    waits_for: int  # the earliest task under way whose stand-in it used
    is_inferred: bool
    cycle: frozenset[_Task]


class Memo:
    def __init__(self, check_cancelled: Callable[[], None], stop: Callable[[str], None]) -> None:
        self._check_cancelled = check_cancelled
        self._stop = stop
        self._hops = MOST_HOPS
        self._started = 0
        self._active: dict[_Task, int] = {}
        self._conditional: dict[_Task, _Conditional] = {}
        self._provisional: list[_Task] = []
        self._put_off: _Work | None = None
        self._resumed: set[_Task] = set()
        self._restarts = 0
        # What the innermost task has rested on so far.
        self._waits_for, self._is_inferred, self._cycle = _SETTLED, False, _NO_CYCLE

    def solve(
        self, results: Results, key: Hashable, compute: Callable[..., Values], *arguments: Any
    ) -> Values:
        """`compute(*arguments)`. A result that holds in any setting goes into `results`."""
        known = results.get(key)
        if known is not None:
            return known
        task, active = (id(results), key, self._hops), self._active
        if task in active:
            self._waits_for = min(self._waits_for, active[task])
            return []
        kept = self._conditional.get(task)
        if kept and (kept.waits_for != _SETTLED or active.keys().isdisjoint(kept.cycle)):
            self._rest_on(kept.waits_for, kept.is_inferred, kept.cycle)
            return kept.values
        if len(active) >= DEEPEST:
            self._waits_for = _TOO_DEEP
            self._put_off = self._put_off or (results, key, compute, arguments, self._hops)
            return []

        outer = self._waits_for, self._is_inferred, self._cycle
        self._waits_for, self._is_inferred, self._cycle = _SETTLED, False, _NO_CYCLE
        number = self._started = active[task] = self._started + 1
        if not number % 256:
            self._check_cancelled()
        first_provisional = len(self._provisional)
        values = compute(*arguments)
        del active[task]
        if self._waits_for == _SETTLED and not self._is_inferred and not self._cycle:
            results[key] = values
        else:
            self._keep(task, number, values, first_provisional)
        self._rest_on(*outer)
        if not active:
            self._waits_for, self._is_inferred, self._cycle = _SETTLED, False, _NO_CYCLE
            if self._put_off and self._resume():
                return self.solve(results, key, compute, *arguments)
        return values

    @contextmanager
    def hop(self) -> Iterator[bool]:
        """Go from an untyped name to where it is given a value. False once that is too far."""
        self._is_inferred = True
        self._hops -= 1
        yield self._hops >= 0
        self._hops += 1

    def _rest_on(self, waits_for: int, is_inferred: bool, cycle: frozenset[_Task]) -> None:
        if waits_for < self._waits_for:
            self._waits_for = waits_for
        self._is_inferred |= is_inferred
        if cycle:
            self._cycle |= cycle

    def _keep(self, task: _Task, number: int, values: Values, first_provisional: int) -> None:
        is_provisional = self._waits_for < number
        if is_provisional and self._active:
            self._provisional.append(task)
        else:
            members = self._provisional[first_provisional:]
            del self._provisional[first_provisional:]
            for member in members:
                self._conditional.pop(member, None)
            if is_provisional:
                return
            self._waits_for, self._cycle = _SETTLED, self._cycle.union(members)
        self._conditional[task] = _Conditional(
            values, self._waits_for, self._is_inferred, self._cycle
        )

    def _resume(self) -> bool:
        """Solve what was put off. True if that makes another try worthwhile."""
        work, self._put_off = self._put_off, None
        assert work
        results, key, compute, arguments, hops = work
        task = (id(results), key, hops)
        if task not in self._resumed and self._restarts < MOST_RESTARTS:
            self._resumed.add(task)
            outer, self._hops = self._hops, hops
            self._restarts += 1
            self.solve(results, key, compute, *arguments)
            self._restarts -= 1
            self._hops = outer
            if key in results or task in self._conditional:
                return True
        self._stop("Some types depend on too long a chain of others, and were not worked out.")
        return False
