"""Which paths belong to the project.

The walk, the watcher and every request ask here, so they cannot disagree. A project's settings only
narrow the scope. The user's `unignore` alone widens it, and never to a key file or past `exclude`.

A Scope remembers the ignore files that it has read. To read them again, make another.
"""

import os
import re
from collections.abc import Container, Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from ctxd import paths, platform
from ctxd.config import PROJECT_FILE, Settings
from ctxd.workspace import defaults, editorconfig, files, gitignore
from ctxd.workspace.files import name_of, parent_of
from ctxd.workspace.globs import Globs

MAX_DEPTH = 100
_OUTSIDE = "it is not a path inside the project"
_NOT_INCLUDED = f"it matches no `include` in {PROJECT_FILE}"
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_NOT_IN_NAMES = re.compile(r"[\\:]|[. ]$") if platform.WINDOWS else None

_globs = lru_cache(maxsize=16)(Globs)


class _Folder(NamedTuple):
    chain: gitignore.Chain = ()
    ignored: str | None = None  # why what it holds is out, unless the user brings it back
    closed: str | None = None  # why nothing in it is looked at


class Scope:
    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = os.path.realpath(root)
        self.settings = settings
        self._include = _globs(settings.project.include)
        self._exclude = _globs(settings.project.exclude)
        self._unignore = _globs(settings.user.scope.unignore)
        self._idle_excludes = {glob for glob in self._exclude.patterns if glob[0] != "!"}
        self._folders: dict[str, _Folder] = {}

    def renewed(self) -> "Scope":
        scope = Scope(Path(self.root), self.settings)
        scope._idle_excludes = self._idle_excludes
        return scope

    def why_skipped(self, path: str) -> str | None:
        """Judges a file by its path alone: it need not exist. None if it is in scope."""
        folder, _, name = path.rpartition("/")
        if path.startswith("/"):
            return _OUTSIDE
        if path.count("/") > MAX_DEPTH:
            return f"it lies more than {MAX_DEPTH} folders deep"
        parent = self._folder(folder)
        if reason := parent.closed or self._why_barred(path, name, is_folder=False):
            return reason
        if self._include and not self._include.matches(path):
            return _NOT_INCLUDED
        ignored = (
            parent.ignored
            or gitignore.why_ignored(parent.chain, path, is_folder=False)
            or defaults.why_junk_file(name)
        )
        return None if ignored and self._unignore.matches(path) else ignored

    def why_closed(self, folder: str) -> str | None:
        """Why nothing below a folder is in scope, as far as that shows without listing it."""
        return self._from_outside(folder).closed

    def is_closed(self, folder: str) -> bool:
        """Unlike `why_closed`, this also looks inside, for marks such as `pyvenv.cfg`."""
        return bool(self._folder(folder).closed)

    def enter(self, folder: str, names: Container[str]) -> str | None:
        """The same, for one who has listed it, which spares a search for its ignore file."""
        self._folders[folder] = self._from_inside(folder, names)
        return self._folders[folder].closed

    def unmatched_globs(self, paths: Iterable[str]) -> list[str]:
        """Given the paths that a whole walk has kept, the globs that did nothing in it."""
        return [*self._include.unmatched(paths), *sorted(self._idle_excludes)]

    def _folder(self, folder: str) -> _Folder:
        if folder not in self._folders:
            self._folders[folder] = self._from_inside(folder, None)
        return self._folders[folder]

    def _from_outside(self, folder: str) -> _Folder:
        if not folder:
            return self._top
        if folder.count("/") >= MAX_DEPTH:
            return _Folder(closed=f"it lies more than {MAX_DEPTH} folders deep")
        parent = self._folder(parent_of(folder))
        if parent.closed:
            return parent
        if reason := self._why_barred(folder, name_of(folder), is_folder=True):
            return _Folder(closed=_blame(folder, reason))
        if self._include and not self._include.may_match_in(folder):
            return _Folder(closed=_NOT_INCLUDED)
        if parent.ignored:
            return self._ignore(folder, parent.ignored)
        reason = gitignore.why_ignored(
            parent.chain, folder, is_folder=True
        ) or defaults.why_junk_folder(folder, self._exists, has_ignore_rules=bool(parent.chain))
        return self._ignore(folder, _blame(folder, reason)) if reason else parent

    def _from_inside(self, folder: str, names: Container[str] | None) -> _Folder:
        state = self._from_outside(folder)
        if state.closed or state.ignored:
            return state
        if names is None:
            wanted = (gitignore.FILE_NAME, ".git", *defaults.TELLTALES_INSIDE)
            names = {name for name in wanted if self._exists(f"{folder}/{name}")}
        for telltale, reason in defaults.TELLTALES_INSIDE.items():
            if folder and telltale in names:
                return self._ignore(folder, _blame(folder, reason))
        try:
            own = gitignore.inside(self.root, folder) if gitignore.FILE_NAME in names else ()
            private = gitignore.private(self.root, folder) if folder and ".git" in names else ()
            return _Folder(own + private + state.chain) if own or private else state
        except files.Skip as skip:
            return _Folder(closed=skip.reason)

    def _ignore(self, folder: str, reason: str) -> _Folder:
        wanted = self._unignore.points_into(folder) or self._unignore.selecting(folder, True)
        return _Folder(ignored=reason) if wanted else _Folder(closed=reason)

    def _why_barred(self, path: str, name: str, *, is_folder: bool) -> str | None:
        """What not even the user's own settings overrule."""
        if name in ("", ".", "..") or (_NOT_IN_NAMES and _NOT_IN_NAMES.search(name)):
            return _OUTSIDE
        if _UNPRINTABLE.search(name):
            return "its name holds a control character or is not valid Unicode"
        if path in self._own_paths:
            return "it is ctxd's own"
        if rule := self._exclude.selecting(path, is_folder):
            if self._idle_excludes:
                self._idle_excludes.intersection_update(self._exclude.unmatched([path]))
                self._idle_excludes.discard(rule.pattern)
            return f"it matches {rule.pattern!r} (`exclude` in {PROJECT_FILE})"
        return defaults.why_private(name, is_folder)

    def _exists(self, path: str) -> bool:
        return files.status_of(self.root, path) is not None

    @cached_property
    def _top(self) -> _Folder:
        try:
            return _Folder(gitignore.around(self.root))
        except files.Skip as skip:
            return _Folder(closed=skip.reason)

    @cached_property
    def _own_paths(self) -> set[str]:
        """CTXD_HOME may lie inside the project."""
        homes = (paths.cache_home(), paths.data_home(), paths.user_config_file())
        real = (home.resolve() for home in homes)
        inside = (home.relative_to(self.root) for home in real if home.is_relative_to(self.root))
        return {PROJECT_FILE, *(home.as_posix() for home in inside)}


def shapes_scope(path: str) -> bool:
    """Whether a change to this file can move others in or out, or change their text."""
    return name_of(path) in (gitignore.FILE_NAME, editorconfig.FILE_NAME) or defaults.is_telltale(
        path
    )


def _blame(folder: str, reason: str) -> str:
    """Name the folder, since the reason is also given for the files in it."""
    return f"{folder}/{reason[2:]}" if reason.startswith("it ") else reason
