"""The first pass: what each word of a query matches, and so which passages deserve a closer look.

It reads only lists of ids, which FTS5 gives several times faster than it scores, and at most
MAX_IDS of each. So a word that is everywhere costs no more in a huge project than in a large one.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ctxd.index.terms import name_key, stem, word_key, words
from ctxd.search import english, spelling
from ctxd.search.bm25 import Bm25, rarity
from ctxd.search.passage_index import PassageIndexes
from ctxd.search.query import MAX_WORDS, Query, all_of, any_of, quoted

MAX_IDS = 10_000
ENOUGH = 600  # passages; once the rarer words have found so many, commoner ones only add to them
MANY = 3_000  # passages
FEWEST_TELLING = 3  # words
STAND_IN = 0.45  # what another word is worth in place of the one that was typed
IN_NAME = 0.7  # of its further gain in a name, as a word in a body often comes more than once
VAGUE = 0.55  # what an everyday word is worth
ANY_WORD = 3.0  # added to rarity: the words that a project is about are common in it, yet telling
ANY_WORD_OF_REPORT = 1.5  # less, as most of its words are there by the way
USES_PER_NAME = 3  # about how many passages hold a word for each one that is named with it
LONGEST_GUESS = 4  # words; a longer query is a sentence, not a misspelt name


class Term(NamedTuple):
    word: str
    typed: str  # the query's word that it stands for; as a rule, itself
    weight: float

    @property
    def is_typed(self) -> bool:
        return self.word == self.typed


class Lookup:
    def __init__(self, indexes: PassageIndexes, query: Query, bm25: Bm25, wanted: int) -> None:
        self._indexes = indexes
        self._bm25 = bm25
        in_body = bm25.gain(bm25.body) or 0.1
        self._in_name = IN_NAME * (bm25.gain(bm25.name + bm25.body) / in_body - 1)
        self._enough = max(ENOUGH, 10 * wanted)
        self._ids: dict[str, Sequence[int]] = {}  # by token or phrase
        self._promise: dict[int, float] = {}  # a rough score for each passage found
        self._stress = query.stress
        self._any_word = ANY_WORD_OF_REPORT if query.is_report else ANY_WORD

        others = _stand_ins(query)
        self._read(
            *others,
            *(word_key(word) for typed in others for word in (typed, *others[typed])),
            *map(name_key, [*query.names, *query.identifiers, *query.capitalised]),
        )
        if not query.is_report:
            self._correct_spelling(others)
        self.terms = [
            term for typed in self._telling(others) for term in self._terms(typed, others[typed])
        ]
        self.weight = sum(term.weight for term in self.terms if term.is_typed) or 1.0
        self.verbatim = self._in_a_row(query)
        self.names = self._names(query)
        self.named = self._defining(self.names)
        self.mentioned = self._defining(self._rarities(query.identifiers))
        self.stems = {stem(term.word) for term in self.terms}
        self.stems.update(map(stem, () if query.is_report else query.sequence))
        self.expression = any_of(term.word for term in self.terms)

        for id_, likeness in self.named.items():
            self._add([id_], 4 * self.weight * likeness)
        maybe_types = self._defining(self._rarities(query.capitalised))
        for id_, weight in (maybe_types | self.mentioned).items():
            self._add([id_], weight)
        self._add(self.verbatim, self.weight)
        self._add_names()
        self._add_words()

    def whole_lists(self) -> list[tuple[float, Sequence[int]]]:
        """Each typed word's weight and passages, unless it has too many to read."""
        lists = [(term.weight, self._ids[term.word]) for term in self.terms if term.is_typed]
        return [(weight, ids) for weight, ids in lists if len(ids) < MAX_IDS]

    def coverage(self, name: str) -> float:
        """The share of a name's words that the query has, or has a stand-in for."""
        stems = stems_of(name)
        return len(stems & self.stems) / (len(stems) or 1)

    def leading(self, count: int) -> dict[int, float]:
        """About so many of the most promising, and all that define the name that was typed."""
        others = self._leading(count) if len(self.named) < count else {}
        return others | {id_: self._promise[id_] for id_ in self.named}

    def _leading(self, count: int) -> dict[int, float]:
        """A tie is not cut by the order of indexing."""
        promise = self._promise.__getitem__
        if len(self._promise) <= count:
            return self._promise
        ids = self._ascending
        least = promise(ids[-count])
        start, end = bisect_left(ids, least, key=promise), bisect_right(ids, least, key=promise)
        if end - start <= count:
            return {id_: promise(id_) for id_ in ids[start:]}
        above = {id_: promise(id_) for id_ in ids[end:]}
        if 2 * len(above) >= count:
            return above
        chosen = self._densest(ids[start:end], count - len(above))
        return above | {id_: least * (1 - n / count / 2) for n, id_ in enumerate(chosen)}

    @cached_property
    def _ascending(self) -> list[int]:
        return sorted(self._promise, key=self._promise.__getitem__)

    def _densest(self, tied: list[int], count: int) -> list[int]:
        """Lists do not say how often a passage has a word. FTS5 does, but reads them to the end."""
        if self.terms and max(map(len, self._ids.values())) < MAX_IDS * self._indexes.share:
            return self._indexes.best(self.expression, tied, self._bm25, count) or tied[:count]
        return tied[:count]

    def _read(self, *phrases: str) -> None:
        if new := {phrase for phrase in phrases if phrase and phrase not in self._ids}:
            self._ids |= self._indexes.holding(new, MAX_IDS)

    def _in_a_row(self, query: Query) -> set[int]:
        """What holds all of the words in a row. As a rule, the rarest show that nothing does."""
        if query.is_report or len(query.sequence) < 2:
            return set()
        lists = [self._ids[word] for word in query.sequence[:MAX_WORDS] if word in self._ids]
        rarest = [ids for ids in sorted(lists, key=len)[:3] if len(ids) < MAX_IDS]
        phrase = quoted(" ".join(query.sequence[:MAX_WORDS]))
        if not rarest:
            return set(self._indexes.matching(phrase, MAX_IDS))
        shared = set(rarest[0]).intersection(*rarest[1:])
        return set(self._indexes.matching(phrase, len(shared), min(shared) - 1) if shared else ())

    def _correct_spelling(self, others: dict[str, list[str]]) -> None:
        for typed in others:
            if not (self._ids[typed] or self._indexes.has_anywhere(typed)):
                others[typed] += spelling.similar_words(self._indexes, typed)
                others[typed] += spelling.halves(typed)
                self._read(*map(word_key, others[typed]))

    def _telling(self, words: Collection[str]) -> Collection[str]:
        """A word that fills a large project costs the most to look for, and says the least."""
        too_many = max(MANY, self._indexes.count // 4)
        rarer = [word for word in words if self._frequency(word) < too_many]
        return rarer if sum(bool(self._ids[word]) for word in rarer) >= FEWEST_TELLING else words

    def _terms(self, typed: str, others: list[str]) -> Iterable[Term]:
        weight = self._rarity(typed) * (VAGUE if english.is_vague(typed) else 1)
        weight *= self._stress.get(typed, 1)
        if self._ids[typed]:
            yield Term(typed, typed, weight)
        for word in others:
            # Only a word that some name has is the project's own way of saying it.
            if self._ids[key := word_key(word)]:
                yield Term(word, typed, STAND_IN * min(weight, self._rarity(key, USES_PER_NAME)))

    def _names(self, query: Query) -> dict[str, float]:
        """The squashed names that the query could be: 1 for its very spelling, less for a guess."""
        if exact := [name for name in query.names if self._ids[name_key(name)]]:
            return dict.fromkeys(exact if query.qualifier else exact[:1], 1.0)
        if not query.names or min(len(query.words), len(query.text.split())) > LONGEST_GUESS:
            return {}
        guesses = spelling.longer_names(self._indexes, query.names[-1])
        if guesses or self.verbatim:
            return guesses
        return spelling.respelt_names(self._indexes, query.names[-1])

    def _defining(self, worths: dict[str, float]) -> dict[int, float]:
        self._read(*map(name_key, worths))
        return {id_: worth for name, worth in worths.items() for id_ in self._ids[name_key(name)]}

    def _add_names(self) -> None:
        """What a word earns in a name, beyond what it earns anywhere."""
        for term in self.terms:
            self._add(self._ids[word_key(term.word)], term.weight * self._in_name)

    def _add_words(self) -> None:
        typed = [term for term in self.terms if term.is_typed]
        if everywhere := [term for term in typed if len(self._ids[term.word]) >= MAX_IDS]:
            # Their lists are cut short, so FTS5 has to say which passages hold them all.
            ids = self._ids[everywhere[0].word]
            if len(everywhere) > 1:
                ids = self._indexes.matching(all_of(term.word for term in everywhere), MAX_IDS)
            self._add(ids, sum(term.weight for term in everywhere))
        found = 0
        for weight, ids in sorted(self.whole_lists(), key=lambda each: len(each[1])):
            self._add(ids if found < self._enough else self._promise.keys() & ids, weight)
            found += len(ids)

    def _rarity(self, token: str, times: int = 1) -> float:
        return self._any_word + rarity(self._frequency(token) * times, self._indexes.count)

    def _rarities(self, names: Iterable[str]) -> dict[str, float]:
        return {name: self._rarity(name_key(name)) for name in names}

    def _frequency(self, token: str) -> int:
        ids = self._ids[token]
        share_read = self._indexes.share_before(ids[MAX_IDS - 1]) if len(ids) >= MAX_IDS else 1
        return round(len(ids) / share_read)

    def _add(self, ids: Iterable[int], points: float) -> None:
        promise, so_far = self._promise, self._promise.get
        for id_ in ids:
            promise[id_] = so_far(id_, 0.0) + points


@lru_cache(maxsize=4096)
def stems_of(name: str) -> frozenset[str]:
    return frozenset(map(stem, words(name)))


def _stand_ins(query: Query) -> dict[str, list[str]]:
    """Each word to look up, in one of its forms, with the words that may stand in for it."""
    if query.is_report:  # it has words enough of its own
        return {word: [] for word in query.words}
    by_stem: dict[str, str] = {}
    for word in query.words:
        by_stem.setdefault(stem(word), word)
    return {
        word: [other for other in english.alike(word) if stem(other) not in by_stem]
        for word in by_stem.values()
    }
