"""The changes that are not committed yet, and the callers that they affect."""

import os
import re
from collections.abc import Iterator, Sequence

from ctxd.context.entries import Entry, Section, essential, text_entry
from ctxd.context.focus import defined_in
from ctxd.context.hunks import Hunk, hunks
from ctxd.context.links import Caller
from ctxd.context.quoting import reference_entry
from ctxd.context.scene import Scene
from ctxd.errors import CtxdError
from ctxd.model import Metadata
from ctxd.resolve import Definition
from ctxd.workspace.git import Checkout, ForeignRepository, GitFailed, Repository

HEADING = "Uncommitted changes"
TIMEOUT = 3  # seconds, for each git command
HEIGHTS = (8, 24, 100)
CALLERS_OF_EACH = 2

_REMOVED_DEFINITION = re.compile(
    r"-\s*(?:[\w()]+ ){0,3}(?:def|function|func|fn|fun|class) (?:\([^)]*\) )?(\w+)"
)


def gather(scene: Scene) -> Section:
    repository = Repository.around(scene.snapshot.root, scene.focus.path)
    try:
        checkout = repository.head(TIMEOUT) if repository else None
        if checkout is None:
            return Section(HEADING, [], notes=["There is no git commit to compare with."])
        return _compare(scene, checkout)
    except (GitFailed, ForeignRepository) as failure:
        return Section(HEADING, [], notes=[f"The diff is missing: {failure}"])


def _compare(scene: Scene, checkout: Checkout) -> Section:
    limit = scene.limit("diff")
    paths = _changed_files(scene, checkout)
    changes: list[tuple[str, Hunk]] = []
    notes = []
    for path in paths[: 2 * limit]:
        committed = checkout.read(path)
        try:
            old = scene.snapshot.ingest(path, committed) if committed else []
        except CtxdError:
            notes.append(f"The committed version of {path} is not text that can be compared.")
            continue
        changes += [(path, hunk) for hunk in hunks(old, _current(scene, path))]
    if unread := paths[2 * limit :]:
        notes.append(f"{len(unread)} more changed files were not compared.")
    elif not changes and not notes:
        notes.append("Nothing in scope has changed since the last commit.")
    changes.sort(key=lambda change: not _touches(scene.focus, *change))
    entries = essential([_entry(scene, *change) for change in changes], 3)
    affected = [
        entry
        for find in (_left_dangling, _affected)
        for change in changes[:limit]
        for entry in find(scene, *change)
    ]
    shown = entries[:limit] + affected[:limit]
    return Section(HEADING, shown, entries[limit:] + affected[limit:], notes)


def _changed_files(scene: Scene, checkout: Checkout) -> list[str]:
    """Those in scope, the closest to the focus first."""
    snapshot, references = scene.snapshot, scene.links.references
    near = {use.definition.path for use in scene.links.uses}
    near |= {caller.path for caller in references.callers + references.tests}
    paths = [
        path
        for path in {*checkout.changed(), *filter(checkout.holds, snapshot.unsaved)}
        if scene.allows(path) or path == scene.focus.path
        if snapshot.scope.why_skipped(path) is None
        if not os.path.lexists(snapshot.root / path) or snapshot.has(path)
    ]
    return sorted(paths, key=lambda path: (path != scene.focus.path, path not in near, path))


def _current(scene: Scene, path: str) -> Sequence[str]:
    return scene.snapshot.lines(path) if scene.snapshot.facts(path) else []


def _touches(definition: Definition, path: str, hunk: Hunk) -> bool:
    symbol = definition.symbol
    overlaps = hunk.first <= symbol.end_line and symbol.start_line <= hunk.last
    return overlaps and path == definition.path


def _changed_functions(scene: Scene, path: str, hunk: Hunk) -> list[Definition]:
    functions = (d for d in defined_in(scene.resolver, path) if d.is_callable)
    return [function for function in functions if _touches(function, path, hunk)]


def _entry(scene: Scene, path: str, hunk: Hunk) -> Entry:
    functions = _changed_functions(scene, path, hunk)
    name = functions[0].symbol.qualified_name if len(functions) == 1 else ""
    why = "changed" if scene.snapshot.facts(path) else "deleted"
    metadata = Metadata(path, "diff", name, hunk.first, hunk.first, hunk.last, False, why)
    return text_entry("diff", "history", metadata, hunk.rows, HEIGHTS)


def _affected(scene: Scene, path: str, hunk: Hunk) -> Iterator[Entry]:
    """The focus's own callers have a section of their own."""
    of_focus = {caller.definition for caller in scene.links.references.callers}
    for function in _changed_functions(scene, path, hunk)[: scene.limit("diff")]:
        reason = f"calls the changed {function.symbol.qualified_name}"
        for caller in scene.links.references_to(function).callers[:CALLERS_OF_EACH]:
            holder = caller.definition
            if holder and holder not in of_focus and scene.is_new(holder):
                yield reference_entry(scene, caller, "related", reason)


def _left_dangling(scene: Scene, path: str, hunk: Hunk) -> Iterator[Entry]:
    """Code that still names what the change removed or renamed. It resolves to nothing now."""
    snapshot = scene.snapshot
    removed = dict.fromkeys(
        found[1] for found in map(_REMOVED_DEFINITION.match, hunk.rows) if found
    )
    for name in list(removed)[: scene.limit("diff")]:
        if any(scene.resolver.find(name, file) for file in snapshot.defining(name)):
            continue
        word = re.compile(rf"\b{name}\b")
        for file in list(filter(scene.allows, snapshot.mentioning(name)))[:CALLERS_OF_EACH]:
            lines = enumerate(snapshot.lines(file), 1)
            if mentions := [number for number, line in lines if word.search(line)]:
                holder = scene.resolver.enclosing(file, mentions[-1])[-1]
                reference = Caller(file, holder, mentions[-1])
                yield reference_entry(
                    scene, reference, "related", f"still names the removed {name}"
                )
