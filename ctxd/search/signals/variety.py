"""Copies, overloads and one file's many matches should not crowd out everything else."""

from ctxd.search.candidates import Candidates

SAME_NAME = 0.9
SAME_FILE = 0.75
MOST = 3  # times that each applies


def apply(candidates: Candidates) -> None:
    names: dict[str, int] = {}  # how often each has come so far
    files: dict[str, int] = {}
    for match in candidates.ranked():
        name, path = match.passage.name, match.passage.path
        namesakes, neighbours = names.get(name, 0), files.get(path, 0)
        if neighbours and match.passage.id not in candidates.lookup.named:
            match.scale("crowded", SAME_FILE**neighbours)
        if namesakes and name:
            match.scale("repeat", SAME_NAME**namesakes)
        names[name] = namesakes + (namesakes < MOST)
        files[path] = neighbours + (neighbours < MOST)
