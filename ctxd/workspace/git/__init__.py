"""Reading a git repository that cannot be trusted.

Invariant: no command that reads objects, the index or the work tree sees the repository's config
or hooks. Each runs in an empty repository of ctxd's own that borrows the project's objects. There,
no filter, textconv, fsmonitor, signature check or promisor remote is defined, so none can run,
whatever git learns to configure next. Only `rev-parse` and `config`, which read refs and settings,
run in the real one.

Everything returned here is raw: the caller checks scope and redacts.
"""

from ctxd.workspace.git.checkout import Checkout, Commit, Lines
from ctxd.workspace.git.process import GitFailed
from ctxd.workspace.git.repository import ForeignRepository, Repository, version_of

__all__ = [
    "Checkout",
    "Commit",
    "ForeignRepository",
    "GitFailed",
    "Lines",
    "Repository",
    "version_of",
]
