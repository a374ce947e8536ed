"""What has changed since a commit, committed or not, definition by definition."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from ctxd.errors import CtxdError, NotFound
from ctxd.index.documents import Document
from ctxd.index.snapshot import Snapshot
from ctxd.languages import facts
from ctxd.languages.catalog import CODE
from ctxd.resolve import Definition, Resolver
from ctxd.resolve.core.files import File
from ctxd.workspace.git import Checkout, Repository
from ctxd.workspace.scope import Scope

GIT_SECONDS = 20
MOST_FILES = 2000  # that are compared; the rest are named
FEW_FILES = 10

_PROSE = ("markdown", "rst")


class Change(NamedTuple):
    """`old` lies in a file of its own, which the resolver does not know."""

    old: Definition | None  # None if it is new
    new: Definition | None  # None if it was removed

    @property
    def status(self) -> Literal["added", "changed", "removed"]:
        return "added" if self.old is None else "removed" if self.new is None else "changed"


class ChangedFile(NamedTuple):
    path: str
    old_lines: Sequence[str]
    new_lines: Sequence[str]
    changes: list[Change]
    unfollowed: str  # why its effect cannot be told from `changes`; "" if it can


class Changes(NamedTuple):
    since: str  # in words, such as "since the last commit"
    files: list[ChangedFile]


def find_changes(
    snapshot: Snapshot, resolver: Resolver, base: str | None, near: str = "any file"
) -> Changes:
    """Since the last commit or, given a `base`, since the branch left it.

    An empty `base` means the branch's upstream, or else the main branch. The repository is
    the one that holds the file `near`.
    """
    repository = Repository.around(snapshot.root, near)
    checkout = repository.head(GIT_SECONDS) if repository else None
    if repository is None or checkout is None:
        raise NotFound("There is no git commit to compare with.", "Name a target instead.")
    since = "since the last commit"
    if base is not None and (found := repository.base(base, GIT_SECONDS)):
        checkout = checkout.fork_point(*found)
        since = f"since {checkout.commit[:8]}, where the branch left {found[0]}"
    paths = sorted({*checkout.changed(), *filter(checkout.holds, snapshot.unsaved)})
    closed = _in_closed_folders(snapshot.scope, paths)
    paths = sorted(set(paths).difference(*closed.values()))
    compared = [_compare(snapshot, resolver, checkout, path) for path in paths[:MOST_FILES]]
    compared += [ChangedFile(p, (), (), [], "too many files changed") for p in paths[MOST_FILES:]]
    compared += [
        ChangedFile(f"{folder}/", (), (), [], f"its {len(held):,} changed files are not indexed")
        for folder, held in closed.items()
    ]
    return Changes(since, [f for f in compared if f.unfollowed or f.old_lines != f.new_lines])


def _in_closed_folders(scope: Scope, paths: list[str]) -> dict[str, list[str]]:
    """A folder out of scope with many changes, such as a `.venv` unknown to git, counts as one."""
    held = defaultdict[str, list[str]](list)
    for path in paths:
        folders = accumulate(path.split("/")[:-1], "{}/{}".format)
        if folder := next(filter(scope.is_closed, folders), ""):
            held[folder].append(path)
    return {folder: paths for folder, paths in held.items() if len(paths) > FEW_FILES}


def _compare(snapshot: Snapshot, resolver: Resolver, checkout: Checkout, path: str) -> ChangedFile:
    snapshot.check_cancelled()
    now = snapshot.document(path)
    try:
        if snapshot.scope.why_skipped(path) or (not now and os.path.lexists(snapshot.root / path)):
            return ChangedFile(path, (), (), [], "it is not indexed")
        committed = checkout.read(path)
        then = snapshot.ingest_document(path, committed) if committed else None
    except CtxdError:
        return ChangedFile(path, (), now.lines if now else (), [], "its old version is unreadable")
    lines = [document.lines if document else () for document in (then, now)]
    languages = {document.facts.language for document in (then, now) if document}
    if not languages <= CODE.keys():
        return ChangedFile(
            path, lines[0], lines[1], [], "" if languages <= {*_PROSE} else "it is not code"
        )
    evaluator = resolver.evaluator
    old = File(path, then.facts, evaluator.rules_of(then.facts.language)) if then else None
    changes = list(_changes(_own_texts(old, then), _own_texts(evaluator.files.get(path), now)))
    is_followed = _top_level(then) == _top_level(now)
    why = "" if is_followed else "its top-level code changed"
    return ChangedFile(path, lines[0], lines[1], changes, why)


_Texts = dict[str, tuple[Definition, list[str]]]


def _own_texts(file: File | None, document: Document | None) -> _Texts:
    """Each definition's lines, without those of the members that it holds."""
    if file is None or document is None:
        return {}
    rows: dict[int, list[str]] = {}
    for number, line in enumerate(document.lines, 1):
        if line.strip():
            rows.setdefault(file.holder(number), []).append(line.rstrip())
    rows.pop(facts.FILE, None)
    return {(d := file.definition(index)).key: (d, own) for index, own in rows.items()}


def _changes(old: _Texts, new: _Texts) -> Iterator[Change]:
    for key, (definition, text) in new.items():
        before, old_text = old.get(key, (None, None))
        if text != old_text:
            yield Change(before, definition)
    yield from (Change(definition, None) for key, (definition, _) in old.items() if key not in new)


def _top_level(document: Document | None) -> list[str]:
    """The names and literals of the code that no definition holds. Imports alone do nothing."""
    detail = document.facts.detail if document else b""
    found = []
    for expression in facts.decode(detail).table if detail else ():
        if isinstance(expression, facts.Literal):
            found.append(expression.text)
        elif isinstance(expression, facts.Name | facts.Member):
            is_code = expression.line != facts.UNWRITTEN and expression.usage != facts.IMPORT
            found += [expression.name] * is_code
    return found
