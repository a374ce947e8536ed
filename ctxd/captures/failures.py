"""A digest's account of what failed: each failure once, and by name for as long as names fit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from ctxd.captures.records import Record
from ctxd.captures.templates import Template, Templates, shape_of
from ctxd.captures.text import CUT, Section, size, verbatim

MAX_NAMED = 200  # of each kind of record; no more could fit in a digest
_NAME_CHARS = 110
_NAMED_KINDS = ("failure", "test", "recap", "diagnostic")
_TEST_KINDS = _NAMED_KINDS[:3]  # from the one that says most


class Failure(NamedTuple):
    line: int
    name: str
    cause: str
    text: str


class Failures:
    """By the kind of record. Its size does not depend on their number."""

    def __init__(self) -> None:
        self._groups = defaultdict[str, Templates](Templates)
        self._named: dict[str, list[Failure]] = {kind: [] for kind in _NAMED_KINDS}

    def add_row(self, subject: str, record: Record) -> None:
        self._groups["row"].add(subject, record.line, record.text)

    def add(self, record: Record) -> None:
        kind, cause = record.fields["kind"], record.fields.get("cause", "")
        if kind in self._named:
            named, failure = self._named[kind], _failure(record)
            if kind == "failure" and any(failure.text == other.text for other in named):
                return  # Jest repeats its reports in a summary
            if len(named) < MAX_NAMED:
                named.append(failure)
        subject = cause if kind == "failure" else ""
        self._groups[kind].add(subject or record.headline, record.line, record.failure)

    def section(self, room: int, share: float) -> Section:
        """`room` is what it may take, in bytes, in order to name them all."""
        named = sorted([*self._tests(), *self._named["diagnostic"]])
        others = self._grouped(("entry", "row"))
        if all(len(failures) < MAX_NAMED for failures in self._named.values()):
            total = len(named) + self._groups["entry"].total + self._groups["row"].total
            for items in map(_counted, _listings(named)):
                if (needed := sum(size(item) + 1 for item in items)) <= room:
                    share = max(share, needed / room) if named else share
                    return Section(f"Failures ({total:,})", [*items, *others], share, bool(named))
        best = next((kind for kind in _TEST_KINDS if self._named[kind]), "test")
        kinds = (best, "diagnostic", "entry", "row")
        total = sum(self._groups[kind].total for kind in kinds)
        total += len(self._tests()) - len(self._named[best])
        return Section(f"Failures ({total:,})", self._grouped(kinds), share)

    def suspects(self, shown: list[str]) -> Section:
        """Lines of no known form that speak of a failure."""
        groups = [g for g in self._groups["line"].folded() if g.examples[0][1] not in shown]
        return Section("Possible failures", [_items(g, every=False)[0] for g in groups[:20]], 0.15)

    def _tests(self) -> list[Failure]:
        """A runner may name a test in its progress, in a report and again in a summary."""
        tests: list[Failure] = []
        for kind in _TEST_KINDS:
            if tests and len(self._named[kind]) == MAX_NAMED:
                break  # the lists are cut short, so they cannot be compared
            told = [_words(test.name) for test in tests]
            tests += (test for test in self._named[kind] if not _is_among(test.name, told))
        return [test for test in tests if test.cause or not _has_subtests(test, tests)]

    def _grouped(self, kinds: tuple[str, ...]) -> list[str]:
        """One of each sort of failure before a second of any."""
        groups = [(kind, group) for kind in kinds for group in self._groups[kind].folded()]
        items = [_items(group, every=kind in _TEST_KINDS) for kind, group in groups[:100]]
        return list(filter(None, chain(*zip_longest(*items))))


def _failure(record: Record) -> Failure:
    fields, text = record.fields, record.failure.strip()
    if fields["kind"] != "diagnostic":
        return Failure(record.line, fields["test"], fields.get("cause", ""), text)
    place = f"{fields['file']}:{fields['file_line']}" if "file_line" in fields else ""
    name = " ".join(filter(None, (place, fields.get("code")))) or fields["message"]
    return Failure(record.line, name, fields["message"] if name != fields["message"] else "", text)


def _words(name: str) -> str:
    return " " + " ".join(re.findall(r"\w+", name)) + " "


def _is_among(name: str, told: list[str]) -> bool:
    """A report adds a test's suite to its name, and pytest's drops the file."""
    own = _words(name.partition(".py::")[2] or name)
    return any(own in other for other in told)


def _has_subtests(test: Failure, tests: list[Failure]) -> bool:
    return any(other.name.startswith(f"{test.name}/") for other in tests)


def _listings(failures: list[Failure]) -> Iterator[list[str]]:
    """From the fullest to the shortest. Each names every failure."""
    yield [_lines(failure.text) for failure in failures]
    for cause_bytes in (160, 70):
        yield _with_causes(failures, cause_bytes, failures)
    first_of_each = {shape_of(failure.cause): failure for failure in reversed(failures)}
    for explained in (first_of_each.values(), failures[:2], ()):
        yield _with_causes(failures, 70, explained)
    yield _by_suite(failures)


def _counted(items: list[str]) -> list[str]:
    return [item if count == 1 else f"{count}× {item}" for item, count in Counter(items).items()]


def _with_causes(
    failures: list[Failure], max_bytes: int, explained: Iterable[Failure]
) -> list[str]:
    causes = {f.line: f": {verbatim(f.cause, max_bytes)}" for f in explained if f.cause}
    return [_short(failure.name) + causes.get(failure.line, "") for failure in failures]


def _by_suite(failures: list[Failure]) -> list[str]:
    """What several names start with is said once."""
    suites = defaultdict[str, list[str]](list)
    for failure in failures:
        parts = re.fullmatch(r"(.*(?: [>›] |::|/))?(.*)", failure.name, re.DOTALL)
        assert parts
        suites[parts[1] or ""].append(_short(parts[2]))
    return [
        f"{_short(suite)}{{{'; '.join(names)}}}"
        if suite and names[1:]
        else _short(suite) + "; ".join(names)
        for suite, names in suites.items()
    ]


def _short(name: str) -> str:
    """Names and paths differ at their ends."""
    return name if len(name) <= _NAME_CHARS else CUT + name[-_NAME_CHARS:]


def _lines(text: str) -> str:
    return "\n".join(verbatim(line, 200) for line in text.split("\n"))


def _items(group: Template, every: bool) -> list[str]:
    first, *others = (text for _, text in group.examples)
    if group.count == 1:
        return [_lines(first)]
    shown = others if every or (group.count <= 3 and "\n" not in first) else []
    return [f"{group.count:,}× like: {_lines(first)}", *(_lines(t.split("\n")[0]) for t in shown)]
