"""Who reaches a definition, through any number of calls and framework links, likeliest first.

Each hop has a cost, which stands for the doubt that it is taken when its caller runs. A caller's
cost is that of its cheapest way.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from msgspec import Struct

from ctxd import graph
from ctxd.frameworks import EntryPoint
from ctxd.frameworks.testing import is_test_case, is_test_code
from ctxd.index.snapshot import Snapshot
from ctxd.languages.paths import is_test
from ctxd.resolve import Certainty, Definition, Reference, Resolver

CERTAINTIES: tuple[Certainty, ...] = ("direct", "dispatch", "framework", "name")

MOST_COST = 8.0  # of a way; past it, hardly any is taken
# The bounds of a quick walk
NEAREST = 12  # definitions whose callers it asks for
FURTHEST = 48  # while it has found no test
MOST_FILES = 300  # that mention their names, in all
MOST_WORK = 2500  # of resolving, while links are not stored: about a quarter of a second
MOST_HOPS = 400  # to one definition
ENOUGH_TESTS = 24

CALL = 0.35
HOOK = 0.2
MENTION = 0.9  # it is named but not called, or lies in a table or a class's body
BY_NAME = 1.0
OF_OWNER = "has it as a member"  # the `why` of a hop from a type to its member
BY_OWNER = 1.5  # nothing names a method, so the language or a library may call it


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

    @property
    def name(self) -> str:
        symbol = self.definition.symbol
        if symbol.kind == "block":
            return f"the function at {symbol.name}:{symbol.line}"
        return symbol.qualified_name or self.definition.path

    def way(self) -> list["Step"]:
        """From here to the target."""
        steps = [self]
        while (following := steps[-1].next) is not None:
            steps.append(following)
        return steps


class Reach:
    def __init__(self, snapshot: Snapshot, resolver: Resolver, *, with_tests: bool = True) -> None:
        self.application = graph.application(snapshot)
        self.is_cut_short = False  # `nearest` would get further once the graph is complete
        self._snapshot, self._resolver = snapshot, resolver
        self._with_tests = with_tests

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
        followed = tests = files = 0
        names = {target.symbol.name}
        is_entered = not self.application.entries
        wanted = ENOUGH_TESTS if wants_tests and self.application.has_tests else 0

        most_work = self._resolver.work + MOST_WORK

        def callers(step: Step) -> Iterable[Step]:
            nonlocal followed, files
            followed += 1
            is_far = followed > (FURTHEST if wanted and not tests else NEAREST)
            if is_far or (is_entered and tests >= wanted):
                return ()
            symbol = step.definition.symbol
            name = symbol.owner if symbol.kind == "constructor" else symbol.name
            more = 0 if name in names or not step.depth else len(self._snapshot.mentioning(name))
            if files + more > MOST_FILES:
                return ()
            if self._resolver.work > most_work:
                self.is_cut_short = True
                return ()
            files += more
            names.add(name)
            return self.callers(step, is_quick=True)

        for step in self.walk([target], MOST_COST, callers):
            tests += step.weakest != "name" and step.is_test
            is_entered |= bool(self.entries(step))
            steps.append(step)
        return steps

    def entries(self, step: Step) -> list[EntryPoint]:
        return self.application.entries_of(step.definition.key)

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
            if not (is_handler and reference.how != "call")  # as its route names it
        ]
        doubts = self._doubts(target, references)
        followed = references
        if is_quick:
            followed = [r for r in references if r.link != "name" or doubts["name"] <= 2 * BY_NAME]
        cheapest: dict[Definition, float] = {}
        for reference in followed[: MOST_HOPS if is_quick else None]:
            if source := self._source(reference):
                is_run = reference.how in ("call", "decorator") or target.detail.is_property
                cost = (CALL if is_run and source.is_callable else MENTION) + doubts[reference.link]
                if cost < cheapest.get(source, math.inf) or not is_quick:
                    cheapest[source] = cost
                    yield _hop(step, source, cost, reference.link, reference.line)
        edges = self.application.leading_to(target)
        for edge in edges[: MOST_HOPS if is_quick else None]:
            if source := self._resolver.definition(edge.source):
                line = edge.line if edge.path == source.path else source.symbol.line
                cost = HOOK if edge.kind == "hook" else CALL
                yield _hop(step, source, cost, "framework", line, edge.why)
        if target.is_local and (around := target.parent):
            yield _hop(step, around, CALL, "direct", target.symbol.line)
        elif target.symbol.owner and not (is_handler or edges):
            yield from self._by_owner(step, references)

    def _doubts(self, target: Definition, references: list[Reference]) -> dict[Certainty, float]:
        """A call that may mean any of several namesakes is less likely to mean this one."""
        is_sure = all(reference.link == "direct" for reference in references)
        namesakes = 1 if is_sure else max(1, len(self._snapshot.defining(target.symbol.name)))
        doubt = math.log(namesakes) / 2
        return {"direct": 0, "dispatch": doubt + CALL, "name": doubt * 2 + BY_NAME}

    def _source(self, reference: Reference) -> Definition | None:
        path, line = reference.path, reference.line
        for key in self.application.lambdas(path, line, line)[:1]:
            return self._resolver.definition(key)
        file = self._resolver.evaluator.files.get(path)
        return file.definition(file.holder(line)) if file else None

    def _by_owner(self, step: Step, references: list[Reference]) -> Iterator[Step]:
        """Using a type may use a member that no code names."""
        links = {reference.link for reference in references if not is_test(reference.path)}
        is_field = step.definition.symbol.kind == "field"
        if (is_field or links <= {"name"}) and (owner := self._resolver.owner(step.definition)):
            cost = BY_OWNER * (2 if links and not is_field else 1)
            yield _hop(step, owner, cost, "name", 0, OF_OWNER)


def _only_takes_its_type(step: Step) -> bool:
    """Code that uses `type Api = typeof router` does not thereby run the router."""
    if step.definition.symbol.kind != "type" or step.next is None or step.why == OF_OWNER:
        return False
    return not step.next.definition.is_type


def _hop(
    to: Step, source: Definition, cost: float, link: Certainty, line: int, why: str = ""
) -> Step:
    weakest = to.weakest if link == "direct" else max(to.weakest, link, key=CERTAINTIES.index)
    return Step(
        source, to.cost + cost, to.depth + 1, link, weakest, line, why, to, is_test_case(source)
    )
