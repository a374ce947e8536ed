"""The word `pass`, which is a test's verdict at least as often as a password."""

import re

from ctxd.redact.names import Meaning
from ctxd.redact.page import REACH, Page

_VERDICT = re.compile(rb"(?:--- |[\[(]|\b(?:ok|x))$")
_TEST_NAME = re.compile(rb"""\W{1,4}(?:test|example|benchmark|fuzz|spec)(?!\d|ing\d)""")
_OTHER_VERDICT = re.compile(rb"(?<![a-z])x?(?:fail(?:ed|s|ures?)?|skip(?:ped)?|total)(?![a-z])")
_ACCOUNT = re.compile(
    rb"""(?<![a-z])(?:user(?:_?name)?|usr|login|account|e?mail|host|ssid|auth)\\?["']? ?[:=,;|\t]"""
)
_ASSIGNED = re.compile(rb" +[:=]")
_FIGURES = re.compile(rb"""\W{1,6}[\d.,]++(?![\w!@#$])""")


def meaning_of_pass(page: Page, start: int, end: int) -> Meaning:
    """For a name that is just this word, which stands between two offsets."""
    before = page.before(start, 8)
    is_shouted = page.data.startswith((b"PASS:", b"PASS ", b"PASS]"), start)
    if is_shouted and (_VERDICT.search(before) or _TEST_NAME.match(page.lower, end)):
        return Meaning.NOTHING
    if is_shouted and page.data.startswith(b" ", end) and not _ASSIGNED.match(page.data, end):
        return Meaning.NOTHING
    around = page.lower[max(0, start - REACH) : end + REACH]
    is_count = _FIGURES.match(page.data, end)
    has_verdicts = _OTHER_VERDICT.search(around)
    if _ACCOUNT.search(around) and not (is_count and has_verdicts):
        return Meaning.PASSWORD
    if is_count:
        return Meaning.NOTHING
    if is_shouted and not page.is_settings and not page.data.startswith(b" =", end):
        is_report = has_verdicts or around.count(b"pass:") > 1
        return Meaning.NOTHING if is_report else Meaning.NEARBY
    return Meaning.PASSWORD


def meaning_of_pass_column(header: bytes) -> Meaning:
    header = header.lower() + b","
    if _OTHER_VERDICT.search(header) or not _ACCOUNT.search(header):
        return Meaning.LIKELY
    return Meaning.PASSWORD
