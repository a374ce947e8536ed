"""Copies, overloads and one file's many matches should not crowd out everything else."""

from collections import Counter

from ctxd.search.candidates import Candidates

SAME_NAME = 0.9
SAME_FILE = 0.75
MOST = 3  # times that each applies


def apply(candidates: Candidates) -> None:
    names: Counter[str] = Counter()
    files: Counter[str] = Counter()
    for match in candidates.ranked():
        name, path = match.passage.name, match.passage.path
        if match.passage.id not in candidates.lookup.named:
            match.scale("crowded", SAME_FILE ** min(files[path], MOST))
        if name:
            match.scale("repeat", SAME_NAME ** min(names[name], MOST))
        names[name] += 1
        files[path] += 1
