"""How likely a passage is to be what someone is after, whatever words it holds."""

import math
import re
from functools import cache, lru_cache

from ctxd.index.passages import MAX_LINES
from ctxd.languages.paths import is_test
from ctxd.model import CALLABLE_KINDS, TYPE_KINDS
from ctxd.search.passage_index import Passage
from ctxd.search.query import Query

SUNK = 0.45  # tests, and code that nobody here wrote
MANY_BRANCHES = 15
LOGIC = 0.17
SIZE = 0.05

_NAMED_BY_FOLDER = ("__init__", "index", "mod")
_BORROWED = re.compile(
    r"(?:^|/)_?(?:vendor(?:ed)?|third[-_]?party|3rdparty|extern(?:als?)?|generated)/"
    r"|[._](?:pb2?|gen|generated)\.\w+$",
    re.IGNORECASE,
)
_ILLUSTRATION = re.compile(
    r"(?:^|/)_?(?:examples?|tutorials?|samples?|demos?|bench(?:es|marks?)?)/[^/]*/?[^/]*$"
)


@cache
def of_kind(kind: str, by_name: bool) -> float:
    """Functions do things, so they answer a question; any definition answers to its name."""
    if kind == "constructor":
        return 0.8
    if kind in CALLABLE_KINDS:
        return 1.0
    if kind in TYPE_KINDS and by_name:
        return 1.0
    return 0.6 if kind in ("constant", "variable") else 0.5


def of_logic(passage: Passage) -> float:
    """BM25 favours accessors and wrappers, but the work is done where things are decided."""
    lines = passage.end_line - passage.start_line + 1 if passage.kind in CALLABLE_KINDS else 0
    return _of_logic(passage.branches, lines)


@lru_cache(maxsize=4096)
def _of_logic(branches: int, lines: int) -> float:
    length = math.pow(lines / MAX_LINES, SIZE) if lines else 1
    return length * math.pow(min((1 + branches) / (1 + MANY_BRANCHES), 1), LOGIC)


@lru_cache(maxsize=2048)
def subject_of(path: str) -> str:
    """A file's name without its extension, or its folder's if it stands for that."""
    folder, _, file = path.rpartition("/")
    name = file.rpartition(".")[0] or file
    return folder.rpartition("/")[2] if name in _NAMED_BY_FOLDER else name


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
