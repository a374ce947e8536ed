"""The commands: an answer, in a Markdown file that the editor is asked to show.

A command returns at once and the answer follows, since editors give up on a slow command.
"""

import asyncio
from pathlib import Path

from lsprotocol import types

from ctxd.errors import CtxdError
from ctxd.lsp.server import CtxdServer
from ctxd.wire.params import Params, parse_params
from ctxd.wire.positions import Position, TextDocument

EXPLAIN, IMPACT = "ctxd.explain", "ctxd.impact"
METHODS = {EXPLAIN: "ctxd/editor/explain", IMPACT: "ctxd/editor/impact"}


class _Place(Params):
    text_document: TextDocument | None = None
    position: Position | None = None


async def run(command: str, server: CtxdServer, params: object) -> None:
    """A new question cancels the last, whose answer would only get in its way."""
    parse_params(command, params, _Place)
    if server.explaining:
        server.explaining.cancel()
    server.explaining = asyncio.create_task(_show_answer(server, METHODS[command], params))


async def _show_answer(server: CtxdServer, method: str, params: object) -> None:
    try:
        file = Path(await server.daemon.request(method, params))
    except CtxdError as error:
        server.show(str(error))
        return
    # Asked whatever the editor advertised: Helix obeys without saying so, old eglot is silent.
    wanted = types.ShowDocumentParams(file.as_uri(), take_focus=True)
    shown = await server.ask(types.WINDOW_SHOW_DOCUMENT, wanted)
    if not (shown and shown.success):
        server.show(f"The answer is in {file}", types.MessageType.Info)
