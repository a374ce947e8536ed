"""Putting a pack together.

Invariants: the text is never longer than was asked; it quotes every item; and what was found but
is not shown is listed in `omitted`.
"""

import math
from collections.abc import Iterable, Iterator, Mapping

from msgspec import structs

from ctxd.context import markdown
from ctxd.context.cutting import cut_focus
from ctxd.context.entries import Entry, Section
from ctxd.context.fitting import fit
from ctxd.context.markdown import Block
from ctxd.context.parts import GATHERERS
from ctxd.context.quotes import Quote, numbered
from ctxd.context.quoting import definition_entry
from ctxd.context.request import (
    DEFAULT_MAX_CHARS,
    DEFAULT_RECIPE,
    LARGEST_PACK,
    Area,
    Branch,
    PackRequest,
    Recipe,
    Target,
)
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.errors import BadRequest, TooLarge
from ctxd.index.gaps import CATCHING_UP, gap_notes
from ctxd.index.snapshot import Snapshot
from ctxd.model import Item, Pack

CUT_FOCUS_SHARE = 0.7  # a focus that must be cut anyway leaves room for what it uses
MOST_WORK = 6000  # see `Resolver.within`
WORK_WHILE_INDEXING = 1500
COUNT_ROOM = 40  # to say how many entries are not shown


def build_pack(snapshot: Snapshot, request: PackRequest, recipe: Recipe = DEFAULT_RECIPE) -> Pack:
    limit = _limit(request)
    if isinstance(request.target, Area):
        from ctxd.context.overview import overview_pack  # most packs need not wait for it

        return overview_pack(snapshot, request.target, request, limit)
    if isinstance(request.target, Branch):
        from ctxd.context.review import review_pack

        return review_pack(snapshot, request.target, request, limit)
    scene = Scene(snapshot, request, recipe)
    work = MOST_WORK if snapshot.complete else WORK_WHILE_INDEXING
    with scene.resolver.within(math.inf if scene.everything else work):
        focus, shares = _focus_entry(scene), _gather(scene)
    entries = [entry for section in shares for entry in section.entries]
    notes = _notes(scene, shares)
    head = markdown.block(focus, Size.WHOLE)
    if request.context_mode == "full":
        chosen = {entry: markdown.block(entry, Size.WHOLE) for entry in entries}
    else:
        if len(head.text) > limit:
            head = _cut(scene, focus, limit, int(limit * CUT_FOCUS_SHARE) if entries else limit)
        room = limit - len(head.text)
        for_notes = len(markdown.footer(notes, [], limit)) + COUNT_ROOM
        chosen = fit(shares, room - min(for_notes, room // 3))
    text, items, left_out = _body(focus, head, shares, chosen)
    text += markdown.footer(
        notes, left_out, LARGEST_PACK if scene.everything else limit - len(text)
    )
    if len(text) > limit:
        raise TooLarge(
            f"The whole definitions take {len(text):,} characters; the limit is {limit:,}.",
            "Narrow them with paths, or use the context mode auto or stream.",
        )
    omitted = [entry.omitted() for entry in left_out]
    return Pack(text, items, omitted, text.count("[REDACTED]"), snapshot.complete, notes)


def stream_pack(
    snapshot: Snapshot, request: PackRequest, recipe: Recipe = DEFAULT_RECIPE
) -> Iterator[Item]:
    """Every item, whole. Each is quoted only when it is asked for."""
    if not isinstance(request.target, Target):
        yield from build_pack(snapshot, structs.replace(request, context_mode="full")).items
        return
    scene = Scene(snapshot, request, recipe)
    focus = _focus_entry(scene)
    yield focus.item(focus.quote(Size.WHOLE))
    sections = _gather(scene)
    for section in sections:
        for entry in section.entries:
            yield entry.item(entry.quote(Size.WHOLE))
    for note in _notes(scene, sections):
        yield Item("note", "related", note, structs.replace(focus.metadata, why="a note"))


def _limit(request: PackRequest) -> int:
    if request.max_chars is None:
        return LARGEST_PACK if request.context_mode == "full" else DEFAULT_MAX_CHARS
    if request.max_chars < 1:
        raise BadRequest(
            f"A pack cannot have {request.max_chars} characters.",
            f"Give maxChars a positive number, such as {DEFAULT_MAX_CHARS}.",
        )
    return min(request.max_chars, LARGEST_PACK)


def _focus_entry(scene: Scene) -> Entry:
    entry = definition_entry(scene, scene.focus, "focus", "asked about")
    entry.caption, entry.stands_alone = "", True
    return entry


def _gather(scene: Scene) -> dict[Section, float]:
    sections = {}
    for part, gather in GATHERERS.items():
        needs_git = part in ("history", "diff") and scene.focus.file.is_library
        if (share := scene.recipe.shares.get(part)) and not needs_git:
            scene.snapshot.check_cancelled()
            sections[section := gather(scene)] = share
            for entry in section.entries:
                entry.metadata.part = part
    return sections


def _notes(scene: Scene, sections: Iterable[Section]) -> list[str]:
    notes = []
    if not scene.snapshot.complete:
        notes.append(
            "The project is still being indexed, so callers, routes and tests may be missing."
        )
    elif not scene.snapshot.is_settled:
        notes.append(CATCHING_UP)
    if scene.focus.path in scene.snapshot.unsaved:
        notes.append("The focus is quoted from an editor, with changes that are not saved.")
    notes += scene.resolver.stops
    quoted = (e.metadata.path for section in sections for e in section.entries if e.type == "code")
    notes += scene.snapshot.encoding_notes([scene.focus.path, *quoted])
    relied_on = (span for span in _lines_relied_on(scene) if scene.snapshot.may_have_gaps(span[0]))
    notes += gap_notes(scene.snapshot, relied_on)
    if scene.request.paths:
        notes.append(
            f"Only files that match {markdown.code_span(' '.join(scene.request.paths))} count."
        )
    return notes + [note for section in sections for note in section.notes]


def _lines_relied_on(scene: Scene) -> Iterator[tuple[str, int, int]]:
    """The whole focus, and every line that may refer to it."""
    focus = scene.focus
    yield focus.path, focus.symbol.start_line, focus.symbol.end_line
    if scene.recipe.shares.get("callers"):
        yield from ((r.path, r.line, r.line) for r in scene.resolver.references(focus))


def _cut(scene: Scene, focus: Entry, limit: int, room: int) -> Block:
    exits = scene.body.exits if scene.focus.is_callable else []
    focus.caption = _cut_caption(len(exits))
    room -= len(markdown.headed(focus, Quote("", True)))
    while True:  # again only if the code's own backticks made the fence longer
        quote = cut_focus(scene, room)
        kept = dict(numbered(quote.text, focus.metadata.start_line))
        focus.caption = _cut_caption(sum(line not in kept for line in exits))
        text = markdown.headed(focus, quote)
        if len(text) <= limit:
            return Block(Size.BEST, quote, text)
        if room <= 0:
            raise TooLarge(
                f"{limit} characters cannot hold even the first line of the focus.",
                f"Give maxChars at least {len(text)}.",
            )
        room //= 2


def _cut_caption(hidden_exits: int) -> str:
    """The exits that remain must not read as all of them."""
    return "cut to fit" + (f", hiding {hidden_exits} of its exits" if hidden_exits else "")


def _body(
    focus: Entry, head: Block, sections: Mapping[Section, float], chosen: Mapping[Entry, Block]
) -> tuple[str, list[Item], list[Entry]]:
    texts, items, left_out = [head.text], [focus.item(head.quote)], []
    for section in sections:
        shown = [entry for entry in section.entries if entry in chosen]
        if shown:
            texts.append(markdown.section(section.heading, [chosen[entry] for entry in shown]))
        items += [entry.item(chosen[entry].quote) for entry in shown]
        left_out += [entry for entry in section.entries if entry not in chosen] + section.surplus
    return "".join(texts), items, left_out
