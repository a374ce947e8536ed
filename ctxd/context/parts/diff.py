"""The changes that are not committed yet, and the callers that they affect."""

from collections.abc import Iterator

from ctxd.context.entries import Entry, Section, essential, text_entry
from ctxd.context.links import Caller
from ctxd.context.patches import Patch, patches
from ctxd.context.quoting import reference_entry
from ctxd.context.scene import Scene
from ctxd.errors import NotFound
from ctxd.model import Metadata
from ctxd.resolve import Definition
from ctxd.survey.changes import ChangedFile, find_changes
from ctxd.survey.review import Risk, assess
from ctxd.workspace.git import ForeignRepository, GitFailed

HEADING = "Uncommitted changes"
HEIGHTS = (8, 24, 100)
CALLERS_OF_EACH = 2


def gather(scene: Scene) -> Section:
    try:
        changed = find_changes(scene.snapshot, scene.resolver, None, scene.focus.path).files
    except NotFound as missing:
        return Section(HEADING, [], notes=[missing.message])
    except (GitFailed, ForeignRepository) as failure:
        return Section(HEADING, [], notes=[f"The diff is missing: {failure}"])
    limit = scene.limit("diff")
    files = _nearest_first(scene, changed)
    # A deleted file is one patch.
    compared = (f if f.new_lines else f._replace(changes=[]) for f in files[: 2 * limit])
    found = [patch for file in compared for patch in patches(file)]
    notes = []
    if unread := files[2 * limit :]:
        notes.append(
            f"{len(unread)} more changed files are not shown; a review with no target has them."
        )
    elif not found:
        notes.append("Nothing in scope has changed since the last commit.")
    found.sort(key=lambda patch: not _touches(scene.focus, patch))
    if found and not _touches(scene.focus, found[0]):
        notes.append("The focus itself has not changed; the changes shown are elsewhere.")
    entries = essential([_entry(scene, patch) for patch in found], 3)
    risks = assess(scene.snapshot, scene.resolver, files[: 2 * limit])
    affected = [entry for risk in risks[:limit] for entry in _broken(scene, risk)]
    affected += (entry for patch in found[:limit] for entry in _callers(scene, patch))
    shown = entries[:limit] + affected[:limit]
    return Section(HEADING, shown, entries[limit:] + affected[limit:], notes)


def _nearest_first(scene: Scene, files: list[ChangedFile]) -> list[ChangedFile]:
    focus, references = scene.focus.path, scene.links.references
    near = {use.definition.path for use in scene.links.uses}
    near |= {caller.path for caller in references.callers + references.tests}
    wanted = [
        file
        for file in files
        if (file.old_lines or file.new_lines) and (scene.allows(file.path) or file.path == focus)
    ]
    return sorted(wanted, key=lambda file: (file.path != focus, file.path not in near, file.path))


def _touches(definition: Definition, patch: Patch) -> bool:
    (first, last), symbol = patch.span, definition.symbol
    return patch.path == definition.path and first <= symbol.end_line and symbol.start_line <= last


def _entry(scene: Scene, patch: Patch) -> Entry:
    first, last = patch.hunks[0].first, patch.hunks[-1].last
    why: str = patch.change.status if patch.change else "changed"
    why = why if scene.snapshot.facts(patch.path) else "deleted"
    metadata = Metadata(patch.path, "diff", patch.name, first, first, last, False, why)
    return text_entry("diff", "history", metadata, patch.rows, HEIGHTS)


def _broken(scene: Scene, risk: Risk) -> Iterator[Entry]:
    symbol = risk.definition.symbol
    reasons = {
        f"still names the removed {symbol.name}": risk.dangling,
        f"was not updated for the new signature of {symbol.qualified_name}": risk.broken_calls,
    }
    for reason, sites in reasons.items():
        for holder, line, is_guess in sites[:CALLERS_OF_EACH]:
            if scene.allows(holder.path):
                around = holder if holder.symbol.name else None
                doubt = "a guess by name: " * is_guess
                caller = Caller(holder.path, around, line)
                yield reference_entry(scene, caller, "related", doubt + reason)


def _callers(scene: Scene, patch: Patch) -> Iterator[Entry]:
    """The focus's own callers have a section of their own."""
    function = patch.change and patch.change.new
    if function and function.is_callable:
        of_focus = {caller.definition for caller in scene.links.references.callers}
        for caller in scene.links.references_to(function).callers[:CALLERS_OF_EACH]:
            holder = caller.definition
            if holder and holder not in of_focus and scene.is_new(holder):
                yield reference_entry(scene, caller, "related", f"calls the changed {patch.name}")
