"""What a name says about the value that it is given."""

import re
from enum import IntEnum
from functools import lru_cache

from ctxd.redact import vocabulary as known


class Meaning(IntEnum):
    """The higher it is, the plainer a value may be and still count as a secret."""

    NOTHING = 0
    NEARBY = 1  # the subject has come up, but nothing binds the value to it
    LIKELY = 2  # it stands where a password often does, and other things do too
    QUALIFIED = 3  # `senha_banco` is a password, but `password_style` is not
    TOKEN = 4  # also what a lexer yields, so its value must look made up
    SECRET = 5
    PASSWORD = 6

    @property
    def kind(self) -> str:
        return "password" if self < Meaning.TOKEN else self.name.lower()


_WORD = re.compile(r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[^\W_A-Z]+")
_STEMS = (
    (Meaning.PASSWORD, known.PASSWORD_STEMS),
    (Meaning.SECRET, known.SECRET_STEMS),
    (Meaning.TOKEN, known.TOKEN_STEMS),
)
_BY_STEM = {stem.replace(" ", ""): meaning for meaning, stems in _STEMS for stem in stems}
_BY_WORD = dict.fromkeys(known.TOKEN_WORDS, Meaning.TOKEN)
_BY_WORD |= dict.fromkeys(known.PASSWORD_WORDS, Meaning.PASSWORD)


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def cue_pattern() -> str:
    """Matches, in ASCII-lowered text, each word that can give a name a meaning."""
    stems = [stem for _, stems in _STEMS for stem in stems]
    stems += [case(s) for s in stems if not s.isascii() for case in (str.upper, str.capitalize)]
    spellings = {stem.encode().lower().decode().replace(" ", "[ _.-]?") for stem in stems}
    spellings |= {rf"{word}(?:\b|[_\d])" for word in _BY_WORD}  # not "passed", not "author"
    return "|".join(sorted(spellings, key=lambda spelling: (-len(spelling), spelling)))


@lru_cache(maxsize=4096)
def meaning_of(name: str) -> Meaning:
    words = [word.rstrip("0123456789") for word in words_of(name)]
    meaning, first, last = _last_cue(words)
    after = set(words[last + 1 :]) - known.NEUTRAL - {""}
    if not meaning or after & known.ABOUT:
        return Meaning.NOTHING
    qualifiers = set(words[max(0, first - 2) : first])
    if meaning is Meaning.TOKEN and qualifiers & known.HARMLESS_KEYS:
        return Meaning.NOTHING
    if words[last] == "pass" and known.OTHER_PASSES.intersection(words[max(0, last - 1) :]):
        return Meaning.LIKELY if "test" in qualifiers else Meaning.NEARBY
    if qualifiers & known.NOT_THE_SECRET:
        return min(meaning, Meaning.TOKEN)
    if after:
        return Meaning.QUALIFIED if meaning is Meaning.PASSWORD else min(meaning, Meaning.TOKEN)
    return meaning


def mentions_secret(text: str) -> bool:
    return bool(_last_cue(words_of(text))[0])


def is_cue(text: str) -> bool:
    """Whether the text is nothing but a word for a secret, in some language."""
    word = "".join(words_of(text))
    return word in _BY_STEM or word.removesuffix("s") in _BY_STEM or word in _BY_WORD


def _last_cue(words: list[str]) -> tuple[Meaning, int, int]:
    """The meaning of the last telling word or words, and their first and last index."""
    joined = "".join(words)
    end, length, meaning = max(
        (
            (joined.rfind(stem) + len(stem), len(stem), meaning)
            for stem, meaning in _BY_STEM.items()
            if stem in joined
        ),
        default=(0, 0, Meaning.NOTHING),
    )
    cue = Meaning.NOTHING, 0, 0
    offset = first = 0
    for index, word in enumerate(words):
        if offset <= end - length:
            first = index
        if offset < end <= offset + len(word):
            ending = joined[end : offset + len(word)]
            if not ending or ending in known.NEUTRAL or not word.isascii():
                cue = meaning, first, index
            elif ending not in known.ABOUT and not ending.startswith(("iz", "is", "ar", "less")):
                cue = Meaning.TOKEN, first, index
        elif word in _BY_WORD and offset >= end:
            cue = _BY_WORD[word], index, index
        elif word.endswith(known.PASSWORD_ENDINGS) and offset >= end:
            cue = Meaning.LIKELY, index, index
        offset += len(word)
    return cue
