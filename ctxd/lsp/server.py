"""The language server: one editor's life cycle, and the order in which its messages are taken.

Every request gets exactly one reply, and every failure has the shape that docs/json-rpc.md gives.
"""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import suppress
from pathlib import Path
from traceback import print_tb
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from ctxd import __version__
from ctxd.errors import BadRequest, Cancelled, CtxdError
from ctxd.lsp.documents import OpenDocuments
from ctxd.lsp.link import DaemonLink
from ctxd.lsp.protocol import CtxdProtocol, create_converter
from ctxd.lsp.stdio import EditorWriter, FindRoot, Unreadable
from ctxd.wire import STOP, Json, RequestId
from ctxd.wire.failures import Internal, NotInitialized, ShutDown, UnknownMethod, error_response
from ctxd.wire.frames import Oversized, encode

_LINGER_SECONDS = 3.0
_ASK_SECONDS = 5.0

Handler = Callable[["CtxdServer", Any], Awaitable[object]]


class CtxdServer(LanguageServer):
    protocol: CtxdProtocol
    root: Path  # these three are set by `initialize`
    daemon: DaemonLink
    documents: OpenDocuments

    def __init__(self, writer: EditorWriter, find_root: FindRoot) -> None:
        super().__init__(
            "ctxd",
            __version__,
            types.TextDocumentSyncKind.Full,
            protocol_cls=CtxdProtocol,
            converter_factory=create_converter,
        )
        self.protocol.set_writer(writer, include_headers=False)
        self.is_initialized = False
        self.explaining: asyncio.Task[None] | None = None
        self._writer = writer
        self._find_root = find_root
        self._is_shut_down = False
        self._requests: set[asyncio.Task[Any]] = set()

    def serve(self, messages: Iterator[Json | Unreadable]) -> int:
        logging.getLogger("pygls").setLevel(logging.CRITICAL)  # its log would quote the messages
        asyncio.run(self._take_all(messages))
        return 0 if self._is_shut_down else 1

    def answer(self, method: str, handler: Handler, options: object = None) -> None:
        """Make `handler` the feature for the requests of a method."""
        self.feature(method, options)(self.as_request(method, handler))

    def as_request(
        self, method: str, handler: Handler
    ) -> Callable[[Any], Coroutine[Any, Any, object]]:
        async def run(params: Any) -> object:
            task = asyncio.current_task()
            assert task
            self._requests.add(task)
            task.add_done_callback(self._requests.discard)
            try:
                return await handler(self, params)
            except (Exception, asyncio.CancelledError) as error:
                failure = error_response(None, _explained(method, error))["error"]
                raise JsonRpcException(**failure) from None

        return run

    def show(self, message: str, kind: types.MessageType = types.MessageType.Warning) -> None:
        self.window_show_message(types.ShowMessageParams(kind, message))

    def pass_on(self, notification: bytes) -> None:
        self._writer.write(notification)

    async def create_progress(self, token: RequestId) -> None:
        params = types.WorkDoneProgressCreateParams(token)
        await self.ask(types.WINDOW_WORK_DONE_PROGRESS_CREATE, params)

    async def refresh_lenses(self) -> None:
        await self.ask(types.WORKSPACE_CODE_LENS_REFRESH, None)

    async def ask(self, method: str, params: object) -> Any:
        """The editor's answer; None if it refuses or is slow."""
        with suppress(JsonRpcException, TimeoutError):
            async with asyncio.timeout(_ASK_SECONDS):
                return await self.protocol.send_request_async(method, params)
        return None

    async def _take_all(self, messages: Iterator[Json | Unreadable]) -> None:
        loop, inbox = asyncio.get_running_loop(), asyncio.Queue[Json | Unreadable | None]()
        failures: list[Exception] = []

        def read() -> None:
            try:
                for message in messages:
                    loop.call_soon_threadsafe(inbox.put_nowait, message)
            except Exception as error:
                failures.append(error)
            loop.call_soon_threadsafe(inbox.put_nowait, None)

        # Not an executor's thread: Python waits for those, so Ctrl-C would not end the process.
        threading.Thread(target=read, daemon=True).start()
        while message := await inbox.get():
            await self._take(message)
        await self._finish_requests(_LINGER_SECONDS)  # a script may leave as soon as it has asked
        if failures:
            raise failures[0]

    async def _take(self, message: Json | Unreadable) -> None:
        if isinstance(message, Unreadable):
            self._refuse(message)
        elif "method" not in message:
            with suppress(JsonRpcException):  # whoever asked goes on without an answer
                self.protocol.handle_message(self.protocol.structure_message(message))
        elif "id" in message:
            try:
                await self._take_request(message["method"], message)
            except CtxdError as error:
                self.pass_on(encode(error_response(message["id"], error)))
        elif self.is_initialized:
            self._take_notification(message["method"], message)
        await asyncio.sleep(0)  # its handler starts now, before any later edit or cancellation

    async def _take_request(self, method: str, message: Json) -> None:
        if self._is_shut_down:
            raise ShutDown(f"{method} came after shutdown.", "Start `ctxd lsp` again.")
        if method == types.INITIALIZE:
            await self._take_initialize(message)
            return
        if method == types.SHUTDOWN:
            self._is_shut_down = True
        elif not self.is_initialized:
            raise NotInitialized(f"{method} came too early.", "Send `initialize` first.")
        elif not self._has_feature(method):
            if not method.startswith("ctxd/"):
                raise UnknownMethod(f"ctxd has no method {method[:100]!r}.", "See docs/editors.md.")
            # The daemon's table is the only list of these.
            self.answer(method, lambda server, params: server.daemon.request(method, params))
        self.protocol.handle_message(self._structure(method, message))

    async def _take_initialize(self, message: Json) -> None:
        if self.is_initialized:
            raise BadRequest("`initialize` came twice.", "Start another `ctxd lsp` instead.")
        self.root = self._find_root(message.get("params"))
        self.protocol.handle_message(self.protocol.structure_initialize(message))
        await asyncio.sleep(0)
        await self._finish_requests(None)  # a script may send its questions without waiting

    def _take_notification(self, method: str, message: Json) -> None:
        if method == STOP:
            self.daemon.notify(STOP)
        elif method in (types.CANCEL_REQUEST, *self.protocol.fm.features):
            with suppress(BadRequest):
                self.protocol.handle_message(self._structure(method, message))

    def _has_feature(self, method: str) -> bool:
        return method in self.protocol.fm.features or method == types.WORKSPACE_EXECUTE_COMMAND

    def _structure(self, method: str, message: Json) -> Any:
        with suppress(JsonRpcException):
            structured = self.protocol.structure_message(message)
            if method != types.WORKSPACE_EXECUTE_COMMAND or self._is_command(structured.params):
                return structured
        raise BadRequest(
            f"The params of {method} are not valid.",
            "Send them as LSP defines them, and name only commands that ctxd lists.",
        )

    def _is_command(self, params: types.ExecuteCommandParams) -> bool:
        return params.command in self.protocol.fm.commands and len(params.arguments or ()) == 1

    def _refuse(self, message: Unreadable) -> None:
        error, request_id = message
        if request_id is not None or not isinstance(error, Oversized):
            self.pass_on(encode(error_response(request_id, error)))
            return
        self.show(f"{error.message} ctxd reads that file from disk.")
        if error.uri and self.is_initialized:  # its earlier text must not pass for the current one
            self.documents.close(error.uri)

    async def _finish_requests(self, seconds: float | None) -> None:
        if self._requests:
            await asyncio.wait(self._requests, timeout=seconds)


def _explained(method: str, error: BaseException) -> CtxdError:
    if isinstance(error, asyncio.CancelledError):
        return Cancelled()
    if isinstance(error, CtxdError):
        return error
    print_tb(error.__traceback__)  # not the error's own words, which may quote a file
    return Internal(
        f"{method} failed inside ctxd ({type(error).__name__}).",
        "The editor's log of `ctxd lsp` has the stack.",
    )
