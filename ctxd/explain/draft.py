"""An explanation whose model has yet to answer, whether ctxd asks that model or the client does."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from ctxd.config import Model
from ctxd.errors import NotFound
from ctxd.explain.answer import AnswerStream, Citation, Citations, printable
from ctxd.explain.chat import ModelFailure, cut_short
from ctxd.explain.conversation import Turn
from ctxd.explain.explanation import Explanation, Failure, Partial
from ctxd.explain.reasoning import Reasoning
from ctxd.index.snapshot import Snapshot

KEPT_PER_ASKER = 64

T = TypeVar("T")


class Draft:
    def __init__(
        self,
        explanation: Explanation,
        root: Path,
        redact: Callable[[str], str],
        keep: Callable[[str], None],
        server: Model | None,
    ) -> None:
        """`keep` is given the answer only if it arrives whole."""
        self.explanation = explanation
        self.server = server  # as it was when consent was checked, whatever the config says by now
        self._redact, self._keep = redact, keep
        self._citations = Citations(explanation.pack, root)
        self._stream = AnswerStream(redact, self._citations)
        self._reasoning = Reasoning()
        self._told: set[Citation] = set()

    def feed(self, text: str) -> str:
        return self._stream.feed(self._reasoning.skip(text))

    def partial(self, delta: str) -> Partial:
        """With the citations that are new in it, so that an answer has links before it is whole."""
        citations = [each for each in self._stream.cited if each not in self._told]
        self._told.update(citations)
        return Partial(delta, citations)

    @property
    def has_text(self) -> bool:
        return bool(self._stream.text().strip())

    def finish(self, failure: ModelFailure | None = None) -> tuple[str, Explanation]:
        """The last delta, and the finished explanation."""
        delta = self._stream.flush(complete=failure is None)
        explanation = replace(self.explanation, awaits=None)
        explanation.reasoning = self._redact(printable(self._reasoning.text)).strip()
        if (text := self._stream.text()).strip():
            explanation.written, explanation.citations = self._citations.mark(text)
            explanation.answer, explanation.source = explanation.written, "model"
        elif self._reasoning.is_unfinished:
            failure = failure or cut_short("the model stopped while it was still reasoning")
        else:
            failure = failure or cut_short("the model said nothing")
        if failure:
            message = self._redact(printable(failure.message))
            explanation.failure = Failure(failure.code, message, failure.hint)
        else:
            self._keep(text)
        return delta, explanation


class Asker:
    """What belongs to one connection, and goes when it does."""

    def __init__(self) -> None:
        self.unsaved_answers: dict[str, str] = {}  # by cache key
        self._drafts: dict[str, Draft] = {}

    def keep_unsaved(self, key: str, answer: str) -> None:
        _add(self.unsaved_answers, key, answer)

    def recall(self, turn: Turn, snapshot: Snapshot) -> Turn:
        """A turn as this connection may see it under today's scope and redaction."""
        answer = turn.answer or self.unsaved_answers.get(turn.cache_key, "")
        if answer and any(map(snapshot.scope.why_skipped, turn.quoted)):
            answer = ""
        redact = snapshot.redactor.redact_text
        return replace(turn, question=redact(turn.question), answer=redact(answer))

    def hold(self, draft: Draft) -> None:
        _add(self._drafts, draft.explanation.id, draft)

    def draft(self, id: str, *, release: bool = False) -> Draft:
        draft = self._drafts.pop(id, None) if release else self._drafts.get(id)
        if draft is None:
            raise NotFound(
                "No explanation with that id awaits an answer on this connection.",
                "Send ctxd/explain again.",
            )
        return draft


def _add(latest: dict[str, T], key: str, value: T) -> None:
    latest[key] = value
    for old in list(latest)[:-KEPT_PER_ASKER]:
        latest.pop(old, None)
