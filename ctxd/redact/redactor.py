"""Runs the finders and replaces what they find.

Invariants: the line count never changes, and each finder reads the original text, so no pattern
that a project adds can hide a secret from another finder.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, Self

from ctxd.model import Redaction, TextAt
from ctxd.redact import (
    accounts,
    bindings,
    calls,
    commands,
    keys,
    manifests,
    mappings,
    pairs,
    sections,
    tables,
    tokens,
)
from ctxd.redact.custom import Patterns
from ctxd.redact.page import Finding, Page
from ctxd.redact.prefixes import unprefixed
from ctxd.redact.visible import Visible, has_invisible_bytes

if TYPE_CHECKING:
    from ctxd.config import Settings

PLACEHOLDER = "[REDACTED]"

Finder = Callable[[Page], Iterable[Finding]]
_ACROSS_LINES: tuple[Finder, ...] = tuple(
    module.find for module in (bindings, sections, manifests, mappings, calls, commands, tables)
)


def _behind_prefixes(page: Page, layers: int = 2) -> Iterator[Finding]:
    """Prefixes come in layers, as when a CI log holds a diff."""
    for lines in unprefixed(page) if layers and not page.is_parsed else ():
        found = [finder(lines.page) for finder in _ACROSS_LINES]
        for finding in chain(*found, _behind_prefixes(lines.page, layers - 1)):
            yield from lines.in_source(finding)


_FINDERS = (keys.find, tokens.find, accounts.find, pairs.find, *_ACROSS_LINES, _behind_prefixes)


class Redacted(NamedTuple):
    data: bytes
    found: list[Redaction]


class Redactor:
    """Safe to share between threads. `patterns` add secrets; `allow` lets whole values through."""

    def __init__(self, patterns: Iterable[str] = (), allow: Iterable[str] = ()) -> None:
        self._finders: tuple[Finder, ...] = (*_FINDERS, Patterns(patterns, "redact.patterns").find)
        self._allowed = Patterns(allow, "redact.allow")

    @classmethod
    def of(cls, settings: "Settings") -> Self:
        project, user = settings.project.redact, settings.user.redact
        return cls((*project.patterns, *user.patterns), user.allow)

    def redact(self, source: bytes, path: str = "", text_at: TextAt | None = None) -> Redacted:
        """Redact UTF-8 text. Given `text_at`, code is left as it is."""
        if has_invisible_bytes(source, path):
            secrets = self._visible_secrets(source, path, text_at)
        else:
            secrets = self._secrets(Page(source, path, text_at))
        return _replace(source, _merged(sorted(secrets, key=lambda found: found.start)))

    def redact_text(self, text: str) -> str:
        redacted = self.redact(text.encode(errors="replace"))
        return redacted.data.decode(errors="replace") if redacted.found else text

    def _visible_secrets(
        self, source: bytes, path: str, text_at: TextAt | None
    ) -> Iterator[Finding]:
        shown = Visible(source)
        for found in self._secrets(Page(shown.data, path, text_at and shown.shifted(text_at))):
            yield Finding(*shown.in_source(found.start, found.end), found.kind)

    def _secrets(self, page: Page) -> Iterator[Finding]:
        for finder in self._finders:
            for found in finder(page):
                limit = found.end if found.unmistakable else page.text_end(found.start)
                if limit and not self._allowed.cover(page.source[found.start : found.end]):
                    yield found._replace(end=min(found.end, limit))


def _merged(secrets: list[Finding]) -> list[Finding]:
    merged: list[Finding] = []
    for found in secrets:
        if merged and found.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, found.end))
        else:
            merged.append(found)
    return merged


def _replace(source: bytes, secrets: list[Finding]) -> Redacted:
    parts: list[bytes] = []
    found: list[Redaction] = []
    copied, line = 0, 1
    for start, end, kind, _ in secrets:
        line += source.count(b"\n", copied, start)
        rows = source[start:end].split(b"\n")
        parts += source[copied:start], b"\n".join(map(_blanked, rows))
        found += (Redaction(line + n, kind) for n, row in enumerate(rows) if row.strip())
        copied, line = end, line + len(rows) - 1
    return Redacted(b"".join([*parts, source[copied:]]), found)


def _blanked(row: bytes) -> bytes:
    """Keep the row's margins, which may be significant."""
    content = row.strip()
    return row.replace(content, PLACEHOLDER.encode()) if content else row
