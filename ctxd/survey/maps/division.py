"""Dividing a tree of files into the parts that one would name to a newcomer.

A part is "folder/" with all below it, "folder/*" for the files directly in it, or one file.
"""

import posixpath
from collections import defaultdict
from collections.abc import Mapping, Sequence

LARGE = 0.25  # a part with this share of all weight is divided, while there are few parts
DOMINANT = 0.7  # and with this share, in any case
FEW_PARTS = 30
MANY_ALIKE = 16  # so many children are plug-ins or the like, and best named as one
FEW_FILES = 8  # so few are never worth dividing, unless they are nearly all there is

Parts = dict[str, list[str]]


def divide(weights: Mapping[str, float], folder: str) -> Parts:
    """The files of each part, the heaviest part first."""
    total = sum(weights.values())
    parts: Parts = {}
    waiting = children(list(weights), folder)
    weight = {name: sum(map(weights.__getitem__, files)) for name, files in waiting.items()}
    while waiting:
        name = max(waiting, key=weight.__getitem__)
        files, share = waiting.pop(name), weight[name] / total
        if share < LARGE:
            parts |= {name: files} | waiting
            break
        smaller = children(files, name.removesuffix("*")) if len(files) > 1 else {}
        if len(smaller) == 1 and share > DOMINANT:
            smaller = {file: [file] for file in files}
        is_flat = len(smaller.get(f"{name}*", ())) > len(files) / 2
        room = min(MANY_ALIKE, FEW_PARTS - len(parts) - len(waiting))
        is_clearer = len(smaller) <= room and len(files) > FEW_FILES and not is_flat
        if len(smaller) > 1 and (is_clearer or share > DOMINANT):
            waiting |= smaller
            weight |= {n: sum(map(weights.__getitem__, held)) for n, held in smaller.items()}
        else:
            parts[name] = files
    return dict(sorted(parts.items(), key=lambda part: (-weight[part[0]], part[0])))


def children(files: Sequence[str], folder: str) -> Parts:
    """A folder that holds nothing but one other is passed through."""
    groups = defaultdict[str, list[str]](list)
    for file in files:
        name, slash, _ = file[len(folder) :].partition("/")
        groups[name if slash else ""].append(file)
    loose = groups.pop("", [])
    found = {common_folder(held): held for held in groups.values()}
    return found | ({f"{folder}*": loose} if len(loose) > 2 else {file: [file] for file in loose})


def common_folder(files: Sequence[str]) -> str:
    shared = posixpath.commonprefix([min(files), max(files)])
    return shared[: shared.rfind("/") + 1]


def branch(path: str, seen_from: str) -> str:
    """The folder or file at which a path leaves the way to another."""
    end = path.find("/", len(common_folder([path, seen_from])))
    return path if end < 0 else path[: end + 1]
