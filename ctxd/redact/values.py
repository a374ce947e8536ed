"""What a value's own shape says about it."""

import re

from ctxd.redact import vocabulary as known
from ctxd.redact.names import Meaning, is_cue, mentions_secret, words_of
from ctxd.redact.randomness import is_hex, is_random, is_readable, is_scrambled
from ctxd.redact.stand_ins import is_stand_in

_SAMPLE = 128  # as much of a value as it takes to judge it

_TECHNICAL_TERM = re.compile(
    r"""
    (?<![a-z])
    (?: sha|md|crc|blake|argon|pbkdf|aes|des|rc|chacha|poly|[rd]sa|ec|ed|curve|secp|[hrep]s|pkcs
      | utf|latin|unicode|base|u?int|float|http|ipv|tlsv?|sslv?|o?auth|rfc|iso|log|win|python
      | [fhiksuvx]
    ) [ _\#-]?\d{1,5}(?!\d) | 2fa | i18n
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_CHANGE_OF_CASE = re.compile(r"(?<=[a-z\d])[A-Z]|(?<=[A-Z]{2})[a-z]")
_SYMBOL = re.compile(r"[!@#$%^&*+~?]")
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[A-Za-zÀ-ԯ]")  # of the scripts that passwords are typed in
_BASE64 = re.compile(r"[A-Za-z0-9][\w+/-]{19,}=*")
_PADDED = re.compile(r"[A-Za-z0-9+/]+==?")
_NOT_A_WORD = re.compile(
    r"^[\W_]|^[A-Z]{2,}-|[/=\\(){}<>,;|]|\.[A-Za-z]{2}|\.\w+_|##|^[A-Z]?[a-z]{,8}-?\d$"
)
# Names hold digits too, but seldom at the end, beside a symbol or in place of a vowel.
_COINED = re.compile(r"\d$|[!@#$%^&*+]|[a-z]\d+[a-z]|\d-?[a-z]{4}")
_COINED_IN_ONE_CASE = re.compile(r"[a-z_]{5,}\d{2,4}|[a-z]{9,}\d|.*\d[!@#$%*].*")
_NUMBERED_FIELD = re.compile(r"[a-z]+_password[12]")
_NUMBERED_NAME = re.compile(r"(?:[a-z]+[.:-])+\d{1,4}")
_WORD_ENDING = re.compile(
    r"(?:ed|ing|ions?|ive|[ai]ble|[ao]ry|[ae]nts?|ly|al|ous|ate|ss|ect|ure|ty|nc[ey])$"
)
_PHRASE = re.compile(r"[a-z0-9]+(?: [a-z0-9]+)+!?|(?:[A-Z][a-z]+ ){3,}\w+|[\w ]+\d\d[!@#$*]?")
_CONSTANT = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")


def is_secret(value: str, meaning: Meaning) -> bool:
    """Whether a literal that is bound to a name of this meaning is the secret itself."""
    value = value[:_SAMPLE]
    if not meaning or len(value) < 4 or is_stand_in(value):
        return False
    if meaning >= Meaning.QUALIFIED and is_scrambled(value):
        return True
    if meaning is Meaning.LIKELY:
        return _is_password_like(value) or _is_compound(value) or _is_drawn(value)
    if meaning is Meaning.QUALIFIED:
        return is_secret(value, Meaning.TOKEN) or _is_compound(value)
    if meaning is Meaning.NEARBY:
        return _is_password_like(value)
    if meaning is Meaning.TOKEN:
        return len(value) >= 8 and is_made_up(value) and not _NUMBERED_NAME.fullmatch(value)
    return is_made_up(value) or _is_plain_secret(value, meaning)


def is_made_up(value: str) -> bool:
    """Drawn at random, or coined by a person from letters with digits or symbols."""
    if " " in value or not _LETTER.search(value):
        return False
    if is_random(value):
        return True
    if _CONSTANT.fullmatch(value) or _NUMBERED_FIELD.fullmatch(value):
        return False
    if len(value) >= 10 and value.isalnum() and _is_erratic(value) and not is_readable(value):
        return True
    untechnical = _TECHNICAL_TERM.sub("", _CAMEL_HUMP.sub(" ", value))
    return bool(_DIGIT.search(untechnical) or _SYMBOL.search(value.rstrip("!?*")[1:]))


def _is_compound(value: str) -> bool:
    """Words run together, as in a weak password. A real word this long shows it by its ending."""
    is_run = re.fullmatch(r"[a-z]{10,40}\d{0,4}", value)
    return bool(is_run) and not _WORD_ENDING.search(value) and not mentions_secret(value)


def _is_drawn(value: str) -> bool:
    return len(value) >= 20 and value.isalnum() and is_random(value)


def _is_password_like(value: str) -> bool:
    """So much like a password that being near the subject is enough, with no binding to a name."""
    if len(value) < 8 or not _DIGIT.search(value) or is_hex(value) or not is_made_up(value):
        return False
    if _BASE64.fullmatch(value) and value != value.lower() and is_random(value):
        return True
    if _NOT_A_WORD.search(value):
        return False
    if value in (value.lower(), value.upper()):
        return bool(_COINED_IN_ONE_CASE.fullmatch(value)) and not mentions_secret(value)
    return bool(_COINED.search(value))


def _is_plain_secret(value: str, meaning: Meaning) -> bool:
    """Words or figures alone: a weak password, unless they are a caption or another name."""
    if value.isdigit():
        return meaning is Meaning.PASSWORD or len(value) >= 8
    if value.isascii() and _is_jumble(value):
        return True
    if (
        not value.isascii()
        or value.lower().rstrip("?!.") in known.ORDINARY
        or _CONSTANT.fullmatch(value)
    ):
        return False
    if _is_compound(value.partition(":")[2]):  # after a user name
        return True
    words = words_of(value)
    if not words or is_cue(value) or (len(words) > 1 and _is_resource(value)):
        return False
    if " " in value:
        is_phrase = _PHRASE.fullmatch(value)
        sentence_words = len(known.SENTENCE_WORDS.intersection(words))
        return bool(is_phrase) and sentence_words * 5 < len(words)
    is_name = meaning is Meaning.SECRET and len(words) == 2 and not value.isalpha()
    return not is_name and bool(re.fullmatch(r"[A-Za-z][A-Za-z_-]+[!?*.]*", value))


def _is_jumble(value: str) -> bool:
    """Generated, though by chance it holds a cue, or its digits read as in `v5` or `sha1`."""
    if len(value) < 8 or " " in value or "\\u" in value or _CONSTANT.fullmatch(value):
        return False
    is_padded = value.endswith("=") and len(value) % 4 == 0 and _PADDED.fullmatch(value)
    return bool(is_padded) or not is_readable(value) or _is_erratic(value)


def _is_erratic(value: str) -> bool:
    return len(_CHANGE_OF_CASE.findall(value)) > len(value) / 5


def _is_resource(name: str) -> bool:
    """As in `db-password` or `shop-tls`: what a secret is filed under."""
    return mentions_secret(name) or name.endswith(("-tls", "-cert", "-ssl", "-key", "-config"))
