"""What the index says about itself. No report quotes a file's content."""

from typing import Literal

from msgspec import Struct

State = Literal["indexing", "ready", "degraded"]


class Progress(Struct, frozen=True):
    """Files read, of those found so far, in one spell of work."""

    done: int
    total: int
    finished: bool


class Skipped(Struct):
    path: str  # a folder's ends in "/"
    reason: str


class Redacted(Struct):
    path: str
    line: int
    kind: str


class Status(Struct, rename="camel"):
    state: State
    files: int
    pending: int
    complete: bool
    updated_at: float  # in seconds since 1970; 0 if never
    size_bytes: int
    watches: int
    workers: list[int]  # process ids
    worker_deaths: int
    problems: list[str]
    unmatched_globs: list[str]
    skipped_count: int  # in scope by name, but too large, binary, minified or unreadable
    skipped: list[Skipped]  # the first few of those
    unparsed: list[Skipped]  # the first few that are indexed as plain text, wholly or in part
    unparsed_count: int


class Check(Struct):
    name: str
    ok: bool
    detail: str
    remedy: str = ""
