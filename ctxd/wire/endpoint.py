"""How a client finds its daemon, and how each knows the other.

The daemon publishes its address and two random passwords in a file that only its owner can read.
A client opens with one and expects the other back, so neither side talks to a stranger, even on a
loopback port or at an address that a dead daemon left behind.
"""

import json
import os
import socket
from collections.abc import Sequence
from pathlib import Path

FILE_NAME = "daemon.json"
LOG_NAME = "daemon.log"
PASSWORD_BYTES = 32
LOOPBACK = "127.0.0.1"


class Endpoint:
    def __init__(
        self,
        address: str | int,
        pid: int,
        version: str,
        call: str,
        answer: str,
        environments: Sequence[Sequence[str]] = (),
    ) -> None:
        self.address = address  # a Unix socket's path, or a loopback port
        self.pid = pid
        self.version = version
        self.call = call
        self.answer = answer
        # Whose settings the daemon obeys, its own first. Lists, as JSON gives them back.
        self.environments = [list(environment) for environment in environments]

    @classmethod
    def read(cls, folder: Path) -> "Endpoint | None":
        try:
            fields = json.loads((folder / FILE_NAME).read_bytes())
            # By name, so that a daemon of a later version can be found and asked to leave.
            lasting = {key: fields[key] for key in ("address", "pid", "version", "call", "answer")}
            return cls(**lasting, environments=fields.get("environments", ()))
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def publish(self, folder: Path) -> None:
        """A reader that sees half of the file finds no JSON in it, and tries again."""
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        with open(os.open(folder / FILE_NAME, flags, 0o600), "w", encoding="utf-8") as file:
            json.dump(vars(self), file)

    def dial(self, timeout: float) -> socket.socket | None:
        """None if the daemon is gone.

        Raises TimeoutError if it does not answer, and PermissionError if we may not connect.
        """
        link, address = socket_for(self.address)
        try:
            link.settimeout(timeout)
            link.connect(address)
            link.sendall(self.call.encode())
            if read_password(link) == self.answer.encode():
                link.settimeout(None)
                return link
        except (TimeoutError, PermissionError):
            link.close()
            raise
        except OSError:
            pass
        link.close()
        return None


def socket_for(address: str | int) -> tuple[socket.socket, str | tuple[str, int]]:
    if isinstance(address, str):
        return socket.socket(socket.AddressFamily["AF_UNIX"]), address
    link = socket.socket(socket.AF_INET)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return link, (LOOPBACK, address)


def read_password(link: socket.socket) -> bytes:
    received = b""
    while len(received) < PASSWORD_BYTES and (more := link.recv(PASSWORD_BYTES - len(received))):
        received += more
    return received


def hang_up(link: socket.socket) -> None:
    """End both directions, which also wakes any thread that is blocked on the socket."""
    try:
        link.shutdown(socket.SHUT_RDWR)
    except OSError:
        return
