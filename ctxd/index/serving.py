"""What every worker process does: limit itself, greet the daemon, and answer until stdin ends.

Its work cannot be interrupted reliably, so a worker that takes too long or too much memory is
simply ended by the operating system. It also ends with its daemon, whose death closes stdin.
"""

import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from ctxd import platform
from ctxd.index import jobs

MEMORY_LIMIT = 2 << 30

STALLED = 1  # faulthandler's exit status


def serve(prepare: Callable[[], object], answer: Callable[[bytes, IO[bytes]], object]) -> None:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        platform.limit_this_process(MEMORY_LIMIT)
        prepare()
        # Its own buffered pipe: PYTHONUNBUFFERED would allow short writes on `sys.stdout`.
        with suppress(EOFError, BrokenPipeError), open(1, "wb", closefd=False) as out:
            out.write(jobs.GREETING)
            out.flush()
            while True:
                answer(jobs.receive(sys.stdin.buffer), out)
    except Exception as error:
        log_failure(error)
        os._exit(2)


def log_failure(error: Exception) -> None:
    """Its message may quote a file, so only its type is logged."""
    trace = "".join(traceback.format_tb(error.__traceback__, limit=-8))
    print(f"A worker failed with {type(error).__name__}:\n{trace}", file=sys.stderr)


@contextmanager
def deadline(cpu_seconds: float) -> Iterator[None]:
    """Counts CPU time, so that a busy machine does not change what is indexed."""
    platform.set_cpu_timer(cpu_seconds)
    yield
    platform.set_cpu_timer(0)
