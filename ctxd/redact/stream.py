"""Redaction of a text too large to hold, such as a command's output."""

from ctxd.model import Redaction
from ctxd.redact.manifests import outline
from ctxd.redact.redactor import Redacted, Redactor

_LOOK_BACK = 8192  # holds an 8192-bit private key


class RedactingStream:
    """Redacts consecutive blocks, each of which ends where a line ends.

    Whatever marks a secret (a name, a key's header, a table's first row) comes before it. So each
    block is read after the text's first line, the outline of any manifest and the lines just before
    it. Nothing is held back: a block comes out at once, with as many lines as it had.
    """

    def __init__(self, redactor: Redactor, path: str = "") -> None:
        self._redactor = redactor
        self._path = path
        self._first_line = b""
        self._outline = b""
        self._recent = b""
        self._lines_done = 0

    def redact(self, block: bytes) -> Redacted:
        """Lines in the result's `found` count from the start of the stream."""
        behind = self._first_line + self._outline + self._recent
        extra_lines = behind.count(b"\n")
        whole = self._redactor.redact(behind + block, self._path)
        shift = self._lines_done - extra_lines
        found = [Redaction(r.line + shift, r.kind) for r in whole.found if r.line > extra_lines]
        self._remember(block)
        return Redacted(whole.data.split(b"\n", extra_lines)[-1] if found else block, found)

    def _remember(self, block: bytes) -> None:
        is_first = self._lines_done == 0
        self._lines_done += block.count(b"\n")
        if is_first:
            self._first_line = block[: block.find(b"\n", 0, _LOOK_BACK) + 1]
            block = block[len(self._first_line) :]
        seen = self._recent + block
        cut = seen.find(b"\n", -_LOOK_BACK) + 1 if len(seen) > _LOOK_BACK else 0
        if cut:
            self._outline = outline(self._outline + seen[:cut])
        recent = seen[cut:]
        self._recent = recent[: recent.rfind(b"\n") + 1]
