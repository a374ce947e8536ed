"""A parser's process: lists of jobs come in, and one outcome for each goes out."""

import faulthandler
import gc
import os
import sys
from typing import IO

import msgspec

from ctxd import platform
from ctxd.index import ingest, jobs
from ctxd.index.serving import deadline, serve

DEEPEST_WALK = 20_000  # frames; a sum of a thousand terms is a tree that deep
# Wall time allowed, per second of CPU time. Windows has no other timer, so it restarts this one for
# each file. Elsewhere once a batch will do, which is cheaper.
STALL_FACTOR = 3 if platform.WINDOWS else 20


def main(cpu_seconds: float) -> None:
    wall_seconds = cpu_seconds * STALL_FACTOR

    def answer(message: bytes, out: IO[bytes]) -> None:
        for number, job in enumerate(msgspec.msgpack.decode(message, type=list[jobs.Job])):
            if number == 0 or platform.WINDOWS:
                faulthandler.dump_traceback_later(wall_seconds, exit=True, file=nowhere)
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
