"""Private keys in PEM, OpenSSH, PGP or PuTTY armour, and as JSON Web Keys.

Only the rows of the body go, one by one. That keeps whatever carries them: quotes and `+` in code,
comment marks, escaped line ends, the prefixes of a log or a diff.
"""

import re
from collections.abc import Iterator

from ctxd.redact.page import REACH, Finding, Page
from ctxd.redact.randomness import is_random
from ctxd.redact.scanning import Rare

_HEADER = Rare(r"-BEGIN [A-Z0-9 ]*(?:PRIVATE|SECRET|Static key)[A-Z0-9 ]*|Private-Lines: \d+")
_WORD = re.compile(
    rb"\\[nrt]|(?P<footer>-END |-BEGIN |Private-[ML])|(?P<row>(?:[A-Za-z0-9+/]|\\/)++=*)"
)
_ROW_ENDS = re.compile(rb"""[\n\r\\"'`]|$| ?--""")
_KEY_TYPE = Rare(r"""\bkty\\?["']? ?(?::|=>?) ?\\?["']?(?:oct|RSA|EC|OKP)""")
_PRIVATE_MEMBER = Rare(r"""\b(?:[kdpq]|d[pq]|qi)\\?["']? ?(?::|=>?) ?\\?["']?([\w-]{16,}=*)""")


def find(page: Page) -> Iterator[Finding]:
    for header in page.scan(_HEADER):
        for start, end in _rows(page.data, header.end()):
            yield Finding(start, end, "private key", unmistakable=True)
    for member in page.scan(_PRIVATE_MEMBER) if any(page.scan(_KEY_TYPE)) else ():
        if is_random(member[1][:64].decode()):
            yield Finding(member.start(1), member.end(1), "private key")


def _rows(data: bytes, offset: int) -> Iterator[tuple[int, int]]:
    """The full rows after a header, then the short last one. The footer may be missing."""
    rows_end = 0
    last_word = None
    for word in _WORD.finditer(data, offset):
        if word["footer"] or word.start() - max(offset, rows_end) > REACH:
            break
        if word["row"] and _is_full_row(word["row"]):
            yield word.span()
            rows_end, last_word = word.end(), None
        elif word["row"] and rows_end and not last_word and _ROW_ENDS.match(data, word.end()):
            last_word = word
    if last_word and (last_word.start() - rows_end <= 2 or word["footer"]):
        yield last_word.span()


def _is_full_row(word: bytes) -> bool:
    return len(word) >= 32 and (b"AAAA" in word or is_random(word[:64].decode()))
