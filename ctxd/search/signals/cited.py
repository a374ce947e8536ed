"""What a report points at, other than by its words."""

from ctxd.search.candidates import Candidates

# These clues fit many passages at once, so they mostly add to what a passage's own words earn.
BROAD = ("cited", "linked", "member", "module")
LEAST = 0.2  # of the best points for words


def apply(candidates: Candidates) -> None:
    unit = max((match.points.get("words", 0) for match in candidates.matches), default=0) or 1.0
    for match in candidates.matches:
        own = match.points.get("words", 0) + LEAST * unit
        for reason, worth in candidates.clues.get(match.passage.id, {}).items():
            match.earn(reason, worth * (own if reason in BROAD else unit))
