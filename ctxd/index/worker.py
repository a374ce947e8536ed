"""A worker process: lists of jobs come in on stdin, and one outcome for each goes out on stdout.

A parser cannot be interrupted reliably, so a worker that takes too long or too much memory is
simply ended by the operating system. It also ends with its daemon, whose death closes stdin.
"""

import faulthandler
import gc
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from ctxd.index import ingest, jobs

MEMORY_LIMIT = 2 << 30
DEEPEST_WALK = 20_000  # frames; a sum of a thousand terms is a tree that deep
STALL_FACTOR = 1 if sys.platform == "win32" else 20  # wall time allowed, per second of CPU time


def main(cpu_seconds: float) -> None:
    _limit_process()
    # Loads all that a job needs: the first edit is quick, and a broken install blames no file.
    ingest.ingest(jobs.Job(jobs.Policy("", (), (), 100), "sample.py", b"def f(): pass"))
    gc.freeze()
    gc.set_threshold(50_000)  # facts are many small objects, and hardly any cycles
    # Its own buffered pipe: PYTHONUNBUFFERED would allow short writes on `sys.stdout`.
    with (
        suppress(EOFError, BrokenPipeError),
        open(1, "wb", closefd=False) as out,
        open(os.devnull, "w") as nowhere,
    ):
        out.write(jobs.GREETING)
        out.flush()
        while True:
            batch = msgspec.msgpack.decode(jobs.receive(sys.stdin.buffer), type=list[jobs.Job])
            faulthandler.dump_traceback_later(cpu_seconds * STALL_FACTOR, exit=True, file=nowhere)
            for job in batch:
                with _deadline(cpu_seconds):
                    outcome = ingest.ingest(job)
                jobs.send(out, outcome)
            faulthandler.cancel_dump_traceback_later()


@contextmanager
def _deadline(cpu_seconds: float) -> Iterator[None]:
    """Counts CPU time, so that a busy machine does not change what is indexed."""
    if sys.platform == "win32":
        yield
    else:
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        yield
        signal.setitimer(signal.ITIMER_PROF, 0)


def _limit_process() -> None:
    sys.setrecursionlimit(DEEPEST_WALK)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core would hold unredacted text
        with suppress(ValueError, OSError):  # a lower limit is in force, or macOS refuses
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))


if __name__ == "__main__":
    try:
        main(float(sys.argv[1]))
    except Exception as error:  # its message may quote a file, so only its type is logged
        trace = "".join(traceback.format_tb(error.__traceback__, limit=-8))
        print(f"A worker failed with {type(error).__name__}:\n{trace}", file=sys.stderr)
        os._exit(2)
