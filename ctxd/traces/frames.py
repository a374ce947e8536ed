"""Reading stack traces as runtimes, test runners, debuggers and sanitizers print them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

KNOWN = "Python, Node, Go, the JVM, Rust, Ruby, PHP, .NET, gdb, lldb, Valgrind and the sanitizers"
LONGEST_ROW = 600  # no frame is longer, and the limit keeps matching quick

_COLOUR = re.compile(r"\x1b\[[\d;]*m|\0")
_LINE = r"(?P<line>\d{1,9})"
_AT = r"^(?>.*?\bat )"  # after whatever a log puts first
_PYTHON = re.compile(rf'File "(?P<path>[^"]+)", line {_LINE}(?:, in (?P<name>\S+))?')
_PYTEST = re.compile(rf"^(?P<path>\S+\.py):{_LINE}:(?: in (?P<name>\S+)| \w+| ?)$")
_IPYTHON = re.compile(  # before version 8, the line follows below, behind an arrow
    rf"^\s*(?:File )?(?P<path>[^\s\"][^\"]*?\.py)(?::{_LINE},)? in (?P<name>[\w.<>]+)(?:\(|$)"
)
_ARROW = re.compile(rf"\s*-+> *{_LINE}\b")
_JVM = re.compile(
    rf"{_AT}(?:[\w.@-]*/)*(?P<package>(?:[\w$]+\.)*)[\w$]+\.(?P<name>[\w$<>-]+)"
    rf"\((?P<path>[\w$]+\.\w+):{_LINE}\)"
)
_NODE = re.compile(
    rf"{_AT}(?:async )?(?:new )?(?P<name>[^\s(]+)(?: \[as \S+)? \((?P<path>.+?):{_LINE}:\d+\)"
)
# Node's anonymous functions, Rust's frames and panics, and Vitest.
_NAMELESS = re.compile(
    r"^(?:\s*at (?:async )?|(?>.*?panicked at )(?>'.*', )?|\s*❯ (?:\S+ )?)"
    rf"(?P<path>[^(]+?\.[a-z]+):{_LINE}:\d+"
)
_GO = re.compile(rf"^\s+(?P<path>\S.*\.go):{_LINE}(?: \+0x\w+.*)?$")
_RUBY = re.compile(
    rf"(?:^[\s#]*(?:(?:\d+: )?from )?|\s)(?P<path>\S+\.(?:rb|rake|ru|erb)):{_LINE}"
    r":in [`'](?:[^']* in )?(?P<name>[^']*)'"
)
# A PHP frame names the function that is called there, not the one that it is in.
_PHP = re.compile(
    rf"(?:#\d+ |\b(?:in|at) |^\s*(?:\d+ +)?)(?P<path>\S+\.php)(?:\(|:| on line ){_LINE}"
    r"(?:\):|\)?$|\)?\s+(?:Stack|\[stack)|\)\s)"
)
# "at", "in" and "line" are translated. Without debug symbols, there is no file.
_DOTNET = re.compile(
    r"^\s+\w+ (?P<name>[\w.+<>`|$]+\.[\w<>|$]+)(?:\[[\w,]+\])?\([^():]*\)"
    rf"(?:\+MoveNext\(\))?(?: \w+ (?P<path>.+\.(?:cs|cshtml|razor)):\w+ {_LINE}\.?)?$"
)
_C_FILE = rf"(?P<path>[^\s(]+\.(?:c|cc|cpp|cxx|h|hh|hpp|hxx|inl|m|mm|swift|rs)):{_LINE}"
_NATIVE = re.compile(  # gdb, lldb, the sanitizers and Valgrind
    r"(?:#\d+:? +(?:0x\w+ (?:in |\S+`)?)?|\b(?:at|by) 0x\w+: )"
    rf"(?P<name>.+?) (?:at |\()?{_C_FILE}"
)
_NAME_ABOVE = re.compile(r"\s*\d+: +(?:0x\w+ - )?(.+?)(?:::h[0-9a-f]{16})?$|(\S+)\(.*\)$")
_UNNAMED = re.compile(r"<.*>|\{.*\}|func\d+|\d+|")


class Frame(NamedTuple):
    path: str  # as it was printed, with "/"
    line: int  # 0 where the trace gives none
    name: str  # of the function; empty where the trace gives none


def has_stack_trace(text: str) -> bool:
    return bool(read_frames(text))


def plain(text: str) -> str:
    """Without what pasting from a terminal or a browser adds."""
    return _COLOUR.sub("", text).replace("\N{NO-BREAK SPACE}", " ")


def read_frames(text: str) -> list[Frame]:
    """The innermost first."""
    rows = [row[:LONGEST_ROW].rstrip() for row in plain(text).splitlines()]
    inward: list[Frame] = []
    outward: list[Frame] = []
    for above, row in pairwise(["", *rows]):
        if found := _PYTHON.search(row) or _PYTEST.search(row):
            inward.append(_frame(found["path"], found["line"], found["name"] or ""))
        elif ".py" in row and (found := _IPYTHON.match(row)):
            inward.append(_frame(found["path"], found["line"] or "0", found["name"]))
        elif inward and not inward[-1].line and (found := _ARROW.match(row)):
            inward[-1] = inward[-1]._replace(line=int(found["line"]))
        else:
            outward += _other_frames(above, row)
    return outward + inward[::-1]


def _other_frames(above: str, row: str) -> Iterator[Frame]:
    if found := _DOTNET.match(row):
        yield from _dotnet_frame(found)
    elif ":" not in row:
        return
    elif found := _RUBY.search(row):
        name = found["name"].replace("#", ".")
        yield _frame(found["path"], found["line"], "" if "<" in name else name)
    elif found := _PHP.search(row):
        yield _frame(found["path"], found["line"], "")
    elif found := _NATIVE.search(row):
        name = re.sub(r"\(anonymous namespace\)|<[^()]*>", "", found["name"]).partition("(")[0]
        name = "" if "operator" in name else "".join(name.split()[-1:])
        yield _frame(found["path"], found["line"], name)
    elif found := _JVM.search(row):
        path = found["package"].replace(".", "/") + found["path"]
        yield _frame(path, found["line"], re.sub(r"^lambda\$|\$.*", "", found["name"]))
    elif found := _NODE.search(row):
        yield _frame(found["path"], found["line"], found["name"])
    elif found := _NAMELESS.search(row) or _GO.search(row):
        named = _NAME_ABOVE.match(above)
        yield _frame(found["path"], found["line"], (named[1] or named[2]) if named else "")


def _dotnet_frame(found: re.Match[str]) -> Iterator[Frame]:
    """An async method or a lambda runs in a made-up class or method, named <LikeThis>."""
    written, _, made_up = found["name"].replace("..ctor", ".<ctor>").partition("<")
    steps = re.findall(r"(?<![`\w])\w+", written)
    if inner := re.findall(r"(?:^|<)(\w+)>", made_up)[:1]:
        steps += steps[-1:] if inner == ["ctor"] else inner
    if found["path"]:
        yield _frame(found["path"], found["line"], "" if "$" in made_up else "".join(steps[-1:]))
    elif len(steps) > 2 and steps[0][0].isupper() and found[0].lstrip().startswith("at "):
        yield Frame(f"{steps[-2]}.cs", 0, steps[-1])


def _frame(path: str, line: str, qualified_name: str) -> Frame:
    name = re.split(r"\.|::", qualified_name.replace("[...]", ""))[-1]
    path = unquote(path) if path.startswith("file:") else path
    path = path.replace("\\", "/").replace("/./", "/").removeprefix("./")
    return Frame(path, int(line), "" if _UNNAMED.fullmatch(name) else name)
