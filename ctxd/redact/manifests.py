"""Kubernetes Secrets: every value under `data` or `stringData` is secret, whatever its key.

No YAML parser would do, since manifests come as templates, as excerpts and inside other text.
Indented ones are read by their columns, and those on one line by their brackets. `kind` may come
last, as kubectl prints it. Where an excerpt lacks it, the values that are base64 go.
"""

import binascii
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ctxd.redact.page import Finding, Page
from ctxd.redact.scanning import Rare, scanner
from ctxd.redact.stand_ins import is_stand_in, is_template

Span = tuple[int, int]

_SIGN = Rare(
    r"""kind\\*["']?\s*[:=]\s*\\*["']?Secret|stringData\\*"?:|type\\*"?: ?\\*"?(?:Opaque|kubern)"""
    r"""|(?:^|\n)[ -]*data: *\n|"apiVersion": "v1",\s*"data":"""
)
# What kubectl and kustomize make a Secret from.
_FROM_LITERALS = Rare(r"create secret generic(?:\\\n|[^\n])+|secretGenerator:(?:\n[ -][^\n]*)+")
_LITERAL = re.compile(
    rb"""(?:--from-literal[= ]|\n *- )["']?[\w.-]+=(?:"([^"\n]+)|'([^'\n]+)|([^\s"'`]+))"""
)
_ENCODED_HERE = re.compile(rb"""\{\{-? *"([^"]+)" *\| *b64enc""")  # by Helm
_SECRET_OR_LIST = re.compile(
    r'(?P<secret>"kind"\s*:\s*"Secret"|"apiVersion":\s*"v1",\s*"data":)|(?:\A|[^\\]"\s*:)\s*\['
)
_DATA_KEYS = (b"data", b"stringData")
_SECRET_TYPE = re.compile(rb"Opaque|[\w.]*kubernetes\.io/[\w-]+|helm\.sh/release[\w.]*")
_LINE = re.compile(
    rb"""^(?P<indent>[ \t]*+(?P<item>(?:-(?:[ ]{3}|[ ])(?![ ]))++)?)
    (?: (?P<key>"[^"\n]*+"|'[^'\n]*+'|(?:[\w./-]|\{\{[^}\n]*+\}\})++)
        [ ]*+ (?::(?!\S)|(?<=["']):)
    )?
    [ \t]*+ (?P<value>[^\n]*+)""",
    re.MULTILINE | re.VERBOSE,
)
_SCALAR = re.compile(
    rb"""(?:[&!]\S*+[ ]*+)*+                                      # an anchor or a tag
    (?: "(?P<double>(?:[^"\\]|\\.)*+) | '(?P<single>(?:[^']|'')*+)
      | [|>][-+\d]*+(?:[ ]|$) | (?:\*[\w-]+|null,?|~)$ | \{
      | \#[ ]?[\w.-]+:[ ](?P<retired>\S+)$ | \#
      | (?P<bare>(?:\S|[ ]++(?!\#|$))++)
    )?""",
    re.VERBOSE,
)
_ENDS_DOCUMENT = (b"---", b"```", b"diff --git")
_BRACKETED_DATA = scanner(r"""(?:\bd|stringD)ata(\\*)["']?\s*[:=]\s*\{""")
_BASE64 = re.compile(rb"(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_OUTLINE = scanner(r"""(?m)^.{0,240}\b(?:kind|apiVersion|data|stringData)"?:.{0,40}\n""")


@dataclass
class _Mapping:
    column: int = 0
    fields: dict[bytes, bytes] = field(default_factory=dict)
    key: bytes = b""  # the latest
    values: list[Span] = field(default_factory=list)

    def secrets(self, page: Page) -> list[Span]:
        kind = self.fields.get(b"kind")
        if not self.values or kind not in (None, b"Secret"):
            return []
        if kind or _SECRET_TYPE.fullmatch(self.fields.get(b"type", b"")):
            return self.values
        if b"stringData" in self.fields:
            return self.values
        is_manifest = b"apiVersion" in self.fields
        return [span for span in self.values if _is_encoded(page.data[slice(*span)], is_manifest)]


def find(page: Page) -> Iterator[Finding]:
    for literal in page.scan(_FROM_LITERALS):
        for value in _LITERAL.finditer(page.data, *literal.span()):
            if not is_stand_in(page.text(*value.span(value.lastindex or 0))):
                yield Finding(*value.span(value.lastindex or 0), "secret")
    if any(page.scan(_SIGN)):
        for start, end in (*_by_columns(page), *_by_brackets(page)):
            if start < end and not is_template(page.text(start, min(end, start + 256))):
                yield Finding(start, end, "secret")


def opens_one_secret(json: str) -> bool:
    """Whether a document is a Secret, outside any list. Cut into members, it would not show."""
    first = _SECRET_OR_LIST.search(json)
    return bool(first and first["secret"])


def outline(text: bytes) -> bytes:
    """The last lines that say what a manifest is, for one who goes on reading without the rest."""
    return b"".join([line[0] for line in _OUTLINE.finditer(text)][-4:])


def _by_columns(page: Page) -> Iterator[Span]:
    nest: list[_Mapping] = []
    for line in _LINE.finditer(page.data):
        column, key, value = len(line["indent"]), line["key"], line["value"]
        holder = next((m for m in nest if m.key in _DATA_KEYS and m.column < column), None)
        if holder and not (value.startswith(b"{{") and not key):
            entry = nest[-1]
            if entry is not holder and entry.column < column:  # a value of several lines
                holder.values.append((line.end("indent"), line.end()))
            elif value.startswith(b"#") and not key:
                holder.values.append(_scalar(page, line))
            elif key or entry is holder:
                nest[nest.index(holder) + 1 :] = [_Mapping(column)] if key else []
                holder.values.append(_scalar(page, line))
            continue
        if not key and (not value or value.startswith((b"#", b"{{"))):
            continue
        is_foreign = not key and not value.startswith((b"}", b"]"))
        is_new = line["item"] or is_foreign or (key == b"apiVersion" and _has(nest, column, key))
        floor = -1 if value.startswith(_ENDS_DOCUMENT) and not column else column - bool(is_new)
        while nest and nest[-1].column > floor:
            yield from nest.pop().secrets(page)
        if key:
            if not nest or nest[-1].column < column:
                nest.append(_Mapping(column))
            _take(page, nest[-1], line)
    for mapping in nest:
        yield from mapping.secrets(page)


def _has(nest: list[_Mapping], column: int, key: bytes) -> bool:
    return any(mapping.column == column and key in mapping.fields for mapping in nest)


def _take(page: Page, mapping: _Mapping, line: re.Match[bytes]) -> None:
    mapping.key = key = line["key"].strip(b"\"'")
    mapping.fields[key] = page.data[slice(*_scalar(page, line))]
    if key in _DATA_KEYS and line["value"].startswith(b"{") and line["value"] != b"{":
        flow = _tokens(0).finditer(page.data, *line.span("value"))
        mapping.values += (_inside(token) for token in flow if token["value"])
    if key == b"data" and line["key"] != key and b"apiVersion" not in mapping.fields:
        mapping.key = key if mapping.fields.get(b"kind") else b""  # any JSON reply has "data"


def _scalar(page: Page, line: re.Match[bytes]) -> Span:
    if literal := _ENCODED_HERE.search(page.data, *line.span("value")):
        return literal.span(1)
    scalar = _SCALAR.match(page.data, *line.span("value"))
    return scalar.span(scalar.lastgroup) if scalar and scalar.lastgroup else (0, 0)


def _by_brackets(page: Page) -> Iterator[Span]:
    """JSON, an object in code, and JSON within a string, as in kubectl's annotation."""
    for escapes in {len(data[1]) for data in _BRACKETED_DATA.finditer(page.data)} & {0, 1, 3}:
        nest = [_Mapping()]
        for token in _tokens(escapes).finditer(page.data):
            if token["key"]:
                nest[-1].key = key = token["key"].strip(b"\\\"'")
                nest[-1].fields[key] = page.data[slice(*_inside(token))]
                is_bare = token["value"] and page.data.startswith((b",", b"}", b" }"), token.end())
                is_literal = token["quote"] or (is_bare and not page.is_parsed)
                if is_literal and len(nest) > 1 and nest[-2].key in _DATA_KEYS:
                    nest[-2].values.append(_inside(token))
            elif token[0] == b"{":
                nest.append(_Mapping())
            elif token[0] == b"}" and len(nest) > 1:
                closed = nest.pop()
                if closed.fields.keys() & {b"kind", b"type", b"stringData"}:
                    yield from closed.secrets(page)
        for mapping in nest:  # the text was cut short
            if b"kind" in mapping.fields or b"apiVersion" in mapping.fields:
                yield from mapping.secrets(page)


def _tokens(escapes: int) -> re.Pattern[bytes]:
    """Brackets and members, where so many backslashes stand before each quote."""
    quote = rb"\\" * escapes + rb"[\"']"
    return re.compile(
        rb"""[{}] | (?P<key>%b[\w./-]{1,253}+%b | (?<![\w./-])[\w./-]{1,253}+) [ ]*+[:=][ ]*+
        (?P<value> (?P<quote>%b) (?P<string>(?:(?!(?P=quote))(?:\\{%d}.|[^\n]))*+) (?P=quote)
                 | (?!null\b)[\w+/=.@!#%%^&*~-]++ )?"""
        % (quote, quote, quote, 2 * escapes + 1),
        re.VERBOSE,
    )


def _inside(token: re.Match[bytes]) -> Span:
    return token.span("string" if token["quote"] else "value")


def _is_encoded(value: bytes, is_manifest: bool) -> bool:
    """Base64 of text; in a manifest, also of a key's bytes."""
    if not _BASE64.fullmatch(value) or len(value) < (4 if is_manifest else 8):
        return False
    decoded = binascii.a2b_base64(value)
    is_text = decoded.isascii() and "".join(decoded.decode().split()).isprintable()
    return is_text or (len(value) >= 24 and (is_manifest or value.endswith(b"=")))
