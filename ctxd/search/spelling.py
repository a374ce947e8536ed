"""What a half-typed or misspelt word was meant to be, judged by the names in the project."""

from difflib import get_close_matches

from ctxd.index.terms import name_key, stem, word_key
from ctxd.search.passage_index import PassageIndexes

SHORTEST = 3  # anything shorter resembles too much
LONGEST_COMPOUND = 16  # letters
MAX_TOKENS = 3_000  # read from the vocabulary at one go


def similar_words(indexes: PassageIndexes, word: str) -> list[str]:
    """Words of names that start with `word` or, failing that, are spelt nearly like it."""
    if len(word) <= SHORTEST:
        return []
    key = stem(word_key(word))
    found = indexes.tokens(key, range(len(key), 40), limit=3)
    if not found:
        near = indexes.tokens(word_key(word[:SHORTEST]), _about(key), MAX_TOKENS)
        found = get_close_matches(key, near, n=2, cutoff=0.85)
    return [token.lstrip("_") for token in found]


def halves(word: str) -> list[str]:
    """Each way to write it as two words, as `WebSocket` writes "websocket"."""
    cuts = range(SHORTEST, len(word) - SHORTEST + 1) if len(word) <= LONGEST_COMPOUND else ()
    return [f"{word[:at]} {word[at:]}" for at in cuts]


def longer_names(indexes: PassageIndexes, name: str) -> dict[str, float]:
    """Squashed names that start with `name`, each with a likeness below 1."""
    key = name_key(name)
    longer = indexes.tokens(key[:-1], range(len(key), 200), 200) if len(name) >= SHORTEST else []
    return {token.strip("_"): len(key) / len(token) for token in sorted(longer, key=len)[:10]}


def respelt_names(indexes: PassageIndexes, name: str) -> dict[str, float]:
    """Squashed names that are spelt nearly like `name`. A typo spares one half or the other."""
    if len(name) < SHORTEST:
        return {}
    middle = len(name) // 2
    head, tail = name[:middle], name[middle + 1 :]
    for start, end in ((head, ""), (name[0], tail), ("", tail)):
        tokens = indexes.tokens(name_key(start)[:-1], _about(name_key(name)), MAX_TOKENS)
        near = [token.strip("_") for token in tokens if token.endswith(f"{end}_")]
        if close := get_close_matches(name, near, n=2, cutoff=0.8):
            return dict(zip(close, (0.9, 0.5), strict=False))
    return {}


def _about(token: str) -> range:
    return range(len(token) - 1, len(token) + 2)
