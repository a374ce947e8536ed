"""Between LSP's types and the daemon's."""

from lsprotocol import types

from ctxd.wire import Json
from ctxd.wire.navigation import Located
from ctxd.wire.positions import Position, Range

_SYMBOL_KINDS = {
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
SYMBOL_KIND_NAMES = tuple(_SYMBOL_KINDS)


def place(uri: str, at: types.Position | Position) -> Json:
    """The params that name a place to the daemon."""
    return {"textDocument": {"uri": uri}, "position": {"line": at.line, "character": at.character}}


def to_range(span: Range) -> types.Range:
    start, end = (types.Position(at.line, at.character) for at in (span.start, span.end))
    return types.Range(start, end)


def to_hierarchy_item(definition: Located, is_guess: bool = False) -> types.CallHierarchyItem:
    where = definition.owner or definition.path
    return types.CallHierarchyItem(
        name=definition.name,
        kind=_kind(definition),
        uri=definition.uri,
        range=to_range(definition.extent),
        selection_range=to_range(definition.name_range),
        detail=f"{where} (a guess by name)" if is_guess else where,
    )


def to_symbol(definition: Located) -> types.SymbolInformation:
    location = types.Location(definition.uri, to_range(definition.name_range))
    return types.SymbolInformation(
        location, definition.name, _kind(definition), container_name=definition.owner or None
    )


def _kind(definition: Located) -> types.SymbolKind:
    return _SYMBOL_KINDS.get(definition.kind, types.SymbolKind.Module)
