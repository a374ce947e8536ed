"""Four jobs, done with ctxd and with git and grep: the calls made and the characters read.

    python -m tests.bench.survey REPOSITORY

It works on a clone. The function that it asks about is the first of the map's most used ones that
an entry point leads to through another function. grep is told each right next name for free.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

COMMITS = 5  # with changes to source files, that make up the branch to review
MANIFESTS = ("README.md", "package.json", "go.mod", "Cargo.toml", "pom.xml", "Gemfile")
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


def chosen(repository: Repository, functions: list[dict]) -> tuple[str, list[dict]]:
    for function in functions:
        target = f"{function['path']}:{function['line']}"
        ways = repository.data("path", target).get("paths")
        if ways and len(ways[0]) > 2 and ways[0][0].get("label"):
            return target, ways[0]
    raise SystemExit("No entry point leads to a much used function through another.")


def compare(repository: Repository) -> dict[str, tuple[list[str], list[str]]]:
    run, ctxd = repository.run, repository.ctxd
    target, way = chosen(repository, repository.data("map")["functions"])
    glob = f"*{Path(way[-1]['path']).suffix}"
    print(f"{way[-1]['name']} at {target}")
    manifests = [text for name in MANIFESTS if (text := run("git", "show", f"HEAD:{name}"))]
    routes = run("git", "grep", "-niE", ROUTES, "--", glob, ":!*[tT]est*", ":!*spec*")
    callers = [c["name"] for c in repository.data("impact", target)["callers"] if c["depth"] == 1]
    base = run("git", "log", "--first-parent", f"-{COMMITS}", "--format=%H^", "--", glob).split()
    changed = repository.data("impact", "--base", base[-1]).get("changed", [])
    print(f"review of {run('git', 'diff', '--shortstat', base[-1]).strip()}")
    pack = repository.data("review", base[-1])
    diffs = [item["metadata"] for item in pack["items"] if item["type"] == "diff"]
    print(f"{len(changed)} definitions; {len(diffs)} diffs shown, {len(pack['omitted'])} not")
    paths = dict.fromkeys(about["path"] for about in diffs)
    named = [about["name"] for about in diffs if about["name"] and "added" not in about["why"]]
    return {
        "first day": ([ctxd("map")], [run("git", "ls-files", glob), *manifests[:2], routes]),
        "path": ([ctxd("path", target)], repository.greps((h["name"] for h in way[1:]), glob)),
        "impact": ([ctxd("impact", target)], repository.greps([way[-1]["name"], *callers], glob)),
        "review": (
            [pack["text"]],
            [
                run("git", "diff", "--stat", "-p", base[-1], "--", *paths),
                *repository.greps(named, glob),
            ],
        ),
    }


def main(source: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CTXD_HOME"] = f"{folder}/home"
        subprocess.run(["git", "clone", "-q", source, f"{folder}/project"], check=True)
        repository = Repository(Path(folder, "project"))
        try:
            for job, sides in compare(repository).items():
                counts = (f"{len(outputs)} calls, {sum(map(len, outputs)):,}" for outputs in sides)
                print("{:10} ctxd {:20} grep {}".format(job, *counts))
        finally:
            repository.ctxd("stop")


if __name__ == "__main__":
    main(sys.argv[1])
