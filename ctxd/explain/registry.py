"""The modes and hooks in force. An edit that is not valid leaves the last good ones in force."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from ctxd.config import Settings
from ctxd.errors import BadConfig, BadRequest
from ctxd.explain.hooks import Hook, load_hooks
from ctxd.explain.modes import Modes, Origin, load_modes, prompt_text
from ctxd.explain.store import ConversationStore

_GRANT = "project prompts"


class ProjectPrompts(Struct):
    text: str
    digest: str
    approved: bool


class Definitions(NamedTuple):
    modes: Modes
    hooks: dict[str, Hook]
    project_prompts: ProjectPrompts | None = None
    problem: str | None = None

    def notices(self) -> list[str]:
        if self.problem:
            return [f"{self.problem} The last good modes are in force."]
        if self.project_prompts and not self.project_prompts.approved:
            return ["The prompt text in .mcpconfig is unused until you run `ctxd modes --approve`."]
        return []


class ModeSummary(Struct):
    name: str
    description: str
    origin: Origin


class ModeList(Struct, rename="camel", omit_defaults=True):
    modes: list[ModeSummary]
    problem: str | None = None
    project_prompts: ProjectPrompts | None = None


class Registry:
    def __init__(self, settings: Callable[[], Settings], store: ConversationStore) -> None:
        self._settings = settings
        self._store = store
        self._lock = threading.Lock()
        self._loaded_from: Settings | None = None
        self._definitions = Definitions(load_modes({}, {}, approved=False), {})

    def current(self) -> Definitions:
        with self._lock:
            if (settings := self._settings()) is not self._loaded_from:
                if self._loaded_from is None:  # the user's own, should the project's be bad
                    with suppress(BadConfig):
                        self._definitions = self._load(Settings(user=settings.user))
                try:
                    self._definitions = self._load(settings)
                except BadConfig as error:
                    self._definitions = self._definitions._replace(problem=str(error))
                self._loaded_from = settings
            return self._definitions

    def describe(self) -> ModeList:
        current = self.current()
        summaries = [ModeSummary(m.name, m.description, m.origin) for m in current.modes.values()]
        return ModeList(summaries, current.problem, current.project_prompts)

    def approve(self, digest: str | None) -> None:
        """Approve the project's prompt text that has this digest; None withdraws approval."""
        prompts = self.current().project_prompts
        if digest is not None and (prompts is None or prompts.digest != digest):
            raise BadRequest(
                "That is not the prompt text that .mcpconfig holds now.",
                "Read the current text with `ctxd modes`, and approve that.",
            )
        with self._lock:
            self._store.grant(_GRANT, digest)
            self._loaded_from = None

    def _load(self, settings: Settings) -> Definitions:
        prompts = None
        if text := prompt_text(settings.project.modes):
            digest = hashlib.sha256(text.encode()).hexdigest()
            prompts = ProjectPrompts(text, digest, approved=self._store.granted(_GRANT) == digest)
        approved = prompts is None or prompts.approved
        modes = load_modes(settings.project.modes, settings.user.modes, approved=approved)
        return Definitions(modes, load_hooks(settings.user.hooks), prompts)
