"""A project's notes and captures: plain data in and out, from any thread or process.

It holds nothing open, so nothing is lost with the process that uses it. All text is redacted here,
on its way in.
"""

import textwrap
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Literal, get_args

import apsw
import msgspec

from ctxd.captures import journal, savings
from ctxd.captures.capture_store import CaptureStore, number_of
from ctxd.captures.journal import Entry
from ctxd.captures.query import DEFAULT_ROWS, Answer, query
from ctxd.captures.search import DEFAULT_HITS, Hits, search
from ctxd.captures.store import open_store
from ctxd.captures.text import clip, one_line
from ctxd.config import Settings
from ctxd.errors import BadRequest, NotFound, TooLarge
from ctxd.redact import Redactor
from ctxd.storage.database import CannotWrite
from ctxd.storage.projects import data_dir

MAX_NOTE_CHARS = 8000
_FOUND_BYTES = 16_000


class Listing(msgspec.Struct):
    items: list[Entry]
    total: int


class Memory:
    def __init__(self, root: Path, settings: Callable[[], Settings]) -> None:
        self.root = root
        self.settings = settings

    @property
    def capture_store(self) -> CaptureStore:
        return CaptureStore(data_dir(self.root), self.settings().user.captures)

    @property
    def redactor(self) -> Redactor:
        return Redactor.of(self.settings())

    def remember(
        self, text: str, kind: Literal["note", "decision"] = "note", conversation: str = ""
    ) -> str:
        if not text.strip():
            raise BadRequest("The note is empty.", "Give the text to remember.")
        if len(text) > MAX_NOTE_CHARS:
            raise TooLarge(
                f"The note has {len(text):,} characters; the limit is {MAX_NOTE_CHARS:,}.",
                "Shorten it, or keep it with `ctxd capture`.",
            )
        with self._store() as db:
            return f"m{journal.add(db, kind, self.clean(text), self.clean(conversation))}"

    def record(self, conversation: str | None, function: str = "", question: str = "") -> None:
        """Add to the trail of what was looked at and asked."""
        within = self.clean(conversation or "")
        with suppress(CannotWrite), self._store() as db, db:  # no answer fails for its sake
            if function:
                journal.add(db, "function", self.clean(function)[:MAX_NOTE_CHARS], within)
            if question:
                journal.add(db, "question", clip(self.clean(question), MAX_NOTE_CHARS), within)

    def resume(self, words: str = "", conversation: str = "") -> str:
        """The digest, or with `words`, the entries that have them."""
        self.capture_store.expire()
        with self._store() as db:
            if not words.strip():
                return journal.resume(db, self.clean(conversation))
            entries, total = journal.find(db, words, limit=10)
        room = _FOUND_BYTES // max(len(entries), 2)
        lines = [f"[{entry.id}] {entry.kind}: {clip(entry.text, room)}" for entry in entries]
        return "\n".join([f"{len(entries)} of {total:,} found.", *lines])

    def entries(self, kind: journal.Kind | None, limit: int, conversation: str = "") -> Listing:
        self.capture_store.expire()
        kinds = [kind] if kind else get_args(journal.Kind)
        with self._store() as db:
            items = journal.latest(db, kinds, -1, conversation)
        return Listing(items[:limit], len(items))

    def forget(self, ids: list[str] | None) -> int:
        """Delete these entries, or with None, all that there is. Returns how many went."""
        with self._store() as db, db:
            known = {entry.id for entry in journal.latest(db, get_args(journal.Kind), -1)}
            if missing := [id_ for id_ in ids or () if id_ not in known]:
                raise NotFound(
                    f"Nothing was deleted: there is no {one_line(', '.join(missing), 100)}.",
                    "`ctxd memory` lists the ids.",
                )
            doomed = known if ids is None else set(ids)
            for id_ in doomed:
                if number := number_of(id_, "c"):
                    self.capture_store.remove(db, number)
                db.execute("DELETE FROM entries WHERE id = ?", (number_of(id_, "m"),))
            if ids is None:
                db.execute("DELETE FROM usage")
        return len(doomed)

    def forget_conversation(self, conversation: str) -> None:
        """Its trail goes; its notes and captures are the project's."""
        trail = "DELETE FROM entries WHERE kind IN ('function', 'question') AND conversation = ?"
        with self._store() as db:
            db.execute(trail, (self.clean(conversation),))

    def search(self, capture_id: str, words: str, limit: int = DEFAULT_HITS) -> Hits:
        with self.capture_store.open(capture_id) as capture:
            hits = search(capture, capture_id, words, limit)
        self.count("search", 0, f"{words} --capture {capture_id}", hits.text)
        return hits

    def query(
        self,
        capture_id: str,
        sql: str,
        limit: int = DEFAULT_ROWS,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> Answer:
        try:
            with self.capture_store.open(capture_id) as capture:
                answer = query(capture, sql, limit, cancelled)
        except (BadRequest, TooLarge) as error:
            self.count("query", 0, f"{capture_id} {sql}", str(error))  # a mistake is paid for too
            raise
        self.count("query", 0, f"{capture_id} {sql}", answer.text)
        return answer

    def recent_captures(self, about: str = "", max_chars: int = 3000) -> str:
        """As Markdown: the latest captures' records that mention `about`, or else their digests."""
        capture_store = self.capture_store
        latest = capture_store.latest(3)
        mentions = []
        for capture_id, digest in latest:
            with suppress(NotFound), capture_store.open(capture_id, renew=False) as capture:
                hits = search(capture, capture_id, about, limit=3)
                if hits.is_exact:
                    mentions.append(f"{digest.splitlines()[0]}\n{hits.text}")
        text = "\n\n".join(mentions or [digest for _, digest in latest])
        # Indented, so that nothing in an output can end its block.
        return clip(textwrap.indent(text, "    "), max_chars)

    def net_savings(self) -> savings.Savings:
        with self._store() as db:
            return savings.total(db)

    def count(self, action: str, raw_bytes: int, request: str, reply: str) -> None:
        with suppress(CannotWrite), self._store() as db:
            savings.count(db, action, raw_bytes, request, reply)

    def _store(self) -> AbstractContextManager[apsw.Connection]:
        return open_store(data_dir(self.root))

    def clean(self, text: str) -> str:
        return self.redactor.redact_text(text.encode(errors="replace").decode()).strip()
