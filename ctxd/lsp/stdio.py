"""The editor's two pipes.

pygls's own reader has no limit on size, and leaves a message that it cannot parse unanswered. So
messages are read here, and pygls gets those that are JSON-RPC.
"""

import gc
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BufferedIOBase
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, NoReturn

from ctxd.client.launch import connect
from ctxd.errors import CtxdError
from ctxd.wire import Json, RequestId
from ctxd.wire.failures import BadMessage, NotJson
from ctxd.wire.frames import MAX_MESSAGE_BYTES, Oversized, frame, read_frame

FindRoot = Callable[[object], Path]  # from the params of `initialize`


class Unreadable(NamedTuple):
    error: CtxdError
    request_id: RequestId | None = None


class EditorWriter:
    """Blocks while the editor is behind, which holds the daemon's partial results back too."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream = stream

    def write(self, data: bytes) -> None:
        with suppress(OSError):  # an editor that has gone also ends our input
            self._stream.write(frame(data))
            self._stream.flush()

    def close(self) -> None:
        """The stream is its opener's to close."""


def serve(editor_in: BufferedIOBase, editor_out: BufferedIOBase, find_root: FindRoot) -> int:
    """Until the editor leaves. The exit status is LSP's: 0 only after `shutdown`."""
    messages = _read_messages(editor_in)
    first = list(islice(messages, 1))
    if first and isinstance(first[0], dict) and first[0].get("method") == "initialize":
        params = first[0].get("params")
        threading.Thread(target=_start_daemon, args=(find_root, params), daemon=True).start()

    gc.disable()  # collections would take a sixth of the import's time
    from ctxd.lsp.features import create_server  # only now: the daemon starts while pygls loads

    gc.freeze()
    gc.enable()
    return create_server(EditorWriter(editor_out), find_root).serve(chain(first, messages))


def _start_daemon(find_root: FindRoot, initialize_params: object) -> None:
    with suppress(CtxdError):  # the reply to `initialize` reports it
        connect(find_root(initialize_params)).close()


def _read_messages(stream: BufferedIOBase) -> Iterator[Json | Unreadable]:
    """Up to `exit`, or the end of the stream."""
    while True:
        try:
            body = read_frame(stream, MAX_MESSAGE_BYTES)
        except Oversized as error:
            yield Unreadable(error, error.request_id)
            continue
        if body is None:
            return
        message = _parse(body)
        if isinstance(message, dict) and message.get("method") == "exit":
            return
        yield message


def _parse(body: bytes) -> Json | Unreadable:
    try:
        message = json.loads(body.decode(errors="replace"), parse_constant=_refuse_constant)
    except (ValueError, RecursionError):
        return Unreadable(NotJson())
    if not isinstance(message, dict):
        return Unreadable(BadMessage())
    method, request_id = message.get("method"), message.pop("id", None)
    if request_id is not None:
        if type(request_id) not in (int, str):
            return Unreadable(BadMessage())
        message["id"] = request_id
    is_response = "method" not in message and ("result" in message or "error" in message)
    if isinstance(method, str) or is_response:
        return message | {"jsonrpc": "2.0"}
    return Unreadable(BadMessage(), request_id)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")
