"""What `ctxd lsp` builds LSP's lenses, symbols, references and call hierarchy from."""

from ctxd import graph
from ctxd.context import Target, find_focus
from ctxd.daemon.locator import Locator
from ctxd.daemon.methods import Params, Request, method
from ctxd.daemon.methods.context import target_at
from ctxd.errors import NotFound
from ctxd.index.snapshot import Snapshot
from ctxd.model import CALLABLE_KINDS
from ctxd.resolve import Definition, Resolver
from ctxd.search import SearchRequest, search
from ctxd.wire.navigation import Calls, Located
from ctxd.wire.positions import Position, TextDocument

MOST_CALLERS = 200


class FileParams(Params):
    text_document: TextDocument


class PlaceParams(FileParams):
    position: Position
    name: str = ""  # of the definition there, where several share a line


class SymbolParams(Params):
    query: str
    kinds: tuple[str, ...]
    limit: int


@method("ctxd/editor/functions", FileParams)
def functions(request: Request, params: FileParams) -> list[Located]:
    """Outermost first."""
    path = request.session.path_of(params.text_document.uri)
    with request.snapshot() as snapshot:
        locate, symbols = Locator(request.session, snapshot), snapshot.require(path).symbols
        return [locate.definition(path, s) for s in symbols if s.kind in CALLABLE_KINDS]


@method("ctxd/editor/symbols", SymbolParams)
def symbols(request: Request, params: SymbolParams) -> list[Located]:
    wanted = SearchRequest(params.query, kinds=params.kinds, limit=params.limit)
    with request.snapshot() as snapshot:
        locate = Locator(request.session, snapshot)
        items = search(snapshot, request.project.settings, wanted).items
        return [locate.definition(item.metadata.path, item.metadata) for item in items]


@method("ctxd/editor/definition", PlaceParams)
def definition(request: Request, params: PlaceParams) -> Located:
    with request.snapshot() as snapshot:
        found = _find(request, snapshot, graph.resolver(snapshot), params)
        return Locator(request.session, snapshot).definition(found.path, found.symbol)


@method("ctxd/editor/callers", PlaceParams)
def callers(request: Request, params: PlaceParams) -> list[Calls]:
    with request.snapshot() as snapshot:
        resolver, locate = graph.resolver(snapshot), Locator(request.session, snapshot)
        callee = _find(request, snapshot, resolver, params)
        found = resolver.callers(callee, enough=MOST_CALLERS)
        if found.unread:
            request.session.warn(
                f"ctxd stopped looking for callers with {found.unread} files unread."
            )
        calls = []
        for path, holder, line, _ in found.found:
            caller = holder or resolver.enclosing(path, line)[0]
            site = locate.name(path, line, callee.symbol.name)
            calls.append(Calls(locate.definition(path, caller.symbol), [site]))
        return calls


@method("ctxd/editor/callees", PlaceParams)
def callees(request: Request, params: PlaceParams) -> list[Calls]:
    with request.snapshot() as snapshot:
        resolver, locate = graph.resolver(snapshot), Locator(request.session, snapshot)
        caller = _find(request, snapshot, resolver, params)
        return [
            Calls(
                locate.definition(use.definition.path, use.definition.symbol),
                [locate.name(caller.path, use.line, use.definition.symbol.name)],
            )
            for use in resolver.uses(caller)
            if use.how == "call"
        ]


def _find(
    request: Request, snapshot: Snapshot, resolver: Resolver, params: PlaceParams
) -> Definition:
    """The definition of the name under the cursor; failing that, the function around it."""
    target = target_at(request.session, snapshot, params.text_document.uri, params.position)
    if params.name:
        named = Target(target.path, target.line, target.column, name=params.name)
        return find_focus(resolver, named)
    try:
        return find_focus(resolver, target, "definition")
    except NotFound:
        return find_focus(resolver, target)
