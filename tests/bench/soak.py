"""Editors ask questions while files change and processes are killed; no answer may be wrong.

Every function returns its own version number, and versions only rise. So an answer is right if it
shows at least the version that was on disk when the question was asked, or the asker's own unsaved
text. Daemons are killed in the first half of the run; in the second, one lives long enough to show
whether its memory is flat. At the end, the index must equal a fresh one.
"""

import argparse
import os
import random
import re
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil

from ctxd.client import Client, stop_daemon
from tests.support import LspClient, RpcError, Tree
from tests.support.processes import kill

UNITS = 300
ALLOWED_GROWTH = 1.10


def path_of(unit):
    return f"pkg{unit % 10}/unit{unit}.py"


def source(unit, version, author="disk"):
    padding = "# moved down\n" * (version % 7)
    helper = (unit + 1) % UNITS
    return (
        f"def work{unit}x(order):\n"
        f"    return work{helper}x(order), 'by {author} version {version}'\n"
        f"{padding}from pkg{helper % 10}.unit{helper} import work{helper}x\n"
    )


class Soak:
    def __init__(self, tree, seconds, seed):
        self.tree, self.seconds, self.seed = tree, seconds, seed
        self.on_disk = [0] * UNITS
        self.counts = Counter()
        self.wrong = []
        self.memory = []
        self.over = threading.Event()
        for unit in range(UNITS):
            tree.write(path_of(unit), source(unit, 0))

    def edit(self):
        chance = random.Random(self.seed)
        while not self.over.wait(0.02):
            unit = chance.randrange(UNITS)
            version = self.on_disk[unit] + 1
            draft = self.tree.write("../draft", source(unit, version))
            draft.replace(self.tree.root / path_of(unit))
            self.on_disk[unit] = version
            extra = f"extra/note{chance.randrange(20)}.py"
            if chance.random() < 0.5:
                self.tree.write(extra, f"def note(order): return {version}\n")
            else:
                (self.tree.root / extra).unlink(missing_ok=True)
            self.counts["edits"] += 1

    def ask(self, editor, number):
        """Editor `number` holds the unit of that number open, with text that it never saves."""
        chance, unsaved = random.Random(f"{self.seed}/{number}"), 0
        editor.open(path_of(number), source(number, unsaved, f"editor{number}"))
        while not self.over.wait(0.01):
            if chance.random() < 0.2:
                unsaved += 1
                editor.change(path_of(number), source(number, unsaved, f"editor{number}"))
            unit = chance.randrange(16) if chance.random() < 0.3 else chance.randrange(UNITS)
            author = f"editor{number}" if unit == number else "disk"
            least = unsaved if unit == number else self.on_disk[unit]
            questions = [self.context] * 6 + [self.references, self.references, self.impact]
            question = chance.choice(questions + [self.search] * (unit != number))
            try:
                answer = question(editor, unit)
            except RpcError as error:
                if error.code != "unavailable":
                    self.wrong.append(f"unit {unit}: {error}")
                self.counts["interrupted"] += 1
                continue
            self.counts["answers"] += 1
            seen = re.search(r"by (\w+) version (\d+)", answer)
            if not seen or seen[1] != author or int(seen[2]) < least:
                self.wrong.append(f"unit {unit}: wanted {author} {least} or later, got {answer!r}")

    def context(self, editor, unit):
        return editor.request("ctxd/context", self.tree.at(path_of(unit)))["items"][0]["content"]

    def references(self, editor, unit):
        """The line on which it calls the next unit."""
        editor.settle()
        found = editor.request("ctxd/references", self.tree.at(path_of((unit + 1) % UNITS), 1, 5))
        return "".join(r["text"] for r in found["references"] if r["path"] == path_of(unit))

    def impact(self, editor, unit):
        editor.settle()
        found = editor.request("ctxd/impact", self.tree.at(path_of((unit + 3) % UNITS), 1, 5))
        callers = {(caller["path"], caller["depth"]) for caller in found["callers"]}
        return self.context(editor, unit) if (path_of(unit), 3) in callers else repr(callers)

    def search(self, editor, unit):
        editor.settle()
        items = editor.request("ctxd/search", {"query": f"work{unit}x", "contextMode": "full"})
        return "".join(
            i["content"] for i in items["items"] if i["metadata"]["path"] == path_of(unit)
        )

    def disturb(self, servers):
        chance, started = random.Random(self.seed), time.monotonic()
        with Client(self.tree.root) as client:
            while (elapsed := time.monotonic() - started) < self.seconds:
                time.sleep(chance.uniform(0.2, 1.0))
                status = client.request("ctxd/status")
                if elapsed >= self.seconds / 2:
                    pids = [status["pid"], *servers]
                    self.memory.append([psutil.Process(p).memory_info().rss / 1e6 for p in pids])
                elif chance.random() < 0.2:
                    kill(status["pid"])
                    self.counts["daemon kills"] += 1
                if status["workers"] and chance.random() < 0.1:
                    kill(chance.choice(status["workers"]))
                    self.counts["worker kills"] += 1

    def run(self, clients):
        with ExitStack() as stack, ThreadPoolExecutor(clients + 1) as threads:
            editors = [stack.enter_context(LspClient(self.tree.root)) for _ in range(clients)]
            tasks = [threads.submit(self.ask, editor, n) for n, editor in enumerate(editors)]
            tasks.append(threads.submit(self.edit))
            try:
                self.disturb([editor.process.pid for editor in editors])
            finally:
                self.over.set()
            for task in tasks:
                task.result()

    def growth(self, measure):
        """Megabytes in the calm half's second quarter, when caches are warm, and in its last."""
        sizes, quarter = list(map(measure, self.memory)), max(len(self.memory) // 4, 1)
        return statistics.median(sizes[quarter : 2 * quarter]), statistics.median(sizes[-quarter:])


def contents(root):
    """All that the index says: its files, and every definition whole."""
    with Client(root) as client:
        files = client.request("ctxd/files")["files"]
        query = {"query": "order", "limit": 1000, "contextMode": "full"}
        items = client.request("ctxd/search", query)["items"]
    stop_daemon(root)
    return files, sorted(
        (i["metadata"]["path"], i["metadata"]["line"], i["content"]) for i in items
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "project"
        os.environ["CTXD_HOME"] = f"{scratch}/home"
        soak = Soak(Tree(root), args.seconds, args.seed)
        try:
            soak.run(args.clients)
            weathered = contents(root)
            os.environ["CTXD_HOME"] = f"{scratch}/fresh"
            is_fresh = weathered == contents(root) and len(weathered[1]) >= UNITS
        finally:
            stop_daemon(root)
    memory = {"daemon": soak.growth(lambda s: s[0]), "servers": soak.growth(lambda s: sum(s[1:]))}
    print(", ".join(f"{count:,} {what}" for what, count in sorted(soak.counts.items())))
    print(f"{len(soak.wrong)} wrong answers", *soak.wrong[:10], sep="\n  ")
    for name, (early, late) in memory.items():
        print(f"{name}: {early:.1f} MB, then {late:.1f} MB")
    print("the index", "equals" if is_fresh else "DIFFERS FROM", "a fresh one")
    is_flat = all(late <= early * ALLOWED_GROWTH for early, late in memory.values())
    return 0 if is_fresh and is_flat and not soak.wrong else 1


if __name__ == "__main__":
    sys.exit(main())
