"""Finding a project's daemon, starting one, and making one leave.

Clients never decide who the daemon is: each that finds none starts a candidate, and a lock picks
among those.
"""

import errno
import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ctxd import __version__, environments, paths, platform
from ctxd.wire.endpoint import LOG_NAME, Endpoint, socket_for
from ctxd.wire.failures import Unavailable, system_failure
from ctxd.wire.frames import encode, frame

if TYPE_CHECKING:
    from subprocess import Popen

PATIENCE_SECONDS = 30.0
_POLL_SECONDS = 0.004
_MAX_FAILED_STARTS = 2
_FORBIDDEN = (errno.EPERM, errno.EACCES, errno.EROFS)

# A process insists on its own version and settings only when it first meets a project. If it did so
# on every reconnection, an old editor and a command from after an upgrade would fight for ever.
_met: set[Path] = set()


def connect(root: Path) -> socket.socket:
    """A socket to the daemon of `root`, which is started if there is none."""
    try:
        return _find_or_start(root)
    except OSError as error:
        raise (_forbidden if error.errno in _FORBIDDEN else system_failure)(error) from None


def _forbidden(error: OSError) -> Unavailable:
    action = f"use {error.filename}" if error.filename else "connect to its daemon's socket"
    return Unavailable(
        f"ctxd may not {action}: {error.strerror}.",
        "In an agent's sandbox, call ctxd's MCP tools, which run outside it, or ask to run this "
        "command unsandboxed. Elsewhere, check the permissions; CTXD_HOME moves ctxd's own files.",
    )


def _find_or_start(root: Path) -> socket.socket:
    deadline = time.monotonic() + PATIENCE_SECONDS
    candidate: Popen[bytes] | None = None
    failed_starts = 0
    folder = paths.cache_dir(root)
    environments.note_current()
    while time.monotonic() < deadline:
        endpoint = Endpoint.read(folder)
        if endpoint and (link := _dial(endpoint)):
            ours = candidate is not None and candidate.poll() is None
            if root in _met or ours or _suits(endpoint):
                _met.add(root)
                return link
            _dismiss(link, endpoint)
        elif candidate is None or candidate.poll() is not None:
            failed_starts += bool(candidate and candidate.returncode > 0)
            if failed_starts == _MAX_FAILED_STARTS:
                break
            _check_that_a_daemon_could_serve(folder)
            candidate = _spawn(root)
        time.sleep(_POLL_SECONDS)
    raise Unavailable(
        f"The daemon for {root} did not start.",
        f"See {folder / LOG_NAME}, and check that its folder is writable and its disk has room.",
    )


def _check_that_a_daemon_could_serve(folder: Path) -> None:
    """One that starts in a sandbox inherits its rules, and could not even log why it fails."""
    with _only_if_forbidden():
        os.close(os.open(folder / LOG_NAME, os.O_WRONLY | os.O_CREAT, 0o600))
    if hasattr(socket, "AF_UNIX"):
        link, nowhere = socket_for(os.fspath(folder / "nowhere"))
        with link, _only_if_forbidden():
            link.connect(nowhere)


@contextmanager
def _only_if_forbidden() -> Iterator[None]:
    """Other errors, such as a full disk, are the daemon's to cope with."""
    try:
        yield
    except OSError as error:
        if error.errno in _FORBIDDEN:
            raise


def _suits(endpoint: Endpoint) -> bool:
    """Whether the daemon is of this version, and misses none of the settings that we see."""
    own = environments.current()
    if endpoint.version != __version__:
        return False
    if not own.has_settings:
        return True
    known = [environments.Environment(*fields) for fields in endpoint.environments]
    if own not in known:
        return False
    # The model, for one, comes from the daemon's own file alone.
    return os.path.isfile(known[0].config_file) or not os.path.isfile(own.config_file)


def stop_daemon(root: Path) -> int | None:
    """End the daemon of `root` and wait until it is gone. Gives its pid; None if none ran."""
    return stop_daemon_at(paths.cache_dir(root))


def stop_daemon_at(cache_dir: Path) -> int | None:
    endpoint = Endpoint.read(cache_dir)
    if endpoint and (link := _dial(endpoint)):
        _dismiss(link, endpoint)
        return endpoint.pid
    return None


def _dial(endpoint: Endpoint) -> socket.socket | None:
    try:
        return endpoint.dial(PATIENCE_SECONDS)
    except TimeoutError:
        raise _stuck(endpoint) from None


def _dismiss(link: socket.socket, endpoint: Endpoint) -> None:
    """The daemon keeps this connection to its last moment, so the end of one is the end of both."""
    with link, suppress(ConnectionError):
        link.settimeout(PATIENCE_SECONDS)
        link.sendall(frame(encode({"method": "ctxd/stop"})))
        try:
            while link.recv(1 << 16):
                pass
        except TimeoutError:
            raise _stuck(endpoint) from None


def _stuck(endpoint: Endpoint) -> Unavailable:
    return Unavailable(
        f"The daemon (process {endpoint.pid}) has not answered for {PATIENCE_SECONDS:.0f} s.",
        "End that process and try again; the index survives it.",
    )


def _spawn(root: Path) -> "Popen[bytes]":
    import subprocess
    import threading

    folder = paths.cache_dir(root)
    if not root.is_dir():
        raise Unavailable(f"{root} no longer exists.", "Open the project where it is now.")
    daemon = subprocess.Popen(
        # -P and a folder of our own: no file of the project can be taken for a Python module.
        [sys.executable, "-P", "-X", "utf8", "-m", "ctxd.daemon", os.fspath(root)],
        cwd=folder.anchor,
        env=_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=platform.background_flags(),
    )
    threading.Thread(target=daemon.wait, daemon=True).start()  # leaves no zombie
    return daemon


def _environment() -> dict[str, str]:
    environment = os.environ | paths.environment()
    environment.setdefault("MALLOC_ARENA_MAX", "2")  # or glibc keeps a heap for each thread
    source = Path(paths.__file__).parents[1]
    if not source.name.endswith("-packages"):  # a checkout, which the daemon may not find alone
        folders = [str(source), environment.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    return environment
