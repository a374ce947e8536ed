"""How likely a passage is to be what someone is after, whatever words it holds."""

import math
import re
from functools import cache, lru_cache

from ctxd.languages.paths import is_test
from ctxd.model import CALLABLE_KINDS, TYPE_KINDS
from ctxd.search.passage_index import Passage
from ctxd.search.query import Query

SUNK = 0.45  # tests, and code that nobody here wrote
MANY_BRANCHES = 15
LOGIC = 0.2

_BORROWED = re.compile(
    r"(?:^|/)_?(?:vendor(?:ed)?|third[-_]?party|3rdparty|external|generated)/"
    r"|[._](?:pb2?|gen|generated)\.\w+$",
    re.IGNORECASE,
)
_ILLUSTRATION = re.compile(
    r"(?:^|/)_?(?:examples?|samples?|demos?|bench(?:es|marks?)?)/[^/]*/?[^/]*$"
)


@cache
def of_kind(kind: str, *, by_name: bool = False) -> float:
    """Functions do things, so they answer a question; any definition answers to its name."""
    if kind == "constructor":
        return 0.85 if by_name else 0.65
    if kind in CALLABLE_KINDS:
        return 1.0
    if kind in TYPE_KINDS:
        return 1.0 if by_name else 0.65
    return 0.65 if kind in ("constant", "variable", "section") else 0.55


@lru_cache(maxsize=64)
def of_logic(branches: int) -> float:
    """BM25 favours accessors and wrappers, but the work is done where things are decided."""
    return math.pow(min((1 + branches) / (1 + MANY_BRANCHES), 1), LOGIC)


def wants_tests(query: Query) -> bool:
    return not (query.is_report or {"test", "tests", "spec"}.isdisjoint(query.words))


def of_file(passage: Passage, with_tests: bool) -> float:
    return SUNK if passage.is_test and not with_tests else prior_of_path(passage.path, with_tests)


@lru_cache(maxsize=2048)
def prior_of_path(path: str, with_tests: bool) -> float:
    if _BORROWED.search(path):
        return SUNK
    if is_test(path):
        return 1.0 if with_tests else SUNK
    return 0.75 if _ILLUSTRATION.search(path) else 1.0
