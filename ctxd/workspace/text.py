"""Bytes to text.

One call of cchardet names the encoding, unless the user has. No detector is right everywhere, so
each text comes with a `Reading` that says how far to trust it. A line with bytes that do not fit is
never shown: the label of a secret in it could not be recognised.
"""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import Struct

from ctxd.errors import BadRequest

WITHHELD = "[line not shown: unknown encoding]"
UNREAD = "\udfff"  # stands for bytes that do not fit; no decoded text has a lone surrogate
SAMPLE_BYTES = 1 << 20

_MARK_UNREAD = "ctxd.unread"
_MIN_CONFIDENCE = 0.6
_BY_BOM = {"UTF-8-SIG": "utf-8", "UTF-16": "utf-16", "UTF-32": "utf-32"}
# The detector's answers that are believed, as the supersets that Windows writes. The rest, such as
# Big5 and the DOS code pages, are too often its misreading of one of these or of damaged UTF-8.
_LEGACY = {
    **{f"WINDOWS-{page}": f"cp{page}" for page in range(1250, 1258)},
    **{f"ISO-8859-{part}": f"iso-8859-{part}" for part in (2, 7, 8, 9, 15)},
    **dict.fromkeys(("ISO-8859-1", "ISO-8859-10"), "cp1252"),  # nobody writes the Nordic one
    **dict.fromkeys(("TIS-620", "ISO-8859-11"), "cp874"),
    **dict.fromkeys(("UHC", "EUC-KR"), "cp949"),
    **{name: name.lower() for name in ("GB18030", "EUC-JP", "ISO-2022-JP", "KOI8-R")},
    "SHIFT_JIS": "cp932",
}
# Names from several languages, as in a spreadsheet's export, make it waver among the Latin pages.
_LATIN = {
    *(f"WINDOWS-{page}" for page in (1250, 1252, 1254, 1257, 1258)),
    *(f"ISO-8859-{part}" for part in (1, 2, 3, 4, 9, 10, 13, 15, 16)),
    *("IBM852", "IBM865", "MACCENTRALEUROPE", "VISCII"),
}

codecs.register_error(_MARK_UNREAD, lambda error: (UNREAD, error.end))


class Reading(Struct, array_like=True, gc=False):
    """How bytes became text."""

    encoding: str = "utf-8"
    is_guess: bool = False
    unread_lines: int = 0

    def doubt(self, name: str, remedy: str) -> str:
        """What a reader of the text must be told, if anything."""
        guess = ", a guess at its encoding," if self.is_guess else ""
        if self.unread_lines:
            lost = f"{self.unread_lines:,} line(s) that do not fit are not shown"
            return f"{name} was read as {self.encoding}{guess} and {lost}. {remedy}"
        return f"{name} was read as {self.encoding}{guess[:-1]}. {remedy}" if guess else ""


def read(data: bytes, stated: str | None = None) -> tuple[str, Reading]:
    """The text, with "\\n" for every line end and UNREAD where bytes do not fit."""
    reading = _reading_of(data, stated)
    text = unify_line_ends(data.decode(reading.encoding, _MARK_UNREAD).removeprefix("\ufeff"))
    reading.unread_lines = len(unread_lines(text))
    return text, reading


def decode(data: bytes) -> str:
    """The text that may be shown."""
    text, _ = read(data)
    return withhold(text, unread_lines(text))


def read_stream(blocks: Iterable[bytes], stated: str | None, reading: Reading) -> Iterator[str]:
    """Like `read`, but line ends stay. `reading` is filled in once the text shows its encoding."""
    rest = iter(blocks)
    sample = bytearray()
    for block in rest:
        if not (sample or stated) and block.isascii():  # the same in every candidate
            yield block.decode()
            continue
        sample += block
        if len(sample) >= SAMPLE_BYTES:
            break
    # A character that the sample's end cuts in two would count against the true encoding.
    whole_lines = sample.rpartition(b"\n")[0] if len(sample) >= SAMPLE_BYTES else sample
    found = _reading_of(bytes(whole_lines or sample), stated, any_latin=True)
    reading.encoding, reading.is_guess = found.encoding, found.is_guess
    chunks = codecs.iterdecode(chain([bytes(sample)], rest), found.encoding, _MARK_UNREAD)
    yield next(chunks, "").removeprefix("\ufeff")
    yield from chunks


def unread_lines(text: str) -> set[int]:
    """Their indexes, from 0."""
    if UNREAD not in text:
        return set()
    return {index for index, line in enumerate(text.split("\n")) if UNREAD in line}


def withhold(text: str, indexes: set[int]) -> str:
    if not indexes:
        return text
    return "\n".join(WITHHELD if i in indexes else line for i, line in enumerate(text.split("\n")))


def codec_named(name: str) -> str:
    """Python's name for an encoding that a user has stated."""
    try:
        codec = codecs.lookup(name.lower().removesuffix("-bom")).name
        b"text".decode(codec, _MARK_UNREAD)  # refuses what is no character set, such as base64
    except (LookupError, ValueError):
        raise BadRequest(
            f"There is no encoding {name[:40]!r}.", "Name one such as utf-8, cp1252, gbk or big5."
        ) from None
    return codec


def unify_line_ends(text: str) -> str:
    """Lines end where an editor ends them: not at a form feed, nor at U+2028."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _reading_of(data: bytes, stated: str | None, *, any_latin: bool = False) -> Reading:
    """A byte order mark outranks the user, as in an editor. Where the call is unsure, UTF-8.

    `any_latin` is for data, where a line that is withheld would be missing from every sum.
    """
    import cchardet

    answer = cchardet.detect(data)
    name = (answer["encoding"] or "").upper()
    if certain := _BY_BOM.get(name) or stated:
        return Reading(certain)
    if name in _LEGACY and (answer["confidence"] or 0) >= _MIN_CONFIDENCE:
        return Reading(_LEGACY[name], is_guess=True)
    return Reading("cp1252", is_guess=True) if any_latin and name in _LATIN else Reading()
