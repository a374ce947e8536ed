"""The explain command: an explanation, in a Markdown file that the editor is asked to show.

The command returns at once and the answer follows, since editors give up on a slow command.
"""

import asyncio
from pathlib import Path

from lsprotocol import types

from ctxd.errors import CtxdError
from ctxd.lsp.server import CtxdServer
from ctxd.wire.params import Params, parse_params
from ctxd.wire.positions import Position, TextDocument

COMMAND = "ctxd.explain"


class _Place(Params):
    text_document: TextDocument | None = None
    position: Position | None = None


async def explain(server: CtxdServer, params: object) -> None:
    """A new question cancels the last, whose answer would only get in its way."""
    parse_params(COMMAND, params, _Place)
    if server.explaining:
        server.explaining.cancel()
    server.explaining = asyncio.create_task(_show_answer(server, params))


async def _show_answer(server: CtxdServer, params: object) -> None:
    try:
        file = Path(await server.daemon.request("ctxd/editor/explain", params))
    except CtxdError as error:
        server.show(str(error))
        return
    # Asked whatever the editor advertised: Helix obeys without saying so, old eglot is silent.
    wanted = types.ShowDocumentParams(file.as_uri(), take_focus=True)
    shown = await server.ask(types.WINDOW_SHOW_DOCUMENT, wanted)
    if not (shown and shown.success):
        server.show(f"The explanation is in {file}", types.MessageType.Info)
