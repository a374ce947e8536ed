"""What the `ctxd/editor/*` methods give `ctxd lsp`. Columns are in the editor's encoding."""

from msgspec import Struct

from ctxd.wire.positions import Range


class Located(Struct, rename="camel"):
    """A definition, and where an editor finds it."""

    name: str
    kind: str
    owner: str
    path: str
    uri: str
    extent: Range
    name_range: Range


class Calls(Struct):
    """A caller or a callee, with the place of each call in the caller's file."""

    definition: Located
    sites: list[Range]
    is_guess: bool = False  # the name is the same, on a value of unknown type


class Mention(Struct):
    uri: str
    range: Range
    is_guess: bool
