"""Web servers' access logs, in the common and combined formats."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ctxd.captures.records import Record, unparsed

_QUOTED = r'(?:[^"\\]|\\.)*+'
REQUEST = re.compile(
    r"(?:\S+:\d+ )??(?P<ip>\S+) (?:\S+ (?P<user>\S+) |- )?\[(?P<time>[^]]{10,40})\] "
    rf'"(?P<request>{_QUOTED})" (?P<status>\d{{3}}) (?P<bytes>\d{{1,18}}|-)'
    rf'(?: "(?P<referer>{_QUOTED})" "(?P<agent>{_QUOTED})")?(?P<extra>.*)'
)
_TIME = re.compile(r"(\d\d)/(\w{3})/(\d{4})[: ](\d\d:\d\d:\d\d)(?: ([-+]\d\d)(\d\d))?")
_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTHS = {name: number for number, name in enumerate(_NAMES, 1)}


def read_access_log(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if match := REQUEST.match(line):
            fields = _fields(match)
            yield Record(number, line, fields)
        elif line.strip():
            yield unparsed(number, line)


def _fields(match: re.Match[str]) -> dict[str, Any]:
    given = {name: None if value == "-" else value for name, value in match.groupdict().items()}
    method, _, rest = match["request"].partition(" ")
    path, _, query = rest.partition(" HTTP/")[0].partition("?")
    extra = match["extra"].strip()  # often the time that the request took
    return {
        "ip": given["ip"],
        "user": given["user"],
        "time": _iso(match["time"]),
        "method": method,
        "path": path or None,
        "query": query or None,
        "status": int(match["status"]),
        "bytes": int(given["bytes"]) if given["bytes"] else None,
        "referer": given["referer"],
        "agent": given["agent"],
        "extra": extra or None,
    }


def _iso(time: str) -> str:
    match = _TIME.fullmatch(time)
    if match is None or match[2] not in _MONTHS:
        return time
    day, month, year, clock, zone_hours, zone_minutes = match.groups()
    zone = f"{zone_hours}:{zone_minutes}" if zone_hours else ""
    return f"{year}-{_MONTHS[month]:02}-{day}T{clock}{zone}"
