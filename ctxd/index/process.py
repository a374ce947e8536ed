"""One worker process, as the daemon sees it. Whatever a file does to it costs that file alone."""

import logging
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO

import msgspec
from msgspec.structs import replace

from ctxd import platform
from ctxd.errors import CtxdError
from ctxd.index import jobs
from ctxd.index.jobs import Job, Outcome
from ctxd.index.serving import STALLED
from ctxd.workspace import files

CPU_SECONDS_PER_FILE = 5.0

_log = logging.getLogger(__name__)
_decode = msgspec.msgpack.Decoder(Outcome).decode


class NoWorker(CtxdError):
    code = "no_worker"

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"ctxd cannot start its parser: {cause}.",
            "Run `ctxd stop` and try again. If that does not help, reinstall ctxd.",
        )


class Process:
    """Starts when it is needed, and again after a crash. One thread uses it; any may `kill` it."""

    def __init__(self, module: str, *arguments: str) -> None:
        self.is_idle = False  # it runs only when nothing else wants to; counts from its next start
        self._command = [module, *arguments]
        self._process: subprocess.Popen[bytes] | None = None
        self._greeted = False
        self._closed = False

    @property
    def pid(self) -> int | None:
        process = self._process
        return process.pid if process else None

    def start(self) -> subprocess.Popen[bytes]:
        if self._process and self._process.poll() is not None:
            self.stop()
        if self._closed:
            raise NoWorker("the daemon is stopping")
        if self._process is None:
            self._process, self._greeted = _spawn(self._command, self.is_idle), False
        return self._process

    def stop(self) -> int:
        """Gives the exit status."""
        process, self._process = self._process, None
        if process is None:
            return 0
        process.kill()
        with suppress(OSError), process:
            pass  # closes the pipes
        return process.wait()

    def close(self) -> None:
        self._closed = True
        self.kill()

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def send(self, message: object) -> IO[bytes]:
        """Gives the pipe to receive the answer from."""
        process = self.start()
        assert process.stdin and process.stdout
        if not self._greeted and not any(line.endswith(jobs.GREETING) for line in process.stdout):
            raise NoWorker(f"it ended with status {self.stop()}")
        self._greeted = True
        jobs.send(process.stdin, message)
        return process.stdout


class WorkerProcess(Process):
    """A parser."""

    def __init__(self) -> None:
        super().__init__("ctxd.index.worker", str(CPU_SECONDS_PER_FILE))
        self.deaths = 0

    def run(self, batch: Sequence[Job]) -> Iterator[Outcome]:
        done = 0
        while done < len(batch):
            try:
                for outcome in self._exchange(batch[done:]):
                    done += 1
                    yield outcome
            except (EOFError, OSError):
                yield self._after_death(batch[done])
                done += 1

    def _exchange(self, batch: Sequence[Job]) -> Iterator[Outcome]:
        answers = self.send(batch)
        for _ in batch:
            yield _decode(jobs.receive(answers))

    def _after_death(self, job: Job) -> Outcome:
        """Try once more, since the file may be innocent; then as plain text; then give up."""
        status = self._bury(job)
        out_of_cpu = platform.died_of_cpu_timer(status)
        # A stall may be the machine's doing, as when it sleeps. Spent CPU time is the file's.
        if not out_of_cpu and (outcome := self._attempt(job)):
            return outcome
        timed_out = out_of_cpu or status == STALLED
        cause = f"took over {CPU_SECONDS_PER_FILE:g} s" if timed_out else "crashed"
        if outcome := self._attempt(replace(job, unparsed=f"its parser {cause}")):
            return outcome
        found = files.status_of(job.policy.root, job.path)
        stamp = files.settled_stamp(found) if found else files.UNKNOWN
        return Outcome(stamp, skipped=f"reading it {cause}, even as plain text")

    def _attempt(self, job: Job) -> Outcome | None:
        try:
            [outcome] = self._exchange([job])
        except (EOFError, OSError):
            self._bury(job)
            return None
        return outcome

    def _bury(self, job: Job) -> int:
        """Gives the exit status."""
        status = self.stop()
        if not self._closed:
            self.deaths += 1
            _log.warning("A worker ended with status %d on %r", status, job.path)
        return status


def _spawn(module_and_arguments: list[str], is_idle: bool) -> subprocess.Popen[bytes]:
    # -P keeps the working folder, which may be the project, off the module path.
    options = ["-P", "-X", f"utf8={sys.flags.utf8_mode}"]
    command = [sys.executable, *options, "-m", *module_and_arguments]
    priority: platform.Priority = "idle" if is_idle else "low"
    flags = platform.background_flags(priority)
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, creationflags=flags
        )
    except OSError as error:
        raise NoWorker(str(error.strerror)) from None
    platform.lower_priority(process.pid, priority)
    return process
