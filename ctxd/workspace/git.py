"""Reading a git repository that cannot be trusted.

Invariant: no command that reads objects, the index or the work tree sees the repository's config
or hooks. Each runs in an empty repository of ctxd's own that borrows the project's objects. There,
no filter, textconv, fsmonitor, signature check or promisor remote is defined, so none can run,
whatever git learns to configure next. Only `rev-parse` and `config`, which read refs and settings,
run in the real one.

Everything returned here is raw: the caller checks scope and redacts.
"""

import os
import re
import subprocess
import threading
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import NamedTuple

from ctxd import paths, platform
from ctxd.errors import CtxdError, NotFound
from ctxd.workspace.formatting import is_cosmetic

MAX_OUTPUT = 16 * 1024 * 1024
_CONFIG_SECONDS = 10.0

_UNREADABLE = "could not read it"
_LOG_FORMAT = "%x00%H%x00%an%x00%as%x00%B%x00"
_LOG_RECORD = re.compile(r"^\0(\w+)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0", re.MULTILINE)
_PATCH_PATHS = re.compile(r"^--- (?:a/(.*?)|/dev/null)\t?\n\+\+\+ b/(.*?)\t?$", re.MULTILINE)
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_WORK_TREE = re.compile(r'^\s*worktree\s*=\s*"?([^"\r\n]+)', re.MULTILINE)

_first_use = threading.Lock()
_USUAL_BASES = ("@{upstream}", "origin/HEAD", "main", "master", "origin/main", "origin/master")


class GitFailed(CtxdError):
    code = "git_failed"

    def __init__(self, cause: str, remedy: str = "") -> None:
        self.cause = cause
        super().__init__(
            f"git {cause}.", remedy or "Run `git log` in the project to see what is wrong."
        )


class ForeignRepository(CtxdError):
    """An archive can bring a `.git` that leads to any repository on this machine."""

    code = "foreign_repository"


class Lines(NamedTuple):
    """A stretch of one version of a file."""

    path: str
    first: int
    last: int


class Commit(NamedTuple):
    id: str
    author: str
    date: str
    message: str
    before: Lines | None  # None where this commit brought the lines into the project
    after: Lines
    is_cosmetic: bool  # it changed only how the lines are laid out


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
            return os.fsdecode(_run(ask, self.top, usual, _CONFIG_SECONDS)).removesuffix("\0")
        except GitFailed:
            return ""

    def _program(self, folders: str | None = None) -> str | None:
        """Never one that the project brings, even where PATH leads into it."""
        program = platform.find_program("git", folders)
        is_brought = program and Path(program).absolute().is_relative_to(min(self.root, self.top))
        return None if is_brought else program

    def head(self, timeout: float) -> "Checkout | None":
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
        commit = _run(ask, self.git_dir, {"GIT_DIR": str(self.git_dir)}, timeout).decode().strip()
        return Checkout(self, program, commit, timeout) if commit else None

    def base(self, revision: str, timeout: float) -> tuple[str, str] | None:
        """A revision's name and commit. "" means the upstream, or else the main branch if any."""
        program = self._program() or ""
        for name in [revision] if revision else _USUAL_BASES:
            ask = [program, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"]
            with suppress(GitFailed):
                commit = _run(ask, self.git_dir, {"GIT_DIR": str(self.git_dir)}, timeout)
                return "its upstream" if name == "@{upstream}" else name, commit.decode().strip()
        if revision:
            raise NotFound(f"git knows no commit {revision!r}.", "Give a branch, a tag or an id.")
        return None


class Checkout:
    """One commit and its work tree. Paths are relative to the project's root."""

    def __init__(self, repository: Repository, program: str, commit: str, timeout: float) -> None:
        self.commit = commit
        self._root, self._top = repository.root, repository.top
        self._program, self._timeout = program, timeout
        self._folder = max(self._root, self._top)  # the inner one: git sees nothing above it
        self._environment = {
            "GIT_DIR": str(self._empty_repository()),
            "GIT_WORK_TREE": str(repository.top),
            "GIT_INDEX_FILE": str(repository.git_dir / "index"),
            "GIT_OBJECT_DIRECTORY": str(repository.common_dir / "objects"),
            "GIT_SHALLOW_FILE": str(repository.common_dir / "shallow"),
        }

    def fork_point(self, name: str, commit: str) -> "Checkout":
        """The same work tree, against the last commit that it shares with another."""
        shared = copy(self)
        try:
            shared.commit = self._git("merge-base", self.commit, commit).decode().strip()
        except GitFailed:
            raise GitFailed(
                f"finds no commit that the branch shares with {name}",
                "If this is a shallow clone, fetch more of its history.",
            ) from None
        return shared

    def holds(self, path: str) -> bool:
        return (self._root / path).is_relative_to(self._folder)

    def read(self, path: str, commit: str = "") -> bytes | None:
        """A file as it was committed; None if it was not."""
        listed = self._git("ls-tree", "-z", commit or self.commit, "--", self._for_git(path))
        regular_file = re.match(rb"100\d+ blob (\w+)\t", listed)
        return self._git("cat-file", "blob", regular_file[1].decode()) if regular_file else None

    def changed(self) -> list[str]:
        """The files that differ from the commit, new ones included."""
        # Unlike a list of names, the counts leave out files that were only touched or copied.
        options = ("--numstat", "-z", "--relative", "--ignore-cr-at-eol", "--ignore-submodules")
        counts = self._git("diff-index", *options, self.commit, "--").split(b"\0")[:-1]
        edited = [row.split(b"\t", 2)[2] for row in counts if not row.startswith(b"0\t0\t")]
        new = self._git("ls-files", "-z", "--others", "--exclude-standard").split(b"\0")[:-1]
        return self._from_git(edited + new)

    def tracked_but_ignored(self) -> list[str]:
        listed = self._git("ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
        return self._from_git(listed.split(b"\0")[:-1])

    def log(self, lines: Lines, count: int) -> list[Commit]:
        """The newest commits that touched these lines, as far back as they lay under the root."""
        options = (f"--max-count={count}", f"--format={_LOG_FORMAT}", "--no-merges")
        where = f"-L{lines.first},{lines.last}:{self._for_git(lines.path)}"
        output = self._git("-c", "core.quotePath=false", "log", *options, where, self.commit, "--")
        fields = _LOG_RECORD.split(output.decode(errors="replace"))[1:]
        commits = []
        for at in range(0, len(fields), 5):
            commit_id, author, date, message, patch = fields[at : at + 5]
            before, after = self._sides(patch)
            if after is None:
                break
            cosmetic = before is not None and is_cosmetic(after.path, patch)
            commits.append(
                Commit(commit_id, author, date, message.strip(), before, after, cosmetic)
            )
        return commits

    def sizes(self, commits: Sequence[str]) -> dict[str, int]:
        """How many files each commit changed."""
        options = ("--no-walk", "--format=%x00%H", "--name-only", "--no-renames")
        records = self._git("log", *options, *commits, "--").split(b"\0")[1:] if commits else []
        listings = (list(filter(None, record.split(b"\n"))) for record in records)
        return {commit.decode(): len(files) for commit, *files in listings}

    def _sides(self, patch: str) -> tuple[Lines | None, Lines | None]:
        """The lines that a patch covers, before and after."""
        paths, hunks = _PATCH_PATHS.search(patch), _HUNK.findall(patch)
        if not paths or not hunks:
            return None, None

        def side(path: str | None, field: int) -> Lines | None:
            first = int(hunks[0][field])
            last = int(hunks[-1][field]) + int(hunks[-1][field + 1] or 1) - 1
            if not path or not (self._top / path).is_relative_to(self._root) or last < first:
                return None
            return Lines((self._top / path).relative_to(self._root).as_posix(), first, last)

        return side(paths[1], 0), side(paths[2], 2)

    def _for_git(self, path: str) -> str:
        return (self._root / path).relative_to(self._folder).as_posix()

    def _from_git(self, paths: list[bytes]) -> list[str]:
        files = {self._folder / os.fsdecode(path) for path in paths}
        return sorted(file.relative_to(self._root).as_posix() for file in files)

    def _git(self, *arguments: str) -> bytes:
        try:
            return _run([self._program, *arguments], self._folder, self._environment, self._timeout)
        except GitFailed as failure:
            packs = Path(self._environment["GIT_OBJECT_DIRECTORY"], "pack")
            if failure.cause == _UNREADABLE and any(packs.glob("*.promisor")):
                raise GitFailed(
                    "lacks the older versions, because this is a partial clone",
                    "ctxd fetches nothing: run `git backfill`, or clone without `--filter`.",
                ) from None
            raise

    def _empty_repository(self) -> Path:
        hashing = "sha256" if len(self.commit) == 64 else "sha1"
        folder = paths.cache_dir(self._root) / f"git-{hashing}"
        with _first_use:
            if not (folder / "objects").exists():  # the last thing that `init` makes
                options = ("--bare", "--template=", "--shared=0600", f"--object-format={hashing}")
                _run([self._program, "init", *options], paths.private_dir(folder), {}, 5)
        return folder


def _run(
    command: list[str], folder: Path, settings: Mapping[str, str | None], timeout: float
) -> bytes:
    """A setting that is None is left out of the environment."""
    environment = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"} | {
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_ALLOW_PROTOCOL": "",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_LITERAL_PATHSPECS": "1",
        **settings,
    }
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={name: value for name, value in environment.items() if value is not None},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise GitFailed(f"did not start ({error.strerror})") from error
    alarm = threading.Timer(timeout, process.kill)
    with process:
        assert process.stdout
        alarm.start()
        output: bytes = process.stdout.read(MAX_OUTPUT + 1)
        if len(output) > MAX_OUTPUT:
            process.kill()
    timed_out = alarm.finished.is_set()
    alarm.cancel()
    if len(output) > MAX_OUTPUT:
        raise GitFailed(f"printed more than {MAX_OUTPUT >> 20} MB")
    if process.returncode:
        raise GitFailed(f"took more than {timeout:g} s" if timed_out else _UNREADABLE)
    return output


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
