"""What a handler is given: its request (`Request`) and its connection (`Session`)."""

import os
import queue
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any, TypeVar

from ctxd.daemon.channel import Message
from ctxd.errors import Cancelled, CtxdError, OutOfScope
from ctxd.index.overlays import Overlays
from ctxd.index.snapshot import Snapshot
from ctxd.project import Project
from ctxd.wire import ENVIRONMENT, Json, uris
from ctxd.wire.positions import Encoding

_PROGRESS_SECONDS = 0.1
_ASK_SECONDS = 5.0
_WARNING, _INFO = 2, 3

T = TypeVar("T")


class Session:
    """One connection. Its unsaved text is its own, and goes when it does."""

    def __init__(self, project: Project, send: Callable[[Json], None]) -> None:
        self.project = project
        self.send = send  # from any thread; blocks while the client is behind
        self.overlays = Overlays()
        self.encoding: Encoding = "utf-16"
        self.initialize_params: Json = {}  # stays empty for a client that is not an editor
        self.cleanup = ExitStack()  # unwound when the connection ends
        self.ended = threading.Event()
        self._asked: dict[object, queue.SimpleQueue[Any]] = {}
        self._states: dict[object, Any] = {}
        self._making = threading.RLock()
        self._warned_of: CtxdError | None = None

    def state(self, make: Callable[["Session"], T]) -> T:
        """This connection's one `make(session)`, made at first use."""
        if make not in self._states:
            with self._making:
                if make not in self._states:
                    self._states[make] = make(self)
        state: T = self._states[make]
        return state

    def notify(self, method: str, params: object) -> None:
        self.send({"method": method, "params": params})

    def warn(self, message: str) -> None:
        self.notify("window/showMessage", {"type": _WARNING, "message": message})

    def inform(self, message: str) -> None:
        self.notify("window/showMessage", {"type": _INFO, "message": message})

    def warn_of_broken_settings(self) -> None:
        """Once per mistake. Without earlier settings to go on with, requests fail instead."""
        self.project.refresh()
        problem = self.project.settings_problem
        if problem and problem is not self._warned_of and self.project.has_settings:
            self._warned_of = problem
            self.warn(f"{problem} Until it is mended, the last valid settings apply.")

    def ask(self, method: str, params: object) -> Any:
        """The client's answer; None if it refuses or is slow."""
        request_id = os.urandom(8).hex()
        answer = self._asked[request_id] = queue.SimpleQueue()
        self.send({"id": request_id, "method": method, "params": params})
        try:
            return None if self.ended.is_set() else answer.get(timeout=_ASK_SECONDS)
        except queue.Empty:
            return None
        finally:
            del self._asked[request_id]

    def take_response(self, response: Message) -> None:
        if answer := self._asked.get(response.id):
            answer.put(response.result)

    def end(self) -> None:
        self.ended.set()
        for answer in list(self._asked.values()):
            answer.put(None)

    def path_of(self, uri: str) -> str:
        """The root-relative path of a document."""
        path = uris.path_of(uri)
        relative = uris.inside(self.project.root, path)
        if relative is None:
            raise OutOfScope(
                f"{path} is outside the project at {self.project.root}.",
                "Open its own project to ask about it.",
            )
        return relative

    def uri_of(self, path: str) -> str:
        return (self.project.root / path).as_uri()


class Request:
    """One request."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.project = session.project
        self.cancelled = threading.Event()  # by $/cancelRequest, or because the client left
        self.has_sent = False  # a part of its answer

    def snapshot(self) -> AbstractContextManager[Snapshot]:
        return self.project.snapshot(self.session.overlays, self.cancelled)

    def environment(self, name: str) -> str | None:
        """A variable as the client that asks has it; the daemon's own are some other client's."""
        value = self.session.ask(ENVIRONMENT, {"name": name})
        return value if isinstance(value, str) else None

    def check_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled

    def send_partial(self, token: int | str, value: object) -> None:
        """Blocks while the client is behind, and raises Cancelled once nobody wants the rest."""
        self.check_cancelled()
        self.has_sent = True
        self.session.notify("$/progress", {"token": token, "value": value})

    def wait_for_index(self, *, current: bool = False) -> None:
        """Wait for the first indexing or, if `current`, until the index agrees with the disk."""
        for done, total in self.project.catch_up(current=current, every=_PROGRESS_SECONDS):
            self.check_cancelled()
            if not self.session.initialize_params:  # an editor has LSP's own progress
                self.session.notify("ctxd/indexing", {"done": done, "total": total})

    def wait_for_saves(self) -> None:
        """Until the index has all that was saved. That takes a scan only if events cannot tell."""
        self.wait_for_index(current=not self.project.index.has_heard_all())

    def wait_for_graph(self) -> None:
        """Wait until every file's links are stored. Only `graph.popularity` is better for it."""
        while not self.project.graph.wait(_PROGRESS_SECONDS):
            self.check_cancelled()
