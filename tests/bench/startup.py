"""How long users wait for processes: cold starts, restarts, one command, and the share of LSP."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

import psutil

from ctxd import paths
from ctxd.client import Client, stop_daemon
from ctxd.wire.endpoint import Endpoint
from tests.bench import corpora
from tests.support import LspClient

CTXD = str(Path(sys.executable).with_name("ctxd"))


def cpu_seconds(root):
    """Spent so far by the commands that have ended, and by the daemon and its workers."""
    times = os.times()
    spent = times.children_user + times.children_system
    if endpoint := Endpoint.read(paths.cache_dir(root)):
        daemon = psutil.Process(endpoint.pid)
        for process in (daemon, *daemon.children()):
            with suppress(psutil.NoSuchProcess):
                spent += sum(process.cpu_times()[:4])
    return spent


def measure(what, root, action, runs, setting=nullcontext):
    """Each run is made inside a `setting()` of its own."""
    walls, cpu = [], 0.0
    for _ in range(runs):
        with setting():
            cpu -= cpu_seconds(root)
            walls.append(wall_seconds(action))
            cpu += cpu_seconds(root)
    median, best, cpu = (s * 1e3 for s in (statistics.median(walls), min(walls), cpu / runs))
    print(f"{what:<30} median {median:6.0f} ms   best {best:6.0f} ms   CPU {cpu:6.0f} ms")


def wall_seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def measure_round_trips(root):
    with Client(root) as client, LspClient(root) as editor:
        for what, asker in (("directly", client), ("through ctxd lsp", editor)):
            walls = [wall_seconds(partial(asker.request, "ctxd/ready")) for _ in range(1000)]
            print(f"an empty request {what}: median {statistics.median(walls) * 1e3:.2f} ms")


def measure_rest(root, seconds):
    with LspClient(root) as editor:
        daemon = psutil.Process(editor.settle()["pid"])
        time.sleep(seconds)
        share = daemon.cpu_percent(10)
        workers = sum(megabytes(worker) for worker in daemon.children())
        server = megabytes(psutil.Process(editor.process.pid))
        print(f"at rest: daemon {megabytes(daemon):.0f} MB and {share}% of a core;", end=" ")
        print(f"workers {workers:.0f} MB; ctxd lsp {server:.0f} MB")


def megabytes(process):
    return process.memory_info().rss / 1e6


@contextmanager
def empty_home(root):
    with tempfile.TemporaryDirectory() as home:
        os.environ["CTXD_HOME"] = home
        try:
            yield
        finally:
            stop_daemon(root)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, help="default: Django")
    parser.add_argument(
        "--target", default="django/db/models/query.py:get_or_create", help="PATH:NAME"
    )
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--rest", type=float, default=60, help="seconds before memory is read")
    args = parser.parse_args()
    root = (args.root or corpora.fetch("django")).resolve()
    target, name = args.target, args.target.partition(":")[2]

    def command(*words):
        subprocess.run([CTXD, "--root", root, *words], check=True, capture_output=True)

    def as_editor(method, params):
        with LspClient(root) as editor:
            editor.request(method, params)

    def stopped():
        stop_daemon(root)
        return nullcontext()

    index, search = partial(command, "index"), partial(command, "search", name)
    settle = partial(as_editor, "ctxd/status", {"wait": True})
    pack = partial(as_editor, "ctxd/context", {"target": target})
    cold = partial(empty_home, root)
    measure("cold `ctxd index`", root, index, args.runs, cold)
    measure("cold index through `ctxd lsp`", root, settle, args.runs, cold)
    measure("cold first pack", root, pack, args.runs, cold)
    with empty_home(root):
        index()
        measure("restart to first search", root, search, args.runs, stopped)
        measure("restart to first pack", root, pack, args.runs, stopped)
        index()
        measure("`ctxd search`", root, search, 20)
        measure("`ctxd context`", root, partial(command, "context", target), 20)
        measure_round_trips(root)
        measure_rest(root, args.rest)


if __name__ == "__main__":
    main()
