"""Whether a function is called differently now, and the code that was not changed with it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from ctxd.resolve import Definition, Reference, Resolver

LONGEST_CALL = 40  # lines
_WITHOUT_DEFAULTS = ("go", "rust", "java", "c")

# How many arguments it takes or their order; only their names; only their types, defaults or
# the result.
Difference = Literal["parameters", "names", "types"]


class Version(NamedTuple):
    definition: Definition
    lines: Sequence[str]  # of its file


def difference(old: Version, new: Version) -> Difference | None:
    """None if every call that was right still is, as far as the declaration shows."""
    was, now = old.definition.function, new.definition.function
    if was is None or now is None or not new.definition.is_callable:
        return None
    is_narrower = not now.variadic and (was.variadic or len(now.parameters) < len(was.parameters))
    is_extended = len(now.parameters) > len(was.parameters)
    needs_more = is_extended and not now.variadic and new.definition.language in _WITHOUT_DEFAULTS
    if now.required > was.required or needs_more or is_narrower:
        return "parameters"
    if (kept := now.names[: len(was.names)]) != was.names:
        is_moved = any(a != b and a in now.names for a, b in zip(was.names, kept, strict=False))
        return "parameters" if is_moved else "names"
    before, after = _head(old), _head(new)
    if ("async" in before.partition("(")[0]) != ("async" in after.partition("(")[0]):
        return "types"
    # Stating a result that was only implied changes nothing.
    is_alike = after.partition("(")[2].startswith(before.partition("(")[2])
    return None if is_extended or is_alike else "types"


def unchanged_calls(
    resolver: Resolver,
    old: Definition,
    new: Definition,
    how: Difference,
    old_text: Callable[[str], str | None],
) -> Iterator[Reference]:
    """`old_text` gives a changed file as it was, without white space, and None for any other."""
    gone = {*old.function.names} - {*new.function.names} if old.function and new.function else set()
    for reference in resolver.references(new):
        if reference.how in ("call", "decorator") and reference.link != "framework":
            call = _call(resolver.sources.lines(reference.path), reference)
            before = old_text(reference.path)
            if how != "parameters" and reference.link == "name":
                continue
            is_hit = how != "names" or not gone.isdisjoint(re.findall(r"(\w+)[=:](?![=:])", call))
            if is_hit and (before is None or call in before):
                yield reference


def squeezed(lines: Sequence[str]) -> str:
    return "".join("".join(lines).split())


def _head(version: Version) -> str:
    """Of a function on one line, the body is left out."""
    symbol = version.definition.symbol
    head = squeezed(version.lines[symbol.line - 1 : symbol.head_end])
    head = head.removesuffix("{").removesuffix("=>").removesuffix(":")
    if symbol.head_end == symbol.end_line and not version.definition.detail.is_signature:
        head = head.partition(")")[0]
    return head.replace(",)", ")")


def _call(lines: Sequence[str], reference: Reference) -> str:
    """From its name to the bracket that closes it or, without brackets, to the end of the line."""
    first = "".join(lines[reference.line - 1 : reference.line]).encode()[reference.column :]
    opening = squeezed([first.decode(errors="ignore")])
    text, depth = opening + squeezed(lines[reference.line : reference.line + LONGEST_CALL]), 0
    for bracket in re.finditer("[()]", text) if "(" in opening else ():
        depth += 1 if bracket[0] == "(" else -1
        if depth <= 0:
            return text[: bracket.end()]
    return opening
