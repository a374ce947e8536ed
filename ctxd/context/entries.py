"""What gathering offers, before fitting decides how much of it to show."""

from collections.abc import Callable, Sequence
from enum import IntEnum

from msgspec import Struct, structs

from ctxd.context.quotes import Quote, excerpt, whole
from ctxd.context.shapes import Size
from ctxd.model import Item, Metadata, Omitted, Role


class Worth(IntEnum):
    SPARE = 0  # gets only what room is left at the end
    USEFUL = 1
    ESSENTIAL = 2  # is named before anything else gets more than one line
    DECISIVE = 3  # and is whole before anything less than essential is named


class Entry(Struct, eq=False):
    role: Role
    metadata: Metadata
    title: str
    caption: str  # what `metadata.why` adds to the heading of the section
    quote: Callable[[Size], Quote]
    summary: Callable[[], str] = str  # like `quote`, called only if the entry is shown
    worth: Worth = Worth.USEFUL
    largest: Size = Size.BEST  # unless the request is for everything
    stands_alone: bool = False  # keeps its heading and its place, however short it is
    type: str = "code"

    def item(self, quote: Quote) -> Item:
        about = structs.replace(self.metadata, truncated=quote.truncated, summary=self.summary())
        return Item(self.type, self.role, quote.text, about)

    def omitted(self) -> Omitted:
        return Omitted(self.metadata.path, self.metadata.line, self.metadata.name, self.role)


class Section(Struct, eq=False):
    heading: str
    entries: list[Entry]  # the most valuable first
    surplus: list[Entry] = []  # more of the same, which is only listed
    notes: list[str] = []


def text_entry(
    type: str, role: Role, metadata: Metadata, rows: Sequence[str], heights: tuple[int, int, int]
) -> Entry:
    """Text that is in no project file. `heights` says how many rows each size shows."""

    def quote(size: Size) -> Quote:
        if size == Size.WHOLE:
            return whole(rows, (1, len(rows)))
        return excerpt(rows, (1, len(rows)), [(1, heights[size])])

    return Entry(role, metadata, metadata.name, metadata.why, quote, type=type)


def essential(entries: list[Entry], count: int | None = None) -> list[Entry]:
    """Mark the first `count` entries, or all of them."""
    for entry in entries[:count]:
        entry.worth = max(entry.worth, Worth.ESSENTIAL)
    return entries


def at_most(size: Size, entry: Entry) -> Entry:
    """What may be wrong, or is one of many, is not worth its body."""
    entry.largest = size
    return entry


def spare(entries: list[Entry]) -> list[Entry]:
    """A line for each, if there is room left at the end."""
    for entry in entries:
        entry.worth, entry.largest = Worth.SPARE, Size.LINE
    return entries
