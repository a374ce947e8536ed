"""A few packs that nobody asked for, so that the first real ones find common work done."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from ctxd.context.pack import build_pack
from ctxd.context.request import DEFAULT_RECIPE, PackRequest, Recipe, Target
from ctxd.errors import CtxdError
from ctxd.index.snapshot import Snapshot
from ctxd.languages.catalog import CODE
from ctxd.model import CALLABLE_KINDS

FILES = 32
CPU_SECONDS = 0.5

_WITHOUT_GIT = Recipe({k: share for k, share in DEFAULT_RECIPE.shares.items() if k != "history"})


def warm_up(open_snapshot: Callable[[], AbstractContextManager[Snapshot]]) -> None:
    """They load the modules, base classes and libraries that most packs need."""
    ends = time.thread_time() + CPU_SECONDS
    with suppress(CtxdError):
        with open_snapshot() as snapshot:
            _ = snapshot.redactor  # commit messages need it, and its rules are slow to compile
            rows = snapshot.db.execute("SELECT path, language FROM files ORDER BY path")
            paths = [path for path, language in rows if language in CODE]
        for path in paths[:: len(paths) // FILES + 1] if len(paths) > FILES else ():
            if time.thread_time() > ends:
                return
            with open_snapshot() as snapshot:  # each anew, to leave the resolver to a request
                symbols = known.symbols if (known := snapshot.facts(path)) else []
                for symbol in [s for s in symbols if s.kind in CALLABLE_KINDS][-1:]:
                    build_pack(snapshot, PackRequest(Target(path, symbol.line)), _WITHOUT_GIT)
