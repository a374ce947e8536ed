"""A project's conversations: finding, changing and deleting them, one writer at a time for each."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from msgspec import Struct

from ctxd.errors import BadRequest, NotFound
from ctxd.explain.conversation import IDLE_SECONDS, Conversation, Switch
from ctxd.explain.hooks import HookRunner
from ctxd.explain.registry import Registry
from ctxd.explain.store import ConversationStore

_ID = re.compile(r"[A-Za-z0-9._-]{1,100}")


class TurnView(Struct):
    question: str
    answer: str
    mode: str
    path: str
    line: int
    name: str
    time: float


class ConversationView(Struct, omit_defaults=True):
    id: str
    mode: str
    locked: bool
    updated: float
    title: str
    switches: list[Switch]
    turns: list[TurnView] | None = None


def view(conversation: Conversation, turns: list[TurnView] | None = None) -> ConversationView:
    return ConversationView(
        conversation.id,
        conversation.mode,
        conversation.locked,
        conversation.updated,
        next((turn.name or turn.path for turn in conversation.turns), ""),
        conversation.switches,
        turns,
    )


class Conversations:
    def __init__(
        self,
        store: ConversationStore,
        registry: Registry,
        hooks: HookRunner,
        clock: Callable[[], float],
    ) -> None:
        self._store, self._registry, self._hooks, self._clock = store, registry, hooks, clock
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._locks_lock = threading.Lock()

    def get(self, id: str) -> Conversation:
        if conversation := self._store.conversation(_checked(id)):
            return conversation
        raise NotFound(f"There is no conversation {id!r}.", "`ctxd conversations` lists them.")

    def all(self) -> list[ConversationView]:
        return [view(conversation) for conversation in self._store.conversations()]

    @contextmanager
    def opened(self, id: str | None) -> Iterator[Conversation]:
        """A copy to change, which only `save` keeps. Without an id, one that stands alone."""
        if id is None:
            yield self._begun("")
            return
        with self._lock_of(id):
            yield self._store.conversation(id) or self._begun(id)

    def save(self, conversation: Conversation, switch: Switch | None = None) -> None:
        """Keep a change that the user made just now."""
        if not conversation.id:
            return
        now, switched = self._clock(), switch if switch and not switch.suppressed else None
        if 0 < (spent := now - conversation.updated) < IDLE_SECONDS:
            self._store.add_dwell(switched.from_ if switched else conversation.mode, spent)
        conversation.updated = now
        self._store.save(conversation)
        if switched:
            self._hooks.run(self._registry.current().hooks, conversation.id, switched)

    def set(self, id: str, mode: str | None, locked: bool | None) -> ConversationView:
        with self.opened(id) as conversation:
            self.save(conversation, conversation.set(mode, locked, self._clock()))
            return view(conversation)

    def add_answer(self, id: str, turn_id: str, answer: str, suggestion: str) -> None:
        with self._lock_of(id):
            conversation = self._store.conversation(id)
            if conversation is None:  # deleted while the model was answering
                return
            for turn in conversation.turns:
                if turn.id == turn_id:
                    turn.answer, conversation.suggestion = answer, suggestion
            self.save(conversation)

    def delete(self, id: str) -> Conversation:
        with self._lock_of(id):
            conversation = self.get(id)
            self._store.delete(id)
            return conversation

    def _begun(self, id: str) -> Conversation:
        return Conversation(id, self._registry.current().modes, self._clock())

    def _lock_of(self, id: str) -> threading.Lock:
        with self._locks_lock:
            return self._locks.setdefault(_checked(id), threading.Lock())


def _checked(id: str) -> str:
    if not _ID.fullmatch(id):
        raise BadRequest(
            "That is not a conversation's id.", "Use 1 to 100 letters, digits, '.', '_' and '-'."
        )
    return id
