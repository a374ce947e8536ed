"""Putting a pack together.

Invariants: the text is never longer than was asked; it quotes every item; and what was found but
is not shown is listed in `omitted`.
"""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import structs

from ctxd.context import markdown
from ctxd.context.cutting import cut_focus
from ctxd.context.entries import Entry, Section
from ctxd.context.fitting import Block, block, fit
from ctxd.context.parts import GATHERERS
from ctxd.context.quoting import definition_entry
from ctxd.context.request import (
    DEFAULT_MAX_CHARS,
    DEFAULT_RECIPE,
    LARGEST_PACK,
    PackRequest,
    Recipe,
)
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.errors import BadRequest, TooLarge
from ctxd.index.snapshot import Snapshot
from ctxd.model import Item, Pack

CUT_FOCUS_SHARE = 0.7  # a focus that must be cut anyway leaves room for what it uses
FOOTER_ROOM = 700


def build_pack(snapshot: Snapshot, request: PackRequest, recipe: Recipe = DEFAULT_RECIPE) -> Pack:
    full = request.context_mode == "full"
    limit = _limit(request)
    scene = Scene(snapshot, request, recipe)
    focus, shares = _focus_entry(scene), _gather(scene)
    notes = _notes(scene, shares)
    size = Size.WHOLE if full else Size.BEST
    best = {entry: block(entry, size) for section in shares for entry in section.entries}
    head = block(focus, Size.WHOLE)

    def assemble(head: Block, chosen: Mapping[Entry, Block], footer_room: int) -> Pack:
        text, items, left_out = _body(focus, head, shares, chosen)
        text += markdown.footer(notes, left_out, max(footer_room, limit - len(text)))
        omitted = [entry.omitted() for entry in left_out]
        return Pack(text, items, omitted, text.count("[REDACTED]"), snapshot.complete)

    pack = assemble(head, best, FOOTER_ROOM)
    if len(pack.text) <= limit:
        return pack
    if full:
        raise TooLarge(
            f"The whole definitions take {len(pack.text):,} characters; the limit is {limit:,}.",
            "Narrow them with paths, or use the context mode auto or stream.",
        )
    if len(head.text) > limit:
        head = _cut(scene, focus, limit, int(limit * CUT_FOCUS_SHARE) if best else limit)
    room = limit - len(head.text)
    return assemble(head, fit(shares, best, room - min(FOOTER_ROOM // 2, room // 8)), 0)


def stream_pack(
    snapshot: Snapshot, request: PackRequest, recipe: Recipe = DEFAULT_RECIPE
) -> Iterator[Item]:
    """Every item, whole. Each is quoted only when it is asked for."""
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
    entry.caption = ""
    return entry


def _gather(scene: Scene) -> dict[Section, float]:
    shares = scene.recipe.shares
    return {gather(scene): shares[part] for part, gather in GATHERERS.items() if shares.get(part)}


def _notes(scene: Scene, sections: Iterable[Section]) -> list[str]:
    notes = []
    if not scene.snapshot.complete:
        notes.append("The project is still being indexed, so callers and tests may be missing.")
    if scene.focus.path in scene.snapshot.unsaved:
        notes.append("The focus is quoted from an editor, with changes that are not saved.")
    for path in sorted(scene.resolver.malformed):
        notes.append(f"{markdown.code_span(path)} is not valid JSON, so imports may be missed.")
    quoted = (e.metadata.path for section in sections for e in section.entries if e.type == "code")
    notes += scene.snapshot.encoding_notes([scene.focus.path, *quoted])
    if scene.request.paths:
        notes.append(
            f"Only files that match {markdown.code_span(' '.join(scene.request.paths))} count."
        )
    return notes + [note for section in sections for note in section.notes]


def _cut(scene: Scene, focus: Entry, limit: int, room: int) -> Block:
    focus.caption = "cut to fit"
    frame = len(markdown.block(focus, focus.quote(Size.LINE))) - len(focus.quote(Size.LINE).text)
    room -= frame
    while True:  # again only if the code's own backticks made the fence longer
        quote = cut_focus(scene, room)
        text = markdown.block(focus, quote)
        if len(text) <= limit:
            return Block(quote, text)
        if room <= 0:
            raise TooLarge(
                f"{limit} characters cannot hold even the first line of the focus.",
                f"Give maxChars at least {len(text)}.",
            )
        room //= 2


def _body(
    focus: Entry, head: Block, sections: Mapping[Section, float], chosen: Mapping[Entry, Block]
) -> tuple[str, list[Item], list[Entry]]:
    texts, items, left_out = [head.text], [focus.item(head.quote)], []
    for section in sections:
        shown = [entry for entry in section.entries if entry in chosen]
        if shown:
            texts.append(markdown.heading(section.heading))
        texts += [chosen[entry].text for entry in shown]
        items += [entry.item(chosen[entry].quote) for entry in shown]
        left_out += [entry for entry in section.entries if entry not in chosen] + section.surplus
    return "".join(texts), items, left_out
