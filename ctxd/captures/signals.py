"""Signals that are sent to `ctxd run` reach its command, once."""

import signal
import subprocess
from contextlib import suppress
from typing import Any, Self

from ctxd import platform
from ctxd.captures.process import Process

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2")
_WITNESS_SECONDS = 0.25


class SignalRelay:
    """While it is entered, ctxd outlives a signal, so that what the command printed is shown.

    A terminal signals the whole process group, and `kill` may signal ctxd alone. Many programs take
    a second Ctrl-C as an order to skip their clean-up, so the two must be told apart: an idle
    witness in the group dies only of the first kind.
    """

    def __init__(self) -> None:
        self.received: list[int] = []
        self._process: Process | None = None
        self._witness: subprocess.Popen[bytes] | None = None
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> Self:
        for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
            if signal.getsignal(number) != signal.SIG_IGN:  # nohup must hold for the command
                self._handlers[number] = signal.signal(number, self._on_signal)
        self._witness = _start_witness()
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        if self._witness:
            self._witness.communicate()

    def attach(self, process: Process) -> None:
        self._process = process
        for number in self.received:
            process.send_signal(number)

    def _on_signal(self, number: int, _: object) -> None:
        is_repeated = number in self.received
        self.received.append(number)
        if self._process is None:
            return
        if not self._process.is_running:
            if is_repeated and number == signal.SIGINT:  # do not wait for the digest
                raise KeyboardInterrupt
        elif not self._reached_the_group():
            self._process.send_signal(number)

    def _reached_the_group(self) -> bool:
        witness, self._witness = self._witness, None  # another handler may run while this one waits
        if witness is None:
            return platform.WINDOWS  # where a console signals all its programs
        try:
            witness.wait(_WITNESS_SECONDS)
        except subprocess.TimeoutExpired:
            self._witness = witness
            return False
        witness.communicate()
        self._witness = _start_witness()
        return True


def _start_witness() -> "subprocess.Popen[bytes] | None":
    if not platform.WINDOWS:
        with suppress(OSError):
            return subprocess.Popen(
                ["/bin/sh", "-c", "trap exit QUIT; read line"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
    return None
