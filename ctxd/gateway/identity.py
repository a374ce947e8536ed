"""A project's port and token. Chat clients store both, so they stay the same across restarts."""

import os
import secrets
import socket
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from ctxd.errors import BadConfig, CtxdError
from ctxd.storage.projects import data_dir

HOST = "127.0.0.1"


class Identity(msgspec.Struct, kw_only=True):
    version: Literal[1] = 1
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)] = 0
    token: Annotated[str, msgspec.Meta(min_length=32)]


def claim(root: Path, port: int | None, *, new_token: bool) -> tuple[socket.socket, str]:
    """A listening socket and its token.

    Without a port it is the last one used. Port 0 prefers that too, but takes any if it is busy.
    """
    file = data_dir(root) / "gateway.json"
    identity = _load(file)
    listener = _listen(port or identity.port, or_any=port == 0)
    if port or not identity.port:
        identity.port = listener.getsockname()[1]
    if new_token:
        identity.token = _draw_token()
    _save(file, identity)
    return listener, identity.token


def _listen(port: int, *, or_any: bool) -> socket.socket:
    if or_any:
        with suppress(OSError):
            return socket.create_server((HOST, port))
    try:
        return socket.create_server((HOST, 0 if or_any else port))
    except OSError as error:
        raise CtxdError(
            f"Cannot listen on {HOST}:{port}: {os.strerror(error.errno or 0)}.",
            "Stop what uses that port, which may be `ctxd http` itself, or choose one with --port.",
        ) from None


def _draw_token() -> str:
    return f"ctxd_{secrets.token_urlsafe(32)}"


def _load(file: Path) -> Identity:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Identity)
    except FileNotFoundError:
        return Identity(token=_draw_token())
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise BadConfig(
            f"{file} is damaged, or was written by a later ctxd.",
            "Delete it to get a new port and token.",
        ) from None


def _save(file: Path, identity: Identity) -> None:
    draft = file.with_suffix(f".{os.getpid()}")
    draft.touch(mode=0o600)
    draft.write_bytes(msgspec.json.encode(identity))
    draft.replace(file)
