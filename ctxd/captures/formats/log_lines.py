"""What one line of a log, a build or a test run says about itself."""

import re
from typing import Any, NamedTuple

from ctxd.captures.formats.log_levels import Stamp, read_stamp, unstamped_level

LOOKED_AT_CHARS = 400  # of a line; keeps every pattern here cheap on any input

_CODE = re.compile(r"^([A-Z]{1,5}\d{3,5})\b|\[(-W[\w=+-]+|[a-z][\w-]+)\]$")
_PAIR = re.compile(r'(?<!\S)([A-Za-z_][\w.]{0,30})=(?:"([^"]*)"|(\S*))')
_STATUSES = {
    "passed": ("PASSED", "PASS", "XPASS", "ok", "✓", "✔", "√", "Passed"),
    "failed": ("FAILED", "FAIL", "not ok", "✕", "✖", "✗", "×"),
    "error": ("ERROR",),
    "skipped": (
        "SKIPPED",
        "SKIP",
        "XFAIL",
        "skipped",
        "ignored",
        "expected failure",
        "↓",
        "○",
        "Skipped",
    ),
}
_STATUS_OF = {word: status for status, words in _STATUSES.items() for word in words}


class Rule(NamedTuple):
    kind: str
    start: re.Pattern[str]
    end: re.Pattern[str] | None  # a report takes in every line before its end, whatever it says


def _rule(kind: str, start: str, end: str = "") -> Rule:
    return Rule(kind, re.compile(start), re.compile(f"{end}") if end else None)


_FILE = r"(?P<file>(?:[A-Za-z]:)?[^\s:(./\\]*+[./\\][^\s:(]++)"
_SEVERITY = r"(?:fatal )?(?P<level>error|warning|note)"
_DURATION = r"(?: \([\d.]+ ?m?s\)| \d+ms)?"
_MSBUILD_NODE = r"\s*+(?:\d+(?::\d+)?>)?"
_TOTALS = "|".join(
    (
        r"\s*\d+ (?:passing|failing|pending)(?: \(\w+\))?$",  # Mocha
        r"\s*(?:Test Files|Test Suites:|Tests:?|Errors) +\d+ (?:failed|passed|skipped|todo|error)",
        r"\s*\d+ (?:Warning|Error)\(s\)$|Build (?:FAILED\.|succeeded\b|failed with)",  # MSBuild
        r"(?:Passed|Failed)! +- Failed:|Test summary: ",  # dotnet test
        r"FAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$",  # a package in Go
        r"(?:=+ )?\d+ (?:failed|passed|skipped|errors?)\b.* in [\d.]+s",  # pytest
        r"Ran \d+ tests? in |FAILED \(\w+=|test result: ",  # unittest, cargo
        r"[#ℹ] (?:tests|pass|fail) +\d+$|\d+ examples?, \d+ failure",  # TAP, RSpec
    )
)
# Mocha and RSpec number their failures. Only the lines around tell those from any other list.
NUMBERED_RESULT = _rule("test", r" +\d+\) (?P<test>.+)")
NUMBERED_REPORT = _rule("failure", r" {1,2}\d+\) (?P<test>.+)", r" {1,2}\d+\) |Finished in ")
_RULES = (
    _rule("totals", _TOTALS),
    # The report of one failed test: pytest, unittest, cargo, Jest, Vitest, dotnet test.
    _rule("failure", r"_+ (?P<test>[^_ ].*?) _+$", r"_+ [^_ ].* _+$|={3,} .* ={3,}$"),
    _rule("failure", r"(?:FAIL|ERROR): (?P<test>\w+ \([\w.]+\).*)", r"={70}$|Ran \d+ test"),
    _rule("failure", r"---- (?P<test>\S+) stdout ----$", r"---- \S+ stdout|failures:$"),
    _rule("line", r"\s*● Console$|\s*✖ (?:failing tests:|\d+ problems? )"),
    _rule("failure", r"\s*● (?P<test>.+)", r"\s*● |\s?(?:PASS|FAIL) |Test Suites:"),
    _rule("failure", r" ?FAIL  (?P<test>.+? > .+|.+?(?= \[ ))", r" ?FAIL  |⎯⎯| Test Files "),
    _rule("failure", r"⎯+ (?P<test>(?:Un[a-z]+|Startup) [A-Z][a-z]+[^s ]) ⎯", r"⎯⎯| Test Files "),
    _rule(
        "failure",
        r"  Failed (?P<test>\S.*) \[[<\d][\w .]*\]$",
        r"  (?:Failed|Passed|Skipped) \S|Failed! |Test Run |Total tests:",
    ),
    # The result of one test: pytest, unittest and cargo, Go, TAP, the JavaScript runners.
    _rule("test", r"(?P<test>\S+::.+?) (?P<status>X?PASS|PASSED|FAILED|ERROR|SKIPPED|XFAIL)\b"),
    _rule("test", r"\[gw\d+\] \[.{4}\] (?P<status>PASSED|FAILED|ERROR|SKIPPED) (?P<test>.*\S)"),
    _rule(
        "test",
        r"(?:test )?(?P<test>\S.*?) \.\.\. "
        r"(?P<status>ok|FAILED|FAIL|ERROR|skipped|ignored|expected failure)\b",
    ),
    _rule("test", r"\s*--- (?P<status>PASS|FAIL|SKIP): (?P<test>\S+)"),
    _rule("line", r"=== (?:RUN|PAUSE|CONT|NAME) +(?P<test>\S+)"),
    _rule("line", r"\s*[✓↓❯] \S.* \(\d+ tests?\b"),  # a whole file, in Vitest
    _rule("test", r"\s*(?P<status>ok|not ok) \d+ (?:- )?(?P<test>.*)"),
    _rule("test", rf"\s*(?P<status>[✓✔√✕✖✗×↓○]) (?P<test>.+?){_DURATION}$"),
    _rule("test", r"  (?P<status>Passed|Skipped) (?P<test>\S.*) \[[<\d][\w .]*\]$"),
    _rule("recap", r"⎯{4}"),  # Vitest's rulers and headings
    _rule("recap", r"(?:FAILED|ERROR) (?P<test>\S+::.+?)(?: - (?P<cause>.*))?$"),
    # Compilers and linters: GCC and its imitators, MSBuild, Go, rustc, a bare location.
    _rule(
        "diagnostic",
        rf"{_FILE}(?::|\()(?P<file_line>\d{{1,9}})(?:[:,]\d+)?\)?(?::| -) {_SEVERITY}"
        r"(?: (?P<code>[A-Z]+\d+))?: (?P<message>.*)",
    ),
    _rule(
        "diagnostic",
        r"(?=.*: )"
        rf"{_MSBUILD_NODE}(?P<file>\S.*?)(?:\((?P<file_line>\d{{1,9}})[\d,-]*\) ?| ): {_SEVERITY}"
        r" (?P<code>[A-Z]+\d+)?: (?P<message>.*)",
    ),
    _rule("diagnostic", r"(?:vet: )?(?P<file>\S+\.go):(?P<file_line>\d{1,9}):\d+: (?P<message>.*)"),
    _rule("diagnostic", rf"{_SEVERITY}(?:\[(?P<code>[\w-]+)\])?: (?P<message>.*)"),
    _rule("line", rf"{_FILE}:(?P<file_line>\d{{1,9}}):(?:\d+:)?\s*(?P<message>.*)"),
    _rule("line", r"(?P<code>[A-Z]{1,5}\d{3,4}) (?P<message>.*)"),
)


class Reading(NamedTuple):
    fields: dict[str, Any]
    rule: Rule | None


def read_line(line: str, numbered: Rule | None = None) -> Reading:
    head = line[:LOOKED_AT_CHARS].replace("\N{NO-BREAK SPACE}", " ").rstrip()  # as pasted
    if stamp := read_stamp(head):
        return Reading(_entry(line, stamp), None)
    for rule in (numbered, *_RULES) if numbered else _RULES:
        if match := rule.start.match(head):
            return Reading(_captured(rule, match, line), rule)
    level = unstamped_level(head)
    return Reading(_entry(line, Stamp("", level, 0)) if level else {"kind": "line"}, None)


def is_report(line: str) -> bool:
    """Whether a compiler or a test runner wrote it."""
    rule = read_line(line).rule
    return rule is not None and rule.kind in ("diagnostic", "test")


def _captured(rule: Rule, match: re.Match[str], line: str) -> dict[str, Any]:
    found = {name: value for name, value in match.groupdict().items() if value is not None}
    fields: dict[str, Any] = {"kind": rule.kind, **found}
    if rule.kind == "diagnostic":
        fields.setdefault("level", "error")  # Go has no warnings
    if rule is NUMBERED_RESULT:
        fields["status"] = "FAIL"
    if "status" in fields:
        fields["status"] = _STATUS_OF[fields["status"]]
    if "file_line" in fields:
        fields["file_line"] = int(fields["file_line"])
    if "message" in fields:
        fields["message"] = line[match.start("message") :]
        if not fields.get("code") and (code := _CODE.search(match["message"])):
            fields["code"] = code[1] or code[2]
    return fields


def _entry(line: str, stamp: Stamp) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": "entry"}
    if stamp.time:
        fields["time"] = stamp.time
    if stamp.level:
        fields["level"] = stamp.level
    message = line[stamp.end :]
    fields["message"] = message.strip()
    for name, quoted, bare in _PAIR.findall(message[:2000]) if "=" in message else ():
        fields.setdefault(name, quoted or bare)
    return fields
