"""Hiding source from a parser, with every offset kept."""

import re
from collections.abc import Iterable

_BLANKED = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

Span = tuple[int, int]  # of bytes


def blanked(pattern: re.Pattern[bytes], source: bytes) -> bytes:
    """Of each match, only the first group stays. Spaces after it keep every offset."""
    return pattern.sub(lambda found: found[1].ljust(len(found[0])), source)


def without(source: bytes, spans: Iterable[Span]) -> bytes:
    """Spaces stand for some stretches, so that every offset and line is kept."""
    text = bytearray(source)
    for start, end in spans:
        text[start:end] = source[start:end].translate(_BLANKED)
    return bytes(text)
