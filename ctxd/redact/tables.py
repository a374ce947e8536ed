"""Secrets whose name is a column's: in CSV, Markdown tables and SQL's INSERT."""

import re
from collections.abc import Callable, Generator, Iterator

from ctxd.redact.literals import Literal, judge
from ctxd.redact.names import Meaning, meaning_of
from ctxd.redact.page import Finding, Page
from ctxd.redact.scanning import Rare
from ctxd.redact.verdicts import meaning_of_pass_column

_DELIMITED = re.compile(r"\.(?:csv|tsv|psv|tab)$|^$")
_DELIMITERS = (b",", b";", b"\t", b"|")
_TITLE_ROWS = 5
_RULE = Rare(r"\n *\|? *:?---*:? *[|+][-|+: ]*\n")
# A header in the middle of some output, such as a diff.
_HEADER = Rare(
    r"(?m)(?:[\w\"][,;\t]\"?\w*(?:password|passwd|secret|token|api_?key)\"?(?:[,;\t]\"?\w+\"?)*|password(?:,\w+)+)$"
)
_LOGIN = re.compile(r"\b(?:log-?[io]ns?|accounts?|credentials?|creds|access)\b", re.IGNORECASE)
_USER_FIRST = re.compile(rb"[\w.@\\-]{1,60}+`?(?: / |[/:])`?")
_INSERT = Rare(r"""insert into [\w.`"]+\s*\([\w\s,`"]*\)\s*values\s*\(""")
_SQL_VALUE = re.compile(
    rb"\s*+(?:\w*\(?'((?:[^'\n]|'')*+)'[^,()]*+(?:\)(?=\s*,\s*[^\s(]))?|[^,()']*+(?:\(\))?)"
)
_NEXT_TUPLE = re.compile(rb"\){1,2}\s*+,\s*+\(")


def find(page: Page) -> Iterator[Finding]:
    if _DELIMITED.search(page.path):
        yield from _in_delimited(page)
    if not page.is_parsed:
        yield from _below_headers(page)
    for rule in page.scan(_RULE):
        header = page.line_start(rule.start(), 400), rule.start()
        yield from _in_rows(page, _columns(page, *header, b"|"), rule.end(), b"|")
        names = (cell.text for cell in _cells(page, *header, b"|"))
        logins = [Meaning.NEARBY if _LOGIN.search(name) else Meaning.NOTHING for name in names]
        yield from _in_rows(page, logins, rule.end(), b"|", judge=_after_user_name)
    for insert in page.scan(_INSERT, lower=True):
        columns = insert[0].split(b"(")[1].split(b")")[0].decode().split(",")
        yield from _in_tuples(page, [meaning_of(name[:80]) for name in columns], insert.end())


def _in_delimited(page: Page) -> Iterator[Finding]:
    start = 0
    for _ in range(_TITLE_ROWS if page.path else 1):
        end = page.line_end(start, 4096)
        delimiter = max(_DELIMITERS, key=page.data[start:end].count)
        if len(columns := _columns(page, start, end, delimiter)) > 1:
            yield from _in_rows(page, columns, end + 1, delimiter, to_the_end=bool(page.path))
            if any(columns):
                return
        start = end + 1


def _below_headers(page: Page) -> Iterator[Finding]:
    done = 0
    for names in page.scan(_HEADER, lower=True):
        start, end = page.line_start(names.start(), 400), names.end()
        if start >= done:
            delimiter = max(_DELIMITERS[:3], key=names[0].count)
            columns = _columns(page, start, end, delimiter)
            done = yield from _in_rows(page, columns, end + 1, delimiter)


def _columns(page: Page, start: int, end: int, delimiter: bytes) -> list[Meaning]:
    names = [cell.text for cell in _cells(page, start, end, delimiter)]
    return [_meaning(name, page.data[start:end]) for name in names]


def _meaning(name: str, header: bytes) -> Meaning:
    if name.lower() == "pass":
        return meaning_of_pass_column(header)
    return meaning_of(name) if len(name) < 40 and ": " not in name else Meaning.NOTHING


def _in_rows(
    page: Page,
    columns: list[Meaning],
    start: int,
    delimiter: bytes,
    to_the_end: bool = False,
    judge: Callable[[Page, Literal, Meaning], Finding | None] = judge,
) -> Generator[Finding, None, int]:
    """Returns where the table ends."""
    while any(columns) and start < len(page.data):
        end = page.line_end(start, len(page.data))
        cells = list(_cells(page, start, end, delimiter))
        is_rule = page.data[start:end].strip(b"-|+: ") == b""
        if not to_the_end and (len(cells) != len(columns) or is_rule):
            break
        found = (judge(page, cell, meaning) for cell, meaning in zip(cells, columns, strict=False))
        yield from filter(None, found)
        start = end + 1
    return start


def _after_user_name(page: Page, cell: Literal, meaning: Meaning) -> Finding | None:
    """In a cell that reads `user / password`."""
    user = _USER_FIRST.match(page.data, cell.start, cell.end)
    rest = user and cell._replace(start=user.end(), text=page.text(user.end(), cell.end))
    return judge(page, rest, meaning)


def _cells(page: Page, start: int, end: int, delimiter: bytes) -> Iterator[Literal]:
    cell = re.compile(rb' *+(?:"[^"]*+")*+[^%s]*+' % delimiter)
    while start <= end and (match := cell.match(page.data, start, end)):
        value = match[0].strip(b" \r\"'`*")
        first = start + match[0].find(value)
        yield Literal(first, first + len(value), value.decode(errors="replace"), True, match.end())
        start = match.end() + 1


def _in_tuples(page: Page, columns: list[Meaning], offset: int) -> Iterator[Finding]:
    column = 0
    while column < len(columns):
        value = _SQL_VALUE.match(page.data, offset, offset + 4096)
        if not value:
            return
        if value[1]:
            literal = Literal(*value.span(1), page.text(*value.span(1)), True, value.end())
            if found := judge(page, literal, columns[column]):
                yield found
        if next_tuple := _NEXT_TUPLE.match(page.data, value.end()):
            column, offset = 0, next_tuple.end()
        elif page.data.startswith(b",", value.end()):
            column, offset = column + 1, value.end() + 1
        else:
            return
