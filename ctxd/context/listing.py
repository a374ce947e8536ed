"""Ranked lists that share a budget. Each says how many of its rows did not fit."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxd.context import markdown
from ctxd.model import Item, Metadata


class Row(NamedTuple):
    text: str
    places: Sequence[tuple[str, int, str]] = ()  # the path, line and name of each that it gives
    under: str = ""  # the text of the row that it is nested in; that is added if it is no row yet


class Listing(NamedTuple):
    heading: str
    rows: Sequence[Row]  # the most important first
    share: float
    more: str = ""  # how to get the rest


def fit_listings(listings: Sequence[Listing], room: int) -> tuple[str, list[Row]]:
    """The text, and its rows. The list that has used least of its share gets the next row."""
    turns = []
    for number, listing in enumerate(listings):
        spent, seen = 0, {""}
        for count, row in enumerate(listing.rows, 1):
            cost = len(row.text) + 5 + (0 if row.under in seen else len(row.under) + 3)
            if count == 1:
                cost += len(markdown.heading(listing.heading) + _more(listing, 0))
            seen |= {row.text, row.under}
            turns.append((spent / listing.share, number, count, cost))
            spent += cost
            if spent > room:
                break
    shown = [0] * len(listings)
    for _, number, count, cost in sorted(turns):
        if count == shown[number] + 1 and cost <= room:
            shown[number], room = count, room - cost
    counted = list(zip(listings, shown, strict=True))
    text = "".join(_text(listing, count) for listing, count in counted if count)
    return text, [row for listing, count in counted for row in listing.rows[:count]]


def _text(listing: Listing, count: int) -> str:
    nested: dict[str, list[str]] = {}
    for row in listing.rows[:count]:
        nested.setdefault(row.under or row.text, []).extend([row.text] if row.under else [])
    rows = (f"- {top}\n" + "".join(f"  - {row}\n" for row in rows) for top, rows in nested.items())
    return markdown.heading(listing.heading) + "".join(rows) + _more(listing, count)


def _more(listing: Listing, shown: int) -> str:
    hidden = len(listing.rows) - shown
    return f"- and {hidden:,} more{listing.more and f' ({listing.more})'}\n" if hidden else ""


def place_items(rows: Sequence[Row]) -> Iterator[Item]:
    """So that a model's citation of a listed place counts as true."""
    for path, line, name in (place for row in rows for place in row.places):
        yield Item(
            "place", "related", "", Metadata(path, "", name, line, line, line, False, "listed")
        )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some(texts: Sequence[str], most: int) -> str:
    """The first few on one line, and how many follow."""
    hidden = len(texts) - most
    return ", ".join(texts[:most]) + (f" +{hidden:,}" if hidden > 0 else "")
