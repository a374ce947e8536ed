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
from ctxd.survey.references import Site, find_references
from ctxd.wire.navigation import Calls, Located, Mention
from ctxd.wire.positions import Position, Range, TextDocument


class FileParams(Params):
    text_document: TextDocument


class PlaceParams(FileParams):
    position: Position
    name: str = ""  # of the definition there, where several share a line


class ReferenceParams(PlaceParams):
    include_declaration: bool = False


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


@method("ctxd/editor/references", ReferenceParams)
def references(request: Request, params: ReferenceParams) -> list[Mention]:
    """Only of the name under the cursor: those of the function around it would mislead."""
    session = request.session
    with request.snapshot() as snapshot:
        resolver, locate = graph.resolver(snapshot), Locator(session, snapshot)
        at = target_at(session, snapshot, params.text_document.uri, params.position)
        target = find_focus(resolver, at, "definition")
        mentions = []
        if params.include_declaration:
            declared = locate.definition(target.path, target.symbol)
            mentions.append(Mention(declared.uri, declared.name_range, is_guess=False))
        for site in _sites(request, snapshot, resolver, target):
            span = locate.name(site.path, site.line, site.spelling, site.column)
            mentions.append(Mention(session.uri_of(site.path), span, site.link == "name"))
        return mentions


@method("ctxd/editor/callers", PlaceParams)
def callers(request: Request, params: PlaceParams) -> list[Calls]:
    with request.snapshot() as snapshot:
        resolver, locate = graph.resolver(snapshot), Locator(request.session, snapshot)
        callee = _find(request, snapshot, resolver, params)
        calls: dict[tuple[str, int, str, bool], Calls] = {}
        for site in _sites(request, snapshot, resolver, callee):
            if site.how == "import":
                continue
            caller, is_guess = _caller(resolver, site), site.link == "name"
            key = (site.path, caller.symbol.line, caller.symbol.name, is_guess)
            if key not in calls:
                calls[key] = Calls(locate.definition(site.path, caller.symbol), [], is_guess)
            calls[key].sites.append(locate.name(site.path, site.line, site.spelling, site.column))
        return list(calls.values())


@method("ctxd/editor/callees", PlaceParams)
def callees(request: Request, params: PlaceParams) -> list[Calls]:
    with request.snapshot() as snapshot:
        resolver, locate = graph.resolver(snapshot), Locator(request.session, snapshot)
        caller = _find(request, snapshot, resolver, params)
        lines = range(caller.symbol.start_line, caller.symbol.end_line + 1)
        sites: dict[Definition, list[Range]] = {}
        for link in sorted(resolver.links(caller.path), key=lambda link: (link.line, link.column)):
            if link.how == "call" and link.line in lines:
                span = locate.name(caller.path, link.line, link.name, link.column)
                for callee in filter(None, map(resolver.definition, link.targets)):
                    sites.setdefault(callee, []).append(span)
        return [Calls(locate.definition(c.path, c.symbol), spans) for c, spans in sites.items()]


def _sites(
    request: Request, snapshot: Snapshot, resolver: Resolver, target: Definition
) -> list[Site]:
    """Guesses come last. LSP's lists cannot say that they are incomplete, so a message does."""
    found = find_references(snapshot, resolver, target)
    if not found.complete:
        request.session.warn(" ".join(["ctxd's list may be incomplete.", *found.warnings]))
    return sorted(found.references, key=lambda site: site.link == "name")


def _caller(resolver: Resolver, site: Site) -> Definition:
    around = resolver.enclosing(site.path, site.line)
    return next((d for d in around if d.symbol.name == site.name), around[0])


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
