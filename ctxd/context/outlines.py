"""Which members of a type the focus needs."""

from ctxd.context import shapes
from ctxd.context.focus import contains
from ctxd.context.scene import Scene
from ctxd.index.terms import words
from ctxd.model import Symbol
from ctxd.resolve import Definition

PUBLIC_MEMBERS = 8
ALIKE_MEMBERS = 4


def needs_outline(scene: Scene, kind: Definition) -> bool:
    """A short type is shown whole, unless that would repeat code that the pack has."""
    repeats = any(d != kind and contains(kind, d) for d in scene.shown)
    return repeats or not shapes.is_short(kind.symbol, scene.short)


def telling_members(scene: Scene, kind: Definition) -> list[Symbol]:
    """Its constructor, the fields that the focus uses, and some of its public face.

    Of the focus's own class, if that is large, only the members named like the focus.
    """
    used = {use.definition for use in scene.links.uses}
    members = [
        member
        for member in scene.resolver.members(kind)
        if member not in scene.shown and contains(kind, member)
    ]
    telling = [m for m in members if m in used or shapes.is_constructor(m.symbol)]
    lines = scene.snapshot.lines(kind.path)
    public = [m for m in members if m not in telling and shapes.is_public(lines, m.symbol)]
    if not kind.contains(scene.focus):
        public = public if used.isdisjoint(telling) else []
    elif len(public) > PUBLIC_MEMBERS:
        own = set(words(scene.focus.symbol.name))
        alike = {m: len(own.intersection(words(m.symbol.name))) for m in public}
        # The first line of a longer signature says nothing.
        public = [m for m in public if alike[m] and m.symbol.head_end <= m.symbol.line + 1]
        public = sorted(public, key=lambda m: -alike[m])[:ALIKE_MEMBERS]
    return [member.symbol for member in telling + public[:PUBLIC_MEMBERS]]
