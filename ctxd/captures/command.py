"""A command's output is never lost: what cannot be kept is passed through."""

import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from ctxd.captures import pass_through
from ctxd.captures.process import Process
from ctxd.captures.source import MAX_INPUT_BYTES, Source
from ctxd.config import load_project, load_user
from ctxd.errors import BadConfig, CtxdError
from ctxd.redact import Redactor
from ctxd.wire.failures import system_failure


class Captured(msgspec.Struct, rename="camel"):
    id: str  # empty if it could not be kept
    text: str
    is_digest: bool  # else the text is the whole output
    raw_bytes: int
    outcome: str = ""  # how the command ended
    status: int = 0
    warning: str = ""  # for stderr: what the text itself does not say


class Rewindable:
    """Blocks that can be read a second time. They are not redacted, so they stay in memory."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._rest = iter(blocks)
        self._held = deque[bytes]()
        self._size = 0

    def __iter__(self) -> Iterator[bytes]:
        for block in self._rest:
            if self._size <= MAX_INPUT_BYTES:
                self._held.append(zlib.compress(block, 1))
            self._size += len(block)
            yield block

    def again(self) -> Iterator[bytes]:
        while self._held:
            yield zlib.decompress(self._held.popleft())
        yield from self._rest


def unkept(
    process: Process,
    blocks: Iterable[bytes],
    redactor: Redactor,
    format: str,
    cause: CtxdError | OSError,
) -> Captured:
    source = Source(blocks)
    text = pass_through.whole(source, redactor, format)
    outcome = process.finish()
    why = system_failure(cause) if isinstance(cause, OSError) else cause
    warning = " ".join([f"The output was not kept. {why}", *source.notes, process.warning]).strip()
    return Captured("", text, False, source.size, outcome, process.status, warning)


def surviving_redactor(root: Path | None) -> Redactor:
    """The built-in rules, and the patterns of whichever settings can still be read."""
    patterns: tuple[str, ...] = ()
    redactor = Redactor()
    with suppress(BadConfig):
        if root:
            wanted = load_project(root).redact.patterns
            redactor, patterns = Redactor(wanted), wanted
    with suppress(BadConfig):
        user = load_user().redact
        redactor = Redactor((*patterns, *user.patterns), user.allow)
    return redactor
