"""How much a file as a whole is about a query.

A function seldom repeats what its file is about, so the words that it lacks may stand around it.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable

from ctxd.index.passages import IDS_PER_FILE
from ctxd.search.lookup import Lookup
from ctxd.search.passage_index import PassageIndexes

USUAL_PASSAGES = 20  # in a file
FLOOR = 0.05
STRENGTH = 0.4


def factors(indexes: PassageIndexes, lookup: Lookup, ids: Iterable[int]) -> dict[int, float]:
    """For each passage, BM25 with its file as the text and passages as the occurrences."""
    files = {id_: id_ // IDS_PER_FILE for id_ in ids}
    words = lookup.whole_lists()
    total = sum(weight for weight, _ in words) or 1.0
    by_file = {}
    for file, size in indexes.sizes(set(files.values())).items():
        first, earned = file * IDS_PER_FILE, 0.0
        saturation = (1 + size / USUAL_PASSAGES) / 4
        for weight, holders in words:
            count = bisect_left(holders, first + size) - bisect_left(holders, first)
            earned += weight * count / (count + saturation)
        by_file[file] = math.pow(FLOOR + earned / total, STRENGTH)
    return {id_: by_file[file] for id_, file in files.items()}
