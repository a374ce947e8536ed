"""Finding a repository, checking that it is the project's, and reading its refs and settings."""

import os
import re
from collections.abc import Hashable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ctxd import platform
from ctxd.errors import CtxdError, NotFound
from ctxd.workspace.git.checkout import Checkout
from ctxd.workspace.git.process import GitFailed, run

_CONFIG_SECONDS = 10.0
_WORK_TREE = re.compile(r'^\s*worktree\s*=\s*"?([^"\r\n]+)', re.MULTILINE)
_USUAL_BASES = ("@{upstream}", "origin/HEAD", "main", "master", "origin/main", "origin/master")


class ForeignRepository(CtxdError):
    """An archive can bring a `.git` that leads to any repository on this machine."""

    code = "foreign_repository"


class Repository(NamedTuple):
    root: Path  # the project's: below the top of the work tree, or above a submodule's
    top: Path
    git_dir: Path
    common_dir: Path  # differs from `git_dir` in a linked work tree

    @classmethod
    def around(cls, root: Path, path: str) -> "Repository | None":
        """The innermost repository that holds a file of the project."""
        top = next((up for up in (root / path).parents if os.path.lexists(up / ".git")), None)
        if top is None:
            return None
        git_dir = _follow(top, _first_line(top / ".git").removeprefix("gitdir: ") or ".git")
        common_dir = _follow(git_dir, _first_line(git_dir / "commondir"))
        return cls(root, top, git_dir, common_dir)

    @classmethod
    def at(cls, root: Path) -> "Repository | None":
        """The one that holds the root itself."""
        return cls.around(root, "file")

    def _belongs_here(self) -> bool:
        if self.git_dir != self.common_dir:  # a linked work tree, which its repository lists
            listed = _follow(self.git_dir, _first_line(self.git_dir / "gitdir"))
            return self.git_dir.parent.parent == self.common_dir and listed == self.top / ".git"
        if self.git_dir == self.top / ".git":
            return True
        named = _WORK_TREE.search(_start_of(self.git_dir / "config"))  # as a submodule's does
        return named is not None and _follow(self.git_dir, named[1]) == self.top

    def stamp(self) -> Hashable:
        """Changes whenever HEAD moves. It starts no process, so every request can afford it."""
        head = _first_line(self.git_dir / "HEAD")
        refs = (head.removeprefix("ref: "), "packed-refs", "reftable/tables.list")
        watched = [self.common_dir / ref for ref in refs] + [self.git_dir / "logs" / "HEAD"]
        return head, *map(version_of, watched)

    def path_setting(self, name: str, variables: Mapping[str, str | None]) -> str:
        """As the user's git reads it here, given these variables. Empty if it is not set."""
        # An agent's PATH may lack git, and what the user excludes must hold all the same.
        if (program := self._program() or self._program(os.defpath)) is None:
            return ""
        usual = {"GIT_CONFIG_NOSYSTEM": None, "GIT_DIR": str(self.git_dir), **variables}
        try:
            ask = [program, "config", "--null", "--path", name]
            return os.fsdecode(run(ask, self.top, usual, _CONFIG_SECONDS)).removesuffix("\0")
        except GitFailed:
            return ""

    def _program(self, folders: str | None = None) -> str | None:
        """Never one that the project brings, even where PATH leads into it."""
        program = platform.find_program("git", folders)
        is_brought = program and Path(program).absolute().is_relative_to(min(self.root, self.top))
        return None if is_brought else program

    def head(self, timeout: float) -> Checkout | None:
        """None before the first commit, and without git."""
        if (program := self._program()) is None:
            return None
        if not (self.git_dir / "HEAD").exists():  # a mere marker of the root
            return None
        if not self._belongs_here():
            raise ForeignRepository(
                "`.git` leads to a repository that does not name this folder as its work tree.",
                "If it is this project's, set `git config core.worktree` to the folder's path.",
            )
        objects = self.common_dir / "objects"
        borrowed = _first_line(objects / "info" / "alternates")
        if borrowed or any(folder.is_symlink() for folder in (objects, *objects.glob("*"))):
            raise ForeignRepository(
                "The repository borrows its objects from another.",
                "Clone it without `--shared` or links, or with `--dissociate`.",
            )
        ask = [program, "rev-parse", "--revs-only", "HEAD"]
        commit = run(ask, self.git_dir, {"GIT_DIR": str(self.git_dir)}, timeout).decode().strip()
        return Checkout(self, program, commit, timeout) if commit else None

    def base(self, revision: str, timeout: float) -> tuple[str, str] | None:
        """A revision's name and commit. "" means the upstream, or else the main branch if any."""
        program = self._program() or ""
        for name in [revision] if revision else _USUAL_BASES:
            ask = [program, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"]
            with suppress(GitFailed):
                commit = run(ask, self.git_dir, {"GIT_DIR": str(self.git_dir)}, timeout)
                return "its upstream" if name == "@{upstream}" else name, commit.decode().strip()
        if revision:
            raise NotFound(f"git knows no commit {revision!r}.", "Give a branch, a tag or an id.")
        return None


def _first_line(file: Path) -> str:
    return _start_of(file).partition("\n")[0].strip()


def _start_of(file: Path) -> str:
    """Empty unless `file` is a regular one: reading a FIFO would block."""
    if not os.path.isfile(file):
        return ""
    try:
        with file.open("rb") as stream:
            return os.fsdecode(stream.read(4096)).partition("\0")[0]
    except OSError:
        return ""


def _follow(folder: Path, pointer: str) -> Path:
    return Path(os.path.realpath(folder / pointer))


def version_of(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
