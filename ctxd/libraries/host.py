"""What an ecosystem may know of this machine and of the project, and where it may read."""

import fnmatch
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, lru_cache
from typing import TypeVar, cast

from msgspec import Struct

from ctxd.config import Installed
from ctxd.workspace import defaults, files
from ctxd.workspace.globs import Globs
from ctxd.workspace.scope import Scope

LARGEST_FILE = 4 << 20  # bytes
ABSENT = -1  # the stamp of what is not there

T = TypeVar("T")

_globs = lru_cache(maxsize=4)(Globs)
_noted: ContextVar[dict[str, int] | None] = ContextVar("noted", default=None)


class Setup(Struct, frozen=True, array_like=True):
    """All the settings that bear on libraries."""

    root: str
    is_on: bool
    exclude: tuple[str, ...]
    installed: Installed

    @classmethod
    def of(cls, scope: Scope) -> "Setup":
        project, user = scope.settings.project, scope.settings.user
        return cls(
            scope.root, project.libraries and user.libraries, project.exclude, user.installed
        )


class Host:
    """Every absolute path here has "/" between its parts."""

    def __init__(self, setup: Setup) -> None:
        self.root = setup.root.replace(os.sep, "/")
        self.settings = setup.installed
        self.consulted: set[str] = set()  # the project's manifests that were looked for
        self._excluded = _globs(setup.exclude)

    @cached_property
    def allowed(self) -> list[str]:
        """The further folders that the user's config opens."""
        return [real(os.path.expanduser(folder)) for folder in self.settings.folders]

    def user_folders(self, *candidates: str) -> list[str]:
        """Those that exist, of places such as "$GOPATH/pkg" and "~/.gem/*", newest first."""
        expanded = (os.path.expanduser(os.path.expandvars(folder)) for folder in candidates)
        places = (
            p for f in expanded if os.path.isabs(f) for p in _matching(f.replace(os.sep, "/"))
        )
        found = (real(place) for place in places if _is_folder(place))
        return [folder for folder in dict.fromkeys(found) if not self.is_inside(folder)]

    def installations_of(self, program: str) -> list[str]:
        """The folder above the `bin` of a program on the user's PATH, if there is one."""
        for folder in os.get_exec_path():
            stamp(f"{folder}/")  # noted, as the program may be installed later
        found = shutil.which(program)
        is_users = found and os.path.isabs(found) and not self.is_inside(real(found))
        return [real(found).rsplit("/", 2)[0]] if found and is_users else []

    def own_folder(self, path: str) -> str | None:
        """The real path of a folder of the project, unless a link leads to it."""
        is_there = _is_folder(f"{self.root}/{path}") and files.is_direct(self.root, path)
        return f"{self.root}/{path}" if is_there else None

    def manifest(self, path: str, derive: Callable[[str, str], T]) -> T | None:
        """What `derive` makes of a file of the project; None if it is absent or behind a link."""
        self.consulted.add(f"{self.root}/{path}")
        is_there = stamp(f"{self.root}/{path}") != ABSENT and files.is_direct(self.root, path)
        return derived(self.root, path, derive) if is_there else None

    def is_inside(self, path: str) -> bool:
        """Whether a real path is the repository's, and so untrusted."""
        return within(path, [self.root])

    def may_enter(self, path: str, trusted: Iterable[str] = ()) -> bool:
        """Whether the repository may lead to a real path."""
        return self.is_inside(path) or within(path, [*trusted, *self.allowed])

    def rules_out(self, path: str) -> bool:
        """Whether `.mcpconfig` excludes a relative path, or it lies where secrets are kept."""
        *folders, name = path.split("/")
        return bool(
            (self._excluded.patterns and self._excluded.matches(path))
            or defaults.why_private(name, is_folder=False)
            or any(defaults.why_private(folder, is_folder=True) for folder in folders)
        )


def real(path: str) -> str:
    return os.path.realpath(path).replace(os.sep, "/")


def within(path: str, folders: Iterable[str]) -> bool:
    return any(f"{path}/".startswith(f"{folder}/") for folder in folders)


def read_text(folder: str, path: str) -> str:
    """A manifest below a real folder, through no link; empty if it cannot be read."""
    try:
        return files.read(folder, path, LARGEST_FILE).decode("utf-8-sig", errors="replace")
    except (OSError, ValueError, files.Skip):
        return ""


def listing(folder: str) -> tuple[str, ...]:
    """The names in a folder; none if it cannot be read."""
    return derived(folder, "", _list)


def derived(folder: str, path: str, derive: Callable[[str, str], T]) -> T:
    """`derive(folder, path)`, remembered for as long as that file or folder stays as it is."""
    now = stamp(f"{folder}/{path}")
    if now in (files.UNKNOWN, ABSENT):
        return derive(folder, path)
    return cast("T", _derived(derive, folder, path, now))


def stamp(path: str) -> int:
    """A number that changes when a file or folder does."""
    folder, _, name = path.rpartition("/")
    found = files.settled_stamp(status) if (status := files.status_of(folder, name)) else ABSENT
    if (noted := _noted.get()) is not None:
        noted.setdefault(path, found)
    return found


@contextmanager
def noting_paths() -> Iterator[dict[str, int]]:
    """Collects each path that is looked at meanwhile, with its stamp."""
    token = _noted.set(noted := dict[str, int]())
    try:
        yield noted
    finally:
        _noted.reset(token)


def _is_folder(path: str) -> bool:
    return stamp(f"{path}/") != ABSENT and os.path.isdir(path)


def _matching(pattern: str) -> list[str]:
    if "*" not in pattern:
        return [pattern]
    above = pattern[: pattern.index("*")].rpartition("/")[0]
    name, slash, rest = pattern[len(above) + 1 :].partition("/")
    names = (found for found in fnmatch.filter(listing(above), name)[::-1] if "*" not in found)
    return [path for found in names for path in _matching(f"{above}/{found}{slash}{rest}")]


@lru_cache(maxsize=2048)
def _derived(derive: Callable[[str, str], object], folder: str, path: str, _: int) -> object:
    return derive(folder, path)


def _list(folder: str, _: str) -> tuple[str, ...]:
    try:
        return tuple(sorted(os.listdir(folder)))
    except (OSError, ValueError):
        return ()
