"""Bytes of any length, as plain text, a bounded piece at a time."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

from ctxd.workspace.defaults import looks_binary
from ctxd.workspace.text import UNREAD, WITHHELD, Reading, read_stream

BLOCK_BYTES = 64 * 1024
HEAD_CHARS = 128_000
MAX_LINE_CHARS = 4_000_000
MAX_INPUT_BYTES = 1024**3

_ESCAPE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]"  # colours and cursor movements
    r"|\][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # titles and links
    r"|[ -/]*[0-Z^-~])"
)
_LONGEST_ESCAPE = 512
_LINE_END = re.compile(r"([\r\n])")
_ENCODING_REMEDY = "`ctxd capture --encoding NAME` settles it."


def read_blocks(stream: BinaryIO) -> Iterator[bytes]:
    return iter(partial(stream.read, BLOCK_BYTES), b"")


class Source:
    """An input's text, with "\\n" line ends and no terminal escapes. It can be read once."""

    def __init__(self, blocks: Iterable[bytes], encoding: str | None = None) -> None:
        self.size = 0  # bytes read so far
        self.notes: list[str] = []
        self.encoding_doubt = ""  # known once all is read
        self.is_binary = False
        text = self._decoded(self._counted(blocks), encoding)
        self.verbatim = ""  # the opening, with its colours and line ends
        for chunk in text:
            self.verbatim += chunk
            if len(self.verbatim) >= BLOCK_BYTES:
                break
        self._rest = _plain(chain([self.verbatim], text))
        self.head = ""
        for chunk in self._rest:
            self.head += chunk
            if len(self.head) >= HEAD_CHARS:
                break

    def head_lines(self) -> list[str]:
        lines = self.head.split("\n")
        cut_short = len(self.head) >= HEAD_CHARS and len(lines) > 1
        return lines[:-1] if cut_short else lines

    def chunks(self) -> Iterator[str]:
        return chain([self.head], self._rest)

    def lines(self) -> Iterator[str]:
        return split_lines(self.chunks(), self.notes)

    def _counted(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for block in blocks:
            if self.size >= MAX_INPUT_BYTES:
                self.notes.append("Only the first GiB was kept.")
                return
            self.size += len(block)
            yield block

    def _decoded(self, blocks: Iterable[bytes], stated: str | None) -> Iterator[str]:
        reading = Reading()
        chunks = read_stream(blocks, stated, reading)
        first = next(chunks, "")
        self.is_binary = looks_binary(first)
        yield from _readable(chain([first], chunks), reading)
        self.encoding_doubt = reading.doubt("The input", _ENCODING_REMEDY)
        if self.encoding_doubt:
            self.notes.append(self.encoding_doubt)


def _readable(chunks: Iterable[str], reading: Reading) -> Iterator[str]:
    """Withholds and counts the lines that could not be read; of a very long one, from there on."""
    held = ""
    for chunk in chain(filter(None, chunks), [""]):
        text = held + chunk
        end = max(text.rfind("\n"), text.rfind("\r")) + 1 if chunk else len(text)
        text, held = text[:end], text[end:]
        if UNREAD in held:
            held = UNREAD
        elif len(held) > BLOCK_BYTES:
            text, held = text + held, ""
        if UNREAD in text:
            parts = _LINE_END.split(text)
            reading.unread_lines += sum(UNREAD in part for part in parts)
            text = "".join(WITHHELD if UNREAD in part else part for part in parts)
        yield text


def _plain(chunks: Iterable[str]) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    held = ""
    for chunk in chunks:
        text, held = _ESCAPE.sub("", held + chunk), ""
        unfinished = text.find("\x1b", -_LONGEST_ESCAPE)
        if unfinished >= 0:
            text, held = text[:unfinished], text[unfinished:]
        # NUL pads the fields of some exports, and ends the lines of `find -print0`.
        yield newlines.decode(text.replace("\0", "" if "\n" in text else "\n"))
    yield newlines.decode(held, final=True)


def split_lines(chunks: Iterable[str], notes: list[str]) -> Iterator[str]:
    note = f"Lines of over {MAX_LINE_CHARS:,} characters were split."
    pending = ""
    for chunk in chunks:
        *lines, last = chunk.split("\n")
        if lines:
            lines[0], pending = pending + lines[0], ""
            yield from lines
        pending += last
        if len(pending) > MAX_LINE_CHARS:
            # At a space, so that a secret is not split into two halves that look harmless.
            cut = pending.rfind(" ", -BLOCK_BYTES) + 1 or len(pending)
            yield pending[:cut]
            pending = pending[cut:]
            if note not in notes:
                notes.append(note)
    if pending:
        yield pending
