"""One client, from its first message to its last.

Notifications apply in order, on the reading thread; requests run on threads that belong to this
connection. So a client that is slow, stuck or wrong holds up nobody else, and every request gets
exactly one reply.
"""

import logging
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from msgspec import UNSET

from ctxd.daemon import handshake
from ctxd.daemon.channel import Channel, Message
from ctxd.daemon.methods import Params, find_method, parse_params
from ctxd.daemon.session import Request, Session
from ctxd.errors import CtxdError, TooLarge
from ctxd.index.snapshot import Outdated
from ctxd.project import Project
from ctxd.wire import OVERLAY, STOP, RequestId
from ctxd.wire.endpoint import LOG_NAME
from ctxd.wire.failures import Internal, UnknownMethod, error_response

MAX_RUNNING = 16
MAX_WAITING = 4096

_log = logging.getLogger(__name__)


class _Overlay(Params):
    uri: str
    text: str | None = None


class Connection:
    def __init__(self, link: socket.socket, project: Project, stop: Callable[[], None]) -> None:
        self._channel = Channel(link)
        self._session = Session(project, self._channel.send)
        self._stop_daemon = stop
        self._threads = ThreadPoolExecutor(MAX_RUNNING)
        self._requests: dict[Request, RequestId] = {}

    def serve(self) -> None:
        try:
            for message in self._channel.messages():
                self._take(message)
        finally:
            self._channel.hang_up()
            for request in list(self._requests):
                request.cancelled.set()
            self._session.end()
            self._threads.shutdown(cancel_futures=True)
            self._session.cleanup.close()

    def drop_if_stalled(self) -> None:
        """A client that stopped reading would otherwise keep its snapshots for ever."""
        if self._channel.is_stalled():
            self._channel.hang_up()

    def fall_silent(self) -> None:
        """The daemon is leaving: what its closing breaks is for its successor to answer."""
        self._channel.silent = True

    def _take(self, message: Message) -> None:
        if message.method is None:
            self._session.take_response(message)
        elif message.id is UNSET or message.id is None:
            try:
                self._notice(message.method, message.params)
            except Exception as error:
                self._session.warn(str(self._explained(message.method, error)))
        elif message.method == "initialize":  # in order: it decides how later columns are read
            self._answer(Request(self._session), message.id, message.method, message.params)
        elif len(self._requests) >= MAX_WAITING:
            busy = TooLarge(f"{MAX_WAITING} requests are waiting.", "Read some replies first.")
            self._channel.send(error_response(message.id, busy))
        else:
            self._begin(message.id, message.method, message.params)

    def _begin(self, request_id: RequestId, method: str, params: object) -> None:
        request = Request(self._session)
        self._requests[request] = request_id
        self._threads.submit(self._answer, request, request_id, method, params)

    def _notice(self, method: str, params: object) -> None:
        if method == OVERLAY:
            self._overlay(parse_params(method, params, _Overlay))
        elif method == "$/cancelRequest" and isinstance(params, dict):
            for request, request_id in list(self._requests.items()):
                if request_id == params.get("id"):
                    request.cancelled.set()
        elif method == "initialized":
            handshake.begin_reporting(self._session)
        elif method == STOP:
            self._stop_daemon()

    def _overlay(self, document: _Overlay) -> None:
        path = self._session.path_of(document.uri)
        if document.text is None:
            self._session.overlays.close(path)
        else:
            self._session.overlays.change(path, document.text)

    def _answer(self, request: Request, request_id: RequestId, method: str, params: object) -> None:
        try:
            request.check_cancelled()
            self._channel.send({"id": request_id, "result": self._result(request, method, params)})
        except Exception as error:
            self._channel.send(error_response(request_id, self._explained(method, error)))
        finally:
            self._requests.pop(request, None)

    def _result(self, request: Request, method: str, params: object) -> object:
        if method == "initialize":
            handshake.initialize(self._session, params)
            return None
        self._session.warn_of_broken_settings()
        if found := find_method(method):
            parsed = parse_params(method, params, found.params_type)
            try:
                return found.handler(request, parsed)
            except Outdated:  # what was relied on is dropped, so this happens once
                if request.has_sent:
                    raise
            return found.handler(request, parsed)
        raise UnknownMethod(
            f"ctxd has no method {method[:100]!r}.",
            "See docs/json-rpc.md; `ctxd stop` replaces a daemon from before an upgrade.",
        )

    def _explained(self, method: str, error: Exception) -> CtxdError:
        if isinstance(error, CtxdError):
            return error
        _log.error("%s failed.", method[:100], exc_info=error)
        # Not the error's own words, which may quote a file; the system's never do.
        cause = (isinstance(error, OSError) and error.strerror) or type(error).__name__
        return Internal(
            f"{method} failed inside ctxd ({cause}).",
            f"Run `ctxd doctor`; {self._session.project.cache_dir / LOG_NAME} has the stack.",
        )
