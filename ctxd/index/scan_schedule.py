"""When to scan the whole tree for changes that no event announced."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

# The least seconds between scans, and the share of one core that they may take.
WATCHED = (30.0, 1 / 400)
POLLING = (2.0, 1 / 20)


class ScanSchedule:
    """Slow while events can be trusted. Quick without watches, or after a scan found a change."""

    def __init__(self) -> None:
        self.surprises = 0  # counted by the scan
        self._is_periodic = False
        self._cost = 0.0
        self._scanned_at = time.monotonic()
        self._trust = float("inf")  # how many times slower than polling

    def begin(self, *, periodic: bool) -> None:
        self._trust = 2 * self._current_trust()
        self._is_periodic, self._cost, self.surprises = periodic, 0.0, 0
        self._scanned_at = time.monotonic()

    @contextmanager
    def step(self) -> Iterator[None]:
        started = time.thread_time()
        yield
        self._cost += time.thread_time() - started

    def seconds_left(self, *, watched: bool) -> float:
        trust = self._current_trust() if watched else 1
        interval = min(self._interval(*WATCHED), trust * self._interval(*POLLING))
        return self._scanned_at + interval - time.monotonic()

    @property
    def trusts_events(self) -> bool:
        return self._current_trust() * POLLING[0] >= WATCHED[0]

    def _current_trust(self) -> float:
        return 1 if self._is_periodic and self.surprises else self._trust

    def _interval(self, least: float, share: float) -> float:
        return max(least, self._cost / share)
