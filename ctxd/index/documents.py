"""Files as requests read them, and a bounded memory of the recent ones."""

import threading
from collections import OrderedDict

import msgspec
import zstandard

from ctxd.index import names
from ctxd.model import Facts, Redaction
from ctxd.workspace.text import Reading

CACHE_BYTES = 6 << 20  # of text; lines and facts take about five times that
DAMAGE = (zstandard.ZstdError, msgspec.DecodeError)

_decode_facts = msgspec.msgpack.Decoder(Facts).decode


class Document:
    """One version of one file, redacted. Each part is unpacked when it is first needed."""

    __slots__ = (
        "_facts",
        "_lines",
        "_names",
        "_packed_facts",
        "_packed_text",
        "digest",
        "packed_names",
        "reading",
        "redactions",
    )

    def __init__(
        self,
        digest: bytes,
        packed_names: bytes,
        facts: bytes,
        text: bytes,
        found: list[Redaction],
        reading: Reading | None,
    ) -> None:
        self.digest = digest
        self.packed_names = packed_names
        self.reading = reading
        self.redactions = found
        self._packed_facts = facts
        self._packed_text = text
        self._facts: Facts | None = None
        self._lines: list[str] | None = None
        self._names: set[str] | None = None

    def packed(self) -> "Document":
        """A copy for keeping: without its text, and with nothing unpacked."""
        return Document(self.digest, self.packed_names, self._packed_facts, b"", [], self.reading)

    @property
    def facts(self) -> Facts:
        if self._facts is None:
            self._facts = unpack_facts(self._packed_facts)
        return self._facts

    @property
    def names(self) -> set[str]:
        """Its tokens in the table `names`."""
        if self._names is None:
            self._names = names.unpack(self.packed_names)
        return self._names

    @property
    def lines(self) -> list[str]:
        if self._lines is None:
            self._lines = unpack_lines(self._packed_text)
        return self._lines

    @property
    def size(self) -> int:
        return zstandard.frame_content_size(self._packed_text) + 256


class DocumentCache:
    """Holds what is on disk, never unsaved text, with the stamp that the file had."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: OrderedDict[str, tuple[int, Document]] = OrderedDict()
        self._size = 0

    def get(self, path: str) -> tuple[int, Document] | None:
        with self._lock:
            if entry := self._entries.get(path):
                self._entries.move_to_end(path)
            return entry

    def put(self, path: str, stamp: int, document: Document) -> None:
        if document.reading:  # an .editorconfig can change its text, though not its stamp
            return
        with self._lock:
            self._size += document.size
            if old := self._entries.pop(path, None):
                self._size -= old[1].size
            self._entries[path] = stamp, document
            while self._size > CACHE_BYTES:
                _, (_, oldest) = self._entries.popitem(last=False)
                self._size -= oldest.size


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.decompress = zstandard.ZstdDecompressor().decompress


_per_thread = _PerThread()


def decompress(packed: bytes) -> bytes:
    """Making a decompressor takes longer than most uses of it, and threads cannot share one."""
    return _per_thread.decompress(packed)


def unpack_facts(packed: bytes) -> Facts:
    return _decode_facts(decompress(packed))


def unpack_lines(packed: bytes) -> list[str]:
    return unpack_text(packed).removesuffix("\n").split("\n")


def unpack_text(packed: bytes) -> str:
    return decompress(packed).decode(errors="replace")


def unpack_reading(packed: bytes | None) -> Reading | None:
    return msgspec.msgpack.decode(packed, type=Reading) if packed else None


def encoding_doubt(path: str, reading: Reading | None) -> str:
    remedy = "Set its `charset` in .editorconfig, or save it as UTF-8."
    return reading.doubt(path, remedy) if reading else ""


def unpack_redactions(packed: bytes | None) -> list[Redaction]:
    return msgspec.msgpack.decode(packed, type=list[Redaction]) if packed else []
