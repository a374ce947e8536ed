"""Real repositories for the benchmarks: cloned with their history, their dependencies installed.

`python -m tests.bench.clones NAME` prints a clone's root. Each is pinned by commit. Set
CORPUS_GIT to clone from a mirror, with {owner} and {name} for the repository.
"""

import os
import shutil
import subprocess
import sys
from typing import NamedTuple

from tests.bench import corpora

FOLDER = corpora.CACHE / "clones"
INSTALLED = {".venv", "node_modules"}


class Clone(NamedTuple):
    repository: str
    commit: str
    language: str
    install: str  # a shell command, which runs none of the repository's own scripts


CLONES = {
    "healthchecks": Clone(
        "healthchecks/healthchecks",
        "29b5ec251059034b79e0120e2ff0c3e35d7bd9f8",
        "python",
        f"{sys.executable} -m venv .venv && .venv/bin/pip install -q --ignore-requires-python"
        " --no-deps -r requirements.txt",
    ),
    "umami": Clone(
        "umami-software/umami",
        "c0ea3aefbee7a3429ee2f824b06dc4a9dbe0b7e1",
        "typescript",
        "npx --yes pnpm@10 install --silent --frozen-lockfile --ignore-scripts",
    ),
    # Its modules lie outside it, in the user's cache.
    "caddy": Clone("caddyserver/caddy", "0cf03d32f7d99cf160d5375e8a40fbe3d910d515", "go", ""),
    # Never profile this one: it shows whether the tuning holds elsewhere.
    "ghostfolio": Clone(
        "ghostfolio/ghostfolio",
        "c542997d27990365b607c7a6c9fe4bc8835a55c8",
        "typescript",
        "npm ci --silent --ignore-scripts",
    ),
}


def fetch(name):
    clone, home = CLONES[name], FOLDER / name
    if not home.exists():
        work = FOLDER / f"{name}.partial"
        shutil.rmtree(work, ignore_errors=True)
        owner, repository = clone.repository.split("/")
        source = os.environ.get("CORPUS_GIT", "https://github.com/{owner}/{name}")
        url = source.format(owner=owner, name=repository)
        subprocess.run(["git", "clone", "-q", "-n", url, work], check=True)
        subprocess.run(["git", "checkout", "-q", "-B", "main", clone.commit], cwd=work, check=True)
        subprocess.run(clone.install, shell=True, cwd=work, check=True, stdout=sys.stderr)
        work.rename(home)
    return home


def copy(source, target):
    """Installed packages are linked, since they are many and nothing edits them."""

    def copy_file(old, new):
        is_installed = not INSTALLED.isdisjoint(old.split(os.sep))
        (os.link if is_installed else shutil.copy2)(old, new)

    shutil.copytree(source, target, symlinks=True, copy_function=copy_file)
    # As in any clone that is in use, git then knows that the files are unchanged.
    subprocess.run(["git", "update-index", "-q", "--refresh"], cwd=target, check=True)
    return target


if __name__ == "__main__":
    print(fetch(sys.argv[1]))
