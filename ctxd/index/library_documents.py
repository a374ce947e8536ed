"""Libraries' files, which take the same way in as the project's, but never enter its index."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import msgspec
import zstandard
from msgspec.structs import replace

from ctxd.index.documents import DAMAGE, Document, DocumentCache
from ctxd.index.jobs import Content, Job, Outcome, Policy, digest_of
from ctxd.index.store import code_edition
from ctxd.libraries import Source, cache
from ctxd.libraries.host import LARGEST_FILE
from ctxd.workspace import files


class LibraryDocuments:
    """Safe to use from any thread."""

    def __init__(self, policy: Policy, ask: Callable[[Job], Outcome]) -> None:
        self._policy = replace(policy, max_file_bytes=LARGEST_FILE)
        self._ask = ask
        self._recent = DocumentCache()

    def load(self, path: str, source: Source) -> Document | str:
        """Or why there is none."""
        known = self._recent.get(path)
        if known and known[0] == source.stamp != files.UNKNOWN:
            return known[1]
        try:
            data = source.store.read(source.path)
        except files.Skip as skip:
            return skip.reason
        except OSError as error:
            return files.why_unreadable(error)
        if len(data) > LARGEST_FILE:
            return f"it has over {LARGEST_FILE >> 20} MiB"
        shown = source.store.shown(source.path)
        job = Job(self._policy, shown, data, encoding="utf-8", is_library=True)
        # All that shapes the result, and nothing of the project's but its rules for redaction.
        shape = [self._edition, self._policy.patterns, self._policy.allow, job.path, data]
        key = digest_of(msgspec.msgpack.encode(shape))
        if (content := _stored(key)) is None:
            outcome = self._ask(job)
            if (content := outcome.content) is None:
                return outcome.skipped
            cache.put(key, msgspec.msgpack.encode(content))
        document = Document(key, b"", content.facts, content.text, content.redactions, None)
        self._recent.put(path, source.stamp, document)
        return document

    @cached_property
    def _edition(self) -> bytes:
        return digest_of(msgspec.msgpack.encode(code_edition()))


def _stored(key: bytes) -> Content | None:
    with suppress(*DAMAGE):
        if entry := cache.get(key):
            content = msgspec.msgpack.decode(entry, type=Content)
            for packed in (content.facts, content.text):
                zstandard.decompress(packed)  # checks its sum
            return content
    return None
