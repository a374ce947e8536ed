"""The last commits that touched the focus.

Invariant: a pack never waits long for git. As a rule the log has been stored ahead, and git is not
run. Otherwise it runs in the background, and its answer is kept until HEAD or the focus changes. A
pack waits a moment for that only while the repository has been so quick; a client that will not
ask again may wait a little longer.
"""

import re
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from msgspec import structs

from ctxd import paths
from ctxd.context.entries import Entry, Section, text_entry
from ctxd.context.hunks import hunks, lines_before
from ctxd.context.markdown import code_span
from ctxd.context.scene import Scene
from ctxd.errors import CtxdError
from ctxd.history.lines import log
from ctxd.history.store import FILE_NAME
from ctxd.index.snapshot import Snapshot
from ctxd.model import Metadata
from ctxd.workspace import text
from ctxd.workspace.git import Checkout, Commit, Lines, Repository

HEADING = "Last commits to these lines"
TIMEOUT = 10  # seconds, for each git command
MOMENT = 0.04  # seconds
PATIENCE = 0.75  # seconds, for a client that waits
REMEMBERED = 512
LONGEST_QUEUE = 8
SPARE_COMMITS = 3  # read in case some say nothing
BULK = 50  # files; the message of a larger commit is not about these lines
WIDEST = 100  # lines by which those that are followed may grow in one commit
SHARE_FOR_PATCHES = 0.1
MESSAGE_HEIGHTS = (1, 1, 8)
PATCH_HEIGHTS = (8, 16, 40)

_TRAILER = re.compile(r"[\w-]+-(?:by|id): .*|", re.IGNORECASE)


class History(NamedTuple):
    """Redacted."""

    commits: list[Commit]
    telling: list[Commit]  # those that are worth showing
    last_patch: list[str]  # of the newest of those


class _Reader:
    """Reads in the background, remembers, and drops the oldest wishes when it falls behind."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(2, "history")
        self._readings: OrderedDict[Hashable, Future[History]] = OrderedDict()
        self._queue: list[Future[History]] = []
        self._lock = threading.Lock()
        self._slow: set[Repository] = set()

    def ask(
        self, repository: Repository, key: Hashable, read: Callable[[], History], patient: bool
    ) -> Future[History]:
        def timed() -> History:
            began = time.monotonic()
            history = read()
            if time.monotonic() - began < MOMENT:
                self._slow.discard(repository)
            return history

        reading = self._reading(key, timed)
        seconds = PATIENCE if patient else 0 if repository in self._slow else MOMENT
        if wait([reading], seconds).not_done and seconds:
            self._slow.add(repository)
        return reading

    def _reading(self, key: Hashable, read: Callable[[], History]) -> Future[History]:
        with self._lock:
            reading = self._readings.pop(key, None)
            if reading is None or reading.cancelled():
                reading = self._threads.submit(read)
                self._queue.append(reading)
                if len(self._queue) > LONGEST_QUEUE:
                    self._queue.pop(0).cancel()
            self._readings[key] = reading
            if len(self._readings) > REMEMBERED:
                self._readings.popitem(last=False)
            return reading

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._readings.pop(key, None)


_reader = _Reader()


def gather(scene: Scene) -> Section:
    snapshot, symbol = scene.snapshot, scene.focus.symbol
    repository = Repository.around(snapshot.root, scene.focus.path)
    if repository is None:
        return Section(HEADING, [])
    lines = Lines(scene.focus.path, symbol.start_line, symbol.end_line)
    current = snapshot.lines(lines.path)
    deep = scene.recipe.depth == "deep"
    count = 6 if deep else 3
    with_patch = deep or scene.recipe.shares["history"] >= SHARE_FOR_PATCHES
    if not with_patch and (stored := _stored(snapshot, repository, lines, count, current)):
        return _section(scene, _sorted_out(stored, count))
    code = hash(tuple(current[lines.first - 1 : lines.last]))
    key = repository, repository.stamp(), snapshot.redactor, lines, code, count, with_patch
    read = partial(_read, snapshot, repository, lines, current, count, with_patch)
    reading = _reader.ask(repository, key, read, scene.request.wait_for_history)
    if not reading.done() or reading.cancelled():
        return Section(
            HEADING, [], notes=["Its git history is still being read; ask again for it."]
        )
    try:
        return _section(scene, reading.result())
    except CtxdError as failure:
        _reader.forget(key)
        return Section(HEADING, [], notes=[f"Its history is missing: {failure}"])


def _read(
    snapshot: Snapshot,
    repository: Repository,
    lines: Lines,
    current: Sequence[str],
    count: int,
    with_patch: bool,
) -> History:
    checkout = repository.head(TIMEOUT)
    committed = checkout.read(lines.path) if checkout else None
    if not checkout or not committed:
        return History([], [], [])
    # Lines as git counts them. They are only compared, never shown.
    old = committed.decode("utf-8-sig", "replace").replace("\r\n", "\n").split("\n")
    span = lines_before(old, current, (lines.first, lines.last))
    if span is None:
        return History([], [], [])
    lines, redact = Lines(lines.path, *span), snapshot.redactor.redact_text
    commits = _stored(snapshot, repository, lines, count) or [
        commit._replace(author=redact(commit.author), message=redact(commit.message))
        for commit in checkout.log(lines, count + SPARE_COMMITS)
    ]
    history = _sorted_out(commits, count)
    if history.telling and with_patch:
        return history._replace(last_patch=_patch(snapshot, checkout, history.telling[0]))
    return history


def _stored(
    snapshot: Snapshot,
    repository: Repository,
    lines: Lines,
    count: int,
    current: Sequence[str] | None = None,
) -> list[Commit] | None:
    file = paths.cache_dir(snapshot.root) / FILE_NAME
    return log(file, repository, snapshot.policy, lines, count + SPARE_COMMITS, current)


def _sorted_out(commits: list[Commit], count: int) -> History:
    commits = commits[: next((n for n, c in enumerate(commits, 1) if _loses_track(c)), None)]
    telling = [c for c in commits if not c.is_cosmetic and c.size <= BULK][:count]
    last = commits.index(telling[-1]) + 1 if len(telling) == count else None
    return History(commits[:last], telling, [])


def _loses_track(commit: Commit) -> bool:
    """Whether it rewrote so much around the lines that earlier commits are about other code."""
    before, after = commit.before, commit.after
    return before is not None and before.last - before.first > after.last - after.first + WIDEST


def _patch(snapshot: Snapshot, checkout: Checkout, commit: Commit) -> list[str]:
    """What a commit did to the lines, unless it brought them in."""
    if commit.before is None:
        return []
    try:
        old, new = (
            snapshot.ingest(side.path, checkout.read(side.path, version) or b"")
            for side, version in ((commit.before, f"{commit.id}^"), (commit.after, commit.id))
        )
    except CtxdError:  # too large, or not text: the commit is still worth naming
        return []
    before, after = commit.before, commit.after
    own = old[before.first - 1 : before.last], new[after.first - 1 : after.last]
    return [row for hunk in hunks(*own, before.first - 1, after.first - 1) for row in hunk.rows]


def _section(scene: Scene, history: History) -> Section:
    """Scope is checked on each asking. History ends where the lines lay in an excluded file."""

    def in_scope(side: Lines | None) -> bool:
        return side is None or scene.snapshot.scope.why_skipped(side.path) is None

    symbol = scene.focus.symbol
    place = symbol.line, symbol.start_line, symbol.end_line
    entries: list[Entry] = []
    skipped = []
    for commit in takewhile(lambda commit: in_scope(commit.after), history.commits):
        if commit not in history.telling:
            skipped.append(code_span(commit.id[:10]))
            continue
        message = text.unify_line_ends(commit.message).split("\n")
        rows = message[:1] + [row for row in message[1:] if not _TRAILER.fullmatch(row)]
        why = f"{commit.date}, by {commit.author[:60]}"
        metadata = Metadata(scene.focus.path, "text", commit.id[:10], *place, False, why)
        entries.append(text_entry("commit", "history", metadata, rows, MESSAGE_HEIGHTS))
        if len(entries) == 1 and history.last_patch and in_scope(commit.before):
            about = structs.replace(metadata, language="diff", why="what it changed")
            entries.append(text_entry("patch", "history", about, history.last_patch, PATCH_HEIGHTS))
    notes = [f"Bulk or formatting commits are left out: {', '.join(skipped)}."] if skipped else []
    if history.commits and _loses_track(last := history.commits[-1]):
        rewrite = code_span(last.id[:10])
        notes.append(f"Its history ends at {rewrite}, which rewrote the code around it too.")
    return Section(HEADING, entries, notes=notes)
