"""What the focus names in installed packages, and the library's method that it overrides."""

from ctxd.context import markdown
from ctxd.context.entries import Entry, Section, at_most
from ctxd.context.quoting import definition_entry
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.resolve import Use

MOST_SHOWN = 24
MOST_MISSING = 6

_REASONS = {"call": "called", "decorator": "decorates it", "type": "used as a type"}


def gather(scene: Scene) -> Section:
    resolver, focus = scene.resolver, scene.focus
    if not scene.snapshot.libraries.is_on:
        return Section("", [])
    reason = "overridden by it, so the library may be what calls it"
    overridden = resolver.library_overridden(focus)[:1]
    entries = [definition_entry(scene, method, "library", reason) for method in overridden]
    uses = [use for use in resolver.library_uses(focus) if use.definition not in scene.shown]
    uses.sort(key=lambda use: _familiarity(scene, use))
    entries += [_entry(scene, use) for use in uses]
    guesses = resolver.library_guesses(focus) if focus.is_callable else []
    entries += [_guessed(scene, use) for use in guesses if use.definition not in scene.shown]
    for entry in entries:
        at_most(Size.OUTLINE, entry)
    limit = len(entries) if scene.everything else MOST_SHOWN
    return Section("From installed libraries", entries[:limit], entries[limit:], _notes(scene))


def _entry(scene: Scene, use: Use) -> Entry:
    reason = _REASONS.get(use.how, "used")
    entry = definition_entry(scene, use.definition, "library", reason, use.line)
    if use.definition.symbol.name in scene.snapshot.lines(scene.focus.path)[use.line - 1]:
        entry.caption = ""
    return entry


def _guessed(scene: Scene, use: Use) -> Entry:
    reason = "a guess by name: may be what it calls"
    entry = definition_entry(scene, use.definition, "library", reason, use.line)
    entry.metadata.link = "name"
    return entry


def _familiarity(scene: Scene, use: Use) -> tuple[bool, bool, int]:
    """A reader knows the standard library, and what the project uses everywhere."""
    origin = scene.snapshot.libraries.origin(use.definition.path)
    users = scene.snapshot.mentioning(use.definition.symbol.name)
    return (
        origin.is_standard or origin.package == "@types/node",
        use.how not in ("call", "decorator"),
        len(users),
    )


def _notes(scene: Scene) -> list[str]:
    missing = [] if scene.focus.file.is_library else scene.resolver.missing_packages(scene.focus)
    if not missing:
        return []
    names = ", ".join(map(markdown.code_span, missing[:MOST_MISSING]))
    more = f" and {len(missing) - MOST_MISSING} more" if len(missing) > MOST_MISSING else ""
    why = scene.snapshot.libraries.why_missing(scene.focus.path)
    return [f"Imported, but not found among the installed packages: {names}{more}. {why}".strip()]
