"""Values named just `key`: too common a word, unless a section or the value itself says more."""

import re
from collections.abc import Iterator

from ctxd.redact.literals import judge, literal_at, quoted_at
from ctxd.redact.names import Meaning
from ctxd.redact.page import Finding, Page
from ctxd.redact.randomness import is_generated_key
from ctxd.redact.scanning import Rare

_SECTION = Rare(
    r"""(?:jwt|signing|encryption|hmac|tokens?)(?:_?(?:settings|options|config))?"""
    r"""(?:["']?(?:: ?\{\s*|:\n +|\]\n)(?:["']?\w+["']? ?[:=] ?[^\n{}]{1,120}(?:\n *|, ?)){0,4}?"""
    r"""["']?|__|:)(?:security)?key["']? ?[:=] ?"""
)
_ANY_KEY = Rare(r"""key["']?(?:, *| *(?:=>?|:) *)["'][^\n"']{0,40}[!@#%^&*+~|<>?;`]""")
_LINK = re.compile(rb"""key["']?[ ,=>:]+""")


def find(page: Page) -> Iterator[Finding]:
    for section in page.scan(_SECTION, lower=True):
        if found := judge(page, literal_at(page, section.end()), Meaning.QUALIFIED):
            yield found._replace(kind="secret")
    for key in page.scan(_ANY_KEY, lower=True):
        link = _LINK.match(page.lower, key.start())
        literal = quoted_at(page, link.end()) if link else None
        is_key = literal and is_generated_key(literal.text)
        if is_key and (found := judge(page, literal, Meaning.TOKEN)):
            yield found
