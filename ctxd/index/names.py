"""Which files define or mention a name: one row of tokens per file."""

from collections.abc import Iterable

import apsw
import msgspec
import zstandard

SCHEMA = """
CREATE VIRTUAL TABLE names USING fts5(
    tokens, content='', contentless_delete=1, detail=none, tokenize=ascii
);
"""

# FTS5 folds case and splits at punctuation, but leaves alone whatever is not ASCII.
_KEPT = b"abcdefghijklmnopqrstuvwxyz0123456789\n"
_AS_TOKEN = bytes(byte if byte in _KEPT else byte | 0x80 for byte in range(256))


def row(defined: Iterable[str], mentioned: set[str]) -> str:
    defined = set(defined)
    return _tokens([*defined, *mentioned - defined, *(f"={name}" for name in defined)])


def unpack(packed_row: bytes) -> set[str]:
    return set(zstandard.decompress(packed_row).decode("latin-1").split("\n"))


def defining(name: str) -> list[str]:
    """The tokens that the row of a file has if the file defines the name."""
    return mentioning([f"={name}"])


def mentioning(names: Iterable[str]) -> list[str]:
    return _tokens(names).split("\n")


def files_with(db: apsw.Connection, tokens: list[str]) -> list[str]:
    # One row for the whole answer: every row fetched lets go of the interpreter's lock.
    joined: str | None = db.execute(
        "SELECT group_concat(path, char(10)) FROM names JOIN files ON id = names.rowid"
        " WHERE names MATCH ?",
        (" ".join(f'"{token}"' for token in tokens),),
    ).get
    return joined.split("\n") if joined else []


def count_mentions(db: apsw.Connection, wanted: list[str], most: int) -> list[int]:
    """For each name, how many files mention it, up to `most`."""
    phrases = [f'"{token}"' for name in wanted for token in mentioning([name])[:1]]
    counts = db.execute(
        "SELECT json_group_array((SELECT count(*) FROM (SELECT 1 FROM names(value) LIMIT ?)))"
        " FROM json_each(?)",
        (most, msgspec.json.encode(phrases).decode()),
    )
    return msgspec.json.decode(counts.get, type=list[int])


def _tokens(names: Iterable[str]) -> str:
    return "\n".join(names).encode(errors="replace").translate(_AS_TOKEN).decode("latin-1")
