"""A file that the query names, as "session handling" names `sessions.py`."""

from functools import lru_cache

from ctxd.index.terms import stem, words
from ctxd.search import english
from ctxd.search.candidates import Candidates
from ctxd.search.priors import subject_of
from ctxd.search.query import FEW_WORDS

LIFT = 0.9
SHORTEST = 3  # letters; fewer are part of a longer word by chance


def apply(candidates: Candidates) -> None:
    typed, known = candidates.query.words, candidates.lookup.stems
    starts = "".join([f" {word}" for word in typed])
    roots = [root for root in set(map(english.root, typed)) if len(root) >= SHORTEST]
    # The longer the query, the likelier that it has a file's name by chance.
    lift = LIFT * min(FEW_WORDS / max(len(typed), 1), 1)

    def factor(path: str) -> float:
        """File names cut words short, as in `impl`, and run them together, as in `threadpool`."""
        parts, covered = _parts(path), 0.0
        for word, key, start in parts:
            if key in known or start in starts:
                covered += 1
            elif inside := [len(root) + 1 for root in roots if root in word]:
                covered += min(sum(inside) / len(word), 1)
        return 1 + lift * covered / len(parts) if covered else 1

    by_path = {path: factor(path) for path in {m.passage.path for m in candidates.matches}}
    for match in candidates.matches:
        if (lifted := by_path[match.passage.path]) > 1:
            match.scale("filename", lifted)


@lru_cache(maxsize=2048)
def _parts(path: str) -> list[tuple[str, str, str]]:
    """Each word of the file's name, its stem, and how a longer word would start with that."""
    stems = {word: stem(word) for word in words(subject_of(path))}
    return [(word, key, f" {key}".ljust(SHORTEST + 1)) for word, key in stems.items()]
