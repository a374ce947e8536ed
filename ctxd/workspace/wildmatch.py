"""Git's wildcards as a regular expression over the bytes of a path."""

import re
import string

_BRACKETS = rb"\[(?P<not>[!^])?+(?P<members>\]?+(?:\[:\w*:\]|\\.|[^\]\\])*+)\]"
_TOKEN = re.compile(rb"(?<![^/])\*{2,}(?:/|\Z)|\*+|%b|\\.|." % _BRACKETS, re.DOTALL)
_MEMBER = re.compile(rb"\[:(\w*):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_GRAPHIC = string.ascii_letters + string.digits + string.punctuation
_CLASSES = {
    b"alnum": string.ascii_letters + string.digits,
    b"alpha": string.ascii_letters,
    b"blank": " \t",
    b"cntrl": "".join(map(chr, [*range(32), 127])),
    b"digit": string.digits,
    b"graph": _GRAPHIC,
    b"lower": string.ascii_lowercase,
    b"print": _GRAPHIC + " ",
    b"punct": string.punctuation,
    b"space": string.whitespace,
    b"upper": string.ascii_uppercase,
    b"xdigit": string.hexdigits,
}


def translate(glob: bytes) -> bytes | None:
    """None for a glob that git cannot read, which matches nothing."""
    parts = []
    for token in _TOKEN.finditer(glob):
        if (part := _translated(token)) is None:
            return None
        parts.append(part)
    return b"".join(parts)


def _translated(token: re.Match[bytes]) -> bytes | None:
    text, glob = token[0], token.string
    if text.startswith(b"*"):
        is_last_name = token.end() == len(glob) and glob[: token.start()][-1:] in (b"", b"/")
        if text.endswith(b"/"):
            return b"(?:.+/)?"
        if is_last_name:
            return b"[^/]+" if text == b"*" else b"(?:.+/)?[^/]+"
        return b"[^/]*"
    if token["members"]:
        return _one_of(token["members"], negated=bool(token["not"]))
    if text in (b"[", b"\\"):  # never closed
        return None
    return {b"?": b"[^/]", b"/": b"/"}.get(text, rb"\x%02x" % text[-1])


def _one_of(members: bytes, *, negated: bool) -> bytes | None:
    allowed: set[int] = set()
    for name, first, last in _MEMBER.findall(members):
        if first:
            allowed |= {first[0], *range(first[0], (last or first)[0] + 1)}
        elif name in _CLASSES:
            allowed |= set(_CLASSES[name].encode())
        else:
            return None
    listed = b"".join(rb"\x%02x" % byte for byte in sorted(allowed - {ord("/")}))
    if negated:
        return b"[^/%b]" % listed
    return b"[%b]" % listed if listed else None
