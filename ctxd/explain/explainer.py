"""One turn of explaining: settle the mode, gather the pack, and prepare what a model is to get.

Nothing goes to a model off this machine without consent, and no answer that quotes unsaved text,
or builds on one that does, is written to disk.
"""

import hashlib
import re
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from ctxd import graph, paths
from ctxd.config import Settings, UserConfig
from ctxd.context import Branch, CapturedText, Depth, PackRequest, Recipe, has_stack_trace
from ctxd.errors import NotFound, TooLarge
from ctxd.explain.anchors import Anchor, anchor_of, gone
from ctxd.explain.answer import printable
from ctxd.explain.cache import AnswerCache
from ctxd.explain.conversation import Conversation, Turn
from ctxd.explain.conversations import Conversations, ConversationView, TurnView, view
from ctxd.explain.draft import Asker, Draft
from ctxd.explain.explanation import Ask, Explanation
from ctxd.explain.hooks import HookRunner
from ctxd.explain.modes import DEFAULT_MODE
from ctxd.explain.prompt import Style
from ctxd.explain.registry import Registry
from ctxd.explain.statistics import Statistics, gather_statistics
from ctxd.explain.store import ConversationStore
from ctxd.explain.subject import Subject, recipient_of
from ctxd.index.snapshot import Snapshot
from ctxd.storage.database import CannotWrite
from ctxd.storage.projects import data_dir
from ctxd.workspace.text import unify_line_ends

if TYPE_CHECKING:
    from ctxd.captures import Memory

LONGEST_QUESTION = 100_000
NO_VARIANT = "no model"

_SUGGESTION = re.compile(r"^\W*Suggested mode:\W*([\w-]+)\W*\Z", re.IGNORECASE | re.MULTILINE)


class Explainer:
    def __init__(
        self,
        root: Path,
        settings: Callable[[], Settings],
        memory: Callable[[], "Memory"],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._root, self._settings, self._memory, self._clock = root, settings, memory, clock
        self._store = ConversationStore(data_dir(root) / "conversations.db")
        self._cache = AnswerCache(paths.cache_dir(root) / "model-answers")
        self._hooks = HookRunner(root)
        self.registry = Registry(settings, self._store)
        self.conversations = Conversations(self._store, self.registry, self._hooks, clock)

    def close(self) -> None:
        self._hooks.close()
        self._store.close()

    def recipe(self, mode: str | None, depth: Depth | None, question: str = "") -> Recipe:
        """What an explanation that stands alone would gather."""
        alone = Conversation("", self.registry.current().modes, self._clock())
        alone.steer(mode, question, _signals_in(question), self._clock())
        return Recipe(alone.modes[alone.mode].shares, depth or "normal")

    def begin(
        self, snapshot: Snapshot, request: PackRequest, ask: Ask, asker: Asker
    ) -> Explanation | Draft:
        """The explanation, or a draft of it where a model is to answer."""
        if len(request.question) > LONGEST_QUESTION:
            raise TooLarge(
                f"The question is longer than {LONGEST_QUESTION:,} characters.",
                "Shorten it, or keep a long log with `ctxd capture` and ask in debug mode.",
            )
        user, redact = self._settings().user, snapshot.redactor.redact_text
        question = redact(printable(unify_line_ends(request.question)).replace("\xa0", " ")).strip()
        subject = Subject(snapshot, replace(request, question=question))
        with self.conversations.opened(ask.conversation) as conversation:
            if conversation.has_lapsed(self._clock()) and not (ask.mode or ask.preview):
                return self._ask_to_resume(conversation, subject, ask)
            signals = _signals(conversation, subject)
            switch = conversation.steer(ask.mode, question, signals, self._clock())
            explanation = self._compose(conversation, subject, ask, asker, user)
            if switch and (conversation.id or switch.trigger != "explicit"):
                explanation.switch = switch
                explanation.notices.insert(0, str(switch))
            if ask.preview or explanation.awaits:
                return explanation
            turn = self._record(conversation, subject, explanation)
        if explanation.sent is None or explanation.failure:
            return explanation
        keep = partial(self._keep, ask.conversation, turn, asker if explanation.unsaved else None)
        draft = Draft(explanation, self._root, redact, keep, user.model)
        cached = asker.unsaved_answers.get(turn.cache_key) or self._cache.get(turn.cache_key)
        if ask.fresh or not cached:
            return draft
        draft.feed(cached)
        return replace(draft.finish()[1], source="cache")

    def last_subject(self, id: str, snapshot: Snapshot) -> Anchor | Branch | None:
        """What the last turn was about. None before the first."""
        if not (turns := self.conversations.get(id).turns):
            return None
        if (last := turns[-1]).anchor:
            return last.anchor
        return _anchor_by_name(snapshot, last) if last.path else Branch(last.name or None)

    def transcript(self, id: str, snapshot: Snapshot, asker: Asker) -> ConversationView:
        conversation = self.conversations.get(id)
        turns = [asker.recall(turn, snapshot) for turn in conversation.turns]
        return view(conversation, msgspec.convert(turns, list[TurnView], from_attributes=True))

    def forget(self, id: str) -> None:
        """Delete a conversation and all that was made from it."""
        conversation = self.conversations.delete(id)
        self._cache.forget(turn.cache_key for turn in conversation.turns)
        self._memory().forget_conversation(id)

    def consent(self, destination: str, *, allow: bool) -> None:
        self._store.grant(f"send to {destination}", "yes" if allow else None)

    def has_consent(self, destination: str) -> bool:
        return self._store.granted(f"send to {destination}") is not None

    def rate(self, id: str | None, rating: str | None) -> None:
        """Without an id, the latest answer."""
        if not self._store.rate(id, rating):
            raise NotFound("There is no such answer to rate.", "Ask for an explanation first.")

    def statistics(self) -> Statistics:
        return gather_statistics(self._store, self.registry.current().modes)

    def _compose(
        self, conversation: Conversation, subject: Subject, ask: Ask, asker: Asker, user: UserConfig
    ) -> Explanation:
        mode = conversation.modes[conversation.mode]
        if "captures" in mode.shares and (text := self._memory().recent_captures(subject.name)):
            subject.request = replace(
                subject.request, captures=(CapturedText("recent output", text),)
            )
        if recipient := recipient_of(ask.model, user.model):
            style = Style(
                ask.depth,
                ask.language or user.explain.language,
                ask.locale,
                list(conversation.modes) if user.explain.suggest_modes and conversation.id else [],
            )
            variant = self._variant(conversation)
            history = subject.history(conversation, asker)
            explanation = subject.for_model(mode, variant, style, history, recipient)
            if explanation.sent and not recipient.local and not ask.preview:
                explanation.awaits = None if self.has_consent(recipient.destination) else "consent"
        else:
            explanation = subject.from_structure(mode, ask.depth)
        explanation.notices += self.registry.current().notices()
        explanation.anchors = subject.anchors(explanation.pack) if ask.anchors else []
        return explanation

    def _ask_to_resume(self, conversation: Conversation, subject: Subject, ask: Ask) -> Explanation:
        explanation = subject.from_structure(conversation.modes[conversation.mode], ask.depth)
        self.conversations.save(conversation)  # so that it is asked once
        question = (
            f"This conversation has been idle in {conversation.mode} mode for over two hours. "
            f"Ask again to go on in it, or choose {DEFAULT_MODE} mode to end it."
        )
        return replace(
            explanation, awaits="resume", notices=[question], conversation=view(conversation)
        )

    def _record(self, conversation: Conversation, subject: Subject, told: Explanation) -> Turn:
        turn = subject.turn(told, self._clock())
        if told.sent:
            sent = msgspec.json.encode([told.sent.destination, told.sent.model, told.sent.messages])
            turn.cache_key = hashlib.sha256(sent).hexdigest()
        conversation.add(turn)
        try:
            self.conversations.save(conversation, told.switch)
        except CannotWrite as error:
            told.notices.append(f"This turn was not kept: {error}")
        told.conversation = view(conversation) if conversation.id else None
        variant = self._variant(conversation) if told.sent else NO_VARIANT
        with suppress(CannotWrite):
            self._store.count_use(turn.id, turn.mode, variant)
        function = f"{turn.place} {turn.name}".rstrip()
        self._memory().record(conversation.id or None, function, turn.question)
        return turn

    def _keep(
        self, conversation: str | None, turn: Turn, private_to: Asker | None, answer: str
    ) -> None:
        if private_to:
            private_to.keep_unsaved(turn.cache_key, answer)
        else:
            self._cache.put(turn.cache_key, answer)
        if conversation:
            suggested = self._settings().user.explain.suggest_modes and _SUGGESTION.search(answer)
            suggestion = suggested[1].lower() if suggested else ""
            lasting = "" if private_to else answer
            with suppress(CannotWrite):
                self.conversations.add_answer(conversation, turn.id, lasting, suggestion)

    def _variant(self, conversation: Conversation) -> str:
        mode = conversation.modes[conversation.mode]
        return mode.variant(self._installation) if mode.variants else "default"

    @cached_property
    def _installation(self) -> str:
        """A random id that never leaves this machine."""
        file = paths.private_dir(paths.data_home()) / "installation-id"
        if not file.exists():
            file.write_text(uuid.uuid4().hex, "ascii")
        return file.read_text("ascii")


def _anchor_by_name(snapshot: Snapshot, turn: Turn) -> Anchor:
    """For a turn that 0.1 stored."""
    found = graph.resolver(snapshot).find(turn.name, turn.path) if turn.name else []
    if not found:
        raise gone(turn.path, turn.name or "That code")
    return anchor_of(snapshot, min(found, key=lambda d: abs(d.symbol.line - turn.line)))


def _signals_in(question: str) -> set[str]:
    return {"@stack-trace"} if has_stack_trace(question) else set()


def _signals(conversation: Conversation, subject: Subject) -> set[str]:
    signals = _signals_in(subject.request.question)
    had_diff = any(turn.had_diff for turn in conversation.turns_in_mode())
    if had_diff and not subject.has_diff():
        signals.add("@committed")
    return signals
