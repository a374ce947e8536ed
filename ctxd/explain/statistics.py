"""How the modes have been used, from local records alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta

from msgspec import Struct

from ctxd.explain.store import ConversationStore


class VariantUse(Struct):
    name: str
    uses: int
    up: int
    down: int


class ModeUse(Struct, rename="camel"):
    name: str
    uses: int
    dwell_seconds: int
    variants: list[VariantUse]


class Statistics(Struct, rename="camel"):
    modes: list[ModeUse]
    never_triggered: list[str]
    text: str


def gather_statistics(store: ConversationStore, known_modes: Iterable[str]) -> Statistics:
    variants: dict[str, list[VariantUse]] = defaultdict(list)
    for mode, variant, uses, up, down in store.uses():
        variants[mode].append(VariantUse(variant, uses, up, down))
    dwell = store.dwell()
    used = [
        ModeUse(mode, sum(use.uses for use in uses), round(dwell.get(mode, 0)), uses)
        for mode, uses in variants.items()
    ]
    used.sort(key=lambda mode: -mode.uses)
    unused = [mode for mode in known_modes if mode not in variants]
    return Statistics(used, unused, "\n".join(_lines(used, unused)))


def _lines(used: list[ModeUse], unused: list[str]) -> Iterator[str]:
    if used:
        yield f"{'Mode':<20}{'Uses':>6}{'Dwell':>10}{'Up':>5}{'Down':>6}"
    for mode in used:
        yield f"{mode.name:<20}{mode.uses:>6}{timedelta(seconds=mode.dwell_seconds)!s:>10}"
        for variant in mode.variants:
            yield f"  {variant.name:<18}{variant.uses:>6}{variant.up:>15}{variant.down:>6}"
    if unused:
        yield f"Never triggered: {', '.join(unused)}"
