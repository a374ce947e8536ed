"""The time and the level of a log's entry, in the common layouts."""

import re
from typing import NamedTuple

FAILING = frozenset(
    ("err", "error", "severe", "crit", "critical", "alert", "emerg", "fatal", "ftl", "panic")
) | {"fail", "failed", "failure"}

_CLOCK = r"\d\d:\d\d:\d\d(?:[.,:]\d+)?"
_ZONE = r"(?:Z|[-+]\d\d:?\d\d| [-+]\d\d:?\d\d\b| UTC\b)?"
_TIMES = (
    rf"\d{{4}}[-/.]?\d\d[-/.]?\d\d[T _-]{_CLOCK}{_ZONE}",
    rf"[A-Z][a-z]{{2}} [A-Z][a-z]{{2}} [ \d]?\d {_CLOCK}(?: [A-Z]{{3,4}})? \d{{4}}",  # Apache
    rf"[A-Z][a-z]{{2}} [ \d]?\d {_CLOCK}",  # syslog
    rf"\d\d?[-/. ](?:\d\d?|[A-Z][a-z]{{2}})[-/. ]\d\d(?:\d\d)?[ :]{_CLOCK}{_ZONE}",  # Tomcat, Spark
    rf"\d\d[-/.]\d\d {_CLOCK}",  # logcat
    r"\d\d[01]\d[0-3]\d [0-2]\d[0-5]\d[0-5]\d\b",  # Hadoop
    _CLOCK,
)
_TIME = rf"(?P<time>{'|'.join(_TIMES)})"
# Ruby puts the level's letter first, and Docker Compose the service.
TIMESTAMP = re.compile(rf"(?:[\w.-]++ ++\| )?(?:time=\"?|ts=|(?:[DIWEF], )?\[)?{_TIME}[]\"]?")
_ANY_TIME = re.compile(_TIME)
_GLOG = re.compile(rf"(?P<letter>[IWEF])(?P<time>\d{{4}}(?:\d{{4}})? {_CLOCK}) ")
_LOGCAT = re.compile(r"(?: +\d+){2,3} ([VDIWEF]) | ?([VDIWEF])/\S[^(:]*(?:\( *\d+\))?: ")
_BY_LETTER = dict(
    zip("VDIWEF", ("verbose", "debug", "info", "warning", "error", "fatal"), strict=True)
)

_WORDS = "trace|debug|verbose|info|notice|warn|warning|err|error|severe|crit|critical|fatal|panic"
_SHORT = "TRC|VRB|DBG|INF|WRN|FTL|FINE|FINER|FINEST|EMERG|ALERT"
LEVEL = re.compile(
    rf"\b({_WORDS.upper()}|{_SHORT}|(?:LOG|HINT|DETAIL|STATEMENT)(?=:  ))\b"
    rf"|(?:\b(?:level|lvl|severity)=\"?|^npm )((?i:{_WORDS}))\b"
    rf"|(?:[\[<|] ?|\[\w*:)((?i:{_WORDS}|emerg|alert|note|information)) *[]>|]"
    rf"|^\s*((?i:{_WORDS})|trce|dbug|fail(?=: \S+\[\d+\])):"
)
_FIRST_WORD = re.compile(rf"[ \t,:|-]*((?i:{_WORDS}))(?:[:\t]| [ |-]|(?<=info|warn|ebug|rror) )")


class Stamp(NamedTuple):
    time: str
    level: str
    end: int  # where the message starts


def read_stamp(line: str) -> Stamp | None:
    """What opens the line, if that is a time or, as in glog and logcat, a level's letter."""
    if stamp := TIMESTAMP.match(line):
        end = stamp.end()
        level = _letter(line, end) or _word(_FIRST_WORD.match(line, end)) or _level(line)
        return Stamp(stamp["time"].replace(",", "."), level, end)
    if stamp := _GLOG.match(line):
        return Stamp(stamp["time"], _BY_LETTER[stamp["letter"]], stamp.end())
    if line[1:2] == "/" and (level := _letter(line, 0)):
        return Stamp("", level, 0)
    return None


def unstamped_level(line: str) -> str:
    """The level near a line's start, or after a time further in. A sentence only mentions one."""
    match = LEVEL.search(line, 0, 160)
    before = line[: match.start()] if match else ""
    is_label = len(before.split()) <= 2 or _ANY_TIME.search(before)
    return _word(match) if is_label else ""


def _level(line: str) -> str:
    return _word(LEVEL.search(line, 0, 160))


def _letter(line: str, start: int) -> str:
    return _BY_LETTER.get(_word(_LOGCAT.match(line, start)), "")


def _word(match: re.Match[str] | None) -> str:
    return match[match.lastindex or 0] if match else ""
