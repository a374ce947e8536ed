"""What a very large tree costs, beside a small part of it, in one pass over each.

The large tree's first index is killed after a third of its files, and resumed. Its time is that of
both legs, with questions being asked throughout. One of its files is edited and put back.
"""

import argparse
import itertools
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import wait
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.bench import corpora
from tests.bench.peers.gauges import MB, edited, memory, p95, time_edits, timed, watching_memory
from tests.bench.peers.report import amount, machine, print_table
from tests.bench.peers.rows import first_answer
from tests.bench.peers.tools import Ctxd, scratch
from tests.bench.peers.workload import Workload
from tests.bench.startup import cpu_seconds
from tests.support import RpcError
from tests.support.processes import kill

ASKINGS, EDITS = 100, 10
PAUSE_SECONDS = 0.25  # between questions while indexing
IMPORTS = {".java": b"import java.io.File;\n", ".h": b"#include <linux/errno.h>\n"}
SETTLE_SECONDS = 10  # before the daemon counts as idle


class Source(NamedTuple):
    package: str  # Debian's. Not pinned: each security update replaces the last in its archive
    archive: str  # inside the package
    top: str  # inside the archive
    suffix: str
    small: str
    hub: str  # a file that thousands depend on


SOURCES = {
    "jdk": Source(
        "openjdk-17-source",
        "usr/lib/jvm/openjdk-17/lib/src.zip",
        ".",
        ".java",
        "jdk.compiler",
        "java.base/java/util/List.java",
    ),
    "linux": Source(
        "linux-source-6.1",
        "usr/src/linux-source-6.1.tar.xz",
        "linux-source-6.1",
        ".c",
        "kernel",
        "include/linux/kernel.h",
    ),
}


def fetch(source):
    home = corpora.CACHE / source.package
    if not home.exists():
        corpora.CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=corpora.CACHE) as name:
            work = Path(name)
            subprocess.run(["apt-get", "download", "-qq", source.package], cwd=work, check=True)
            subprocess.run(["dpkg", "-x", next(work.glob("*.deb")), work / "deb"], check=True)
            shutil.unpack_archive(work / "deb" / source.archive, work / "tree")
            _stop_ignoring_everything(work / "tree" / source.top / ".gitignore")
            (work / "tree" / source.top).rename(home)
    return home


def _stop_ignoring_everything(gitignore):
    """Debian ends the kernel's .gitignore with `/*`, for the sake of its packaging repository."""
    if gitignore.exists():
        gitignore.write_bytes(gitignore.read_bytes().replace(b"\n/*\n", b"\n"))


class Asker:
    """Times four kinds of question. One that is refused is reported, and not timed."""

    def __init__(self, workload):
        self.seconds = defaultdict(list)
        self._kinds = {
            "Pack": ("pack", workload.functions),
            "Pack, very common name": ("pack", itertools.cycle(workload.common)),
            "Search": ("search", (function.words for function in workload.described)),
            "Search, very common words": ("search", itertools.cycle(workload.common_words)),
        }
        self._turns = itertools.cycle(self._kinds)

    def ask_next(self, session):
        kind = next(self._turns)
        method, questions = self._kinds[kind]
        try:
            self.seconds[kind].append(timed(getattr(session, method), next(questions)))
        except RpcError as error:
            print(f"  refused: {error}", file=sys.stderr)

    def ask_all(self, session):
        for _ in range(ASKINGS * len(self._kinds)):
            self.ask_next(session)

    def figures(self, when):
        for kind, seconds in self.seconds.items():
            summary = (statistics.median(seconds), p95(seconds), max(seconds))
            yield f"{kind}, {when}: p50 / p95 / worst", " / ".join(map(amount, summary))


def statuses_while_indexing(session, asker):
    """Asks a question between one status and the next."""
    ready = session.begin("ctxd/ready")
    while not ready.done():
        yield session.request("ctxd/status")
        if wait([ready], PAUSE_SECONDS).not_done:
            asker.ask_next(session)
    ready.result()


def interruption(statuses):
    """Kills the daemon. `ctxd lsp` starts another, as it would for an editor."""
    last = next((s for s in statuses if 0 < s["pending"] < 2 * s["files"]), None)
    if last is None:
        yield "Interrupted", "no: the index was done too soon"
        return
    own = psutil.Process().nice()
    niceness = {psutil.Process(pid).nice() - own for pid in last["workers"]}
    kill(last["pid"])
    first = next(status for status in statuses if status["files"] and status["pending"])
    yield "Workers' added niceness", ", ".join(map(str, niceness))
    yield "Files indexed when killed / on resuming", f"{last['files']:,} / {first['files']:,}"


def first_index(tool, workload, interrupt):
    """Yields figures, and returns the seconds that it took."""
    asker, started = Asker(workload), time.perf_counter()
    with tool.session() as session:
        statuses = statuses_while_indexing(session, asker)
        if interrupt:
            yield from interruption(statuses)
        problems = {problem for status in statuses for problem in status["problems"]}
        seconds = time.perf_counter() - started
    if problems:
        yield "Problems", " ".join(sorted(problems))
    yield from asker.figures("while indexing")
    return seconds


def in_use(tool, session, workload):
    asker = Asker(workload)
    asker.ask_all(session)
    yield from asker.figures("once indexed")
    additions = [workload.addition() for _ in range(EDITS)]
    seconds = time_edits(session.finds, tool.root / workload.path_to_edit, additions)
    summary = map(amount, (statistics.median(seconds), max(seconds)))
    yield "Saved edit to visible: p50 / worst", " / ".join(summary)


def graph(session, workload):
    asker, started = Asker(workload), time.perf_counter()
    built = session.begin("ctxd/status", {"waitForGraph": True})
    while wait([built], 4 * PAUSE_SECONDS).not_done:
        asker.ask_next(session)
    built.result()
    yield "Then the graph", amount(time.perf_counter() - started)
    yield from asker.figures("while the graph is built")


def after_a_wide_edit(tool, session, workload, path):
    """A new import in a file that most others depend on."""
    asker, file = Asker(workload), tool.root / path
    text = re.sub(rb"(?m)^(?=#include|import )", IMPORTS[file.suffix], file.read_bytes(), count=1)
    with edited(file, text):
        for _ in range(ASKINGS // 2):
            asker.ask_next(session)
            time.sleep(PAUSE_SECONDS)
    yield from asker.figures("after a wide edit")


def at_rest(tool, seconds):
    time.sleep(min(seconds, SETTLE_SECONDS))
    before = cpu_seconds(tool.root)
    time.sleep(seconds)
    yield "Idle CPU", f"{(cpu_seconds(tool.root) - before) / seconds:.2%} of a core"
    yield "Memory at rest", amount(memory(tool), "bytes")


def restart(tool, workload):
    tool.stop()
    yield "Index on disk", amount(tool.disk_bytes(), "bytes")
    started = time.perf_counter()
    yield "Restart to first answer", amount(first_answer(tool, next(workload.functions)))
    with tool.session() as session:
        session.begin("ctxd/ready").result()
    yield "Restart to every file checked", amount(time.perf_counter() - started)


def figures(tool, workload, interrupt, idle_seconds, hub):
    with watching_memory(tool, every=0.2) as readings:
        seconds = yield from first_index(tool, workload, interrupt)
        with tool.session() as session:
            status, paths = session.request("ctxd/status"), session.request("ctxd/files")["files"]
            size = sum((tool.root / path).stat().st_size for path in paths)
            yield "Indexed", f"{len(paths):,} files, {amount(size, 'bytes')}"
            yield (
                "Skipped files / worker deaths",
                "{skippedCount} / {workerDeaths}".format(**status),
            )
            yield "First index", amount(seconds)
            yield "Index time per MB", amount(seconds / size * MB)
            spent = cpu_seconds(tool.root)
            yield from graph(session, workload)
            spent = cpu_seconds(tool.root) - spent
            yield "The graph's CPU time; per MB", f"{amount(spent)}; {amount(spent / size * MB)}"
            yield "Peak memory so far", amount(max(readings), "bytes")
            yield from in_use(tool, session, workload)
            if idle_seconds:
                yield from at_rest(tool, idle_seconds)
            if hub:
                yield from after_a_wide_edit(tool, session, workload, hub)
    yield "Peak memory, all processes", amount(max(readings), "bytes")
    yield from restart(tool, workload)


def measure(root, suffix, *, interrupt=False, idle_seconds=0, hub=""):
    """Figures also go to stderr as they come, so that a long run that fails is not all lost."""
    print(root, file=sys.stderr)
    found = {}
    with Ctxd(root) as tool:
        for title, figure in figures(tool, Workload(root, suffix), interrupt, idle_seconds, hub):
            print(f"  {title}: {figure}", file=sys.stderr)
            found[title] = figure
    return found


def beside_a_part(source, idle_seconds):
    root = fetch(source)
    with scratch() as folder:
        copy = shutil.copytree(root / source.small, folder / "small")
        with Ctxd(copy) as tool:  # so that the small tree does not pay for cold caches
            tool.index()
            tool.forget()
        small = measure(copy, source.suffix)
        large = measure(
            root, source.suffix, interrupt=True, idle_seconds=idle_seconds, hub=source.hub
        )
    return {root.name: large, f"{source.small} alone": small}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.scale", description=__doc__)
    parser.add_argument("tree", help=f"{', '.join(SOURCES)}, or a copy of a tree of your own")
    parser.add_argument("--suffix", default=".py", help="of the sources in your own tree")
    parser.add_argument("--idle", type=float, default=30, help="seconds to watch it rest")
    args = parser.parse_args()
    if args.tree in SOURCES:
        columns = beside_a_part(SOURCES[args.tree], args.idle)
    elif (root := Path(args.tree).resolve()).is_dir():
        with scratch():
            columns = {root.name: measure(root, args.suffix, idle_seconds=args.idle)}
    else:
        parser.error(f"{args.tree} is no folder")
    print(f"{machine()}.\n")
    titles = next(iter(columns.values()))
    rows = ([title, *(found.get(title, "") for found in columns.values())] for title in titles)
    print_table(["", *columns], rows)


if __name__ == "__main__":
    main()
