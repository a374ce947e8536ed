"""Redaction of JSON that leaves it valid. Each value is judged beside its name and neighbours."""

import json
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from ctxd.redact.redactor import PLACEHOLDER, Redactor

Fields = dict[str, Any]

_AS_JSON = "records.json"
_STRING = rb'"(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"'
_MEMBER = re.compile(rb"( *(?:%b: )?)(%b|[-+.\w]+|[][{}]{1,2})(,?)" % (_STRING, _STRING))


def redact_objects(objects: Sequence[Fields], redactor: Redactor) -> list[Fields]:
    """An object without a secret is returned itself, and any other as a redacted copy."""
    originals = [msgspec.json.encode(fields) for fields in objects]
    lines = [_with_escapes_undone(line, redactor) for line in originals]
    redacted = redactor.redact(b"\n".join(lines), _AS_JSON).data.split(b"\n")
    return [
        fields if after == original else _reread(before, after, redactor)
        for fields, original, before, after in zip(
            objects, originals, lines, redacted, strict=False
        )
    ]


def redact_json_text(text: str, redactor: Redactor) -> str:
    """Keeps the document's layout."""
    data = _with_escapes_undone(text.encode(errors="replace"), redactor)
    return redactor.redact(data, _AS_JSON).data.decode(errors="replace")


def _with_escapes_undone(line: bytes, redactor: Redactor) -> bytes:
    """A string can hold a whole script or file, which must be read as the text that it is."""

    def redact(string: re.Match[bytes]) -> bytes:
        text = json.loads(string[0], strict=False) if b"\\" in string[0] else ""
        redacted = redactor.redact_text(text) if text else text
        return string[0] if redacted == text else msgspec.json.encode(redacted)

    return re.sub(_STRING, redact, line) if b"\\" in line else line


def _reread(before: bytes, after: bytes, redactor: Redactor) -> Fields:
    """The fields of a redacted line, even if the placeholder took a quote or a number's place."""
    try:
        fields = msgspec.json.decode(after, type=Fields)
    except (msgspec.DecodeError, UnicodeError):
        fields = {}
    if len(fields) == len(msgspec.json.decode(before)):
        return fields
    members = msgspec.json.format(before, indent=1)
    redacted = redactor.redact(members, _AS_JSON).data
    mended = map(_mended, members.split(b"\n"), redacted.split(b"\n"))
    fields = msgspec.json.decode(b"".join(mended), type=Fields)
    # A user's pattern may match only while the values stand close together.
    for name, value in fields.items():
        member = msgspec.json.encode({name: value})
        if redactor.redact(member, _AS_JSON).data != member:
            fields[name] = PLACEHOLDER
    return fields


def _mended(before: bytes, after: bytes) -> bytes:
    old, new = _MEMBER.fullmatch(before), _MEMBER.fullmatch(after)
    if before == after or old is None:
        return before
    name, value, comma = old.groups()
    same_shape = new and (bool(new[1].strip()), new[3]) == (bool(name.strip()), comma)
    if new and same_shape and (new[2] == value or new[2][:1] == value[:1] == b'"'):
        return after
    return before if value[:1] in b"[]{}" else name + msgspec.json.encode(PLACEHOLDER) + comma
