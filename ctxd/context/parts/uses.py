"""What the focus calls or names."""

from ctxd.context.entries import Entry, Section, Worth, essential
from ctxd.context.quoting import callee_entry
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
    decisive = deciding_calls(scene)
    uses = [use for use in scene.links.uses if use.how in _RANKS]
    uses.sort(key=lambda use: (use not in decisive, _RANKS[use.how]))
    entries = essential([_entry(scene, use) for use in uses], MOST_USES)
    for entry in entries[: min(len(decisive), MOST_USES)]:
        entry.worth = Worth.DECISIVE
    limit = max(2 * MOST_USES, scene.limit("uses"))
    return Section("What it uses", entries[:limit], entries[limit:])


def deciding_calls(scene: Scene) -> list[Use]:
    """The functions whose result the focus returns, or tests on its way to an exit."""
    calls = [use for use in scene.links.uses if use.how == "call" and use.definition.is_callable]
    if not calls or not scene.focus.is_callable:
        return []
    body = scene.body
    if not body.steps:  # it is one expression
        return calls
    ends = [*body.exits, body.steps[-1]]
    deciding = {start for line in ends for start in (body.start(line), *body.around(line))}
    return [use for use in calls if body.start(use.line) in deciding]


def _entry(scene: Scene, use: Use) -> Entry:
    constructs = use.how == "call" and use.definition.is_type
    reason = "constructed" if constructs else _REASONS[use.how]
    entry = callee_entry(scene, use.definition, "uses", reason, use.line)
    # The reader sees the use in the focus, unless it goes by another name there.
    if use.definition.symbol.name in scene.snapshot.lines(scene.focus.path)[use.line - 1]:
        entry.caption = ""
    return entry
