"""The ways to ask from the code: a lens above each function, and a code action for each mode."""

from lsprotocol import types
from msgspec import convert

from ctxd.lsp.answers import COMMAND
from ctxd.lsp.convert import place, to_range
from ctxd.lsp.server import CtxdServer
from ctxd.wire.navigation import Located


async def code_lenses(server: CtxdServer, params: types.CodeLensParams) -> list[types.CodeLens]:
    uri = params.text_document.uri
    return [
        types.CodeLens(to_range(function.name_range), _command("Explain", uri, function))
        for function in await _functions(server, uri)
    ]


async def code_actions(
    server: CtxdServer, params: types.CodeActionParams
) -> list[types.CodeAction]:
    if params.context.only:  # they are no quick fix, refactoring or action on save
        return []
    uri, line = params.text_document.uri, params.range.start.line
    functions = await _functions(server, uri)
    around = [f for f in functions if f.extent.start.line <= line <= f.extent.end.line]
    if not around:
        return []
    function = around[-1]
    # Offered unbidden on every line, they would keep the editor's light bulb lit.
    is_unbidden = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    if is_unbidden and line != function.name_range.start.line:
        return []
    modes = [mode["name"] for mode in (await server.daemon.request("ctxd/modes"))["modes"]]
    titles = {mode: f"ctxd: {mode.capitalize()} {function.name}" for mode in modes}
    return [
        types.CodeAction(title, command=_command(title, uri, function, mode=mode))
        for mode, title in titles.items()
    ]


async def _functions(server: CtxdServer, uri: str) -> list[Located]:
    found = await server.daemon.request("ctxd/editor/functions", {"textDocument": {"uri": uri}})
    return convert(found, list[Located])


def _command(title: str, uri: str, function: Located, **more: str) -> types.Command:
    """Its one argument is the params of `ctxd/explain`."""
    params = place(uri, function.name_range.start) | more
    return types.Command(title=title, command=COMMAND, arguments=[params])
