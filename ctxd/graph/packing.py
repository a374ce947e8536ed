"""Links, counts and lists of files as they are stored."""

from collections.abc import Iterable

import zstandard
from msgspec import Raw, msgpack

from ctxd.index.documents import decompress
from ctxd.resolve import Key, Link

_decode_names = msgpack.Decoder(dict[str, Raw]).decode
_decode_links = msgpack.Decoder(list[Link]).decode


class FileLinks:
    """One file's links. Those of a name are decoded when it is asked for."""

    def __init__(self, packed: bytes) -> None:
        unpacked = decompress(packed)
        self.size = len(unpacked)
        self._by_name = _decode_names(unpacked)
        self._decoded: dict[str, list[Link]] = {}

    def of(self, name: str) -> list[Link]:
        if name not in self._decoded and name in self._by_name:
            self._decoded[name] = _decode_links(self._by_name[name])
        return self._decoded.get(name, [])

    def every(self) -> list[Link]:
        return [link for links in self._by_name.values() for link in _decode_links(links)]


def pack_links(links: Iterable[Link]) -> bytes:
    by_name: dict[str, list[Link]] = {}
    for link in links:
        by_name.setdefault(link.name, []).append(link)
    return zstandard.compress(msgpack.encode(by_name))


def pack_paths(paths: Iterable[str]) -> bytes:
    return zstandard.compress(msgpack.encode(sorted(paths)))


def unpack_paths(packed: bytes) -> list[str]:
    return msgpack.decode(zstandard.decompress(packed), type=list[str])


def pack_counts(counts: dict[Key, int]) -> bytes:
    return zstandard.compress(msgpack.encode(counts))


def unpack_counts(packed: bytes) -> dict[Key, int]:
    return msgpack.decode(zstandard.decompress(packed), type=dict[Key, int])
