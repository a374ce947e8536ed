"""English nouns, as frameworks turn the names of classes into those of tables and routes."""

import re

_IRREGULAR = {
    "person": "people",
    "child": "children",
    "man": "men",
    "woman": "women",
    "medium": "media",
    "index": "indices",
    "analysis": "analyses",
    "quiz": "quizzes",
    "movie": "movies",
    "cookie": "cookies",
    "cache": "caches",
    "status": "statuses",
    "alias": "aliases",
    "bus": "buses",
} | {word: word for word in ("news", "series", "species", "information", "equipment", "metadata")}
_SINGULARS = {many: one for one, many in _IRREGULAR.items()}
_TO_PLURAL = [
    ("(?<![aeiou])y$", "ies"),
    ("(?<=ch|sh|ss)$|(?<=x)$", "es"),
    ("(?<=l)f$", "ves"),
    ("(?<!s)$", "s"),
]
_TO_SINGULAR = [
    ("(?<![aeiou])ies$", "y"),
    ("(?<=ch|sh|ss)es$|(?<=x)es$", ""),
    ("(?<=l)ves$", "f"),
    ("(?<!s)s$", ""),
]
_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def plural(name: str) -> str:
    return _inflected(name, _IRREGULAR, _TO_PLURAL)


def singular(name: str) -> str:
    return _inflected(name, _SINGULARS, _TO_SINGULAR)


def snake(name: str) -> str:
    return _WORD_START.sub("_", name).lower()


def camel(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def _inflected(name: str, irregular: dict[str, str], rules: list[tuple[str, str]]) -> str:
    last = name.rpartition("_")[2]
    if last in irregular or last in irregular.values():
        return name.removesuffix(last) + irregular.get(last, last)
    changed = (re.sub(ending, new, name, count=1) for ending, new in rules)
    return next((found for found in changed if found != name), name)
