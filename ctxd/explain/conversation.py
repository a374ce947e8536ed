"""A conversation, and the rules by which its mode changes.

Nothing here is shared between conversations, and nothing reads a clock or a disk. Only the user
can switch within `QUIET_TURNS` of the last switch, so a mode never flaps.
"""

from collections.abc import Iterator, Set
from itertools import takewhile
from typing import Literal, NamedTuple

from msgspec import Struct, field

from ctxd.explain.anchors import Anchor
from ctxd.explain.modes import DEFAULT_MODE, Modes, find_mode, first_match

QUIET_TURNS = 2
IDLE_SECONDS = 2 * 60 * 60
KEPT = 200  # of turns, and of switches

Trigger = Literal["lock", "explicit", "rule", "suggestion", "done"]


class Switch(Struct):
    from_: str = field(name="from")
    to: str
    trigger: Trigger
    reason: str
    time: float
    suppressed: str = ""  # why it did not happen

    def __str__(self) -> str:
        if self.suppressed:
            return f"Stayed in {self.from_} mode rather than {self.to}: {self.suppressed}."
        return f"Switched from {self.from_} to {self.to} mode: {self.reason}."


class Turn(Struct):
    id: str
    question: str
    mode: str
    path: str  # "" for a whole change, whose base is then the name
    line: int  # 0 for a whole file or folder
    name: str
    time: float
    answer: str = ""  # a model's; never one that quotes unsaved text
    quoted: list[str] = []  # the files that the model saw
    unsaved: bool = False
    cache_key: str = ""
    had_diff: bool = False
    anchor: Anchor | None = None  # a whole change has none, nor has a turn that 0.1 stored

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path or "the change"


class Wish(NamedTuple):
    mode: str
    trigger: Trigger
    reason: str


class Conversation(Struct):
    id: str
    modes: Modes  # as they were when it began
    updated: float
    mode: str = DEFAULT_MODE
    locked: bool = False
    quiet_turns: int = 0
    suggestion: str = ""  # the model's, for the next turn
    switches: list[Switch] = []
    turns: list[Turn] = []

    def steer(
        self, chosen: str | None, question: str, signals: Set[str], now: float
    ) -> Switch | None:
        """Settle the mode of a new turn. Returns the switch made or suppressed, if any."""
        wishes = list(self._wishes(chosen, question, signals))
        quiet, self.quiet_turns = self.quiet_turns > 0, max(self.quiet_turns - 1, 0)
        self.suggestion = ""
        change = next((wish for wish in wishes if wish.mode != self.mode), None)
        if change is None:
            return None
        if self.locked:
            return self._switch(change, now, "the mode is locked")
        if change is not wishes[0]:
            return self._switch(change, now, wishes[0].reason)
        is_asked_for = change.trigger == "explicit" or (change.trigger == "done" and not signals)
        if quiet and not is_asked_for:
            return self._switch(change, now, f"the last switch was within {QUIET_TURNS} turns")
        return self._switch(change, now)

    def set(self, mode: str | None, locked: bool | None, now: float) -> Switch | None:
        """Do as the user says, between turns."""
        name = find_mode(self.modes, mode).name if mode else self.mode
        self.locked = self.locked if locked is None else locked
        if name == self.mode:
            return None
        if self.locked:
            return self._switch(Wish(name, "lock", "you locked it"), now)
        return self._switch(Wish(name, "explicit", "you chose it"), now)

    def has_lapsed(self, now: float) -> bool:
        """Whether the user should be asked before it goes on in its mode."""
        return self.mode != DEFAULT_MODE and not self.locked and now - self.updated >= IDLE_SECONDS

    def turns_in_mode(self) -> Iterator[Turn]:
        """The turns since it last left another mode, latest first."""
        return takewhile(lambda turn: turn.mode == self.mode, reversed(self.turns))

    def add(self, turn: Turn) -> None:
        self.turns = [*self.turns, turn][-KEPT:]

    def _wishes(self, chosen: str | None, question: str, signals: Set[str]) -> Iterator[Wish]:
        """What calls for a mode in this turn, strongest first."""
        if chosen:
            yield Wish(find_mode(self.modes, chosen).name, "explicit", f"you chose {chosen}")
        ruled = [
            (mode, Wish(mode.name, "rule", reason))
            for mode in reversed(self.modes.values())  # the user's own come before built-in ones
            if (reason := first_match(mode.triggers, question, signals))
        ]
        # A signal is evidence, whereas a trigger's words may only be part of the pasted trace.
        ruled.sort(key=lambda pair: signals.isdisjoint(pair[0].triggers))
        yield from (wish for _, wish in ruled[:1])
        if reason := first_match(self.modes[self.mode].ends, question, signals):
            yield Wish(DEFAULT_MODE, "done", reason)
        if self.suggestion in self.modes:
            yield Wish(self.suggestion, "suggestion", "the model suggested it")

    def _switch(self, wish: Wish, now: float, suppressed: str = "") -> Switch:
        switch = Switch(self.mode, wish.mode, wish.trigger, wish.reason, now, suppressed)
        self.switches = [*self.switches, switch][-KEPT:]
        if not suppressed:
            self.mode, self.quiet_turns = wish.mode, QUIET_TURNS
        return switch
