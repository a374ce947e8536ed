"""From what a user types to a place in a file."""

import os
import posixpath
import re
from difflib import SequenceMatcher

from ctxd import graph, search
from ctxd.context.focus import defined_in
from ctxd.context.request import Target
from ctxd.errors import Ambiguous, BadRequest, NotFound
from ctxd.frameworks.clients import METHODS
from ctxd.index.snapshot import Snapshot, nothing_in_scope
from ctxd.resolve import Definition

LONGEST_TARGET = 4096
CANDIDATES_LISTED = 20
NEAREST_LISTED = 8
LEAST_LIKENESS = 0.65

_FORMS = "Give PATH:LINE, PATH:NAME, Class.method or a name."
_PICK_ONE = "Pick one by its PATH:LINE."
_INSTANCE_MARK = re.compile(r"(?<=\w)#(?=\w+[?!=]?$)")
_ROUTE = re.compile(r"/|\S+ \S")
_PLACE = re.compile(r"(.+?):(\d{1,9})(?:-(\d{1,9})|:(\d{1,9}))?:?")
_NAME_IN_FILE = re.compile(r"(.*[^:]):([^:/\\][^/\\]*)")


def find_target(snapshot: Snapshot, text: str) -> Target:
    """Read PATH:LINE, PATH:LINE:COLUMN, PATH:FIRST-LAST, PATH:NAME, Class.method or a name."""
    text, is_of_instance = _INSTANCE_MARK.subn(".", text.strip().removesuffix("()"))
    if not text or len(text) > LONGEST_TARGET:
        raise BadRequest("The target is empty, or too long to be one.", _FORMS)
    if place := _PLACE.fullmatch(text):
        path, line, end_line, column = place.groups("0")
        return Target(find_file(snapshot, path), int(line), max(0, int(column) - 1), int(end_line))
    if _ROUTE.match(text) and (route := _route(snapshot, text)):
        return route
    resolver = graph.resolver(snapshot)
    if in_file := _NAME_IN_FILE.fullmatch(text):
        path = find_file(snapshot, in_file[1])
        found = resolver.find(in_file[2], path)
        exact = [d for d in found if d.symbol.qualified_name == in_file[2]]
        if not found:
            raise _not_found(in_file[2], path, defined_in(resolver, path))
        return _only(exact or found, in_file[2])
    if found := resolver.find(text) or resolver.find_in_libraries(text)[:1]:
        meant = [d for d in found if d.file.rules.is_written_so(d, bool(is_of_instance))]
        return _only((meant or found) if "." in text else found, text)
    if used := resolver.find_among_used(text):
        if len(used) > 1:
            names = sorted(map(resolver.qualified_name, used))
            raise ambiguous(text, "definitions in libraries", names, "Pick one by its whole name.")
        return _only(used, text)
    if "/" in text or "\\" in text or snapshot.named(text):
        path = find_file(snapshot, text)
        raise BadRequest(f"{path} is a whole file.", f"Add a line or a name, as in {path}:1.")
    if snapshot.is_empty:
        raise nothing_in_scope()
    # A member may be inherited, or its owner misspelt.
    name = _last_part(text)
    similar = (d for other in search.similar_names(snapshot, name) for d in resolver.find(other))
    raise _not_found(text, "this project", resolver.find(name) or list(similar))


def _route(snapshot: Snapshot, text: str) -> Target | None:
    """The handler of a route, a command or a job."""
    resolver, entries = graph.resolver(snapshot), graph.application(snapshot).find(text)
    handlers = {entry.handler: entry.label for entry in entries}
    found = [(d, label) for key, label in handlers.items() if (d := resolver.definition(key))]
    if len(found) > 1:
        raise ambiguous(
            text, "routes", [f"{d.path}:{d.symbol.line}  {label}" for d, label in found]
        )
    for handler, _ in found:
        symbol = handler.symbol
        if symbol.kind == "block":
            return Target(handler.path, symbol.line, end_line=symbol.end_line)
        return Target(handler.path, symbol.line, name=symbol.name)
    if text.partition(" /")[0] in METHODS:
        raise NotFound(f"No route answers {text!r}.", "`ctxd map` lists the routes that are known.")
    return None


def _not_found(text: str, where: str, candidates: list[Definition]) -> NotFound:
    def likeness(written: str, name: str) -> float:
        return SequenceMatcher(None, written.lower(), name.lower()).ratio()

    name = _last_part(text)
    near = [
        definition
        for definition in sorted(candidates, key=_unlikeliness)
        if likeness(name, definition.symbol.name) >= LEAST_LIKENESS
    ]
    near.sort(
        key=lambda d: -likeness(text, d.symbol.name if name == text else d.symbol.qualified_name)
    )
    missing = f"Nothing named {text!r} is defined in {where}"
    if not near:
        return NotFound(f"{missing}.", "Check its spelling, or look for it with `ctxd search`.")
    return NotFound(f"{missing}. The nearest:\n{_listed(_places(near), NEAREST_LISTED)}", _PICK_ONE)


def _last_part(text: str) -> str:
    return text.replace("::", ".").rpartition(".")[2]


def find_file(snapshot: Snapshot, written: str) -> str:
    """A path from the root, or else the end of one, such as a bare file name."""
    if os.path.isabs(written):
        folder, name = os.path.split(written)
        inside = os.path.join(snapshot.root, "")
        written = os.path.join(os.path.realpath(folder), name).removeprefix(inside)
    path = posixpath.normpath(written if snapshot.has(written) else written.replace("\\", "/"))
    try:
        snapshot.require(path)
    except NotFound:
        files = [f for f in snapshot.named(posixpath.basename(path)) if f.endswith(f"/{path}")]
        if len(files) > 1:
            raise ambiguous(path, "files", sorted(files), "Give its whole path.") from None
        if not files:
            library = snapshot.libraries.ending_like(path, snapshot)
            if library and snapshot.libraries.shown(library) == path:
                return library
            raise
        return files[0]
    return path


def _only(found: list[Definition], name: str) -> Target:
    # Code outranks a field or a heading of the same name.
    main = [d for d in found if d.is_type or d.is_callable]
    found = main or found
    if len(found) > 1:
        raise ambiguous(name, "definitions", _places(sorted(found, key=_unlikeliness)))
    return Target(found[0].path, found[0].symbol.line, name=found[0].symbol.name)


def _unlikeliness(definition: Definition) -> tuple[float, bool, int, str]:
    """The project's own code before tests and borrowed code, then the longest."""
    symbol = definition.symbol
    standing = search.prior_of_path(definition.path, with_tests=False)
    is_minor = not (definition.is_callable or definition.is_type)
    return -standing, is_minor, symbol.line - symbol.end_line, definition.path


def _places(found: list[Definition]) -> list[str]:
    return [f"{d.path}:{d.symbol.line}  {d.symbol.qualified_name}" for d in found]


def ambiguous(name: str, what: str, candidates: list[str], hint: str = _PICK_ONE) -> Ambiguous:
    return Ambiguous(f"{name!r} names {len(candidates)} {what}:\n{_listed(candidates)}", hint)


def _listed(candidates: list[str], most: int = CANDIDATES_LISTED) -> str:
    rows = candidates[:most]
    if more := len(candidates) - len(rows):
        rows.append(f"and {more} more")
    return "".join(f"  {row}\n" for row in rows)
