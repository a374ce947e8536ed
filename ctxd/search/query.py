"""What was typed, as words and names to look up.

Any text is a valid query: only its words reach FTS5, each in quotes, so none of it is ever syntax.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from ctxd.errors import TooLarge
from ctxd.index.terms import is_unspaced, squashed, words
from ctxd.search.english import FILLER
from ctxd.traces.frames import plain

MAX_CHARS = 100_000  # GitHub takes 65,536 in an issue
MAX_WORDS = 32
LONGEST_NAME = 8  # words
FEW_WORDS = 3
FIRST_WORD, CAPITAL = 1.35, 1.4  # times the weight of other words
LONGEST_QUESTION = 20  # words worth looking up; a longer text is a report

_PUNCTUATION = re.compile(r"[^\w\s]")
_FRAME_OR_REQUEST = re.compile(r'\.\w{1,6}(?::|", line )\d|\b(?:GET|POST|PUT|PATCH|DELETE) /')
_IDENTIFIER = re.compile(r"\w+")
_QUALIFIED = re.compile(r"(?:([\w$]+)(?:\.#?|::|#|->|:|/))+([\w$]+)(?:\(\))?")


class Query(NamedTuple):
    text: str
    sequence: list[str]  # all of its words, as typed
    words: dict[str, int]  # those worth looking up, each with its place in the sequence
    names: list[str]  # squashed: the names that the query as a whole could be
    qualifier: list[str]  # the words of the `Class` of `Class.method`
    identifiers: list[str]  # squashed: names of several words that stand among other words
    capitalised: Collection[str] = ()  # squashed: words that may be the names of types
    spellings: Collection[str] = ()  # the names in it, letter for letter
    is_report: bool = False  # pasted rather than typed
    stress: Mapping[str, float] = {}  # how much it makes of a word, if not the usual 1

    @property
    def quotation(self) -> str:
        """The text to the letter, unless it is a few plain words, which any comment may hold."""
        text = self.text.strip().strip("\"'`")
        return text if len(self.sequence) > FEW_WORDS or _PUNCTUATION.search(text) else ""


def parse(text: str) -> Query:
    if len(text) > MAX_CHARS:
        raise TooLarge(
            f"The query is longer than {MAX_CHARS:,} characters.", "Search for a part of it."
        )
    text = plain(text)
    sequence = words(text)
    telling = _telling(sequence)
    if len(telling) > LONGEST_QUESTION or _is_pasted(text, telling):
        return Query(text, sequence, telling, [], [], [], is_report=True)
    # In "where is Cart.total defined?", all but the name is filler.
    rest = [part for part in text.replace("?", " ").split() if part.lower() not in FILLER]
    subject = rest[0] if len(rest) == 1 else ""
    qualified = _QUALIFIED.fullmatch(subject)
    qualifier, name = qualified.groups() if qualified else ("", subject)
    spellings = (text if len(sequence) <= LONGEST_NAME else "", name)
    names = list(filter(None, dict.fromkeys(map(squashed, spellings))))
    parts = _IDENTIFIER.findall(text)
    marked = {part: words(part) for part in parts if not part.islower() or "_" in part}
    compounds = dict.fromkeys(squashed(part) for part, own in marked.items() if len(own) > 1)
    return Query(
        text,
        sequence,
        telling,
        names,
        words(qualifier),
        identifiers=[name for name in compounds if name not in names][:MAX_WORDS],
        capitalised=[word for part in marked if (word := part.lower()) in telling],
        spellings={*parts, *text.split(), text.strip(), name},
        stress=_stress(telling, parts),
    )


def any_of(tokens: Iterable[str]) -> str:
    """An FTS5 expression, from tokens that `ctxd.index.terms` made."""
    return " OR ".join(map(quoted, tokens))


def all_of(tokens: Iterable[str]) -> str:
    return " AND ".join(map(quoted, tokens))


def quoted(token: str) -> str:
    # A lone character of Chinese or Japanese is indexed as the start of a pair.
    return f'"{token}"*' if _is_lone(token) else f'"{token}"'


def _stress(telling: dict[str, int], parts: list[str]) -> dict[str, float]:
    """People lead with what they are after, and write a type's name with its capital."""
    capitalised = [part for part in parts[1:] if part[0].isupper() and not part.isupper()]
    first = dict.fromkeys(list(telling)[:1], FIRST_WORD)
    return first | dict.fromkeys(words(" ".join(capitalised)), CAPITAL)


def _is_pasted(text: str, telling: dict[str, int]) -> bool:
    """It has several lines, a frame of a trace or a request."""
    return len(telling) > 1 and bool("\n" in text.strip() or _FRAME_OR_REQUEST.search(text))


def _telling(sequence: list[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, word in enumerate(sequence):
        ends_a_pair = place > 0 and _is_lone(word) and sequence[place - 1][1:] == word
        if not ends_a_pair:
            places.setdefault(word, place)
    return {word: place for word, place in places.items() if word not in FILLER} or places


def _is_lone(word: str) -> bool:
    return len(word) == 1 and is_unspaced(word)
