"""The text of a map, fitted to a budget."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ctxd.context import markdown
from ctxd.context.listing import Listing, Row, counted, fit_listings, some
from ctxd.context.markdown import code_span, prose
from ctxd.errors import TooLarge
from ctxd.index.snapshot import Snapshot
from ctxd.survey.maps.data import Map, Part, Place, Share
from ctxd.survey.places import EntryPlace

DEFAULT_MAP_CHARS = 7000
FEW_ENTRIES = 12  # so few get a row each
LONGEST_SIGNATURE = 140
LONGEST_SUMMARY = 110

_DOC_TAG = re.compile(r"</?(?:code|c|p|b|i|em|summary)>")


def map_text(snapshot: Snapshot, found: Map, limit: int) -> tuple[str, list[Row]]:
    """With the rows that it shows."""
    head = _head(snapshot, found, limit)
    listings = _of_file(snapshot, found) if found.kind == "file" else _of_folder(found)
    notes = markdown.footer(found.warnings, [], limit // 3)
    if len(head + notes) > limit:
        raise TooLarge(
            f"{limit} characters cannot hold even the head of the map.",
            f"Give maxChars at least {2 * len(head)}.",
        )
    text, rows = fit_listings(listings, limit - len(head + notes))
    return head + text + notes, rows


def _head(snapshot: Snapshot, found: Map, limit: int) -> str:
    name = snapshot.root.name if found.kind == "project" else found.path
    languages = [f"{language} {count:,}" for language, count in found.languages.items()]
    if found.kind == "file":
        size = f"{counted(len(snapshot.lines(found.path)), 'line')} of {''.join(found.languages)}."
    else:
        files = counted(sum(found.languages.values()), "source file")
        size = f"{files}: {some(languages, 5)}." if languages else "No source files."
    lines = [f"# {code_span(name)}", prose(found.purpose) * (4 * len(found.purpose) < limit), size]
    if found.frameworks:
        lines[-1] += f" Frameworks: {', '.join(found.frameworks)}."
    return "".join(f"{line}\n" for line in lines if line)


def _of_folder(found: Map) -> list[Listing]:
    offered = {(place.path, place.line) for place in found.offered}
    types, functions = (
        [_used(place) for place in places if (place.path, place.line) not in offered]
        for places in (found.types, found.functions)
    )
    around = {"Used by": found.used_by, "Uses": found.uses}
    beside = {"Tests": found.tests, "Other files": found.others}
    return [
        Listing("Start reading", list(map(_start, found.start)), 0.2),
        _entries(found.entries, found.parts, 0.17),
        Listing("Parts (files; → what each uses)", list(_parts(found.parts)), 0.55, "map a folder"),
        Listing("The rest of the project (files that use)", list(_in_a_line(around)), 0.2),
        Listing("What the rest uses of it", list(map(_used, found.offered)), 0.15),
        Listing("Central types (files that use each)", types, 0.13),
        Listing("Most used functions", functions, 0.06),
        Listing("Beside the source", list(_in_a_line(beside)), 0.1),
    ]


def _of_file(snapshot: Snapshot, found: Map) -> list[Listing]:
    uses = some([code_span(share.path) for share in found.uses], 10)
    return [
        Listing("Outline, by use and size (files that use each)", _outline(snapshot, found), 0.7),
        Listing("Used by", list(map(_user, found.used_by)), 0.1),
        Listing("Tested in", list(map(_user, found.tests)), 0.025),
        Listing("Uses", [Row(uses)] if uses else [], 0.1),
    ]


def _at(path: str, line: int) -> str:
    return code_span(f"{path}:{line}")


def _start(place: Place) -> Row:
    where = f"{code_span(place.name)} at {_at(place.path, place.line)}"
    text = f"{where if place.name else code_span(place.path)}: {place.summary}"
    return Row(text, [(place.path, place.line, place.name)])


def _used(place: Place) -> Row:
    text = f"{code_span(place.name)} {_at(place.path, place.line)} ({place.users}){_gist(place)}"
    return Row(text, [(place.path, place.line, place.name)])


def _user(share: Share) -> Row:
    return Row(_at(share.path, share.line), [(share.path, share.line, "")])


def _gist(place: Place) -> str:
    said = _DOC_TAG.sub("", place.summary).strip()
    return f": {prose(_clipped(said, LONGEST_SUMMARY))}" if " " in said else ""


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rstrip()} ..."


def _in_a_line(groups: dict[str, list[Share]]) -> Iterator[Row]:
    for label, shares in groups.items():
        if shares:
            named = [f"{code_span(share.path)} ({share.files:,})" for share in shares]
            yield Row(f"{label}: {some(named, 8)}")


def _entries(entries: Sequence[EntryPlace], parts: Sequence[Part], share: float) -> Listing:
    """A few get a row each. Many are told by file, or by part where files have few of them."""
    kinds = Counter(entry.kind for entry in entries)
    in_file = Counter((entry.kind, entry.path) for entry in entries)
    folders = sorted((part.path.removesuffix("*") for part in parts), key=len, reverse=True)
    groups = defaultdict[tuple[str, str, int], list[EntryPlace]](list)
    for entry in entries:
        kind, home = entry.kind, entry.path
        if kinds[kind] > FEW_ENTRIES and in_file[kind, home] < min(5, kinds[kind] / 4):
            home = next(filter(entry.path.startswith, folders), home)
        groups[kind, home, entry.line * (kinds[kind] <= FEW_ENTRIES)].append(entry)
    seen, rows = Counter[str](), []
    for (kind, home, _), group in sorted(groups.items(), key=lambda item: -len(item[1])):
        rows.append((seen[kind] / kinds[kind] ** 0.5, _entry_row(home, group)))
        seen[kind] += 1
    rows.sort(key=lambda row: row[0])
    heading = "Entry points: " + ", ".join(counted(n, kind) for kind, n in kinds.most_common())
    return Listing(heading, [row for _, row in rows], share, "a file's map has all of its own")


def _entry_row(home: str, group: list[EntryPlace]) -> Row:
    """A handler's shortest label comes before its others."""
    group = sorted(group, key=lambda entry: (entry.path, entry.line, len(entry.label)))
    first, firsts = group[0], {(e.path, e.line): e.label for e in reversed(group)}
    labels = dict.fromkeys([*reversed(firsts.values()), *(entry.label for entry in group)])
    what = counted(len(group), first.kind) if len(group) > 1 else first.kind
    if first.kind != "main":
        what += f" {some(list(map(code_span, labels)), 3)}"
    elif first.path != group[-1].path:
        what += f" {some([code_span(entry.path.removeprefix(home)) for entry in group], 3)}"
    if first.path != group[-1].path:
        return Row(f"{code_span(home or './')}: {what}")
    return Row(f"{_at(first.path, first.line)}: {what}", [(first.path, first.line, first.name)])


def _parts(parts: Sequence[Part]) -> Iterator[Row]:
    """Those that share a folder are nested in it."""
    short = _short_names([part.path for part in parts])
    siblings = Counter(_parent(part.path) for part in parts)
    for part in parts:
        parent = _parent(part.path) if siblings[_parent(part.path)] > 1 else ""
        text = code_span(part.path.removeprefix(parent))
        sizes = [f"{part.files:,}"] * part.path.endswith(("/", "*"))
        sizes += [counted(part.entries, "entry point")] * bool(part.entries)
        text += f" ({'; '.join(sizes)})" if sizes else ""
        said = [prose(part.purpose), ", ".join(map(code_span, part.names))]
        if part.depends_on:
            said.append("→ " + some([prose(short[share.path]) for share in part.depends_on], 4))
        yield Row(" ".join(filter(None, [text, *said])), under=parent and code_span(parent))


def _parent(part: str) -> str:
    return part[: part.rstrip("/").rfind("/") + 1]


def _short_names(parts: Sequence[str]) -> dict[str, str]:
    """The shortest end of each path that no other has."""

    def ends(part: str) -> list[str]:
        steps = (part.removesuffix("*").rstrip("/") or ".").split("/")
        return ["/".join(steps[start:]) for start in reversed(range(len(steps)))]

    taken = Counter(end for part in parts for end in ends(part))
    short = {part: next((e for e in ends(part) if taken[e] == 1), ends(part)[-1]) for part in parts}
    return {part: name if name.isprintable() else ascii(name) for part, name in short.items()}


def worth(place: Place, entries: int = 0) -> float:
    """Fields and variables count for less, as they say least for their room."""
    used = math.log2(1 + place.users + 2 * entries)
    if place.kind in ("field", "variable", "constant"):
        return used / 2
    return used + math.log2(2 + place.end_line - place.line) / 2


def _outline(snapshot: Snapshot, found: Map) -> list[Row]:
    lines = snapshot.lines(found.path)
    symbols = {(s.line, s.qualified_name): s for s in snapshot.require(found.path).symbols}
    labels = defaultdict[int, list[str]](list)
    for entry in found.entries:
        labels[entry.line].append(code_span(entry.label))

    def row(place: Place, under: str = "") -> Row:
        last = max(place.line, min(symbols[place.line, place.name].head_end, place.line + 8))
        written = " ".join(line.strip() for line in lines[place.line - 1 : last])
        head = written.replace("( ", "(").replace(", )", ")").rstrip("{:; ")
        extent = f":{place.line}" + f"-{place.end_line}" * (place.end_line > place.line)
        text = f"{code_span(extent)} {code_span(_clipped(head, LONGEST_SIGNATURE))}"
        text += f" ({place.users:,})" if place.users else ""
        text += f" ← {some(labels[place.line], 4)}" if place.line in labels else ""
        return Row(text + _gist(place), [(place.path, place.line, place.name)], under)

    def members(place: Place) -> Iterator[Place]:
        for member in place.members:
            yield member
            yield from members(member)

    def weight(place: Place) -> float:
        return worth(place, len(labels.get(place.line, ())))

    named = {p.line for place in found.outline for p in (place, *members(place))}
    ranked = [
        (3.0, Row(f"{code_span(f':{line}')} ← {some(handled, 4)}", [(found.path, line, "")]))
        for line, handled in labels.items()
        if line not in named
    ]
    for place in found.outline:
        ranked.append((most := weight(place) + 1, top := row(place)))
        ranked += [(min(most, weight(m)), row(m, top.text)) for m in members(place)]
    return [row for _, row in sorted(ranked, key=lambda pair: -pair[0])]
