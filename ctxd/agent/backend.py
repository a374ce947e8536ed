"""The MCP tools' blocking work, done in threads and stopped when the client cancels."""

import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import anyio
from mcp.server.mcpserver.exceptions import ToolError

from ctxd.agent.replies import capture_text, in_tool_terms, place_of
from ctxd.client import Client, Json
from ctxd.errors import CtxdError
from ctxd.wire.replay import is_repeatable

if TYPE_CHECKING:
    from ctxd.captures.command import Captured
    from ctxd.captures.intake import Intake

T = TypeVar("T")


class _Link:
    """A connection to the daemon, for one request at a time."""

    def __init__(self, root: Path) -> None:
        self.client = Client(root, self._heed)
        self.warnings: list[str] = []

    def _heed(self, method: str, params: Json) -> None:
        if method == "window/showMessage":
            self.warnings.append(f"\n{params['message']}\n")


class Backend:
    """Connects at the first request and not before, so the handshake waits for nothing."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._busy: set[Intake] = set()
        self._spare: list[_Link] = []
        self.conversation = f"mcp-{secrets.token_hex(4)}"

    async def ask(self, method: str, params: Json) -> Json:
        """The daemon's warnings, such as of a glob that matches nothing, join a result's text."""
        # A spare one may lead to a daemon that has ended, and then the request must be sent again.
        link = self._spare.pop() if self._spare and is_repeatable(method) else _Link(self._root)
        client = link.client

        def request() -> Json:
            try:
                if method == "ctxd/search":  # the others wait by themselves
                    client.wait_until_ready()
                result: Json = client.request(method, params)
                if method == "ctxd/context":
                    result["text"] += "".join(link.warnings)
                    link.warnings.clear()
                    self._record_focus(client, result)
            except BaseException:
                client.close()
                raise
            return result

        result = await _in_thread(request, client.abort)
        if self._spare:
            client.close()
        else:
            self._spare.append(link)
        return result

    async def text(self, method: str, params: Json) -> str:
        return str((await self.ask(method, params))["text"])

    def _record_focus(self, client: Client, pack: Json) -> None:
        if (focus := pack["items"][0])["type"] == "code":
            function = place_of(focus["metadata"])
            client.request("ctxd/record", {"conversation": self.conversation, "function": function})

    async def take_in(self, work: Callable[["Intake"], "Captured"], seconds: float = 0) -> str:
        from ctxd.captures.intake import Intake  # not at the top: the handshake would wait for it
        from ctxd.captures.process import Limits

        cancelled = threading.Event()
        limits = Limits(seconds, cancelled=cancelled.is_set)

        def capture() -> "Captured":
            intake = Intake.at(self._root, self.conversation, limits)
            self._busy.add(intake)
            try:
                return work(intake)
            finally:
                self._busy.discard(intake)

        return capture_text(await _in_thread(capture, cancelled.set))

    def end_commands(self) -> None:
        """They are in groups of their own, and would outlive this process."""
        for intake in list(self._busy):
            if intake.process:
                intake.process.end()


async def _in_thread(work: Callable[[], T], stop: Callable[[], None]) -> T:
    try:
        return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)
    except anyio.get_cancelled_exc_class():
        stop()
        raise
    except CtxdError as error:
        # The SDK hides the message of any other exception.
        raise ToolError(f"{error.message} {in_tool_terms(error.hint)}") from None
    except OSError as error:
        raise ToolError(f"{error.filename or 'A system call failed'}: {error.strerror}.") from None
