"""A record of `name` and `value` on two lines, in either order and behind any prefix."""

import re
from collections.abc import Iterator

from ctxd.redact.literals import generated_at, judge, literal_at
from ctxd.redact.names import meaning_of
from ctxd.redact.page import Finding, Page
from ctxd.redact.scanning import Rare

_NAME = r"""\bname"?: *["']?([\w.-]+)["']?,?(?: +#[^\n]*)?"""
_VALUE = r"""\bvalue"?: *"""
_NAME_FIRST = Rare(rf"{_NAME}\n(?:[^\n]*[\s:|+-])?\"?{_VALUE}")
_VALUE_FIRST = Rare(rf"- {_VALUE}([^\n]+)\n[^\n]*  {_NAME}")
_NEXT_ITEM = re.compile(rb"(?:^|\s)- value")


def find(page: Page) -> Iterator[Finding]:
    pairs = [
        (pair[1], pair.end())
        for pair in page.scan(_NAME_FIRST)
        if not _NEXT_ITEM.search(page.before(pair.end(), 12))
    ]
    pairs += [(pair[2], pair.start(1)) for pair in page.scan(_VALUE_FIRST)]
    for name, offset in pairs:
        if meaning := meaning_of(name[:80].decode()):
            literal = generated_at(page, offset, is_setting=True) or literal_at(page, offset)
            if found := judge(page, literal, meaning):
                yield found
