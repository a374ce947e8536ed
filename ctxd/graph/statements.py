"""What frameworks state about the project, kept between requests and across restarts.

What rests on unsaved text is kept apart, in memory, for requests that have the very same text.
"""

import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import zstandard
from msgspec import msgpack

from ctxd import paths
from ctxd.frameworks import Application
from ctxd.graph import store
from ctxd.graph.statement_batches import Stage, State, brought_up_to_date, joined
from ctxd.index.documents import DAMAGE
from ctxd.index.snapshot import Snapshot
from ctxd.index.store import Version, version_of

FILE_NAME = "frameworks.zst"

# The start of a `State`, and the paths of its documents.
_Saved = tuple[Version, int, set[str], list[Stage], bytes, bool, list[str]]


class _Memory:
    def __init__(self) -> None:
        self.lock = threading.Lock()  # so that two requests do not both read everything
        self.state: State | None = None
        self.saved: State | None = None
        self.edited: tuple[object, Application] | None = None


def application(snapshot: Snapshot) -> Application:
    if not snapshot.complete:  # it would be half true, and be read anew for each request
        return Application((), (), has_tests=False)
    memory = _memory(snapshot.root)
    version = version_of(snapshot.db)
    with memory.lock:
        if memory.state is None:
            memory.state = memory.saved = _load(snapshot, version)
        state = memory.state
        if state and (state.version.origin != version.origin or state.version > version):
            state = None
        if state and state.version == version and not snapshot.unsaved:
            return state.application
        edits = version, [(p, d.digest) for p in snapshot.unsaved if (d := snapshot.document(p))]
        if memory.edited and memory.edited[0] == edits:
            return memory.edited[1]
        state = brought_up_to_date(snapshot, state, version)
        if snapshot.quiet or not snapshot.changed_on_disk(state.documents):
            memory.edited = (edits, state.application) if snapshot.unsaved else None
            memory.state = memory.state if snapshot.unsaved else state
        return state.application


def prepare(snapshot: Snapshot) -> None:
    """So that the next question finds the work done, also after a restart."""
    memory = _memory(snapshot.root)
    with memory.lock:
        if memory.state and not snapshot.libraries.holds(memory.state.libraries):
            memory.state = memory.edited = None
    application(snapshot)
    if (state := memory.state) and state is not memory.saved:
        saved: _Saved = *state[:6], list(state.documents)
        packed = zstandard.compress(msgpack.encode([store.edition(), saved]))
        draft = _file(snapshot).with_suffix(".new")
        draft.touch(mode=0o600)
        draft.write_bytes(packed)
        draft.replace(_file(snapshot))
        memory.saved = state


@lru_cache(maxsize=2)
def _memory(root: Path) -> _Memory:
    return _Memory()


def _file(snapshot: Snapshot) -> Path:
    return paths.cache_dir(snapshot.root) / FILE_NAME


def _load(snapshot: Snapshot, version: Version) -> State | None:
    with suppress(OSError, *DAMAGE):
        packed = zstandard.decompress(_file(snapshot).read_bytes())
        edition, saved = msgpack.decode(packed, type=tuple[bytes, _Saved])
        then, _, _, stages, libraries, has_tests, read = saved
        if (edition, then) == (store.edition(), version) and snapshot.libraries.holds(libraries):
            return State(*saved[:6], snapshot.as_indexed(read), joined(stages, has_tests=has_tests))
    return None
