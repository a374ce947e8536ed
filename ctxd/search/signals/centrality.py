"""A file whose name many others mention, as a module or a type, is more often what is asked about.

The graph's counts of uses score no better, and would make the order depend on how far it is built.
"""

from ctxd.search.candidates import Candidates
from ctxd.search.priors import subject_of

STRENGTH = 0.05


def apply(candidates: Candidates) -> None:
    subjects = [subject_of(match.passage.path) for match in candidates.matches]
    mentions = candidates.indexes.stored.mentions(subjects)
    for match, subject in zip(candidates.matches, subjects, strict=True):
        match.scale("central", (1 + mentions[subject]) ** STRENGTH)
