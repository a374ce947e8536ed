"""Whether a string was drawn at random.

Entropy cannot tell: at these lengths a camel-cased name has as much of it as a token. What differs
is which letter follows which.
"""

import re

from ctxd.redact.vocabulary import COMMON_PAIRS

_LETTER = re.compile(r"[A-Za-z]")
_ALGORITHM = re.compile(r"SHA-?\d|[sS]ha[1-5]\d*(?![a-z])|PBKDF|AES_?\d|CHACHA|[Hh]mac")
_PAIR = re.compile(r"(?=([A-Za-z][a-z]|[A-Z][A-Z](?![a-z])))")
_ADJACENT = re.compile(r"[A-Za-z0-9](?=[A-Za-z0-9])")
_UNBROKEN = re.compile(r"[A-Za-z0-9]{9}")
_HEX = re.compile(
    r"(?:0x)?[0-9a-f]{16,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE
)
_SYMBOL = re.compile(r"[^\w\s./:-]")
_ESCAPED_LETTER = re.compile(r"\\u[0-9a-fA-F]{4}")
_ERRATIC_CAPITAL = re.compile(r"[a-z][A-Z]|\d[A-Za-z]")


def is_hex(value: str) -> bool:
    return bool(_HEX.fullmatch(value))


def is_random(value: str) -> bool:
    if is_hex(value):
        return bool(_LETTER.search(value))
    is_long = len(value) >= 16 and _UNBROKEN.search(value) and len(_LETTER.findall(value)) >= 5
    is_algorithm = len(value) < 48 and _ALGORITHM.search(value)
    return bool(is_long) and not is_algorithm and not is_readable(value)


def is_scrambled(value: str) -> bool:
    """Drawn from an alphabet with symbols, or with both cases: varied, and with hardly a word."""
    if len(value) < 10 or not value.isascii() or len(set(value)) < min(0.6 * len(value), 20):
        return False
    symbols = _SYMBOL.findall(value)
    is_sentence = " " in value and (value.count(" ") > len(value) / 7 or len(set(symbols)) < 4)
    if is_sentence or _ESCAPED_LETTER.search(value):
        return False
    surprises = len(symbols) + len(_ERRATIC_CAPITAL.findall(value))
    return surprises >= 2 and not is_wordy(value, allowance=surprises / 2)


def is_wordy(value: str, allowance: float = 0) -> bool:
    """Whether a good part of it is words, as in code."""
    return _common_pairs(value) - allowance >= 0.3 * len(value)


def is_generated_key(value: str) -> bool:
    """So long and so full of symbols that it is no id or digest either."""
    return len(value) >= 32 and len(set(_SYMBOL.findall(value))) >= 4 and is_scrambled(value)


def is_readable(value: str) -> bool:
    """Whether its letters follow each other as in words, far more often than chance would give."""
    return _common_pairs(value) >= 0.44 * len(_ADJACENT.findall(value))


def _common_pairs(value: str) -> int:
    return sum(pair.lower() in COMMON_PAIRS for pair in _PAIR.findall(value))
