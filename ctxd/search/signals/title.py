"""A report's title often names the place: "latex printer" for `LatexPrinter` in `latex.py`."""

import posixpath

from ctxd.index.terms import stem
from ctxd.search import report
from ctxd.search.candidates import Candidates
from ctxd.search.lookup import stems_of

LIFT = 0.8


def apply(candidates: Candidates) -> None:
    title = report.counted_stems(report.title_of(candidates.query.text))
    weights = {key: t.weight for t in candidates.lookup.terms if (key := stem(t.word)) in title}
    total = sum(weights.values())
    for match in candidates.matches if weights else ():
        passage = match.passage
        folder_and_file = " ".join(posixpath.splitext(passage.path)[0].split("/")[-2:])
        own = stems_of(passage.name) | stems_of(passage.owner) | stems_of(folder_and_file)
        match.scale("title", 1 + LIFT * sum(w for key, w in weights.items() if key in own) / total)
