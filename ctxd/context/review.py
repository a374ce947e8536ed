"""The pack for a whole change: its diff by definition, riskiest first, and what it leaves undone.

Invariant: every changed file and definition is shown, named, or counted.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ctxd import graph
from ctxd.context import markdown
from ctxd.context.listing import Listing, Row, counted, fit_listings, place_items, some
from ctxd.context.markdown import code_span
from ctxd.context.patches import Patch, patches
from ctxd.context.quotes import LONGEST_LINE
from ctxd.context.request import LARGEST_PACK, Branch, PackRequest
from ctxd.errors import TooLarge
from ctxd.index.gaps import gap_notes
from ctxd.index.snapshot import Snapshot
from ctxd.languages.catalog import CODE, language_of
from ctxd.languages.paths import is_test
from ctxd.model import Item, Metadata, Omitted, Pack
from ctxd.survey.changes import Change, ChangedFile, find_changes
from ctxd.survey.places import gaps, name_of
from ctxd.survey.review import Risk, Site, add_reach, assess, with_renames
from ctxd.survey.routes import stranded_requests
from ctxd.workspace.globs import Globs

HEADING = "The change, riskiest first"
FINDINGS_SHARE = 0.3
REST_SHARE = 0.2  # for naming what is not shown
HEIGHTS = (LARGEST_PACK, 120, 60, 20)  # rows of one diff; the first at which all fit, or the last
LONGEST_SITE = 120
COUNT_ROOM = 60  # to say how much is not shown, if not even one row of that fits
_GUESS = " (a guess by name)"
_SIGNATURES = {
    "parameters": "its parameters changed",
    "names": "a parameter was renamed",
    "types": "its types or defaults changed",
}


def review_pack(snapshot: Snapshot, branch: Branch, request: PackRequest, limit: int) -> Pack:
    resolver = graph.resolver(snapshot)
    since, everything = find_changes(snapshot, resolver, branch.base or "")
    since, everything = markdown.prose(since), list(map(with_renames, everything))
    wanted = Globs(request.paths).matches if request.paths else bool
    files = [file for file in everything if wanted(file.path)]
    risks = [risk for risk in assess(snapshot, resolver, everything) if wanted(risk.file.path)]
    notes = []
    if unknown := add_reach(snapshot, resolver, risks):
        notes.append(f"Tests were not searched to the end for {counted(unknown, 'function')}.")
    if others := len(everything) - len(files):
        notes.append(f"The paths leave out {counted(others, 'changed file')}.")
    notes += [*gaps(snapshot, resolver), *snapshot.encoding_notes(file.path for file in files)]
    risk_of = {risk.change: risk for risk in risks}
    ranked = _ranked(files, risk_of)
    notes += gap_notes(snapshot, _lines_read(ranked, risks))
    stranded = [
        Site(holder, asked.line)
        for asked in stranded_requests(graph.application(snapshot), files)
        if (holder := resolver.definition(asked.source))
    ]
    head = f"Nothing has changed {since}.\n"
    if everything:
        head = _head(since, files, ranked, risks, stranded)
    footer = markdown.footer(notes, [], limit // 4)
    if (room := limit - len(head + footer) - COUNT_ROOM) < 0:
        raise TooLarge(
            f"{limit} characters cannot hold even the summary of the change.",
            f"Give maxChars at least {2 * len(head)}.",
        )
    findings = _findings(snapshot, files, risks, stranded)
    for_findings = len(fit_listings(findings, int(room * FINDINGS_SHARE))[0])
    shown = _fitted(ranked, risk_of, room - for_findings)
    if request.context_mode == "full" and (
        len(shown) < len(ranked) or any(item.metadata.truncated for _, item in shown.values())
    ):
        raise TooLarge(
            f"The whole change takes more than {limit:,} characters.",
            "Narrow it with paths, or use the context mode auto.",
        )
    diffs = markdown.heading(HEADING) * bool(shown) + "".join(text for text, _ in shown.values())
    hidden = [patch for number, patch in enumerate(ranked) if number not in shown]
    room -= len(diffs)
    lists, rows = fit_listings(findings, max(for_findings, room // 2) if hidden else room)
    rest = _not_shown(hidden)
    lists += fit_listings([rest], room - len(lists))[0] or f"\n{rest.heading}.\n" * bool(hidden)
    text = head + diffs + lists + footer
    about = Metadata("", "", "", 0, 0, 0, False, "asked about", "change")
    items = [Item("change", "focus", head, about), *(item for _, item in shown.values())]
    omitted = [Omitted(patch.path, patch.span[0], patch.name, "history") for patch in hidden]
    redactions = text.count("[REDACTED]")
    return Pack(text, [*items, *place_items(rows)], omitted, redactions, snapshot.complete)


def _ranked(files: list[ChangedFile], risk_of: dict[Change, Risk]) -> list[Patch]:
    """Top-level code ranks with a small function, and other files below all definitions."""

    def score(patch: Patch) -> float:
        if patch.change:
            return risk_of[patch.change].score
        if is_test(patch.path) or patch.path not in unfollowed:
            return -2 if is_test(patch.path) else 0
        return 2.5 if language_of(patch.path) in CODE else 0.5

    unfollowed = {file.path for file in files if file.unfollowed}
    return sorted((patch for file in files for patch in patches(file)), key=score, reverse=True)


def _lines_read(ranked: list[Patch], risks: list[Risk]) -> Iterator[tuple[str, int, int]]:
    yield from ((patch.path, *patch.span) for patch in ranked)
    for risk in risks:
        for site in (*risk.callers, *risk.stale, *risk.dangling):
            yield site.holder.path, site.line, site.line


def _head(
    since: str,
    files: list[ChangedFile],
    ranked: list[Patch],
    risks: list[Risk],
    stranded: list[Site],
) -> str:
    statuses = Counter(risk.change.status for risk in risks)
    found = {
        counted(_sure(risk.broken_calls for risk in risks), "caller"): "not updated",
        counted(_sure(risk.dangling for risk in risks), "use"): "of removed names",
        counted(len(stranded), "request"): "that may have lost a route",
        counted(sum(risk.is_untested for risk in risks), "function"): "with no test found",
    }
    to_check = [f"{count} {what}" for count, what in found.items() if not count.startswith("0")]
    lines = [
        f"# The change {since}",
        f"{counted(len(files), 'file')}, {_size(ranked)}."
        + f" Definitions: {', '.join(f'{n:,} {s}' for s, n in statuses.most_common())}."
        * bool(risks),
        f"To check, listed below: {'; '.join(to_check)}." * bool(to_check),
    ]
    return "".join(f"{line}\n" for line in lines if line)


def _sure(groups: Iterable[list[Site]]) -> int:
    return sum(not site.is_guess for sites in groups for site in sites)


def _size(held: Sequence[Patch]) -> str:
    marks = Counter(row[:1] for patch in held for row in patch.rows)
    return f"+{marks['+']:,} -{marks['-']:,}"


def _fitted(
    ranked: list[Patch], risk_of: dict[Change, Risk], room: int
) -> dict[int, tuple[str, Item]]:
    """By their place in `ranked`."""
    room -= len(markdown.heading(HEADING))
    for height, share in (*((height, 1) for height in HEIGHTS), (HEIGHTS[-1], 1 - REST_SHARE)):
        shown, left = {}, room * share
        for number, patch in enumerate(ranked):
            risk = risk_of[patch.change] if patch.change else None
            block = _block(patch, risk, height)
            if len(block[0]) > left:
                break
            shown[number], left = block, left - len(block[0])
        else:
            break
    return shown


def _block(patch: Patch, risk: Risk | None, height: int) -> tuple[str, Item]:
    rows, width = patch.rows, LARGEST_PACK if height == LARGEST_PACK else LONGEST_LINE
    kept = [row if len(row) <= width else f"{row[:width]} ..." for row in rows[:height]]
    kept += [f"... ({counted(len(rows) - height, 'more line')} of this diff)"] * (
        len(rows) > height
    )
    (first, last), why = patch.span, "; ".join(_remarks(risk)) if risk else ""
    place = code_span(f"{patch.path}:{first}" if first else patch.path)
    title = f"{code_span(patch.name)} in {place}" if patch.name else place
    diff = "\n".join(kept)
    about = Metadata(patch.path, "diff", patch.name, first, first, last, kept != rows, why)
    text = f"### {title}{why and f': {why}'}\n"
    if risk and risk.moved:
        return text, Item("place", "history", "", about)
    text += f"{markdown.fenced(diff, 'diff')}\n"
    return text, Item("diff", "history", diff, about)


def _remarks(risk: Risk) -> Iterator[str]:
    old, new = risk.change
    if risk.moved:
        yield f"moved unchanged {'from' if new else 'to'} {code_span(risk.moved)}"
    elif old and new and old.symbol.name != new.symbol.name:
        yield f"renamed from {code_span(old.symbol.name)}"
    else:
        yield _SIGNATURES[risk.signature] if risk.signature else risk.change.status
    if stale := _sure([risk.broken_calls]):
        yield f"{counted(stale, 'caller')} not updated"
    elif risk.callers:
        yield "used by " + some([code_span(name_of(site.holder)) for site in risk.callers], 2)
    if dangling := _sure([risk.dangling]):
        named = "its old name is" if new else "it is"
        yield f"{named} still on {counted(dangling, 'line')}"
    if risk.entries:
        yield "reached from " + some(list(map(code_span, dict.fromkeys(risk.entries))), 1)
    if risk.tests:
        test = min(risk.tests, key=lambda site: site.is_guess)
        yield f"nearest test {code_span(test.holder.symbol.name[:80])}" + _GUESS * test.is_guess
    elif risk.is_untested:
        yield "no test found"


def _findings(
    snapshot: Snapshot, files: list[ChangedFile], risks: list[Risk], stranded: list[Site]
) -> list[Listing]:
    def row(site: Site, under: str) -> Row:
        path, name = site.holder.path, site.holder.symbol.qualified_name
        code = snapshot.lines(path)[site.line - 1].strip()
        code = code if len(code) <= LONGEST_SITE else f"{code[:LONGEST_SITE]} ..."
        text = f"{code_span(f'{path}:{site.line}')}{name and f' in {code_span(name)}'}"
        text += f": {code_span(code)}" + _GUESS * site.is_guess
        return Row(text, [(path, site.line, name)], under)

    def in_turn(sites: dict[str, list[Site]]) -> list[Row]:
        """One for each definition before a second for any."""
        numbered = [
            (n, site, under) for under, held in sites.items() for n, site in enumerate(held)
        ]
        numbered.sort(key=lambda each: (each[1].is_guess, each[0]))
        return [row(site, under) for _, site, under in numbered]

    stale, retyped, dangling = (defaultdict[str, list[Site]](list) for _ in range(3))
    untested = []
    for risk in risks:
        name, place = name_of(risk.definition), (risk.file.path, risk.definition.symbol.line)
        if risk.signature:
            calls = stale if risk.broken_calls else retyped
            calls[f"{code_span(name)}: {_SIGNATURES[risk.signature]}"] += risk.stale
        if old := risk.change.old:
            dangling[f"{code_span(name_of(old))}, formerly in {code_span(old.path)}"] += (
                risk.dangling
            )
        if risk.is_untested:
            text = f"{code_span(name)} {code_span('{}:{}'.format(*place))}"
            untested.append(Row(text, [(*place, name)]))
    unfollowed = [Row(f"{code_span(f.path)}: {f.unfollowed}") for f in files if f.unfollowed]
    return [
        Listing("Callers and overrides not updated", in_turn(stale), 0.4),
        Listing("Uses of removed names", in_turn(dangling), 0.4),
        Listing("Requests that may have lost a route", [row(site, "") for site in stranded], 0.4),
        Listing("Unchanged callers, which may still be right", in_turn(retyped), 0.12),
        Listing("No test was found to reach", untested, 0.12),
        Listing("Not followed, so more may be affected", unfollowed, 0.08),
    ]


def _not_shown(hidden: list[Patch]) -> Listing:
    by_file = defaultdict[str, list[Patch]](list)
    for patch in hidden:
        by_file[patch.path].append(patch)
    rows = []
    for path, held in by_file.items():
        names = some([code_span(patch.name.rpartition(".")[2]) for patch in held if patch.name], 3)
        rows.append(Row(f"{code_span(path)} {_size(held)}{names and f': {names}'}"))
    heading = f"Not shown: {_size(hidden)} in {counted(len(by_file), 'file')}"
    return Listing(heading, rows, 0.6, "narrow the review by path, or raise its size limit")
