"""Sending items as partial results, in constant memory."""

from collections.abc import Iterable, Iterator

import msgspec

from ctxd.daemon.session import Request
from ctxd.model import Item

CHUNK_BYTES = 128 * 1024
_ENVELOPE = 512  # the frame's header, and the notification around the items


def send_items(
    request: Request, token: int | str, items: Iterable[Item], size: int = CHUNK_BYTES
) -> int:
    """Send `{items}` in messages of at most `size` bytes, and say how many items there were."""
    room = size - _ENVELOPE - len(str(token))
    chunk: list[msgspec.Raw] = []
    used = count = 0
    for item in items:
        count += 1
        for piece in _pieces(item, room):
            if chunk and used + len(piece) > room:
                request.send_partial(token, {"items": chunk})
                chunk, used = [], 0
            chunk.append(msgspec.Raw(piece))
            used += len(piece) + 1
    if chunk:
        request.send_partial(token, {"items": chunk})
    return count


def _pieces(item: Item, room: int) -> Iterator[bytes]:
    """An item that no chunk can hold comes as several, whose contents join to make its own."""
    encoded, half = msgspec.json.encode(item), len(item.content) // 2
    if len(encoded) <= room or not half:
        yield encoded
        return
    for content in (item.content[:half], item.content[half:]):
        yield from _pieces(msgspec.structs.replace(item, content=content), room)
