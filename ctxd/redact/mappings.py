"""Mappings of users to their passwords, whose keys say nothing."""

import re
from collections.abc import Iterator

from ctxd.redact.literals import judge, literal_at
from ctxd.redact.names import Meaning
from ctxd.redact.page import Finding, Page
from ctxd.redact.scanning import Rare

_BASIC_AUTH = Rare(r"(?:basic|digest)[_. -]?auth|auth[_:.]*(?:basic|digest)")
_USERS = Rare(
    r"""(?:users|accounts|logins|admins)["']?(?:: ?[\w<>\[\], ]{1,40})?"""
    r"""(?: ?(?::=|=>?|:) ?(?:map\[string\]string)?[{\[]|:\n|\{)"""
    r"""|basic_?auth\w*\((?:"[^"\n]{0,60}", )?(?:map\[string\]string)?\{"""
)
_ENTRY = re.compile(
    rb"""
    (?: [{\[,]? (?: \s{0,80}+ (?:\#|//) [^\n]{0,160}+ ){0,4}+ \s{0,80}? \n(?P<indent>[ \t]{1,80}+)
      | [{\[,][ ]{0,8}+
    )
    ["']?[\w.@+-]{1,60}+["']? [ ]{0,40}+ (?::|=>) [ ]{0,40}+
    """,
    re.VERBOSE,
)
_WORDS_AND_DIGITS = re.compile(r"[A-Z][a-z]+\d+[A-Z][a-z]+")
_PLAIN_ENTRIES = 4  # so many in a row end the search, which keeps its time linear


def find(page: Page) -> Iterator[Finding]:
    """`users` may map to anything, unless the file sets up authentication with it."""
    signs_in = any(page.scan(_BASIC_AUTH, lower=True))
    done = 0
    for users in page.scan(_USERS, lower=True):
        if users.end() > done:
            # What `basicAuth` itself is given may be options, such as a realm.
            head = page.lower[users.start() : users.end()]
            is_sure = signs_in and not head.endswith(b"({")
            meaning = Meaning.PASSWORD if is_sure else Meaning.NEARBY
            for found in values(page, users.end() - 1, meaning):
                done = found.end
                yield found


def values(page: Page, offset: int, meaning: Meaning) -> list[Finding]:
    """The secrets among the values of the mapping that starts at an offset."""
    found: list[Finding | None] = []
    first = entry = _ENTRY.match(page.data, offset)
    while first and entry and entry["indent"] in (first["indent"], None):
        if found[-_PLAIN_ENTRIES:] == [None] * _PLAIN_ENTRIES:
            break
        literal = literal_at(page, entry.end())
        is_coined = literal and _WORDS_AND_DIGITS.fullmatch(literal.text)
        found.append(judge(page, literal, Meaning.PASSWORD if is_coined else meaning))
        is_quoted = literal and literal.is_quoted
        end = literal.after if literal and (is_quoted or not first["indent"]) else None
        entry = _ENTRY.match(page.data, end or page.line_end(entry.end()))
    return list(filter(None, found))
