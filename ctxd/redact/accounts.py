"""Passwords that no word announces: those that follow a user name, and those beyond doubt."""

import re
from collections.abc import Iterator

from ctxd.redact.names import Meaning
from ctxd.redact.page import Finding, Page
from ctxd.redact.scanning import Rare
from ctxd.redact.values import is_secret

_AT_HOST = Rare(r"""[:/@][^\s"'@:/]+@""")
# A password may hold an unescaped "@", so the last one starts the host.
_IN_URL = re.compile(rb"""://[^\s:/"']{0,80}+:(?!\d+[/?])([^\s"'`]{1,200})@(?![^\s/"'`,]*@)""")
_USER_IS_TOKEN = re.compile(rb"://(\w{20,200})[:@]")
_IN_DSN = re.compile(
    rb"""(?:(?<![^"'`=\s])[\w.-]{1,40}+:(?!oracle)|:thin:\w+/)([^\s"'`]{1,80})@"""
    rb"""(?:(?:tcp|unix)?\(|/|[\w.-]+:\d)"""
)

_ACCOUNT = Rare(
    r"""\b(?:(?:admin|root|postgres|sa|user)(?:["'], ?["']|[/:][\w!@#]{8}| / )"""
    r"|(?:log(?:ged|s)?[ -]?[io]n|sign(?:ed)?[ -]in|account|username):? )"
)
_AFTER_USER = re.compile(
    rb"""(?: / | and | with | using |["'], ?|(?:admin|root)[/:])[`*"']*+"""
    rb"([!#-&*+\--_a-~]{8,80}+)(?!\()"
)

# A user name that a flag or a variable gives, or one that is encoded for Basic authentication.
_PAIR = Rare(
    r"""-u [\w.@-]{1,40} -p ["']?|(?:btoa|b64encode|base64_encode)\(b?["'][\w.@-]+:"""
    r"""|_AUTH(?:=|: )["']?[\w.@-]+[/:]"""
)
_WORD = re.compile(rb"""[^\s"'`]{8,80}+""")

# A word, digits and a symbol, as password rules demand and nothing else looks.
_COMPLEX = Rare(r"[A-Za-z]\d\d+[!$*@#]|[a-z][!$*@#]\d\d")
_COMPLEX_WORD = re.compile(
    rb"""(?<![^\s"'`:=>])(?=\S{0,20}[A-Z][a-z]{2})[A-Za-z][\w!$*@#-]{7,40}+(?![^\s"'`,;.<])(?!\.\w)"""
)
_REFERENCE = re.compile(rb"[A-Za-z_]+[#$]\d+|\w+@(?:\d\d|[0-9a-f]{6,8})")  # Issue#12, Object@1b6d35


def find(page: Page) -> Iterator[Finding]:
    sources = _in_addresses, _after_users, _in_pairs, _complex_words
    for match, meaning in (candidate for source in sources for candidate in source(page)):
        start, end = match.span(match.lastindex or 0)
        if meaning is Meaning.NEARBY:
            end = start + len(page.data[start:end].rstrip(b".*"))
        if is_secret(page.text(start, end), meaning):
            yield Finding(start, end, meaning.kind)


_Candidates = Iterator[tuple[re.Match[bytes], Meaning]]


def _in_addresses(page: Page) -> _Candidates:
    for at in page.scan(_AT_HOST):
        start, end = page.line_start(at.end(), 280), page.line_end(at.end(), 80)
        scheme = page.data.rfind(b"://", start, at.end())
        if scheme >= 0 and (user := _USER_IS_TOKEN.match(page.data, scheme, end)):
            yield user, Meaning.TOKEN
        word = max(start, page.data.rfind(b" ", start, at.end()), at.end() - 120)
        is_url = scheme >= 0 and _IN_URL.match(page.data, scheme, end)
        if match := is_url or _IN_DSN.search(page.data, word, end):
            yield match, Meaning.PASSWORD


def _after_users(page: Page) -> _Candidates:
    for account in page.scan(_ACCOUNT, lower=True):
        end = page.line_end(account.end(), 80)
        for match in _AFTER_USER.finditer(page.data, account.start(), end):
            yield match, Meaning.NEARBY


def _in_pairs(page: Page) -> _Candidates:
    for user in page.scan(_PAIR):
        if match := _WORD.match(page.data, user.end()):
            yield match, Meaning.LIKELY


def _complex_words(page: Page) -> _Candidates:
    for seam in page.scan(_COMPLEX):
        for word in _COMPLEX_WORD.finditer(page.data, max(0, seam.start() - 40), seam.end() + 48):
            is_quoted = page.data.endswith((b'"', b"'"), 0, word.start()) and b"@" not in word[0]
            is_reference = _REFERENCE.fullmatch(word[0]) and not is_quoted
            if word.start() <= seam.start() < word.end() and not is_reference:
                yield word, Meaning.NEARBY
