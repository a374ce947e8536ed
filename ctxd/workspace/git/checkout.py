"""The objects and the work tree, read from an empty repository of ctxd's own."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ctxd import paths
from ctxd.workspace.formatting import is_cosmetic
from ctxd.workspace.git import edits
from ctxd.workspace.git.process import UNREADABLE, GitFailed, run, running

if TYPE_CHECKING:
    from ctxd.workspace.git.repository import Repository

_LOG_RECORD = re.compile(r"^\0(\w+)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0", re.MULTILINE)
_PATCH_PATHS = re.compile(r"^--- (?:a/(.*?)|/dev/null)\t?\n\+\+\+ b/(.*?)\t?$", re.MULTILINE)
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)

# A long log would otherwise take hundreds of megabytes.
_THRIFTY = ("packedGitLimit=16m", "packedGitWindowSize=2m", "deltaBaseCacheLimit=16m")
_LARGEST_COMPARED = "bigFileThreshold=1m"

_first_use = threading.Lock()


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
    size: int  # how many files it changed


class Checkout:
    """One commit and its work tree. Paths are relative to the project's root."""

    def __init__(self, repository: "Repository", program: str, commit: str, timeout: float) -> None:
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
        options = (f"--max-count={count}", f"--format={edits.LOG_FORMAT}", "--no-merges")
        where = f"-L{lines.first},{lines.last}:{self._for_git(lines.path)}"
        output = self._git("-c", "core.quotePath=false", "log", *options, where, self.commit, "--")
        fields = _LOG_RECORD.split(output.decode(errors="replace"))[1:]
        commits, sizes = [], self._sizes(fields[::5])
        for at in range(0, len(fields), 5):
            commit_id, author, date, message, patch = fields[at : at + 5]
            before, after = self._sides(patch)
            if after is None:
                break
            cosmetic = before is not None and is_cosmetic(after.path, patch)
            about = commit_id, author, date, message.strip()
            commits.append(Commit(*about, before, after, cosmetic, sizes[commit_id]))
        return commits

    def revisions(self, since: str, most: int) -> Iterator[edits.Revision]:
        """The commits that `since`, if there is one, does not have. The newest come first."""
        settings = (*_THRIFTY, _LARGEST_COMPARED, "quotePath=false")
        command = [self._program, *(word for one in settings for word in ("-c", f"core.{one}"))]
        command += ["log", "-c", "-U0", "-M", "--full-index", "--relative", f"--max-count={most}"]
        command += [f"--format={edits.LOG_FORMAT}", self.commit, *[f"^{since}"] * bool(since), "--"]
        with running(command, self._folder, self._environment, self._timeout) as output:
            yield from edits.revisions(output)

    def left_behind(self, earlier: str) -> list[str]:
        """The commits that an earlier HEAD has, and this one does not."""
        return self._git("rev-list", earlier, f"^{self.commit}", "--").decode().split()

    def blobs(self) -> dict[str, str]:
        listed = self._git("ls-tree", "-r", "-z", self.commit).decode(errors="replace")
        return {path: blob for blob, path in re.findall(r"100\d+ blob (\w+)\t([^\0]+)", listed)}

    def _sizes(self, commits: Sequence[str]) -> dict[str, int]:
        options = ("--no-walk", "--format=%x00%H", "--name-only", "-M")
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
            return run([self._program, *arguments], self._folder, self._environment, self._timeout)
        except GitFailed as failure:
            packs = Path(self._environment["GIT_OBJECT_DIRECTORY"], "pack")
            if failure.cause == UNREADABLE and any(packs.glob("*.promisor")):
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
                run([self._program, "init", *options], paths.private_dir(folder), {}, 5)
        return folder
