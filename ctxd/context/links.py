"""What the focus uses, and what refers to it. Parts share the answers, so each is found once."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import chain, zip_longest
from typing import NamedTuple

from ctxd.context.focus import contains
from ctxd.context.request import Part
from ctxd.index.passages import TEST_MODULES
from ctxd.languages.paths import is_test
from ctxd.resolve import Caller, Callers, Definition, Resolver, Use

CALLERS_OWED = 5
SPARE_CALLERS = 3  # to choose among

_TEST_HEAD = re.compile(r"\s*(?:(?:it|test|describe)\b|(?:[@\[]|#\[|(?:\w+ )+)[\w:.]*[tT]est)")


class References(NamedTuple):
    callers: list[Caller]
    tests: list[Caller]
    others: list[Caller]  # outside any function
    guessed: list[Caller]
    unread: int


class Links:
    def __init__(
        self,
        resolver: Resolver,
        focus: Definition,
        allows: Callable[[str], bool],
        limit: Callable[[Part], int],
    ) -> None:
        self.resolver, self.focus = resolver, focus
        self.allows, self.limit = allows, limit

    def is_outside(self, definition: Definition) -> bool:
        return not contains(self.focus, definition) and self.allows(definition.path)

    def is_test(self, definition: Definition) -> bool:
        """A function that merely lies in a folder of tests, such as a test client, is not one."""
        if not is_test_code(definition):
            return False
        symbol = definition.symbol
        head = self.resolver.sources.lines(definition.path)[symbol.start_line - 1 : symbol.line]
        return is_test(definition.path.rpartition("/")[2]) or any(map(_TEST_HEAD.match, head))

    @cached_property
    def subject(self) -> Definition | None:
        """The definition that others refer to: the focus, or the function around a selection."""
        if self.focus.symbol.kind not in ("block", "section"):
            return self.focus
        around = self.resolver.enclosing(self.focus.path, self.focus.symbol.line)
        holders = [d for d in around if d.is_callable and contains(d, self.focus)]
        return holders[-1] if holders else None

    @cached_property
    def uses(self) -> list[Use]:
        """Each thing outside the focus that it names, at its first mention."""
        uses = self.resolver.uses(self.focus)
        return [use for use in uses if self.is_outside(use.definition)]

    @cached_property
    def references(self) -> References:
        return self.references_to(self.subject or self.focus)

    def references_to(self, definition: Definition) -> References:
        # Tests are sought apart, or the callers of a much used function would hide them all.
        in_code = self._callers(definition, "callers", lambda path: not is_test(path))
        in_tests = self._callers(definition, "tests", is_test)
        guessed = _varied(in_code.guessed + in_tests.guessed)
        references = References([], [], [], guessed, in_code.unread + in_tests.unread)
        for caller in _varied(in_code.found + in_tests.found):
            holder = caller.definition
            if holder is None or not holder.is_callable:
                references.others.append(caller)
            elif not contains(definition, holder):
                (references.tests if self.is_test(holder) else references.callers).append(caller)
        return references

    def tests_of(self, definition: Definition) -> list[Caller]:
        """Cheaper than `references_to`, as it reads only files that hold tests."""
        home = definition.path if any(map(definition.file.named, TEST_MODULES)) else None
        callers = self._callers(definition, "tests", lambda path: path == home or is_test(path))
        return [test for test in callers.found if test.definition and self.is_test(test.definition)]

    def _callers(self, definition: Definition, part: Part, where: Callable[[str], bool]) -> Callers:
        enough = max(self.limit(part), CALLERS_OWED) + SPARE_CALLERS
        return self.resolver.callers(definition, enough, lambda p: where(p) and self.allows(p))


def is_test_code(definition: Definition) -> bool:
    modules = (d.symbol.name for d in definition.outward() if d.symbol.kind == "namespace")
    return is_test(definition.path) or any(name in TEST_MODULES for name in modules)


def _varied(callers: list[Caller]) -> list[Caller]:
    """Direct callers first. Within each kind, one from every file before a second from any."""
    ordered: list[Caller] = []
    for direct in (True, False):
        by_file: dict[str, list[Caller]] = {}
        for caller in callers:
            if (caller.via is None) == direct:
                by_file.setdefault(caller.path, []).append(caller)
        ordered += filter(None, chain.from_iterable(zip_longest(*by_file.values())))
    return ordered
