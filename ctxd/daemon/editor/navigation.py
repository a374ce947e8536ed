"""Hover, call hierarchy and workspace symbols."""

from lsprotocol import types

from ctxd.context import Target, find_focus
from ctxd.daemon.editor import options_of
from ctxd.daemon.editor.document import Document
from ctxd.daemon.methods import Request, Session
from ctxd.daemon.methods.context import target_at
from ctxd.daemon.methods.explain import ExplainParams, explain
from ctxd.daemon.positions import Position, TextDocument
from ctxd.errors import NotFound
from ctxd.index.snapshot import Snapshot
from ctxd.resolve import Definition, Resolver
from ctxd.search import SearchRequest, search

MOST_CALLERS = 200
MOST_SYMBOLS = 50

_SYMBOL_KINDS: dict[str, types.SymbolKind] = {
    "function": types.SymbolKind.Function,
    "method": types.SymbolKind.Method,
    "constructor": types.SymbolKind.Constructor,
    "class": types.SymbolKind.Class,
    "interface": types.SymbolKind.Interface,
    "enum": types.SymbolKind.Enum,
    "type": types.SymbolKind.Struct,
    "constant": types.SymbolKind.Constant,
    "variable": types.SymbolKind.Variable,
    "field": types.SymbolKind.Field,
    "namespace": types.SymbolKind.Namespace,
}


def hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    """A brief account of the name under the cursor. No model is asked and nothing is recorded."""
    if not options_of(session.initialize_params).hover:
        return None
    asked = ExplainParams(
        text_document=TextDocument(params.text_document.uri),
        position=Position(params.position.line, params.position.character),
        focus="definition",
        depth="brief",
        model="none",
        preview=True,
    )
    account = explain(Request(session), asked).structure
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, account))


def prepare_call_hierarchy(
    session: Session, params: types.CallHierarchyPrepareParams
) -> list[types.CallHierarchyItem]:
    """The definition of the name under the cursor; failing that, the function around it."""
    with session.snapshot() as snapshot:
        resolver = Resolver(snapshot)
        target = _target(session, snapshot, params.text_document.uri, params.position)
        try:
            found = find_focus(resolver, target, "definition")
        except NotFound:
            found = find_focus(resolver, target)
        return [_item(session, snapshot, found)]


def incoming_calls(
    session: Session, params: types.CallHierarchyIncomingCallsParams
) -> list[types.CallHierarchyIncomingCall]:
    with session.snapshot() as snapshot:
        resolver = Resolver(snapshot)
        callee = _definition(session, snapshot, resolver, params.item)
        callers = resolver.callers(callee, enough=MOST_CALLERS)
        if callers.unread:
            session.warn(f"ctxd stopped looking for callers with {callers.unread} files unread.")
        calls = []
        for path, definition, line, _ in callers.found:
            caller = definition or resolver.enclosing(path, line)[0]
            site = Document(session, snapshot, path).name_range(callee.symbol.name, line)
            calls.append(types.CallHierarchyIncomingCall(_item(session, snapshot, caller), [site]))
        return calls


def outgoing_calls(
    session: Session, params: types.CallHierarchyOutgoingCallsParams
) -> list[types.CallHierarchyOutgoingCall]:
    with session.snapshot() as snapshot:
        resolver = Resolver(snapshot)
        caller = _definition(session, snapshot, resolver, params.item)
        document = Document(session, snapshot, caller.path)
        return [
            types.CallHierarchyOutgoingCall(
                _item(session, snapshot, use.definition),
                [document.name_range(use.definition.symbol.name, use.line)],
            )
            for use in resolver.uses(caller)
            if use.how == "call"
        ]


def workspace_symbols(
    session: Session, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    request = SearchRequest(params.query, kinds=tuple(_SYMBOL_KINDS), limit=MOST_SYMBOLS)
    with session.snapshot() as snapshot:
        symbols = []
        for item in search(snapshot, session.project.settings, request).items:
            found = item.metadata
            document = Document(session, snapshot, found.path)
            location = types.Location(document.uri, document.name_range(found.name, found.line))
            symbols.append(
                types.SymbolInformation(
                    location, found.name, _kind(found.kind), container_name=found.owner or None
                )
            )
        return symbols


def _target(session: Session, snapshot: Snapshot, uri: str, at: types.Position) -> Target:
    return target_at(session, snapshot, uri, Position(at.line, at.character))


def _definition(
    session: Session, snapshot: Snapshot, resolver: Resolver, item: types.CallHierarchyItem
) -> Definition:
    target = _target(session, snapshot, item.uri, item.selection_range.start)
    return find_focus(resolver, Target(target.path, target.line, target.column, name=item.name))


def _item(session: Session, snapshot: Snapshot, definition: Definition) -> types.CallHierarchyItem:
    symbol, document = definition.symbol, Document(session, snapshot, definition.path)
    return types.CallHierarchyItem(
        name=symbol.name,
        kind=_kind(symbol.kind),
        uri=document.uri,
        range=document.whole_range(symbol),
        selection_range=document.name_range(symbol.name, symbol.line),
        detail=symbol.owner or definition.path,
    )


def _kind(kind: str) -> types.SymbolKind:
    return _SYMBOL_KINDS.get(kind, types.SymbolKind.Module)
