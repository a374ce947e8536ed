"""What is risky about each changed definition."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from ctxd.frameworks.testing import is_test_case, is_test_code
from ctxd.graph.reach import MOST_COST, OF_OWNER, Reach
from ctxd.index.snapshot import Snapshot
from ctxd.resolve import Definition, Link, Resolver
from ctxd.survey import signatures
from ctxd.survey.changes import Change, ChangedFile
from ctxd.survey.impact import LIKELY_COST
from ctxd.survey.signatures import Difference, Version

MOST_WALKED = 200  # functions, whose callers and tests are looked for
NEAR_STEPS = 100  # of a walk; it goes on past these only while it has found no test
MOST_STEPS = 1000
SHORTEST_BODY = 20  # characters; shorter ones may well be alike by chance
_STALE_RISK = {"parameters": 100, "names": 100, "types": 2}


class Site(NamedTuple):
    holder: Definition
    line: int
    is_guess: bool = False  # only the name agrees


@dataclass
class Risk:
    file: ChangedFile
    change: Change
    signature: Difference | None = None
    stale: list[Site] = field(default_factory=list)  # calls and overrides that stayed as they were
    dangling: list[Site] = field(default_factory=list)  # uses of it, though it is removed
    callers: list[Site] = field(default_factory=list)
    entries: list[str] = field(default_factory=list)  # labels
    tests: list[Site] = field(default_factory=list)  # the nearest first
    moved: str = ""  # the file that it went to or came from, unchanged
    is_untested: bool = False  # every way to it was followed, and none starts at a test

    @property
    def definition(self) -> Definition:
        found = self.change.new or self.change.old
        assert found
        return found

    @property
    def broken_calls(self) -> list[Site]:
        """Where only types changed, a call that stayed may well be right."""
        return self.stale if self.signature != "types" else []

    @property
    def score(self) -> float:
        symbol = self.definition.symbol
        broken = 100 * _weight(self.dangling)
        broken += _STALE_RISK[self.signature] * _weight(self.stale) if self.signature else 0
        if self.moved or is_test_code(self.definition):
            return broken - 1
        if self.change.new is None or not self.definition.is_callable:
            return broken + 1
        used = math.log2(1 + len(self.callers)) + math.log2(1 + len(self.entries))
        size = math.log2(2 + symbol.end_line - symbol.line) / 2
        return broken + used + size + 3 * self.is_untested + 2 * (self.change.old is not None)


def with_renames(file: ChangedFile) -> ChangedFile:
    """A function that went and one that came with the same body are one change."""
    gone = {_body(old, file.old_lines): old for old, new in file.changes if old and not new}
    renamed = {
        new: old
        for was, new in file.changes
        if new
        and not was
        and (body := _body(new, file.new_lines))
        and (old := gone.pop(body, None))
    }
    taken = set(renamed.values())
    kept = (change for change in file.changes if change.old not in taken)
    return file._replace(
        changes=[Change(old or (new and renamed.get(new)), new) for old, new in kept]
    )


def assess(snapshot: Snapshot, resolver: Resolver, files: list[ChangedFile]) -> list[Risk]:
    """What each change has broken, riskiest first."""
    by_path = {file.path: file for file in files}
    changed = {change.new for file in files for change in file.changes}

    @cache
    def old_text(path: str) -> str | None:
        return signatures.squeezed(by_path[path].old_lines) if path in by_path else None

    risks = [Risk(file, change) for file in files for change in file.changes]
    _mark_moves(risks)
    for risk in risks:
        snapshot.check_cancelled()
        old, new = risk.change
        if old and (new is None or new.symbol.name != old.symbol.name):
            risk.dangling = [*_dangling(resolver, old), *_in_strings(resolver, old)]
        elif old and new:
            was, now = Version(old, risk.file.old_lines), Version(new, risk.file.new_lines)
            risk.signature = signatures.difference(was, now)
        if old and new and risk.signature:
            calls = signatures.unchanged_calls(resolver, old, new, risk.signature, old_text)
            for call in calls:
                holder = resolver.holder(call) or resolver.enclosing(call.path, call.line)[-1]
                risk.stale.append(Site(holder, call.line, call.link == "name"))
            if risk.signature == "parameters":  # a call that fits no overload resolves to nothing
                risk.stale += (site for site in _dangling(resolver, new) if not site.is_guess)
            overrides = resolver.implementations(new) if risk.signature != "names" else []
            risk.stale += (Site(d, d.symbol.line) for d in overrides if d not in changed)
            risk.stale = sorted(dict.fromkeys(risk.stale), key=lambda site: site.is_guess)
    return sorted(risks, key=lambda risk: -risk.score)


def add_reach(snapshot: Snapshot, resolver: Resolver, risks: list[Risk]) -> int:
    """Add callers, entries and tests, and sort again. Says for how many there was no time."""
    reach = Reach(snapshot, resolver, by_length=True)
    functions = [
        (risk, new)
        for risk in risks
        if (new := risk.change.new) and new.is_callable and not (risk.moved or is_test_code(new))
    ]
    unknown = max(0, len(functions) - MOST_WALKED)
    for risk, function in functions[:MOST_WALKED]:
        unknown += not _walk(reach, risk, function)
    risks.sort(key=lambda risk: -risk.score)
    return unknown


def _walk(reach: Reach, risk: Risk, function: Definition) -> bool:
    """Whether it is known if a test reaches the function."""
    # What still uses its old name reached it before it was renamed.
    is_guessed = {site.holder: site.is_guess for site in risk.dangling}
    is_guessed |= {site.holder: False for site in risk.dangling if not site.is_guess}
    is_guessed[function] = False
    for count, step in enumerate(reach.walk(reversed(is_guessed), MOST_COST)):
        end = step.way()[-1].definition
        is_guess = step.weakest == "name" or is_guessed[end]
        if count > (NEAR_STEPS if risk.tests else MOST_STEPS) and step.depth > 1:
            return bool(risk.tests)
        if is_test_case(step.definition):
            # That a test uses its class is no sign that it runs.
            if all(hop.why != OF_OWNER for hop in step.way()):
                risk.tests.append(
                    Site(step.definition, step.line or step.definition.symbol.line, is_guess)
                )
        elif (
            step.depth == 1
            and end == function
            and not is_guess
            and not is_test_code(step.definition)
        ):
            risk.callers.append(Site(step.definition, step.line))
        if step.cost <= LIKELY_COST and not is_guess:
            risk.entries += (entry.label for entry in reach.entries(step))
    risk.is_untested = not risk.tests and not function.detail.is_signature
    return True


def _body(function: Definition, lines: Sequence[str]) -> str:
    symbol = function.symbol
    body = signatures.squeezed(lines[symbol.head_end : symbol.end_line])
    return f"{symbol.owner} {body}" if function.is_callable and len(body) > SHORTEST_BODY else ""


def _mark_moves(risks: list[Risk]) -> None:
    def text(risk: Risk) -> tuple[str, str]:
        symbol = risk.definition.symbol
        lines = risk.file.new_lines if risk.change.new else risk.file.old_lines
        return symbol.qualified_name, "\n".join(lines[symbol.start_line - 1 : symbol.end_line])

    gone = {text(risk): risk for risk in risks if risk.change.new is None}
    for risk in risks:
        if risk.change.old is None and (twin := gone.pop(text(risk), None)):
            risk.moved, twin.moved = twin.file.path, risk.file.path


def _dangling(resolver: Resolver, removed: Definition) -> Iterator[Site]:
    """On a value of unknown type, only a function or type with no namesake is worth a guess."""
    is_unique = (removed.is_callable or removed.is_type) and not resolver.find(removed.symbol.name)
    for holder, line in dict.fromkeys(resolver.dangling(removed)):
        if is_test_code(removed) and not is_test_code(holder):
            continue
        links = [k for k in resolver.links(holder.path, removed.symbol.name) if k.line == line]
        if any(_means(resolver, link, holder.path, removed) for link in links):
            yield Site(holder, line)
        elif is_unique:
            yield Site(holder, line, is_guess=True)


def _in_strings(resolver: Resolver, removed: Definition) -> Iterator[Site]:
    for found in resolver.in_strings(removed):
        if file := resolver.evaluator.files.get(found.path):
            yield Site(file.definition(file.holder(found.line)), found.line, is_guess=True)


def _means(resolver: Resolver, link: Link, path: str, removed: Definition) -> bool:
    """Whether a mention that resolves to nothing is surely of a removed definition."""
    if owner := removed.symbol.owner:
        kinds = [kind for key in link.receivers or () if (kind := resolver.definition(key))]
        lineage = (d for kind in kinds for d in (kind, *resolver.bases(kind)))
        return any(kind.symbol.name == owner for kind in lineage)
    if is_test_code(removed) and path != removed.path:
        return link.how == "import"
    line = resolver.sources.lines(path)[link.line - 1].encode()[: link.column]
    module = PurePosixPath(removed.path)
    homes = (
        f"{name}{mark}".encode()
        for name in (module.stem, module.parent.name)
        for mark in (".", "::")
    )
    return not line.endswith((b".", b"::")) or line.endswith(tuple(homes))


def _weight(sites: Iterable[Site]) -> float:
    return max((0.03 if site.is_guess else 1 for site in sites), default=0)
