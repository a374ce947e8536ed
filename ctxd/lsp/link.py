"""The way to the daemon, which may die at any time without the editor noticing.

The next request then starts another, which is told of the editor and its open documents. A request
that was in flight is sent again where that is safe.
"""

import asyncio
import itertools
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import msgspec

from ctxd.client.client import environment_reply
from ctxd.client.launch import connect
from ctxd.wire import ENVIRONMENT, OVERLAY, Json, RequestId
from ctxd.wire.failures import raised_remotely
from ctxd.wire.frames import encode, frame
from ctxd.wire.replay import MAX_ATTEMPTS, interrupted, is_repeatable

_CREATE_PROGRESS = "window/workDoneProgress/create"
_REFRESH_LENSES = "workspace/codeLens/refresh"

_Texts = Callable[[], Mapping[str, str]]


class Editor(Protocol):
    """Where the daemon's notifications go, and its requests to the editor."""

    def pass_on(self, notification: bytes) -> None: ...

    async def create_progress(self, token: RequestId) -> None: ...

    async def refresh_lenses(self) -> None: ...


class DaemonLink:
    def __init__(self, root: Path, editor: Editor, capabilities: Json, texts: _Texts):
        """`texts` gives the open documents as they are now."""
        self._root = root
        self._editor = editor
        self._capabilities = capabilities
        self._texts = texts
        self._connection: _Connection | None = None
        self._connecting = asyncio.Lock()
        self._is_initialized = False

    async def request(self, method: str, params: object = None) -> Any:
        """The result, or a CtxdError. Cancelling the caller cancels the daemon's work."""
        for _ in range(MAX_ATTEMPTS):
            connection = await self.connect()
            connection.sync(self._texts())
            attempt = _Attempt(method, params, is_repeatable(method))
            if reply := await connection.exchange(attempt):
                if "error" in reply:
                    raise raised_remotely(reply["error"])
                return reply["result"]
            if not attempt.may_repeat:
                break
        raise interrupted(method)

    async def connect(self) -> "_Connection":
        async with self._connecting:
            if self._connection is None or not self._connection.is_open:
                link = await asyncio.to_thread(connect, self._root)
                streams = await asyncio.open_connection(sock=link)
                self._connection = _Connection(*streams, self._editor)
                # The daemon takes these in order, so nothing has to wait for its reply.
                self._connection.send(
                    id=0, method="initialize", params={"capabilities": self._capabilities}
                )
                if self._is_initialized:
                    self.notify("initialized")
            return self._connection

    def initialized(self) -> None:
        """From now on, each daemon may report its progress to the editor."""
        if not self._is_initialized:
            self._is_initialized = True
            self.notify("initialized")

    def notify(self, method: str) -> None:
        """Starts no daemon."""
        if self._connection:
            self._connection.send(method=method)


@dataclass
class _Attempt:
    method: str
    params: object
    may_repeat: bool
    reply: asyncio.Future[Json | None] = field(default_factory=asyncio.Future)

    @property
    def partial_result_token(self) -> object:
        return self.params.get("partialResultToken") if isinstance(self.params, dict) else None


class _Connection:
    """To one daemon, for as long as it lives."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, editor: Editor
    ) -> None:
        self._writer = writer
        self._editor = editor
        self._ids = itertools.count(1)
        self._attempts: dict[RequestId, _Attempt] = {}
        self._texts: dict[str, str] = {}  # as this daemon has them
        self._progress: set[RequestId] = set()  # the tokens of what has begun and not ended
        self._tasks = {asyncio.create_task(self._read(reader))}

    @property
    def is_open(self) -> bool:
        return not self._writer.is_closing()

    def send(self, **message: object) -> None:
        if self.is_open:
            self._writer.write(frame(encode(message)))

    def sync(self, texts: Mapping[str, str]) -> None:
        """Only requests need the texts, so typing alone costs the daemon nothing."""
        if texts != self._texts:
            for uri in {*texts, *self._texts}:
                if texts.get(uri) != self._texts.get(uri):
                    self.send(method=OVERLAY, params={"uri": uri, "text": texts.get(uri)})
        self._texts = dict(texts)

    async def exchange(self, attempt: _Attempt) -> Json | None:
        """The reply; None if the daemon died first."""
        request_id = next(self._ids)
        self.send(id=request_id, method=attempt.method, params=attempt.params)
        if not self.is_open:
            attempt.may_repeat = True  # it never arrived
            return None
        self._attempts[request_id] = attempt
        try:
            return await attempt.reply
        except asyncio.CancelledError:
            self.send(method="$/cancelRequest", params={"id": request_id})
            raise
        finally:
            del self._attempts[request_id]

    async def _read(self, reader: asyncio.StreamReader) -> None:
        try:
            with suppress(OSError, asyncio.IncompleteReadError):
                while True:
                    header = await reader.readuntil(b"\r\n\r\n")
                    self._take(await reader.readexactly(int(header.partition(b":")[2])))
        finally:
            self._writer.close()
            for token in self._progress:
                ended = {"token": token, "value": {"kind": "end"}}
                self._editor.pass_on(encode({"method": "$/progress", "params": ended}))
            for request_id in self._attempts:
                self._settle(request_id, None)

    def _take(self, body: bytes) -> None:
        message = msgspec.json.decode(body)
        if "method" not in message:
            self._settle(message["id"], message)
        elif message["method"] == ENVIRONMENT:
            self.send(**environment_reply(message))
        elif message["method"] in (_CREATE_PROGRESS, _REFRESH_LENSES):
            task = asyncio.create_task(self._ask_editor(message))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        elif message["method"] != "$/progress" or self._track_progress(**message["params"]):
            self._editor.pass_on(body)  # as it is: encoding it anew could outgrow a chunk's limit

    def _settle(self, request_id: RequestId, reply: Json | None) -> None:
        if (attempt := self._attempts.get(request_id)) and not attempt.reply.done():
            attempt.reply.set_result(reply)

    async def _ask_editor(self, request: Json) -> None:
        if request["method"] == _CREATE_PROGRESS:
            await self._editor.create_progress(request["params"]["token"])
        else:
            await self._editor.refresh_lenses()
        self.send(id=request["id"], result=None)

    def _track_progress(self, token: RequestId, value: object) -> bool:
        """Whether the editor should get it: it has had the last word on a cancelled request."""
        for attempt in self._attempts.values():
            if attempt.partial_result_token == token:
                attempt.may_repeat = False  # the editor would get the first part twice
                return True
        kind = value.get("kind") if isinstance(value, dict) else None
        if kind == "begin":
            self._progress.add(token)
        is_under_way = token in self._progress
        if kind == "end":
            self._progress.discard(token)
        return is_under_way
