"""The rows of the comparison, and how their samples are taken.

Only one tool runs at a time, each on its own copy. They take turns, and swap who goes first. Both
get the same questions, and no process gets a question twice.
"""

import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from tests.bench.peers.gauges import (
    PAUSE_SECONDS,
    edited,
    memory,
    p95,
    time_edits,
    timed,
    watching_memory,
)

PACKS, SEARCHES, EDITS, COMMANDS = 30, 15, 3, 5  # in each run
REST_SECONDS = 10
EDIT_ROWS = ("edit", "edit-refs", "edit-impact")


class Row(NamedTuple):
    title: str
    target: float | None  # the least that codegraph's figure over ctxd's should be
    samples: str
    summary: Callable = statistics.median
    unit: str = "seconds"


ROWS = {
    "index": Row("Cold index", 3.5, "index"),
    "graph": Row("Until the graph is complete", 2, "graph"),
    "first": Row("First pack on a cold project", None, "first"),
    "pack": Row("Context pack, p50", 15, "pack"),
    "pack95": Row("Context pack, p95", 8, "pack", p95),
    "agent": Row("Context pack through MCP, p50", None, "agent"),
    "common": Row("Pack, very common name, p50", 10, "common"),
    "search": Row("Search in words, p50", 25, "search"),
    "lookup": Row("The same against symbol search", None, "lookup"),
    "glob": Row("Search in one folder, p50", None, "glob"),
    "refs": Row("References through MCP, p50", 1, "refs"),
    "impact": Row("Tests that a change affects", 3, "impact"),
    "map": Row("Map of the project", 3, "map"),
    "review": Row("Review of a change", 3, "review"),
    "edit": Row("Saved edit to search", 25, "edit"),
    "edit-refs": Row("Saved edit to references", 25, "edit-refs"),
    "edit-impact": Row("Saved edit to impact", 25, "edit-impact"),
    "command": Row("One command", 5, "command"),
    "restart": Row("Restart to first answer", 1.5, "restart"),
    "peak": Row("Peak memory", 3, "peak", unit="bytes"),
    "rest": Row("Memory at rest", None, "rest", unit="bytes"),
    "disk": Row("Index on disk", 2, "disk", unit="bytes"),
}


class Result(NamedTuple):
    row: Row
    ours: float
    theirs: float

    @property
    def ratio(self):
        return self.theirs / self.ours

    @property
    def falls_short(self):
        return self.ratio < (self.row.target or 0)


class Questions:
    """Those of one run."""

    def __init__(self, workload):
        self.first = next(workload.functions)
        self.functions = list(islice(workload.functions, PACKS))
        self.common = workload.common
        self.searches, self.lookups, self.narrow = (
            list(islice(workload.described, SEARCHES)) for _ in range(3)
        )
        self.names = [function.name for function in islice(workload.functions, COMMANDS)]
        self.of_agents = list(islice(workload.functions, SEARCHES))
        self.referred = list(islice(workload.functions, SEARCHES))
        self.changes = [workload.change() for _ in range(EDITS)]
        self.path_to_edit = workload.path_to_edit
        self.additions = {key: [workload.addition() for _ in range(EDITS)] for key in EDIT_ROWS}


def compare(ours, theirs, workload, rows, runs):
    wanted = {row.samples for row in rows}
    samples = {ours: defaultdict(list), theirs: defaultdict(list)}
    turns = [ours, theirs]
    for run in range(runs + 1):
        questions = Questions(workload)
        for tool in turns:
            print(f"  {tool.name}: {f'run {run}' if run else 'memory and disk'}", file=sys.stderr)
            for key, values in (_times if run else _sizes)(tool, questions, wanted):
                samples[tool][key] += values
            tool.stop()
        turns.reverse()
    for key in ("first", "graph"):  # it answers once it has indexed, and that includes its graph
        samples[theirs][key] = samples[theirs]["index"]
    return [
        Result(row, *(row.summary(samples[tool][row.samples]) for tool in (ours, theirs)))
        for row in rows
    ]


def _sizes(tool, questions, wanted):
    """An untimed pass, as watching memory takes CPU. It also warms the system's caches."""
    with watching_memory(tool, every=0.03) as readings:
        tool.index()
        tool.finish()
        with tool.session() as session:
            for function in questions.searches:
                session.pack(function)
                session.search(function.words)
            if "rest" in wanted:
                time.sleep(REST_SECONDS)
                yield "rest", [memory(tool)]
        tool.command(questions.first.name)
    tool.stop()
    yield "peak", [max(readings)]
    yield "disk", [tool.disk_bytes()]


def _times(tool, questions, wanted):
    if "first" in wanted and tool.name == "ctxd":
        tool.forget()
        yield "first", [first_answer(tool, questions.first)]
    if "graph" in wanted and tool.name == "ctxd":
        tool.forget()
        yield "graph", [timed(tool.run, "index", "--graph")]
    if wanted & {"index", "graph", "first"}:
        tool.forget()
        yield "index", [timed(tool.index)]
    tool.finish()
    if "restart" in wanted:
        tool.stop()
        yield "restart", [first_answer(tool, questions.first)]
    with tool.session() as session:
        session.settle()
        tool.finish()
        time.sleep(0.5)  # for what a server does in the background as it starts
        yield from _answers(session, questions, wanted)
        if "command" in wanted:
            yield "command", [timed(tool.command, name) for name in questions.names]
        yield from _of_changes(tool, questions, wanted)
        file = tool.root / questions.path_to_edit
        looks = session.finds, session.finds_caller, session.finds_affected
        for key, look in zip(EDIT_ROWS, looks, strict=True):
            if key in wanted:
                yield key, time_edits(look, file, questions.additions[key])


def _of_changes(tool, questions, wanted):
    """Commands, each some seconds after a function was changed and saved."""
    for path, text in questions.changes if wanted & {"impact", "map", "review"} else ():
        with edited(tool.root / path, text):
            time.sleep(PAUSE_SECONDS)
            for key in ("impact", "map", "review"):
                if key in wanted:
                    yield key, [timed(tool.survey, key, path)]


def _answers(session, questions, wanted):
    kinds = {
        "pack": (session.pack, questions.functions),
        "common": (session.pack, questions.common),
        "agent": (session.pack_for_agent, questions.of_agents),
        "refs": (session.references, questions.referred),
        "search": (lambda f: session.search(f.words), questions.searches),
        "lookup": (lambda f: session.look_up(f.words), questions.lookups),
        "glob": (lambda f: session.search_in(f.folder, f.words), questions.narrow),
    }
    for key, (ask, functions) in kinds.items():
        if key in wanted:
            if key in ("agent", "refs"):
                session.connect_agent()
            yield key, [timed(ask, function) for function in functions]


def first_answer(tool, function):
    """The seconds from starting a session to holding a pack."""
    started = time.perf_counter()
    with tool.session() as session:
        session.pack(function)
        return time.perf_counter() - started
