"""The ways to ask from the code: a lens above each function, and code actions."""

from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types
from msgspec import convert

from ctxd.lsp.answers import EXPLAIN, IMPACT
from ctxd.lsp.convert import place, to_range
from ctxd.lsp.server import CtxdServer
from ctxd.wire import Json, uris
from ctxd.wire.navigation import Located


async def code_lenses(server: CtxdServer, params: types.CodeLensParams) -> list[types.CodeLens]:
    uri = params.text_document.uri
    return [
        types.CodeLens(to_range(function.name_range), _command("Explain", _at(uri, function)))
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
    function = around[-1] if around else None
    # Offered unbidden on every line, they would keep the editor's light bulb lit.
    is_unbidden = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    if is_unbidden and not (function and line == function.name_range.start.line):
        return []
    commands = [] if is_unbidden else list(_for_selection(uri, params.range))
    if function:
        modes = [mode["name"] for mode in (await server.daemon.request("ctxd/modes"))["modes"]]
        commands += _for_function(uri, function, modes)
    commands += [] if is_unbidden else _for_project(uri)
    return [types.CodeAction(command.title, command=command) for command in commands]


def _for_selection(uri: str, span: types.Range) -> Iterator[types.Command]:
    """Helix always has a character selected, and a line with its end. Only more is a wish."""
    first, last = span.start.line + 1, span.end.line + bool(span.end.character)
    if last > first:
        ends = {
            "start": place(uri, span.start)["position"],
            "end": place(uri, span.end)["position"],
        }
        params = {"textDocument": {"uri": uri}, "range": ends}
        yield _command(f"ctxd: Explain lines {first}-{last}", params)


def _for_function(uri: str, function: Located, modes: list[str]) -> Iterator[types.Command]:
    at = _at(uri, function)
    for mode in modes:
        yield _command(f"ctxd: {mode.capitalize()} {function.name}", at | {"mode": mode})
    yield _command(f"ctxd: Show what reaches {function.name}", at, IMPACT)


def _for_project(uri: str) -> Iterator[types.Command]:
    file = Path(uris.path_of(uri))
    yield _command("ctxd: Explain this file", {"target": str(file)})
    yield _command("ctxd: Explain this folder", {"target": str(file.parent)})
    yield _command("ctxd: Explain the project", {"target": "."})
    yield _command("ctxd: Review uncommitted changes", {"base": "HEAD"})
    yield _command("ctxd: Review this branch", {"base": ""})


async def _functions(server: CtxdServer, uri: str) -> list[Located]:
    found = await server.daemon.request("ctxd/editor/functions", {"textDocument": {"uri": uri}})
    return convert(found, list[Located])


def _at(uri: str, function: Located) -> Json:
    return place(uri, function.name_range.start)


def _command(title: str, params: Json, command: str = EXPLAIN) -> types.Command:
    """Its one argument is the params of `ctxd/explain` or `ctxd/impact`."""
    return types.Command(title=title, command=command, arguments=[params])
