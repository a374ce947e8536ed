"""A definition's documentation as plain text."""

import re
from collections.abc import Sequence

from msgspec import structs

from ctxd.model import Symbol

_OPENING = re.compile(r"""^\s*(?:/\*+!?|//[/!]*|\#+|--+|\*(?!/)|[rRuU]?(?:"{3}|'{3}))? ?""")
_CLOSING = re.compile(r"""\s*(?:\*+/|"{3}|'{3})\s*$""")
_ONE_LINE_STRING = re.compile(r"""^(["'])(.*)\1$""")
_SENTENCE_END = re.compile(r"(?<=[^\s.][.!?])(?<!e\.g\.)(?<!i\.e\.)\s|(?<=[。！？])|\n\s*\n|\n\s*@")


def doc_text(lines: Sequence[str], symbol: Symbol) -> str:
    """The doc comment or docstring without its comment marks, quotes and indentation."""
    if not symbol.doc_start:
        return ""
    written = lines[symbol.doc_start - 1 : symbol.doc_end]
    text = "\n".join(_CLOSING.sub("", _OPENING.sub("", line)) for line in written).strip()
    return _ONE_LINE_STRING.sub(r"\2", text)


def summary(lines: Sequence[str], symbol: Symbol) -> str:
    """The first sentence of its doc."""
    if not symbol.doc_start:
        return ""
    opening = structs.replace(symbol, doc_end=min(symbol.doc_end, symbol.doc_start + 4))
    sentence = _SENTENCE_END.split(doc_text(lines, opening)[:300], maxsplit=1)[0]
    says_nothing = sentence.startswith(("# ", "@"))  # a heading, or a tag such as the author's
    return "" if says_nothing else " ".join(sentence.split())
