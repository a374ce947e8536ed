"""Defining the name that the query is, or one that stands in it."""

from ctxd.index.terms import squashed
from ctxd.search.candidates import Candidates
from ctxd.search.lookup import Lookup
from ctxd.search.passage_index import Passage
from ctxd.search.query import Query

IDENTIFIER = 0.5
MEMBER = 0.7  # a bare name more often means what stands at the top level
DEFINITION = 8.0  # more than any mention can earn
GUESS = 0.6  # of that, for a name that is only like the one typed
# Times as much for the very spelling that was typed. A plain word may well mean a type.
AS_TYPED, AS_PLAIN_WORD = 6.0, 1.5


def apply(candidates: Candidates) -> None:
    lookup, gain = candidates.lookup, candidates.bm25.gain(candidates.bm25.name) / 2
    for match in candidates.matches:
        passage = match.passage
        if rarity := lookup.mentioned.get(passage.id):
            match.earn("identifier", IDENTIFIER * gain * rarity)
        if passage.id in lookup.named:
            sure = sureness(candidates.query, lookup, passage)
            match.earn("definition", DEFINITION * gain * lookup.weight * sure)


def sureness(query: Query, lookup: Lookup, passage: Passage) -> float:
    """That this is the one meant, among all that define the name or one like it."""
    likeness = lookup.named[passage.id]
    sure = 1 if likeness == 1 else GUESS * likeness
    if squashed(passage.name) not in lookup.names:
        return 0.2 * sure  # it has a field of that name
    if passage.name in query.spellings:
        sure *= AS_PLAIN_WORD if passage.name.isalpha() and passage.name.islower() else AS_TYPED
    return sure * _fit_to_qualifier(query, passage)


def _fit_to_qualifier(query: Query, passage: Passage) -> float:
    qualifier = "".join(query.qualifier)
    if not qualifier:
        return MEMBER if passage.owner else 1.0
    if qualifier == squashed(passage.owner):
        return 1.0 if passage.owner in query.spellings else 0.6
    modules = passage.path.rpartition(".")[0].split("/")[-2:]
    return (0.3 if passage.owner else 0.6) if qualifier in map(squashed, modules) else 0.1
