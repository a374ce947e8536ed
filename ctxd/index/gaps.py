"""How ctxd tells of what its index lacks, such as the lines that a parser did not understand."""

from collections.abc import Iterable

from ctxd.model import Sources

PARTLY = "ctxd could not parse line"  # begins the reason of a file that is otherwise parsed
LISTED = 3
CATCHING_UP = "Files that were just changed are still being indexed, so they may not count yet."


def gap_reason(gaps: list[tuple[int, int]]) -> str:
    if not gaps:
        return ""
    shown = [str(first) if first == last else f"{first}-{last}" for first, last in gaps[:LISTED]]
    more = f" and {len(gaps) - LISTED} more" * (len(gaps) > LISTED)
    return f"{PARTLY}{'s' * (gaps[0][0] != gaps[-1][1])} {', '.join(shown)}{more}"


def gap_notes(sources: Sources, quoted: Iterable[tuple[str, int, int]]) -> list[str]:
    """What an answer must say if it rests on some lines: a path, the first and the last."""
    touched: dict[str, set[tuple[int, int]]] = {}
    for path, first, last in quoted:
        facts = sources.facts(path)
        for gap in facts.gaps if facts else ():
            if gap[0] <= last and first <= gap[1]:
                touched.setdefault(path, set()).add(gap)
    notes = [
        f"{gap_reason(sorted(gaps))} of {path}; what is named there is matched by name only."
        for path, gaps in touched.items()
    ]
    if (more := len(notes) - LISTED) > 0:
        notes[-more:] = [f"{more} more file(s) are parsed only in part: see `ctxd status`."]
    return notes
