"""What every part of a pack is given: the request, its focus, and what is shown so far."""

import sys
from functools import cached_property
from typing import NamedTuple

from ctxd import graph
from ctxd.context.body import Body
from ctxd.context.entries import Entry, Section
from ctxd.context.focus import find_focus
from ctxd.context.links import TESTS_OWED, Links
from ctxd.context.request import Depth, PackRequest, Part, Recipe, Target
from ctxd.frameworks import Application
from ctxd.graph.reach import MOST_COST, Reach, Step
from ctxd.index.snapshot import Snapshot
from ctxd.resolve import Definition
from ctxd.workspace.globs import Globs


class Extent(NamedTuple):
    entries: int  # how many a part would get if it had the whole budget
    short: int  # code of at most this many lines is worth reading whole


EXTENTS: dict[Depth, Extent] = {
    "brief": Extent(12, 4),
    "normal": Extent(24, 28),
    "deep": Extent(48, 80),
}
WORK_OF_A_WALK = 2500  # see `Resolver.within`


class Scene:
    def __init__(self, snapshot: Snapshot, request: PackRequest, recipe: Recipe) -> None:
        assert isinstance(request.target, Target)
        self.target = request.target
        snapshot.require(self.target.path)
        self.snapshot, self.request, self.recipe = snapshot, request, recipe
        self.resolver = graph.resolver(snapshot)
        self.focus = find_focus(self.resolver, self.target, request.focus)
        self.everything = request.context_mode != "auto"
        self.short = EXTENTS[recipe.depth].short
        self.shown = {self.focus}
        # Not a method: a cycle would keep all that the snapshot has read until a collection.
        self.allows = Globs(request.paths).matches if request.paths else _any_path
        self.links = Links(self.resolver, self.focus, self.allows, self.everything)

    @cached_property
    def body(self) -> Body:
        """The focus's."""
        return Body(self.focus)

    @property
    def application(self) -> Application:
        return graph.application(self.snapshot)

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.snapshot, self.resolver)

    @cached_property
    def reaching(self) -> list[Step]:
        """What reaches the focus, likeliest first: all of it, or else the nearest."""
        application, subject = self.application, self.links.subject or self.focus
        if not (application.entries or application.has_tests):
            return []
        if self.everything:
            steps = list(self.reach.walk([subject], MOST_COST))
        else:
            direct = sum(test.link == "direct" for test in self.links.references.tests)
            with self.resolver.within(WORK_OF_A_WALK):
                steps = self.reach.nearest(subject, wants_tests=direct < TESTS_OWED)
        return [step for step in steps if self.allows(step.definition.path)]

    def limit(self, part: Part) -> int:
        """How many entries of a part are worth showing."""
        if self.everything:
            return sys.maxsize
        return max(2, round(self.recipe.shares.get(part, 0) * EXTENTS[self.recipe.depth].entries))

    def most(self, count: int) -> int:
        """A limit that does not hold when everything is asked for."""
        return sys.maxsize if self.everything else count

    def section(self, part: Part, heading: str, entries: list[Entry], at_least: int = 0) -> Section:
        limit = max(at_least, self.limit(part))
        return Section(heading, entries[:limit], entries[limit:])

    def is_new(self, definition: Definition) -> bool:
        """Whether a definition may be shown and is not yet."""
        return definition not in self.shown and self.links.is_outside(definition)


def _any_path(path: str) -> bool:
    return True
