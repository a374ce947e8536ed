"""A parser's process: lists of jobs come in, and one outcome for each goes out."""

import faulthandler
import gc
import os
import sys
from typing import IO

import msgspec

from ctxd.index import ingest, jobs
from ctxd.index.serving import deadline, serve

DEEPEST_WALK = 20_000  # frames; a sum of a thousand terms is a tree that deep
STALL_FACTOR = 1 if sys.platform == "win32" else 20  # wall time allowed, per second of CPU time


def main(cpu_seconds: float) -> None:
    def answer(message: bytes, out: IO[bytes]) -> None:
        faulthandler.dump_traceback_later(cpu_seconds * STALL_FACTOR, exit=True, file=nowhere)
        for job in msgspec.msgpack.decode(message, type=list[jobs.Job]):
            with deadline(cpu_seconds):
                outcome = ingest.ingest(job)
            jobs.send(out, outcome)
        faulthandler.cancel_dump_traceback_later()

    with open(os.devnull, "w") as nowhere:
        serve(_prepare, answer)


def _prepare() -> None:
    sys.setrecursionlimit(DEEPEST_WALK)
    # Loads all that a job needs: the first edit is quick, and a broken install blames no file.
    ingest.ingest(jobs.Job(jobs.Policy("", (), (), 100), "sample.py", b"def f(): pass"))
    gc.freeze()
    gc.set_threshold(50_000)  # facts are many small objects, and hardly any cycles


if __name__ == "__main__":
    main(float(sys.argv[1]))
