"""Hover, references, call hierarchy and workspace symbols."""

from lsprotocol import types
from msgspec import convert

from ctxd.lsp.convert import SYMBOL_KIND_NAMES, place, to_hierarchy_item, to_range, to_symbol
from ctxd.lsp.server import CtxdServer
from ctxd.wire.navigation import Calls, Located, Mention

MOST_SYMBOLS = 50


async def hover(server: CtxdServer, params: types.HoverParams) -> types.Hover:
    """A brief account of the name under the cursor. No model is asked and nothing is recorded."""
    brief = {"focus": "definition", "depth": "brief", "model": "none", "preview": True}
    at = place(params.text_document.uri, params.position)
    explanation = await server.daemon.request("ctxd/explain", at | brief)
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, explanation["structure"]))


async def references(server: CtxdServer, params: types.ReferenceParams) -> list[types.Location]:
    at = place(params.text_document.uri, params.position)
    wanted = at | {"includeDeclaration": params.context.include_declaration}
    found = convert(await server.daemon.request("ctxd/editor/references", wanted), list[Mention])
    if guesses := sum(mention.is_guess for mention in found):  # a location cannot be marked
        server.show(
            f"{guesses} of ctxd's {len(found)} references only match by name, on a value of unknown"
            " type. `ctxd refs` marks which.",
            types.MessageType.Info,
        )
    return [types.Location(mention.uri, to_range(mention.range)) for mention in found]


async def prepare_call_hierarchy(
    server: CtxdServer, params: types.CallHierarchyPrepareParams
) -> list[types.CallHierarchyItem]:
    at = place(params.text_document.uri, params.position)
    found = await server.daemon.request("ctxd/editor/definition", at)
    return [to_hierarchy_item(convert(found, Located))]


async def incoming_calls(
    server: CtxdServer, params: types.CallHierarchyIncomingCallsParams
) -> list[types.CallHierarchyIncomingCall]:
    calls = await _calls(server, "ctxd/editor/callers", params.item)
    return [types.CallHierarchyIncomingCall(caller, sites) for caller, sites in calls]


async def outgoing_calls(
    server: CtxdServer, params: types.CallHierarchyOutgoingCallsParams
) -> list[types.CallHierarchyOutgoingCall]:
    calls = await _calls(server, "ctxd/editor/callees", params.item)
    return [types.CallHierarchyOutgoingCall(callee, sites) for callee, sites in calls]


async def workspace_symbols(
    server: CtxdServer, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    wanted = {"query": params.query, "kinds": SYMBOL_KIND_NAMES, "limit": MOST_SYMBOLS}
    found = await server.daemon.request("ctxd/editor/symbols", wanted)
    return [to_symbol(definition) for definition in convert(found, list[Located])]


async def _calls(
    server: CtxdServer, method: str, item: types.CallHierarchyItem
) -> list[tuple[types.CallHierarchyItem, list[types.Range]]]:
    at = place(item.uri, item.selection_range.start) | {"name": item.name}
    found = convert(await server.daemon.request(method, at), list[Calls])
    return [
        (to_hierarchy_item(c.definition, c.is_guess), list(map(to_range, c.sites))) for c in found
    ]
