"""What calls the focus."""

from ctxd.context.entries import Entry, Section, essential
from ctxd.context.links import CALLERS_OWED
from ctxd.context.quoting import reference_entry
from ctxd.context.scene import Scene
from ctxd.model import Role
from ctxd.resolve import Caller


def gather(scene: Scene) -> Section:
    references = scene.links.references
    entries = [caller_entry(scene, caller, "caller") for caller in references.callers]
    section = scene.section("callers", "Callers", essential(entries, CALLERS_OWED), CALLERS_OWED)
    if references.unread:
        section.notes.append(
            f"There may be more callers: {references.unread} more files mention its name."
        )
    elif scene.focus.is_callable and not any(references):
        section.notes.append(
            "No caller was found: it is an entry point, is called dynamically, or is unused."
        )
    return section


def caller_entry(scene: Scene, caller: Caller, role: Role) -> Entry:
    assert scene.links.subject
    name, line = scene.links.subject.symbol.name, scene.snapshot.lines(caller.path)[caller.line - 1]
    verb = "refers to"
    if scene.links.subject.is_callable and (f"{name}(" in line or name not in line):
        verb = "calls"
    elif scene.links.subject.symbol.kind == "class" and f"{name}(" in line:
        verb = "constructs"
    what = "it" if scene.links.subject == scene.focus else scene.links.subject.symbol.qualified_name
    if caller.via:  # which implementation runs is not known, so the reference is not direct
        reason = f"may call {what} through {caller.via.symbol.qualified_name}"
        entry = reference_entry(scene, caller, "related", reason)
        entry.metadata.link = "dispatch"
        return entry
    return reference_entry(scene, caller, role, f"{verb} {what}")
