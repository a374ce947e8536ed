"""How much a file as a whole is about a query.

A function seldom repeats what its file is about, so the words that it lacks may stand around it.
"""

import math
from bisect import bisect_left

from ctxd.index.passages import IDS_PER_FILE
from ctxd.search.candidates import Candidates

USUAL_PASSAGES = 20  # in a file
FLOOR = 0.05
STRENGTH = 0.35


def apply(candidates: Candidates) -> None:
    """BM25 with a file as the text and its passages as the occurrences."""
    matches = [m for m in candidates.matches if m.passage.id not in candidates.lookup.named]
    words = candidates.lookup.whole_lists()
    total = sum(weight for weight, _ in words) or 1.0
    by_file = {}
    files = {match.passage.id // IDS_PER_FILE for match in matches}
    for file, size in candidates.indexes.sizes(files).items():
        first, earned = file * IDS_PER_FILE, 0.0
        saturation = (1 + size / USUAL_PASSAGES) / 4
        for weight, holders in words:
            start = bisect_left(holders, first)
            if count := bisect_left(holders, first + size, start) - start:
                earned += weight * count / (count + saturation)
        by_file[file] = math.pow(FLOOR + earned / total, STRENGTH)
    for match in matches:
        match.scale("topic", by_file[match.passage.id // IDS_PER_FILE])
