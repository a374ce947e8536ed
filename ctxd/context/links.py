"""What the focus uses, and what refers to it. Parts share the answers, so each is found once."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from ctxd.context.focus import contains
from ctxd.frameworks.testing import is_test_case
from ctxd.languages.paths import is_test
from ctxd.resolve import Certainty, Definition, How, Reference, Resolver, Use

CALLERS_OWED = 5
TESTS_OWED = 3  # with fewer that call it, the likeliest of those further away are shown
MOST_MEANINGS = 3
MOST_NAMED = 48  # of each sort of caller; to name one takes its file, so the rest are only counted

_TELLING = ("call", "base", "mixin")


class Caller(NamedTuple):
    """The first reference in a function, or in whatever else holds one."""

    path: str
    definition: Definition | None  # None at the top level of a file
    line: int
    link: Certainty = "direct"
    how: How = "call"
    via: Definition | None = None  # the overridden method that it names instead
    why: str = ""  # of a framework's link


class References(NamedTuple):
    callers: list[Caller]
    tests: list[Caller]
    others: list[Caller]  # outside any function
    guessed: list[Caller]  # its name, on a value of unknown type
    guessed_tests: list[Caller]
    resolved: int  # how many references there are in all, imports aside
    by_name: int


class Links:
    def __init__(
        self, resolver: Resolver, focus: Definition, allows: Callable[[str], bool], everything: bool
    ) -> None:
        self._resolver, self._focus, self._allows = resolver, focus, allows
        self._most = sys.maxsize if everything else MOST_NAMED

    def is_outside(self, definition: Definition) -> bool:
        return not contains(self._focus, definition) and self._allows(definition.path)

    def is_test(self, definition: Definition) -> bool:
        """A function that merely lies in a folder of tests, such as a test client, is not one."""
        is_in_a_test_file = is_test(definition.path.rpartition("/")[2])
        return is_in_a_test_file or is_test_case(definition)

    @cached_property
    def subject(self) -> Definition | None:
        """The definition that others refer to: the focus, or the function around a selection."""
        if self._focus.symbol.kind not in ("block", "section"):
            return self._focus
        around = self._resolver.enclosing(self._focus.path, self._focus.symbol.line)
        holders = [d for d in around if d.is_callable and contains(d, self._focus)]
        return holders[-1] if holders else None

    @cached_property
    def uses(self) -> list[Use]:
        """Each thing outside the focus that it names, at its first mention."""
        return [use for uses in self._by_mention if len(uses) <= MOST_MEANINGS for use in uses]

    @cached_property
    def alternatives(self) -> list[list[Use]]:
        """For each mention that may mean so many things that none of them is sure, those."""
        return [uses for uses in self._by_mention if len(uses) > MOST_MEANINGS]

    @cached_property
    def _by_mention(self) -> list[list[Use]]:
        mentions: dict[tuple[int, int, str], list[Use]] = {}
        for use in self._resolver.uses(self._focus):
            if self.is_outside(use.definition):
                name = use.definition.symbol.name
                mentions.setdefault((use.line, use.column, name), []).append(use)
        return list(mentions.values())

    @cached_property
    def references(self) -> References:
        return self.references_to(self.subject or self._focus)

    def references_to(self, definition: Definition) -> References:
        every = self._from_outside(definition)
        firsts = _one_for_each_holder(every)
        resolved = [reference for reference in firsts if reference.link != "name"]
        guessed = [reference for reference in firsts if reference.link == "name"]
        in_code = self._callers(r for r in guessed if not is_test(r.path))
        in_test_files = self._callers(r for r in guessed if is_test(r.path))
        by_name = sum(reference.link == "name" for reference in every)
        found = References([], [], [], in_code, in_test_files, len(every) - by_name, by_name)
        # Tests are taken apart, or the callers of a much used function would hide them all.
        for in_tests in (False, True):
            for caller in self._callers(r for r in resolved if is_test(r.path) == in_tests):
                holder = caller.definition
                if holder is None or not holder.is_callable:
                    found.others.append(caller)
                else:
                    (found.tests if self.is_test(holder) else found.callers).append(caller)
        for sort in (found.callers, found.tests):
            sort.sort(key=lambda caller: caller.link != "direct")
        return found

    def _from_outside(self, definition: Definition) -> list[Reference]:
        own = range(definition.symbol.start_line, definition.symbol.end_line + 1)
        return [
            reference
            for reference in self._resolver.references(definition)
            if reference.how != "import" and self._allows(reference.path)
            if not (
                reference.path == definition.path
                and reference.line in own
                and contains(definition, self._resolver.holder(reference) or definition.file.top)
            )
        ]

    def _callers(self, references: Iterable[Reference]) -> list[Caller]:
        resolver = self._resolver
        return [
            Caller(
                r.path,
                resolver.holder(r),
                r.line,
                r.link,
                r.how,
                resolver.definition(r.via) if r.via else None,
                r.why,
            )
            for r in islice(_varied(list(references)), self._most)
        ]


def _one_for_each_holder(references: list[Reference]) -> list[Reference]:
    """The surest, and a call before any other mention."""
    firsts: dict[tuple[str, int], Reference] = {}
    for reference in references:
        first = firsts.setdefault((reference.path, reference.holder), reference)
        if _weakness(reference) < _weakness(first):
            firsts[reference.path, reference.holder] = reference
    return list(firsts.values())


def _weakness(reference: Reference) -> tuple[bool, bool, bool]:
    return reference.link == "name", reference.link != "direct", reference.how not in _TELLING


def _varied(references: list[Reference]) -> Iterator[Reference]:
    """The surest first. Within each kind, one from every file before a second from any."""
    kinds: dict[tuple[bool, ...], dict[str, list[Reference]]] = {}
    for reference in references:
        kinds.setdefault(_weakness(reference), {}).setdefault(reference.path, []).append(reference)
    for _, by_file in sorted(kinds.items()):
        yield from filter(None, chain.from_iterable(zip_longest(*by_file.values())))
