"""Running a command for its output. None of this is a sandbox."""

import os
import queue
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple, Self

from ctxd import platform
from ctxd.captures.source import BLOCK_BYTES
from ctxd.errors import CtxdError
from ctxd.redact import Redactor

_POLL_SECONDS = 0.05
_LINGER_SECONDS = 0.5  # for output after the command's end, if a child of it holds the pipe
_LINGER_BYTES = 2_000_000  # more than the pipe and the queue can hold
_DISCARD = "import os\nwhile os.read(0, 65536): pass"

# Names are listed, not guessed at: nothing tells which unknown variable holds a credential.
_HARMLESS_VARIABLE = re.compile(
    "PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_ALL|LC_CTYPE|TZ|TMPDIR|TMP|TEMP"
    "|VIRTUAL_ENV|CONDA_PREFIX|PYTHONPATH|JAVA_HOME|GOPATH|GOROOT|CARGO_HOME|RUSTUP_HOME|NODE_PATH"
    "|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERPROFILE|APPDATA|LOCALAPPDATA|PROGRAMFILES"
)


class CannotRun(CtxdError):
    code = "cannot_run"


class Limits(NamedTuple):
    """For a run that no person watches."""

    seconds: float
    output_bytes: int = 32_000_000
    cancelled: Callable[[], bool] = lambda: False


def environment_without_credentials(redactor: Redactor) -> dict[str, str]:
    return platform.shell_variables() | {
        name: value
        for name, value in os.environ.items()
        if _HARMLESS_VARIABLE.fullmatch(name.upper()) and redactor.redact_text(value) == value
    }


class Process:
    """Its stdout and stderr arrive together, in order. With `limits`, its group ends with it."""

    def __init__(
        self,
        command: Sequence[str] | str,  # a string is for the system's shell
        cwd: Path | None,
        env: Mapping[str, str] | None,
        stdin: IO[bytes] | int | None,
        limits: Limits | None,
    ) -> None:
        self._limits = limits
        self.warning = ""
        self._stopped_by = ""
        self._at_end = False  # of the pipe
        self._blocks = queue.Queue[bytes](maxsize=4)
        self._abandoned = threading.Event()
        try:
            self._child = subprocess.Popen(
                command if isinstance(command, str) else platform.located(command),
                shell=isinstance(command, str),
                cwd=cwd,
                env=env,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                close_fds=limits is not None,  # `diff <(a) <(b)` and make pass files on
                start_new_session=limits is not None,
                creationflags=platform.GROUP_FLAGS if limits else 0,
            )
        except (OSError, ValueError) as error:
            program = "The shell" if isinstance(command, str) else repr(command[0])
            raise CannotRun(
                f"{program} cannot be run: {getattr(error, 'strerror', error)}.",
                "Check its name and PATH. For pipes and redirections, use: sh -c 'COMMAND'.",
            ) from None
        self._end = platform.process_group(self._child.pid) if limits else self._child.terminate
        self._started = time.monotonic()
        self._unread = self._pieces()
        threading.Thread(target=self._pump, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._abandoned.set()
        self.end()

    @property
    def status(self) -> int:
        """As a shell reports it."""
        code = self._child.wait()
        return 128 - code if code < 0 else code

    @property
    def is_running(self) -> bool:
        return self._child.poll() is None

    def finish(self) -> str:
        """Wait for the command, dropping any output that was not read. Returns how it ended."""
        for _ in self._unread:
            pass
        return self._stopped_by or f"exit {self.status}"

    def send_signal(self, number: int) -> None:
        self._child.send_signal(number)

    def output(self) -> Iterator[bytes]:
        """In full blocks, like a file's, so that how it is read never depends on timing."""
        pending = bytearray()
        for piece in self._unread:
            pending += piece
            if len(pending) >= BLOCK_BYTES:
                yield bytes(pending)
                pending.clear()
        yield bytes(pending)

    def _pieces(self) -> Iterator[bytes]:
        total, late_bytes, waited = 0, 0, 0.0
        while not (reason := self._over_limit(total)):
            if not self.is_running:
                if self._at_end:
                    return
                if waited > _LINGER_SECONDS or late_bytes > _LINGER_BYTES:
                    self._leave_pipe_to_children()
                    return
            if self._at_end:  # it closed its output, yet runs on
                with suppress(subprocess.TimeoutExpired):
                    self._child.wait(_POLL_SECONDS)
                continue
            had_ended, asked = self._child.returncode is not None, time.monotonic()
            try:
                piece = self._blocks.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                piece = None
            waited += had_ended * (time.monotonic() - asked)
            if piece is not None:
                total, self._at_end = total + len(piece), not piece
                late_bytes += had_ended * len(piece)
                yield piece
        self._stopped_by = reason
        self.end()

    def _leave_pipe_to_children(self) -> None:
        """A server that the command left running would die at its next write, with no reader."""
        if self._limits is not None:
            return
        self.warning = (
            "The command left a process running, whose further output is discarded. "
            "Redirect it to a file to keep it."
        )
        with suppress(OSError):  # the reader leaves with the last writer
            reader = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _DISCARD],
                stdin=self._child.stdout,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=Path(sys.executable).anchor,
                start_new_session=True,
            )
            threading.Thread(target=reader.wait, daemon=True).start()

    def _over_limit(self, total: int) -> str:
        limits = self._limits
        if limits is None:
            return ""
        if limits.cancelled():
            return "cancelled"
        if total > limits.output_bytes:
            return f"stopped at the output cap of {limits.output_bytes:,} bytes"
        late = time.monotonic() - self._started > limits.seconds and self.is_running
        return f"stopped at the time limit of {limits.seconds:g} s" if late else ""

    def _pump(self) -> None:
        assert self._child.stdout is not None
        with self._child.stdout as pipe:
            while self._hand_over(piece := pipe.read(BLOCK_BYTES)) and piece:
                pass
            self._abandoned.wait()  # until then, the pipe may be handed on

    def _hand_over(self, piece: bytes) -> bool:
        while not self._abandoned.is_set():
            with suppress(queue.Full):
                self._blocks.put(piece, timeout=_POLL_SECONDS)
                return True
        return False

    def end(self) -> None:
        self._end()
        self._child.wait()
