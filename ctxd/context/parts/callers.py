"""What calls the focus, and what may."""

from ctxd.context import shapes
from ctxd.context.entries import Entry, Section, at_most, essential, spare
from ctxd.context.links import CALLERS_OWED, Caller, References
from ctxd.context.quoting import reference_entry
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.model import Role
from ctxd.resolve import Definition
from ctxd.survey.references import every_reference

MOST_ROWS = 24  # further callers, a line each
MOST_GUESSES = 10
WHOLE_CALLERS = 3  # so many times a short function is still worth reading whole
ALL_RESOLVED = "resolved, and none by name alone."

_VERBS = {"call": "calls", "decorator": "is decorated by", "write": "sets"}


def gather(scene: Scene) -> Section:
    focus, references = scene.focus, scene.links.references
    known = [caller_entry(scene, caller, "caller") for caller in references.callers]
    guessed = [at_most(Size.OUTLINE, caller_entry(scene, c, "related")) for c in references.guessed]
    notes = _notes(scene, references)
    if scene.everything:
        return Section("Callers", known + guessed, notes=notes)
    limit = max(CALLERS_OWED, scene.limit("callers"))
    for caller, entry in zip(references.callers, known[:limit], strict=False):
        if _is_worth_reading_whole(scene, caller):
            entry.largest = Size.WHOLE
    wanting = max(0, CALLERS_OWED - len(known))
    rows, guesses = (
        (limit, wanting) if scene.recipe.depth == "brief" else (limit + MOST_ROWS, MOST_GUESSES)
    )
    if any(entry.kind == "route" for entry in scene.application.entries_of(focus.key)):
        wanting = guesses = 0  # handlers have everyday names, and as a rule no other caller
    if len(guessed) > MOST_GUESSES and focus.file.rules.library.is_everyday(focus.symbol.name):
        wanting = guesses = 0  # nearly all of so many mean a library's method
    entries = essential(known[:limit], CALLERS_OWED) + spare(known[limit:rows])
    entries += guessed[:wanting] + spare(guessed[wanting:guesses])
    return Section("Callers", entries, known[rows:] + guessed[guesses:], notes)


def caller_entry(scene: Scene, caller: Caller, role: Role) -> Entry:
    """It gets the role only if the reference is resolved and direct."""
    subject = scene.links.subject or scene.focus
    what = "it" if subject == scene.focus else subject.symbol.qualified_name
    is_call = caller.how == "call"
    if caller.link == "name":
        reason = f"a guess by name: may {'call' if is_call else 'refer to'} {what}"
    elif caller.link == "dispatch":  # which implementation runs is not known
        base = caller.via.symbol.qualified_name if caller.via else "a base"
        reason = f"may call {what} through {base}"
    elif caller.link == "framework":
        reason = caller.why
    else:
        verb = "constructs" if is_call and subject.is_type else _VERBS.get(caller.how, "refers to")
        reason = f"{verb} {what}"
        if _needs_other_build(caller.definition) and not _needs_other_build(subject):
            return reference_entry(
                scene, caller, "related", f"{reason}, but not in a default build"
            )
    return reference_entry(scene, caller, role if caller.link == "direct" else "related", reason)


def _needs_other_build(definition: Definition | None) -> bool:
    return definition is not None and definition.file.rules.needs_other_build(definition)


def _is_worth_reading_whole(scene: Scene, caller: Caller) -> bool:
    assert caller.definition
    is_short = shapes.is_short(caller.definition.symbol, WHOLE_CALLERS * scene.short)
    return is_short and scene.recipe.depth == "normal"


def _notes(scene: Scene, references: References) -> list[str]:
    if references.resolved or references.by_name:
        return [
            f"References to it: {references.resolved} resolved, and {references.by_name}"
            " by name alone, which may mean something else."
            if references.by_name
            else f"References to it: {references.resolved} {ALL_RESOLVED}"
        ]
    key, application = scene.focus.key, scene.application
    if scene.focus.is_callable and not (application.entries_of(key) or application.incoming(key)):
        if every := every_reference(scene.snapshot, scene.resolver, scene.focus):
            return [f"References to it: {len(every)}, none shown here. `refs` lists them."]
        return ["No caller was found: it is an entry point, is called dynamically, or is unused."]
    return []
