"""Any other text: log entries with their stack traces, test results and failures, diagnostics.

One reader serves them all, because a build's output holds them all at once.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ctxd.captures.formats.log_levels import FAILING, read_stamp
from ctxd.captures.formats.log_lines import (
    LOOKED_AT_CHARS,
    NUMBERED_REPORT,
    NUMBERED_RESULT,
    Reading,
    Rule,
    read_line,
)
from ctxd.captures.records import MAX_BLOCK_CHARS, PART, ROW, Record

MAX_PLAIN_LINES = 12  # indented lines that an ordinary line takes in
_MAX_REMEMBERED = 20_000

_TRACE_START = re.compile(r"Traceback \(most recent|Exception in thread |panic: |thread '.*panick")
_FRAME = re.compile(r'\s+(?:at |File "|--> |\.\.\. \d+ more)|Caused by: |\s*\d* +\||goroutine \d')
_GO_FRAME = re.compile(r"created by \S|[\w./-]+(?:\.\(\*?\w+\)\.[\w.]+)?\(.*\)$")
_CHAINED = re.compile(r"Traceback \(most recent|During handling of|The above exception")
_EXCEPTION = re.compile(r"\s*(?:Caused by: |Uncaught )?[\w.$]*(?:Error|Exception)\b(?:[: ]|$)")
_EXPLAINS = re.compile(
    r"E {3}|\s*(?:left:|right:|Expected|Received|expected:|actual:|error: [^|]|symbol:|--> )"
    r"|thread '.*panicked|\s+\w+\.go:\d+: |\s+Error: {4}|panic: |\S+:\d+: \w+$"
)
_ALARMING = re.compile(
    r"(?<![\w/.-])(?<!\b0 )(?<!\bno )(?:fail(?:ed|ure)?|error|fatal|panic|denied|refused|timed out"
    r"|segmentation fault|killed|undefined reference)(?![\w/-]|\.\w)",
    re.IGNORECASE,
)
_LOCATION = re.compile(r"\s*--> (.+?):(\d{1,9}):\d+$")
_ADVICE = re.compile(r"help: |note: |\.\.\.|\d+ +[-+~] ")  # the last is a line of a suggested fix
_TICKED = re.compile(r" +[✔✓√] ")
_BEFORE_REPORTS = re.compile(r" +\d+ failing\s*$|Failures:$")
_HEADING = re.compile(r"\s*Error Message:")
_RULER = re.compile(r"([-_=])\1{3,}")


def _is_stamped(lines: list[str]) -> bool:
    """Whether entries start with the time, so that any line without it continues an entry."""
    starts = [line for line in lines[:500] if line[:1].strip()]
    return sum(bool(read_stamp(line[:LOOKED_AT_CHARS])) for line in starts) > len(starts) * 0.6


def has_reports(lines: list[str]) -> bool:
    """Whether a program speaks in these lines, however many sentences they hold."""
    return any(
        _TRACE_START.match(line)
        or {"time", "status", "file", "test"} & read_line(line).fields.keys()
        for line in lines
    )


def read_log(lines: Iterable[str], head: list[str]) -> Iterator[Record]:
    stamped, run = _is_stamped(head), _Run(head)
    entry: _Entry | None = None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            if entry:
                entry.add(line)
            continue
        reading = run.read(line)
        if entry and entry.takes(line, reading, stamped):
            if entry.size > MAX_BLOCK_CHARS:
                yield entry.record()
                entry.restart(number)
            entry.add(line, reading)
            continue
        if entry:
            yield run.completed(entry)
        entry = _Entry(number, line, reading)
    if entry:
        yield run.completed(entry)


class _Run:
    """What earlier lines mean for later ones."""

    def __init__(self, head: list[str]) -> None:
        is_numbered = any(_TICKED.match(line) or _BEFORE_REPORTS.match(line) for line in head)
        self._numbered: Rule | None = NUMBERED_RESULT if is_numbered else None
        self._diagnostics: set[int] = set()  # hashes
        self._in_summary = False
        self._logged: dict[str, list[str]] = {}  # by a Go test whose result is still to come

    def read(self, line: str) -> Reading:
        if _BEFORE_REPORTS.match(line):
            self._numbered = NUMBERED_REPORT
        elif _TICKED.match(line):
            self._numbered = NUMBERED_RESULT
        reading = read_line(line, self._numbered)
        if line.startswith(("Build FAILED.", "Build succeeded.", "Time Elapsed ")):
            self._in_summary = line.startswith("Build")
        elif reading.fields["kind"] == "diagnostic" and self._is_repeated(reading):
            return Reading({"kind": "recap"}, None)
        return reading

    def _is_repeated(self, diagnostic: Reading) -> bool:
        """MSBuild ends with all its errors and warnings again."""
        key = hash(tuple(diagnostic.fields.values()))
        if self._in_summary:
            return key in self._diagnostics
        if len(self._diagnostics) < _MAX_REMEMBERED:
            self._diagnostics.add(key)
        return False

    def completed(self, entry: "_Entry") -> Record:
        """Go gives the results of subtests and parallel tests long after what they logged."""
        kind, test = entry.fields["kind"], entry.fields.get("test", "")
        if test and kind == "line" and len(self._logged) < _MAX_REMEMBERED:
            self._logged[test] = entry.causes() or self._logged.get(test, [])
        return entry.record(self._logged.pop(test, []) if kind == "test" else [])


class _Entry:
    """A record in the making."""

    def __init__(self, number: int, line: str, reading: Reading) -> None:
        self.fields, self._rule = reading
        self._number, self._lines, self.size = number, [line], len(line)
        self._first_line, self._role = line, ROW
        self._indent = _indent(line)
        self._traced = bool(_TRACE_START.match(line))
        self._awaits_exception = line.startswith("Traceback")
        self._points_at_code = self._in_goroutine = False

    def takes(self, line: str, reading: Reading, stamped: bool) -> bool:
        head = line[:LOOKED_AT_CHARS]
        if self._rule is NUMBERED_REPORT and self._traced and not _indent(line):
            return False
        if self._rule and self._rule.end:
            return not self._rule.end.match(head)
        if "time" in reading.fields:
            return False
        if stamped and "time" in self.fields:
            return True
        if reading.fields["kind"] in ("test", "failure"):
            return self._is_own_result(reading)
        if reading.fields["kind"] in ("totals", "recap") or self.fields["kind"] == "totals":
            return False
        if reading.fields["kind"] == "diagnostic" and "code" in reading.fields:
            return False  # MSBuild indents them
        if head.startswith("panic: "):
            return self.fields.get("status") == "failed"
        if self._awaits_exception or _FRAME.match(head):
            return True
        if self._in_goroutine and _GO_FRAME.match(head):
            return True
        if _CHAINED.match(head) or _EXCEPTION.match(head):
            return self._traced or "level" in self.fields or _indent(line) > self._indent
        is_report = self.fields["kind"] == "diagnostic" or self._points_at_code
        if _indent(line) <= self._indent:
            return is_report and bool(_ADVICE.match(head))
        plain = self.fields["kind"] == "line" and not (self._traced or is_report)
        return not plain or (len(self._lines) < MAX_PLAIN_LINES and "level" not in reading.fields)

    def _is_own_result(self, reading: Reading) -> bool:
        """Go announces a test, prints what it logs, and only then gives its result."""
        announced = self.fields.get("test") if self.fields["kind"] == "line" else None
        return bool(announced == reading.fields["test"])

    def add(self, line: str, reading: Reading | None = None) -> None:
        if reading is None and self.size > MAX_BLOCK_CHARS:
            return
        self._lines.append(line)
        self.size += len(line) + 1
        if reading is None:
            return
        if reading.fields["kind"] == "test" and self._is_own_result(reading):
            self.fields, self._first_line = reading.fields, line
        if self._rule is NUMBERED_REPORT:
            self._extend_title(line)
        if not _indent(line):
            self._awaits_exception = line.startswith("Traceback")
        self._traced = self._traced or self._awaits_exception or line.lstrip().startswith("at ")
        self._in_goroutine = self._in_goroutine or line.startswith("goroutine ")
        if "file" not in self.fields and (at := _LOCATION.match(line[:LOOKED_AT_CHARS])):
            self.fields.update(file=at[1], file_line=int(at[2]))
            self._points_at_code = True

    def _extend_title(self, line: str) -> None:
        """Mocha gives each suite a line, and the test the last, which ends with a colon."""
        depth = len(self._lines) - 1
        if self.fields["test"].count(" > ") >= depth - 1 and _indent(line) == 5 + 2 * depth:
            self.fields["test"] += f" > {line.strip()}"

    def restart(self, number: int) -> None:
        self._number, self._lines, self.size, self._role = number, [], 0, PART

    def record(self, logged: Sequence[str] = ()) -> Record:
        text = "\n".join(self._lines).rstrip()
        if self._role == PART:
            return Record(self._number, text, role=PART, label=self._first_line[:200])
        headline = self.fields.get("msg") or self.fields.get("message") or self._lines[0]
        fails = self._fails()
        if not fails and ("test" in self.fields or self.fields["kind"] in ("recap", "totals")):
            headline = ""  # the count of each status, and the failures, say it all
        if self._rule is NUMBERED_REPORT:
            self.fields["test"] = self.fields["test"].removesuffix(":")
        failure = ""
        if fails:
            causes = self.causes() or logged
            failure = "\n".join([self._title(), *causes])
            if causes and self.fields["kind"] != "diagnostic":
                cause = next((line for line in causes if " panicked at " not in line), causes[0])
                self.fields.setdefault("cause", cause.removeprefix("E ").strip())
        return Record(self._number, text, self.fields, headline=str(headline), failure=failure)

    def _title(self) -> str:
        if self._rule is NUMBERED_REPORT:
            return f"{self._lines[0].split()[0]} {self.fields['test']}"
        return _RULER.sub(r"\1\1\1", self._first_line)

    def _fails(self) -> bool:
        kind = self.fields["kind"]
        if kind == "test":
            return self.fields["status"] in FAILING
        if kind == "line" and "code" in self.fields:  # a linter's finding
            return False
        if kind in ("recap", "totals"):
            return "test" in self.fields
        if kind == "line" and "test" in self.fields:  # Go announces a test
            return False
        if kind == "failure" or self._traced:
            return True
        if "level" in self.fields:
            return str(self.fields["level"]).lower() in FAILING
        return bool(_ALARMING.search(self._lines[0], 0, LOOKED_AT_CHARS))

    def causes(self) -> list[str]:
        """The few later lines that say what went wrong, and where."""
        later = [line[:LOOKED_AT_CHARS] for line in self._lines[1:]]
        # Rust says where it panicked, and on the next line why.
        pairs = pairwise([self._lines[0], *later])
        explaining = [
            b for a, b in pairs if _EXPLAINS.match(b) or " panicked at " in a or _HEADING.match(a)
        ]
        exceptions = [line for line in later if _EXCEPTION.match(line) and not _HEADING.match(line)]
        if exceptions and not any(line.startswith("E ") for line in explaining):
            return exceptions[-1:]  # in a chain, Python and Java both end on the one to read
        if (
            not explaining
            and self.fields["kind"] == "failure"
            and self._rule is not NUMBERED_REPORT
        ):
            return [line for line in later if re.search(r"\w", line)][:1]
        return explaining if len(explaining) <= 4 else [*explaining[:2], explaining[-1]]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
