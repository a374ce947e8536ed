"""Where the daemon listens: a Unix socket for its owner alone, else a loopback port."""

import hmac
import os
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

from ctxd import __version__
from ctxd.environments import known
from ctxd.wire.endpoint import FILE_NAME, PASSWORD_BYTES, Endpoint, read_password, socket_for

_SOCKET_NAME = "daemon.sock"
_SPARE_PREFIX = "ctxd-socket-"
_GREETING_SECONDS = 5.0


class Listener:
    def __init__(self, folder: Path) -> None:
        self._file = folder / FILE_NAME
        dead = Endpoint.read(folder)
        if dead and _SPARE_PREFIX in str(dead.address):
            _remove_socket(dead.address)
        self._socket, address = _listen(folder)
        call, answer = (os.urandom(PASSWORD_BYTES // 2).hex() for _ in range(2))
        self.endpoint = Endpoint(address, os.getpid(), __version__, call, answer, known())
        self.endpoint.publish(folder)

    def accept(self, timeout: float) -> socket.socket | None:
        self._socket.settimeout(timeout)
        try:
            return self._socket.accept()[0]
        except (TimeoutError, ConnectionError):
            return None

    def wake(self) -> None:
        """Make `accept` return now."""
        link, address = socket_for(self.endpoint.address)
        with link, suppress(OSError):
            link.connect(address)

    def greet(self, link: socket.socket) -> bool:
        """Whether the caller has read the endpoint's file, and so is its owner."""
        try:
            link.settimeout(_GREETING_SECONDS)
            if not hmac.compare_digest(read_password(link), self.endpoint.call.encode()):
                return False
            link.sendall(self.endpoint.answer.encode())
        except OSError:
            return False
        link.settimeout(None)
        return True

    def is_reachable(self) -> bool:
        """False once a cleaner has taken the files by which clients find this daemon."""
        published, address = Endpoint.read(self._file.parent), self.endpoint.address
        if published is None or vars(published) != vars(self.endpoint):
            return False
        return isinstance(address, int) or os.path.exists(address)

    def close(self) -> None:
        if self.is_reachable():  # if not, the files may be a successor's
            self._file.unlink(missing_ok=True)
            _remove_socket(self.endpoint.address)
        self._socket.close()


def _listen(folder: Path) -> tuple[socket.socket, str | int]:
    if hasattr(socket, "AF_UNIX"):
        with suppress(OSError):
            return _bind_in(folder)
        # A socket's path is limited to about 100 bytes, and some file systems hold no sockets.
        with suppress(OSError):
            spare = Path(tempfile.mkdtemp(prefix=_SPARE_PREFIX))
            try:
                return _bind_in(spare)
            except OSError:
                spare.rmdir()
    listening = _bind(0)
    return listening, listening.getsockname()[1]


def _bind_in(folder: Path) -> tuple[socket.socket, str]:
    path = folder / _SOCKET_NAME
    path.unlink(missing_ok=True)
    return _bind(str(path)), str(path)


def _bind(address: str | int) -> socket.socket:
    listening, target = socket_for(address)
    try:
        listening.bind(target)
        listening.listen(socket.SOMAXCONN)
    except OSError:
        listening.close()
        raise
    return listening


def _remove_socket(address: str | int) -> None:
    if isinstance(address, str) and (path := Path(address)).name == _SOCKET_NAME:
        with suppress(OSError):
            path.unlink()
            if path.parent.name.startswith(_SPARE_PREFIX):
                path.parent.rmdir()
