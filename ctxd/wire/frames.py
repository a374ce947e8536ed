"""LSP's framing: a Content-Length header, an empty line, then that many bytes of JSON."""

import json
import re
from io import BufferedIOBase
from typing import Any

from ctxd.errors import BadRequest, TooLarge
from ctxd.wire import Json, RequestId

MAX_MESSAGE_BYTES = 32 << 20
_MAX_HEADER_BYTES = 1024
_MAX_HEADERS = 8
_SIZE = re.compile(rb"\d{1,10}")


class BrokenFrame(BadRequest):
    """The stream cannot be read further, because nothing tells where the next message starts."""

    def __init__(self) -> None:
        super().__init__(
            "A message has no valid Content-Length header.",
            "Start each with 'Content-Length: BYTES' and an empty line, as LSP does.",
        )


class Oversized(TooLarge):
    """One message was skipped; the stream goes on."""

    def __init__(self, size: int, start: bytes) -> None:
        super().__init__(
            f"A message of {size:,} bytes is over the limit of {MAX_MESSAGE_BYTES >> 20} MiB.",
            "Send less at a time.",
        )
        self.request_id: RequestId | None = _peek("id", start.partition(b'"params"')[0])
        self.uri: str | None = _peek("uri", start)


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def encode(message: Json) -> bytes:
    # Arguments that the locale could not decode go back to the bytes that were typed.
    text = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False)
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text.encode(errors="replace")


def read_frame(stream: BufferedIOBase, limit: int | None = None) -> bytes | None:
    """The next message's body, or None once the stream has ended."""
    size = _read_size(stream)
    if size is None:
        return None
    if limit is not None and size > limit:
        start = stream.read(min(size, _MAX_HEADER_BYTES))
        left = size - len(start)
        while left > 0 and (chunk := stream.read(min(left, 1 << 16))):
            left -= len(chunk)
        raise Oversized(size, start)
    body = stream.read(size)
    return body if len(body) == size else None


def _peek(key: str, start: bytes) -> Any:
    found = re.search(rb'"%b"\s*:\s*(\d{1,18}|"[^"\\]*")' % key.encode(), start)
    return found and (
        int(found[1]) if found[1].isdigit() else found[1][1:-1].decode(errors="replace")
    )


def _read_size(stream: BufferedIOBase) -> int | None:
    size = None
    for _ in range(_MAX_HEADERS):
        line = stream.readline(_MAX_HEADER_BYTES)
        if not line.endswith(b"\n") and len(line) < _MAX_HEADER_BYTES:
            return None
        name, colon, value = line.partition(b":")
        if name.lower() == b"content-length" and _SIZE.fullmatch(value.strip()):
            size = int(value)
        elif not line.strip() and size is not None:
            return size
        elif line.strip() and not (colon and name.lower() == b"content-type"):
            break
    raise BrokenFrame
