"""Kotlin that the grammar cannot read, reworded so that it can.

Only the parser sees the result. Names are still read from the source, as no offset changes.
"""

import re

from ctxd.languages.blanking import Span, without

_TEXT = rb'"""(?s:.*?)"""|"(?:\\.|\$\{[^}\n]*+\}|[^"\\\n])*+"|\'\\?.\'|//[^\n]*+|/\*(?s:.*?)\*/'
_MODIFIERS = (
    rb"open|data|value|inner|final|dynamic|sealed|abstract|override|operator|infix|inline|"
    rb"external|annotation|enum|const|actual|expect|internal|public|private|protected|suspend"
)
# Each pattern's last group is replaced by something of the same length.
_REPAIRS = [
    # A name that is a keyword elsewhere, or that begins like one.
    (rb"(?<![\w@])(%b)(?=\(|\??\.|[ ]*+(?:=|\{))" % _MODIFIERS, bytes.upper),
    (rb"^[ \t]*+((?:in|is|as|else|by|where|catch|finally)(?=[\d_]))", bytes.upper),
    (
        rb"^[ \t]*+([gs]et)(?=[ ]*+[-+|]?=|\.|\[|\((?!(?:\w+(?:: [^\n)]*+)?)?\)\s*+[={:]))",
        bytes.upper,
    ),
    # Multi-dollar strings, context parameters and guards in `when`.
    (rb'(\$\$++)(?=")', lambda text: b" " * len(text)),
    (rb"^[ \t]*+(context\([^\n()]*+\))", lambda text: b" " * len(text)),
    (rb"^[ \t]*+is [\w.<>*]++ (if)(?= [^\n]*->)", lambda text: b", "),
    # A class's body may not end on the line of its last member.
    (rb"(?<=[^\s{;,])( )(?=\})", lambda text: b";"),
]
_PATTERNS = [(re.compile(b"%b|%b" % (p, _TEXT), re.MULTILINE), repair) for p, repair in _REPAIRS]
_CONSTRUCTOR_BELOW = re.compile(
    rb"(\bclass \w+(?:<[^\n(]*>)?\s*+)((?:@\w+(?:\([^()]*+\))?\s++)++)(?=(?:\w+ )?constructor\b)"
)
_COMMENT_FIRST = re.compile(rb"^([ \t]*+)(/\*[^\n]*?\*/)(?=[ \t]*+\w)", re.MULTILINE)

_ARGUMENTS = rb"\((?:%b|[^()\"]|\((?:%b|[^()\"]|\([^()]*+\))*+\))*+\)" % (_TEXT, _TEXT)
_ANNOTATION = re.compile(rb"@\w[\w.]*+(?:%b|(?![(:<]))" % _ARGUMENTS)
_OUTER_ANNOTATIONS = re.compile(rb"^(?:%b[ \t]*+)++" % _ANNOTATION.pattern, re.MULTILINE)


def outer_annotations(source: bytes) -> list[Span]:
    """With these before it, the grammar may take a top-level declaration for an expression."""
    return [
        found.span()
        for line in (_OUTER_ANNOTATIONS.finditer(source) if b"@" in source else ())
        for found in _ANNOTATION.finditer(source, *line.span())
    ]


def annotations_as_calls(source: bytes) -> bytes:
    """Nothing but the outer annotations, each a statement where it stands."""
    spans = outer_annotations(source)
    text = bytearray(without(source, [(0, len(source))])[: spans[-1][1]] if spans else b"")
    for start, end in spans:
        is_first = source[start - 1 : start] in (b"\n", b"")
        text[start:end] = (b" " if is_first else b";") + source[start + 1 : end]
    return bytes(text)


def repaired(source: bytes) -> bytes:
    text = bytearray(source)
    for pattern, repair in _PATTERNS:
        for found in pattern.finditer(source):
            if found[1]:
                text[found.start(1) : found.end(1)] = repair(found[1])
    for pattern in (_CONSTRUCTOR_BELOW, _COMMENT_FIRST):
        for found in pattern.finditer(source):
            text[found.start(2) : found.end(2)] = re.sub(rb"\S", b" ", found[2])
    return bytes(text)
