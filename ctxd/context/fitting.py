"""Spending a budget of characters by value.

Entries grow together, one size at a time, and only what decides the focus's result runs ahead.
Within a size, the section that has used least of its share goes next. Every size is offered, so
nothing stays cut that the room left over would hold.
"""

from collections import Counter
from collections.abc import Mapping

from ctxd.context import markdown
from ctxd.context.entries import Entry, Section, Worth
from ctxd.context.markdown import Block
from ctxd.context.shapes import Size

DECISIVE_SHARE = 0.6  # of the room that is left when its turn comes


def fit(shares: Mapping[Section, float], room: int) -> dict[Entry, Block]:
    """The blocks that take at most `room` characters together with their headings."""
    budget = _Budget(shares, room)
    budget.offer(Size.WHOLE, Worth.USEFUL)
    if budget.has_refused:
        budget.clear(room)
        budget.offer(Size.LINE, Worth.ESSENTIAL)
        budget.offer(Size.OUTLINE, Worth.ESSENTIAL)
        budget.offer(Size.WHOLE, Worth.DECISIVE, DECISIVE_SHARE)
        for size in Size:
            budget.offer(size, Worth.USEFUL)
    budget.offer(Size.WHOLE, Worth.SPARE)
    return budget.chosen


class _Budget:
    def __init__(self, shares: Mapping[Section, float], room: int) -> None:
        self._shares = shares
        self._blocks: dict[tuple[Entry, Size], Block] = {}
        self.clear(room)

    def clear(self, room: int) -> None:
        self.chosen: dict[Entry, Block] = {}
        self.has_refused = False
        self._room = room
        self._spent = dict.fromkeys(self._shares, 0)
        self._grouped = Counter[tuple[Section, str]]()

    def offer(self, size: Size, least: Worth, share: float = 1) -> None:
        """Grow each entry of some worth to a size, or to its largest, if that fits."""
        queue = []
        for section, weight in self._shares.items():
            wanted = self._spent[section]
            for entry in section.entries:
                last, grown = self.chosen.get(entry), min(size, entry.largest)
                if entry.worth >= least and (last is None or last.size < grown):
                    offered = self._block(entry, grown)
                    wanted += len(offered.text) - (len(last.text) if last else 0)
                    # Whole bodies go by the order of the text, so callees come before callers.
                    turn = wanted / weight if size < Size.WHOLE else 0
                    queue.append((turn, section, entry, offered))
        queue.sort(key=lambda turn: turn[0])
        kept = int(self._room * (1 - share))
        for _, section, entry, offered in queue:
            self._take(section, entry, offered, kept)

    def _block(self, entry: Entry, size: Size) -> Block:
        if (entry, size) not in self._blocks:
            self._blocks[entry, size] = markdown.block(entry, size)
        return self._blocks[entry, size]

    def _take(self, section: Section, entry: Entry, offered: Block, kept: int) -> None:
        last, grouped = self.chosen.get(entry), self._grouped
        cost = len(offered.text) + (0 if grouped[section, offered.group] else len(offered.group))
        if last:
            ends_group = last.group != offered.group and grouped[section, last.group] == 1
            cost -= len(last.text) + (len(last.group) if ends_group else 0)
        if not self._spent[section]:
            cost += len(markdown.heading(section.heading))
        if cost > self._room - kept:
            self.has_refused = True
            return
        self._room -= cost
        self._spent[section] += cost
        self.chosen[entry] = offered
        grouped[section, offered.group] += 1
        if last:
            grouped[section, last.group] -= 1
