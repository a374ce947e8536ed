"""The plain data that the layers hand to each other.

Lines count from 1 and end at "\\n" alone. Paths are root-relative, with "/".
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

Kind = Literal[
    "function",
    "method",
    "constructor",
    "class",
    "interface",
    "enum",
    "type",
    "constant",
    "variable",
    "field",
    "namespace",
    "extension",  # adds members to a type declared elsewhere, like a Rust `impl`
    "section",
    "block",
]
CALLABLE_KINDS: frozenset[Kind] = frozenset({"function", "method", "constructor"})
TYPE_KINDS: frozenset[Kind] = frozenset({"class", "interface", "enum", "type"})

Role = Literal["focus", "uses", "caller", "test", "related", "history", "entry", "library", "match"]
ContextMode = Literal["auto", "full", "stream"]


class Symbol(Struct, array_like=True, gc=False):
    """A definition, a Markdown section or a block of text. Local variables are not symbols."""

    name: str
    kind: Kind
    line: int  # of the name
    start_line: int  # includes the comment and decorators above
    end_line: int
    head_end: int  # the signature's last line
    doc_start: int = 0  # of the doc comment or docstring; 0 without one
    doc_end: int = 0
    parent: int = -1  # the enclosing symbol's index
    owner: str = ""  # the type it belongs to, even if declared apart from it, as in Go and Rust
    detail: bytes = b""  # `languages.facts.Detail`, decoded only when a question needs it

    @property
    def qualified_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


class Facts(Struct, array_like=True, gc=False):
    """All that one file says by itself. Nothing here points into another file."""

    language: str
    symbols: list[Symbol]  # in source order, each after its parent
    detail: bytes = b""  # imports and top-level code, for the resolver
    gaps: list[tuple[int, int]] = []  # the first and last line of each stretch that did not parse


def is_library(path: str) -> bool:
    """Whether a path is an installed package's. `Sources` reads those too, but never lists them."""
    return path.startswith("/")


class Installed(Protocol):
    """Where the installed packages are."""

    def stores(self, ecosystem: str, near: str) -> Sequence[str]:
        """The folders in which a file's imports are looked for, in order."""

    def find(self, ecosystem: str, name: str, near: str, user: str = "") -> Iterable[str]:
        """Where a package, class or header may be, as a file, or else a named user, sees it."""

    def names(self, folder: str) -> Sequence[str]:
        """The files and folders directly inside one."""

    def declaring(self, package: str, method: str) -> Sequence[tuple[str, str]]:
        """The files of a package that seem to declare a name, each after its type, if known."""

    def shown(self, path: str) -> str:
        """Any path as readers see it: a library's starts at the folder of installed packages."""

    def manifest(self, path: str) -> str:
        """Not redacted, so never to be quoted. Empty if there is none."""

    def followed(self, path: str) -> str | None:
        """Where a path's links lead: into a library, or the project. None if nowhere allowed."""


class Sources(Protocol):
    """The project as one request sees it: redacted, current, and with its connection's edits."""

    @property
    def libraries(self) -> Installed: ...

    def facts(self, path: str) -> Facts | None:
        """None if the file is not in scope."""

    def lines(self, path: str) -> Sequence[str]:
        """The text that `facts(path)` describes, without line ends."""

    def has(self, path: str) -> bool: ...

    def named(self, file_name: str) -> Sequence[str]:
        """The files of that name, in any folder."""

    def folder(self, path: str) -> Sequence[str]:
        """The files directly inside a folder; "" is the root."""

    def under(self, folder: str) -> Sequence[str]:
        """The files in a folder at any depth."""

    def defining(self, name: str) -> Sequence[str]:
        """At least the files that hold a symbol of that name."""

    def check_cancelled(self) -> None:
        """Raises `errors.Cancelled` once nobody wants the answer. Long work calls it often."""

    def mentioning(self, *names: str) -> Sequence[str]:
        """At least the files whose code defines or mentions all of these names."""


class TextSpan(NamedTuple):
    """A stretch of source that is not code, in UTF-8 bytes, quotes and comment marks included."""

    kind: Literal["string", "comment", "markup"]
    start: int
    end: int


TextAt = Callable[[int], TextSpan | None]
"""The string, comment or markup that covers a byte offset; None where there is code."""


class Redaction(Struct, array_like=True, gc=False):
    line: int
    kind: str


class Metadata(Struct, rename="camel", omit_defaults=True):
    path: str
    language: str
    name: str
    line: int
    start_line: int
    end_line: int
    truncated: bool
    why: str
    kind: str = ""
    owner: str = ""
    site: int = 0  # where a caller calls, or where the focus first uses the item
    summary: str = ""  # the first sentence of its doc
    part: str = ""  # of a pack, such as "callers" or "trace"
    link: str = ""  # how a reference is known, unless it is resolved and direct
    label: str = ""  # of an entry point, such as "GET /items/{id}"
    package: str = ""  # of a library's definition, whose path starts at the installed packages
    version: str = ""
    uri: str = ""  # for an editor alone: it may hold the user's home folder


class Item(Struct):
    type: str  # "code" for whatever is quoted from a project file
    role: Role
    content: str
    metadata: Metadata


class Omitted(Struct):
    path: str
    line: int
    name: str
    role: Role


class Pack(Struct):
    text: str
    items: list[Item]
    omitted: list[Omitted]
    redactions: int
    complete: bool
    notes: list[str] = []  # of a definition's pack; `text` has those that fit
