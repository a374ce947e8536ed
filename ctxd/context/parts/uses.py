"""What the focus calls or names."""

from ctxd.context.entries import Section, essential
from ctxd.context.quoting import definition_entry
from ctxd.context.scene import Scene
from ctxd.resolve import Use

MOST_USES = 60  # a class can use hundreds of things

# The most telling first.
_REASONS = {
    "call": "called",
    "decorator": "decorates it",
    "value": "used",
    "type": "used as a type",
}
_RANKS = {how: rank for rank, how in enumerate(_REASONS)}


def gather(scene: Scene) -> Section:
    uses = sorted(
        (use for use in scene.links.uses if use.how in _RANKS), key=lambda use: _RANKS[use.how]
    )
    entries = [definition_entry(scene, u.definition, "uses", _reason(u), u.line) for u in uses]
    limit = max(MOST_USES, scene.limit("uses"))
    return Section("What it uses", essential(entries[:limit]), entries[limit:])


def _reason(use: Use) -> str:
    constructs = use.how == "call" and use.definition.is_type
    return "constructed" if constructs else _REASONS[use.how]
