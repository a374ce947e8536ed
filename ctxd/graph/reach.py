"""Who reaches a definition, through any number of calls and framework links, likeliest first.

Each hop has a cost, which stands for the doubt that it is taken when its caller runs. A caller's
cost is that of its cheapest way.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from itertools import count, repeat

from msgspec import Struct
from msgspec.structs import replace

from ctxd import graph
from ctxd.frameworks import EntryPoint
from ctxd.frameworks.testing import is_test_case, is_test_code
from ctxd.graph.sites import Site, Sites
from ctxd.index.snapshot import Snapshot
from ctxd.languages.paths import is_test
from ctxd.model import is_library
from ctxd.resolve import Certainty, Definition, Reference, Resolver

CERTAINTIES: tuple[Certainty, ...] = ("direct", "dispatch", "framework", "name")

MOST_COST = 8.0  # of a way; past it, hardly any is taken
# The bounds of a quick walk
NEAREST = 12  # definitions whose callers it asks for
FURTHEST = 48  # while it has found no test that surely arrives
MOST_FILES = 300  # that mention their names, in all
MOST_HOPS = 400  # to one definition
MOST_SITES = 24  # of those, whose conditions it reads
ENOUGH_TESTS = 24
AS_LIKELY = 0.3  # with enough tests, it still follows what costs no more than the first and this
DOUBTFUL_TEST = 0.125  # counts as this much of one, as few such tests really arrive
TYPE_USERS = 8  # definitions whose callers it asks for, from a type to the tests that use it

CALL = 0.08
EACH_HOP = 0.27  # where length counts
UNREAD_SITE = 0.5
NAMED = 0.4  # a type or a value
MENTION = 1.0  # a function is named but not called, or decorates
BY_EDGE = {"hook": 0.1, "request": 0.1, "setting": 0.3, "schema": 0.3, "injection": 0.3}
BY_OTHER_EDGE = 0.55
BY_NAME = 0.8
# By the logarithm of how many files define the name
AMONG_OVERRIDES = 0.45
AMONG_NAMESAKES = 1.3
MOST_GUESSED = 2.5  # the cost of a guess by name that a quick walk still follows
OF_OWNER = "has it as a member"  # the `why` of a hop from a type to its member
BY_OWNER = 2.4  # nothing surely names a method, so the language or a library may call it


class Step(Struct, frozen=True, eq=False):
    """A definition that reaches a target, with its first hop on the way."""

    definition: Definition
    cost: float = 0
    depth: int = 0
    link: Certainty = "direct"  # of this hop
    weakest: Certainty = "direct"  # of the whole way
    line: int = 0  # where it takes the hop, in its own file
    why: str = ""  # of a framework's link
    next: "Step | None" = None
    is_test: bool = False
    site: Site | None = None  # for a function outside tests
    is_request: bool = False  # its hop is over the network
    methods: tuple[str, ...] = ()  # see `Edge.methods`

    @property
    def name(self) -> str:
        symbol = self.definition.symbol
        if symbol.kind == "block":
            return f"the function at {symbol.name}:{symbol.line}"
        return symbol.qualified_name or self.definition.path

    @property
    def only_has_it(self) -> bool:
        """Whether its hop is from a type to a method, which using the type need not run."""
        return self.why == OF_OWNER and self.next is not None and self.next.definition.is_callable

    def way(self) -> list["Step"]:
        """From here to the target."""
        steps = [self]
        while (following := steps[-1].next) is not None:
            steps.append(following)
        return steps


class Reach:
    def __init__(
        self,
        snapshot: Snapshot,
        resolver: Resolver,
        *,
        with_tests: bool = True,
        by_length: bool = False,
    ) -> None:
        """`by_length` puts short ways first, whatever the conditions on them."""
        self.application = graph.application(snapshot)
        self._snapshot, self._resolver = snapshot, resolver
        self._with_tests, self._by_length = with_tests, by_length
        self._sites: dict[Definition, Sites] = {}

    def walk(
        self,
        targets: Iterable[Definition],
        most_cost: float = math.inf,
        callers: Callable[[Step], Iterable[Step]] | None = None,
    ) -> Iterator[Step]:
        """The targets, and then all that reach them. A test ends a way."""
        order = count()
        waiting = [
            (0.0, next(order), Step(target, is_test=is_test_case(target))) for target in targets
        ]
        best = {step.definition.key: 0.0 for *_, step in waiting}
        while waiting:
            cost, _, step = heapq.heappop(waiting)
            if cost > best[step.definition.key]:
                continue
            yield step
            if step.is_test:
                continue
            self._snapshot.check_cancelled()
            for caller in (callers or self.callers)(step):
                key = caller.definition.key
                if caller.cost <= most_cost and caller.cost < best.get(key, math.inf):
                    best[key] = caller.cost
                    heapq.heappush(waiting, (caller.cost, next(order), caller))

    def nearest(self, target: Definition, *, wants_tests: bool = True) -> list[Step]:
        """The start of the walk: until it has an entry point and some tests, or has gone far."""
        steps: list[Step] = []
        followed, files, tests = 0, 0, 0.0
        names, likeliest = {target.symbol.name}, -math.inf
        is_tested, is_entered = False, not self.application.entries
        wanted = ENOUGH_TESTS if wants_tests and self.application.has_tests else 0

        def callers(step: Step) -> Iterable[Step]:
            nonlocal followed, files
            followed += 1
            is_far = followed > (FURTHEST if wanted and not is_tested else NEAREST)
            if is_far or (is_entered and tests >= wanted and step.cost > likeliest + AS_LIKELY):
                return ()
            symbol = step.definition.symbol
            name = symbol.owner if symbol.kind == "constructor" else symbol.name
            more = len(self._snapshot.mentioning(name)) if step.depth else 0
            if name in names and more <= MOST_FILES:  # they were read, and are still at hand
                more = 0
            if files + more > MOST_FILES:
                return ()
            files += more
            names.add(name)
            return self.callers(step, is_quick=True)

        for step in self.walk([target], MOST_COST, callers):
            if step.is_test:
                is_sure = all(hop.link in ("direct", "framework") for hop in step.way())
                tests += 1 if is_sure else DOUBTFUL_TEST
                is_tested |= is_sure
                likeliest = step.cost if wanted and likeliest < 0 else likeliest
            is_entered |= bool(self.entries(step))
            steps.append(step)
        return steps

    def tests_of_owner(self, method: Definition) -> set[Definition]:
        """The nearest tests that use a method's type."""
        steps: Iterable[Step] = ()
        if owner := self._resolver.owner(method):
            followed = count()
            steps = self.walk(
                [owner],
                MOST_COST,
                lambda s: self.callers(s, is_quick=True) if next(followed) < TYPE_USERS else (),
            )
        return {step.definition for step in steps if step.is_test}

    def entries(self, step: Step) -> list[EntryPoint]:
        """Those that take its hop come first. Another way may start at the others."""
        found = self.application.entries_of(step.definition.key)
        if step.methods:
            return sorted(found, key=lambda entry: not entry.label.startswith(step.methods))
        return found

    def callers(self, step: Step, *, is_quick: bool = False) -> Iterator[Step]:
        """All hops that lead to a step."""
        return (
            hop
            for hop in self._hops(step, is_quick)
            if self._with_tests or not is_test_code(hop.definition)
        )

    def _hops(self, step: Step, is_quick: bool) -> Iterator[Step]:
        target = step.definition
        if step.next and target is target.file.top and self.entries(step.next):
            return  # a page that links to a route does not run it when it is rendered
        if _only_takes_its_type(step):
            return
        is_handler = bool(self.entries(step))
        # A dotted name in a string is mostly a mock's, and takes the text of many files to find.
        named = self._resolver.in_code if is_quick else self._resolver.references
        references = [
            reference
            for reference in named(target)
            if reference.how != "import" and reference.link != "framework"
            # Its route only names a handler, while a test hands it to a runner.
            if not is_handler or is_test(reference.path) or _surely_calls(reference)
        ]
        doubts = self._doubts(target, references)
        followed = references
        if is_quick:
            followed = [r for r in references if r.link != "name" or doubts["name"] <= MOST_GUESSED]
        sites = count() if is_quick else repeat(0)
        cheapest: dict[Definition, float] = {}
        for reference in followed[: MOST_HOPS if is_quick else None]:
            if source := self._source(reference):
                site = self._site(source, reference.line, sites)
                cost = _cost(reference, target) + doubts[reference.link]
                if (whole := cost + (site.cost if site else 0)) < cheapest.get(source, math.inf):
                    cheapest[source] = whole if is_quick else math.inf
                    yield _hop(step, source, cost, reference.link, reference.line, site=site)
        edges = self.application.leading_to(target)
        for edge in edges[: MOST_HOPS if is_quick else None]:
            if source := self._resolver.definition(edge.source):
                line = edge.line if edge.path == source.path else source.symbol.line
                cost, site = BY_EDGE.get(edge.kind, BY_OTHER_EDGE), self._site(source, line, sites)
                hop = _hop(step, source, cost, "framework", line, edge.why, site)
                yield replace(hop, is_request=edge.kind == "request", methods=edge.methods)
        if target.is_local and (around := target.parent):
            yield _hop(step, around, NAMED, "direct", target.symbol.line)
        elif target.symbol.owner and not (is_handler or edges):
            yield from self._by_owner(step, references)

    def _site(self, source: Definition, line: int, asked: Iterator[int]) -> Site | None:
        """A test is taken to run all of its lines."""
        if self._by_length:
            return Site(EACH_HOP)
        if not source.is_callable or is_test(source.path):
            return None
        if not source.symbol.line <= line <= source.symbol.end_line:
            return Site()
        if next(asked) >= MOST_SITES:
            return Site(UNREAD_SITE)
        if source not in self._sites:
            self._sites[source] = Sites(source)
        return self._sites[source].at(line)

    def _doubts(self, target: Definition, references: list[Reference]) -> dict[Certainty, float]:
        """A call that may mean any of several namesakes is less likely to mean this one."""
        is_sure = all(reference.link == "direct" for reference in references)
        namesakes = 1 if is_sure else max(1, len(self._snapshot.defining(target.symbol.name)))
        doubt = math.log(namesakes)
        return {
            "direct": 0,
            "dispatch": CALL + AMONG_OVERRIDES * doubt,
            "name": BY_NAME + AMONG_NAMESAKES * doubt,
        }

    def _source(self, reference: Reference) -> Definition | None:
        path, line = reference.path, reference.line
        for key in self.application.lambdas(path, line, line)[:1]:
            return self._resolver.definition(key)
        file = self._resolver.evaluator.files.get(path)
        return file.definition(file.holder(line)) if file else None

    def _is_in_override(self, reference: Reference, method: Definition) -> bool:
        """Such a call, like one in the method itself, does not say what calls either of them."""
        source = self._source(reference)
        if source is None or source.symbol.name != method.symbol.name:
            return False
        return source == method or method in self._resolver.overridden(source)

    def _by_owner(self, step: Step, references: list[Reference]) -> Iterator[Step]:
        """Using a type may use a member that no code names."""
        member = step.definition
        outside_tests = (reference for reference in references if not is_test(reference.path))
        is_named = any(_names_own(r) and not self._is_in_override(r, member) for r in outside_tests)
        is_field = member.symbol.kind == "field"
        if (is_field or not is_named) and (owner := self._resolver.owner(member)):
            yield _hop(step, owner, CALL if is_field else BY_OWNER, "name", 0, OF_OWNER)


def _only_takes_its_type(step: Step) -> bool:
    """Code that uses `type Api = typeof router` does not thereby run the router."""
    if step.definition.symbol.kind != "type" or step.next is None or step.why == OF_OWNER:
        return False
    return not step.next.definition.is_type


def _surely_calls(reference: Reference) -> bool:
    return reference.how == "call" and reference.link != "name"


def _names_own(reference: Reference) -> bool:
    """Whether it names the target or a base in the project, so not just a library's method."""
    via = reference.via
    return reference.link == "direct" or bool(via and not is_library(via))


def _cost(reference: Reference, target: Definition) -> float:
    if reference.how == "call" or target.detail.is_property:
        return CALL
    return MENTION if target.is_callable else NAMED


def _hop(
    to: Step,
    source: Definition,
    cost: float,
    link: Certainty,
    line: int,
    why: str = "",
    site: Site | None = None,
) -> Step:
    weakest = to.weakest if link == "direct" else max(to.weakest, link, key=CERTAINTIES.index)
    cost += to.cost + (site.cost if site else 0)
    return Step(
        source, cost, to.depth + 1, link, weakest, line, why, to, is_test_case(source), site
    )
