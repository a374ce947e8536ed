"""A process that brings the stored log up to HEAD."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

import apsw
import msgspec

from ctxd.errors import CtxdError
from ctxd.history import store
from ctxd.index import jobs
from ctxd.index.serving import serve
from ctxd.workspace.git import Repository


def _answer(message: bytes, out: IO[bytes]) -> None:
    policy = msgspec.msgpack.decode(message, type=jobs.Policy)
    # After a failure git is asked for each pack, which then names the cause.
    with suppress(CtxdError, apsw.Error, OSError):
        if repository := Repository.at(Path(policy.root)):
            store.update(Path(sys.argv[1]), repository, policy)
    jobs.send(out, None)


if __name__ == "__main__":
    serve(lambda: None, _answer)
