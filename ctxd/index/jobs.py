"""What the daemon and its workers say to each other."""

import hashlib
from functools import lru_cache
from typing import IO, TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from ctxd.model import Redaction
from ctxd.workspace.text import Reading

if TYPE_CHECKING:
    from ctxd.redact import Redactor

GREETING = b"ctxd worker ready\n"  # a site hook may print other lines first


class Policy(Struct, frozen=True, array_like=True):
    """All the settings that shape what is stored. When it changes, the index is built anew."""

    root: str
    patterns: tuple[str, ...]
    allow: tuple[str, ...]
    max_file_bytes: int

    def redactor(self) -> "Redactor":
        return _redactor(self.patterns, self.allow)


class Job(Struct, array_like=True, gc=False):
    policy: Policy
    path: str
    data: bytes | None = None  # stands in for the file on disk
    encoding: str | None = None  # of `data`, where it is known
    known: bytes = b""  # the digest of a text that need not be parsed again
    to_store: bool = False  # asks for the rows that only the database needs
    unparsed: str = ""  # why the file is to be read as plain text
    is_library: bool = False


class Content(Struct, array_like=True, gc=False):
    """A file after redaction."""

    language: str
    text: bytes  # compressed
    facts: bytes  # compressed
    redactions: list[Redaction]
    unparsed: str
    packed_names: bytes  # `names`, compressed
    names: str = ""
    passages: list[Any] = []
    reading: Reading | None = None  # unless it is plain UTF-8


class Outcome(Struct, array_like=True, gc=False):
    """One of: gone, skipped, parsed into `content`, or else the same as `Job.known`."""

    stamp: int = 0
    digest: bytes = b""
    content: Content | None = None
    skipped: str = ""
    gone: bool = False


def digest_of(source: bytes) -> bytes:
    return hashlib.sha256(source).digest()[:16]


def send(pipe: IO[bytes], message: object) -> None:
    data = msgspec.msgpack.encode(message)
    pipe.write(len(data).to_bytes(4) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """Raises EOFError once the other side has gone."""
    size = int.from_bytes(pipe.read(4))
    data = pipe.read(size)
    if not data or len(data) < size:
        raise EOFError
    return data


@lru_cache(maxsize=1)
def _redactor(patterns: tuple[str, ...], allow: tuple[str, ...]) -> "Redactor":
    from ctxd.redact import Redactor

    return Redactor(patterns, allow)
