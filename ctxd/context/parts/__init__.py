"""The parts of a pack, one module each.

To add one, write a `gather(scene) -> Section` that makes its entries with `context.quoting`, list
it below, and name it in `request.Part`. It is gathered for each recipe that gives it a share.
"""

from collections.abc import Callable

from ctxd.context.entries import Section
from ctxd.context.parts import (
    callers,
    captures,
    diff,
    flow,
    frameworks,
    history,
    libraries,
    related,
    testing,
    trace,
    uses,
)
from ctxd.context.request import Part
from ctxd.context.scene import Scene

# In the order of the text. A later part does not repeat what an earlier one shows.
GATHERERS: dict[Part, Callable[[Scene], Section]] = {
    "trace": trace.gather,
    "diff": diff.gather,
    "captures": captures.gather,
    "errors": flow.gather_errors,
    "branches": flow.gather_branches,
    "entries": frameworks.gather_entries,
    "uses": uses.gather,
    "framework": frameworks.gather_links,
    "callers": callers.gather,
    "tests": testing.gather_tests,
    "fixtures": testing.gather_fixtures,
    "related": related.gather,
    "libraries": libraries.gather,
    "history": history.gather,
}
