"""Requests a second through `ctxd http` on Django, without a model.

The load is bounded and goes only to the gateway that this script starts. Clients, gateway and
daemon share the machine. No two questions are alike, so no cache of answers could help.
"""

import argparse
import asyncio
import itertools
import os
import statistics
import tempfile
import time

import aiohttp
import psutil

from ctxd.client import Client, stop_daemon
from tests.bench import corpora
from tests.gateway.running import running

TARGET = 400


async def load(gateway, questions, clients, seconds):
    """Each successful request's time, and the number of failures."""
    times, failures = [], 0
    deadline = time.perf_counter() + seconds

    async def keep_asking(session):
        nonlocal failures
        while (start := time.perf_counter()) < deadline:
            body = {"model": "ctxd", "messages": [{"role": "user", "content": next(questions)}]}
            async with session.post(f"{gateway.url}/v1/chat/completions", json=body) as response:
                if response.status == 200 and (await response.json())["context"]:
                    times.append(time.perf_counter() - start)
                else:
                    failures += 1

    async with aiohttp.ClientSession(headers=gateway.authorization) as session:
        await asyncio.gather(*(keep_asking(session) for _ in range(clients)))
    return times, failures


def questions():
    """The search benchmark's queries, each time with other trailing punctuation."""
    queries = [case["query"] for case in corpora.cases("django", "search")]
    for turn in itertools.count():
        ending = f"{turn:b}".replace("0", "!").replace("1", "?")
        yield from (f"{query} {ending}" for query in queries)


def cpu_seconds(pids):
    return [sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids]


def measure(root, clients, seconds):
    with running(root, "--port", "0") as gateway, Client(root) as daemon:
        pids = {"daemon": daemon.request("ctxd/status", {"waitForGraph": True})["pid"]}
        pids["gateway"] = gateway.pid
        asked = questions()
        asyncio.run(load(gateway, asked, clients, 1))
        before, start = cpu_seconds(pids.values()), time.perf_counter()
        times, failures = asyncio.run(load(gateway, asked, clients, seconds))
        rate = len(times) / (time.perf_counter() - start)
        after = cpu_seconds(pids.values())
    cuts = statistics.quantiles(times, n=100)
    print(f"{rate:.0f} requests/s (target {TARGET}), {clients} clients, {failures} errors")
    print(f"p50 {cuts[49] * 1000:.1f} ms, p99 {cuts[98] * 1000:.1f} ms")
    for name, earlier, later in zip(pids, before, after, strict=True):
        print(f"{name}: {(later - earlier) / len(times) * 1000:.2f} CPU ms a request")
    return rate >= TARGET and not failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=10)
    args = parser.parse_args()
    root = corpora.fetch("django")
    with tempfile.TemporaryDirectory() as home:
        os.environ["CTXD_HOME"] = home
        try:
            return 0 if measure(root, args.clients, args.seconds) else 1
        finally:
            stop_daemon(root)


if __name__ == "__main__":
    raise SystemExit(main())
