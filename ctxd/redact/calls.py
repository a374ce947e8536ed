"""Passwords given by position, to a call that signs in or connects."""

import re
from collections.abc import Iterator
from functools import partial

from ctxd.redact.literals import arguments_at, judge
from ctxd.redact.names import Meaning
from ctxd.redact.page import Finding, Page
from ctxd.redact.randomness import is_random
from ctxd.redact.scanning import Rare, scanner

_SIGNS_IN = "log_?[io]n|sign_?in|auth|cred|simple_bind|anmeld|entrar|connexion|войти|登录"
_TAKES_PASSWORD = "connection|pdo|mysqli|sequelize|unlock|hmac|keystore|certificate|jwt|ftp|wifi"
# These are given the key that they sign with: as the first argument, or after what is signed.
_TAKES_KEY = "cookieparser"
_SIGNS = re.compile(rb"jwt\.(?:sign|verify|encode|decode)\(")
_MAY_TAKE_PASSWORD = "conn?ect|bind|crypt|store|redis|user"
# The scan itself skips calls without a string among their first arguments, which is most of them.
_CALL = scanner(
    rf"(?:{_SIGNS_IN}|{_TAKES_PASSWORD}|{_TAKES_KEY}|{_MAY_TAKE_PASSWORD})"
    r"""[\w.]*["']?(?: ?[=:] ?)?[(\[](?:[^()"']|\(\))*["']"""
)
_CALLEE = re.compile(rb"[^(\[]{0,60}+[(\[]\s{0,80}+")
_SURELY_TAKES = re.compile(rf"{_SIGNS_IN}|{_TAKES_PASSWORD}".encode())
_SIGN_IN = re.compile(rf"(?:{_SIGNS_IN})(?:entica\w+|entials?|s|en|_s|_?as)?\W*$".encode())
# A service's client is made from an account's id and then its key.
_CLIENT = Rare(
    r"(?:client(?:\.create)?|algoliasearch|twilio|mailjet|pusher)"
    r"""\(\s*[\w."'-]+,\s*["']([a-z\d]{20,})["']"""
)


def find(page: Page) -> Iterator[Finding]:
    for client in page.scan(_CLIENT, lower=True):
        start, end = client.span(1)
        if is_random(page.text(start, end)[:128]):
            yield Finding(start, end, "token")
    for call in _CALL.finditer(page.lower):
        if not (callee := _CALLEE.match(page.lower, call.start())):
            continue
        arguments = arguments_at(page, callee.end())
        is_database = len(arguments) > 2 and callee[0].startswith(b"connect")  # not a signal
        is_sure = is_database or (len(arguments) > 1 and _SURELY_TAKES.match(callee[0]))
        meanings = [Meaning.LIKELY if is_sure else Meaning.NEARBY] * len(arguments)
        if len(arguments) == 2 and arguments[0] and _SIGN_IN.search(callee[0]):
            # After a literal user name, even a plain word is one.
            meanings = [Meaning.NEARBY, Meaning.PASSWORD]
        elif callee[0].startswith(f"{_TAKES_KEY}(".encode()):
            meanings = [Meaning.SECRET]
        elif _SIGNS.match(callee[0]):
            meanings = [Meaning.NOTHING, Meaning.SECRET, *meanings[2:]]
        elif len(arguments) > 1:
            meanings[0] = Meaning.NOTHING
        yield from filter(None, map(partial(judge, page), arguments, meanings))
