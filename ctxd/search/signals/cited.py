"""What a report points at, other than by its words."""

from ctxd.search.candidates import Candidates


def apply(candidates: Candidates) -> None:
    unit = max((match.points.get("words", 0) for match in candidates.matches), default=0) or 1.0
    for match in candidates.matches:
        for reason, worth in candidates.clues.get(match.passage.id, {}).items():
            match.earn(reason, unit * worth)
