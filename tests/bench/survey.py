"""Four jobs, done with ctxd and with git and grep: the calls made and the characters read.

    python -m tests.bench.survey REPOSITORY .SUFFIX

It works on a clone. The function that it asks about is the first of the maps' most used ones that
a route leads to, if possible through another. grep is told each right next name for free.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from itertools import product
from pathlib import Path

COMMITS = 3  # with changes to source files, that make up the branch to review
MANIFESTS = ("README.md", "package.json", "go.mod", "Cargo.toml", "pom.xml", "composer.json")
ROUTES = (
    r"(\.|@|\[Http|\b)(get|post|put|patch|delete|route)(Mapping)?[ (]+['\"]/"
    r"|(@|\[Http)(Get|Post|Put|Patch|Delete)(Mapping)?\b|^ *resources? :"
)


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root

    def run(self, *command: str) -> str:
        done = subprocess.run(command, cwd=self.root, capture_output=True, check=False)
        return done.stdout.decode(errors="replace")

    def ctxd(self, *arguments: str) -> str:
        return self.run(sys.executable, "-m", "ctxd", *arguments)

    def data(self, *arguments: str) -> dict:
        return json.loads(self.ctxd(*arguments, "--json") or "{}")

    def greps(self, names: Iterable[str], glob: str) -> list[str]:
        """-p names the function around each hit, which saves opening the file."""
        words = dict.fromkeys(name.rpartition(".")[2] for name in names)
        return [self.run("git", "grep", "-nwpF", word, "--", glob) for word in words]


def chosen(repository: Repository, suffix: str) -> tuple[str, list[dict]]:
    parts = [part["path"] for part in repository.data("map")["parts"]]
    for least, path in product((3, 2), (".", *parts)):
        for function in repository.data("map", path)["functions"]:
            target = f"{function['path']}:{function['line']}"
            ways = function["path"].endswith(suffix) and repository.data("path", target)["paths"]
            for way in ways or ():
                if len(way) >= least and re.match(r"([A-Z|]+ )?/", way[0].get("label", "")):
                    return target, way
    raise SystemExit("No route leads to a much used function.")


def compare(repository: Repository, suffix: str) -> dict[str, tuple[list[str], list[str]]]:
    run, ctxd, data, glob = repository.run, repository.ctxd, repository.data, f"*{suffix}"
    target, way = chosen(repository, suffix)
    manifests = [text for name in MANIFESTS if (text := run("git", "show", f"HEAD:{name}"))]
    routes = run("git", "grep", "-niE", ROUTES, "--", glob, ":!*[tT]est*", ":!*spec*")
    callers = [caller["name"] for caller in data("impact", target)["callers"]]
    log = run("git", "log", "--first-parent", f"-{COMMITS}", "--format=%H^", "--", glob)
    base = log.split()[-1]
    pack = data("review", base, "--path", glob, "--max-chars", "1000000")
    diffs = [item["metadata"] for item in pack["items"] if item["type"] == "diff"]
    named = [about["name"] for about in diffs if about["name"] and "added" not in about["why"]]
    diff = run("git", "diff", base, "--", glob)
    print(f"{way[-1]['name']} at {target}; {len(diffs)} diffs; git diff alone {len(diff):,}")
    return {
        "first day": ([ctxd("map")], [run("git", "ls-files", glob), *manifests[:2], routes]),
        "path": ([ctxd("path", target)], repository.greps((h["name"] for h in way), glob)),
        "impact": ([ctxd("impact", target)], repository.greps([way[-1]["name"], *callers], glob)),
        "review": ([pack["text"]], [diff, *repository.greps(named, glob)]),
    }


def main(source: str, suffix: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CTXD_HOME"] = f"{folder}/home"
        subprocess.run(["git", "clone", "-q", source, f"{folder}/project"], check=True)
        repository = Repository(Path(folder, "project"))
        try:
            for job, sides in compare(repository, suffix).items():
                counts = (f"{len(outputs)} calls, {sum(map(len, outputs)):,}" for outputs in sides)
                print("{:10} ctxd {:20} grep {}".format(job, *counts))
        finally:
            repository.ctxd("stop")


if __name__ == "__main__":
    main(*sys.argv[1:])
