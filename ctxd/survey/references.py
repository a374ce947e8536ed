"""Every reference to a definition, with the line that it stands on."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ctxd.index.gaps import gap_notes
from ctxd.index.snapshot import Snapshot
from ctxd.languages.catalog import may_be_in_family
from ctxd.resolve import Certainty, Definition, How, Reference, Resolver
from ctxd.survey.places import Place, gaps, place_of

LONGEST_TEXT = 200  # characters of a line; a longer one is cut around the name


class Site(Struct):
    path: str
    line: int
    column: int  # in UTF-8 bytes, from 0
    name: str  # of the outermost function around it; failing that, of what holds it, or ""
    owner: str  # the type which that function belongs to, or ""
    link: Certainty
    how: How
    spelling: str  # the name as it is written there, which may be an alias
    text: str


class References(Struct):
    target: Place
    references: list[Site]  # by file, nearest first, and then in source order
    complete: bool
    warnings: list[str]  # why it is not complete, and any doubt about a file's encoding


def find_references(snapshot: Snapshot, resolver: Resolver, target: Definition) -> References:
    found = every_reference(snapshot, resolver, target)
    nearest = {path: n for n, path in enumerate(dict.fromkeys(r.path for r in found))}
    found.sort(key=lambda reference: (nearest[reference.path], reference.line))
    sites = [_site(resolver, reference) for reference in found]
    missing = gaps(snapshot, resolver)
    missing += gap_notes(snapshot, ((site.path, site.line, site.line) for site in sites))
    return References(
        place_of(target),
        sites,
        complete=not missing,
        warnings=[*missing, *snapshot.encoding_notes(site.path for site in sites)],
    )


def every_reference(snapshot: Snapshot, resolver: Resolver, target: Definition) -> list[Reference]:
    return [*resolver.references(target), *in_unparsed_files(snapshot, target)]


def in_unparsed_files(snapshot: Snapshot, target: Definition) -> Iterator[Reference]:
    """Where the parser failed, whatever is spelled alike may be a reference."""
    symbol, family = target.symbol, target.file.family
    if not family or target.is_local:
        return
    name = symbol.owner if symbol.kind == "constructor" else symbol.name
    word = re.compile(rb"(?<![\w$])%b(?![\w$])" % re.escape(name.encode()))
    for path in snapshot.unparsed():
        if may_be_in_family(path, family) and not _is_parsed(snapshot, path):
            for number, line in enumerate(snapshot.lines(path), 1):
                for match in word.finditer(line.encode()) if name in line else ():
                    yield Reference(path, number, match.start(), name, -1, "name", "value")


def _is_parsed(snapshot: Snapshot, path: str) -> bool:
    """An edit may have mended it since it was indexed."""
    facts = snapshot.facts(path)
    return facts is not None and bool(facts.detail)


def _site(resolver: Resolver, reference: Reference) -> Site:
    path, line, column = reference.path, reference.line, reference.column
    holder = resolver.holder(reference)
    name, owner = (holder.symbol.name, holder.symbol.owner) if holder else ("", "")
    text = _excerpt("".join(resolver.sources.lines(path)[line - 1 : line]), column)
    link, how = reference.link, reference.how
    return Site(path, line, column, name, owner, link, how, reference.name, text)


def _excerpt(line: str, column: int) -> str:
    if len(text := line.strip()) <= LONGEST_TEXT:
        return text
    at = len(line.encode()[:column].decode(errors="ignore"))
    start = max(0, at - LONGEST_TEXT // 2)
    end = start + LONGEST_TEXT
    return "…" * bool(line[:start].strip()) + line[start:end].strip() + "…" * (end < len(line))
