"""Running git, within limits of time and output."""

import os
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ctxd.errors import CtxdError

MAX_OUTPUT = 16 * 1024 * 1024
UNREADABLE = "could not read it"


class GitFailed(CtxdError):
    code = "git_failed"

    def __init__(self, cause: str, remedy: str = "") -> None:
        self.cause = cause
        super().__init__(
            f"git {cause}.", remedy or "Run `git log` in the project to see what is wrong."
        )


def run(
    command: list[str], folder: Path, settings: Mapping[str, str | None], timeout: float
) -> bytes:
    with running(command, folder, settings, timeout) as stream:
        output = stream.read(MAX_OUTPUT + 1)
        if len(output) > MAX_OUTPUT:
            raise GitFailed(f"printed more than {MAX_OUTPUT >> 20} MB")
    return output


@contextmanager
def running(
    command: list[str], folder: Path, settings: Mapping[str, str | None], timeout: float
) -> Iterator[IO[bytes]]:
    """Gives its output, to be read to the end. A setting that is None is left out."""
    environment = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"} | {
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_ALLOW_PROTOCOL": "",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_LITERAL_PATHSPECS": "1",
        **settings,
    }
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={name: value for name, value in environment.items() if value is not None},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise GitFailed(f"did not start ({error.strerror})") from error
    alarm = threading.Timer(timeout, process.kill)
    with process:
        assert process.stdout
        alarm.start()
        try:
            yield process.stdout
            process.wait()
            timed_out = alarm.finished.is_set()
        finally:
            alarm.cancel()
            process.kill()
    if process.returncode:
        raise GitFailed(f"took more than {timeout:g} s" if timed_out else UNREADABLE)
