"""Values that some syntax binds to a telling name.

A secret is three things at once: a name that means one (`names`), a syntax that gives the name a
value (here), and a value that is neither a placeholder nor a caption (`values`). The syntaxes are
not sorted by language, because any of them turns up inside the strings and comments of any other.
"""

import re
from collections.abc import Iterator

from ctxd.redact import mappings, prose
from ctxd.redact.literals import (
    Literal,
    arguments_at,
    generated_at,
    judge,
    literal_at,
    quoted_at,
    wrapped_at,
)
from ctxd.redact.names import Meaning, cue_pattern, meaning_of
from ctxd.redact.page import Finding, Page
from ctxd.redact.prefixes import is_prefix
from ctxd.redact.randomness import is_random
from ctxd.redact.scanning import scanner
from ctxd.redact.verdicts import meaning_of_pass
from ctxd.redact.vocabulary import EVERYDAY_WORDS

Link = re.Match[bytes]  # the syntax between a name and its value

_CUE = scanner(cue_pattern())
_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_-"
# A setting's name may go on past a dot, as in `account.key.corp`; elsewhere a dot ends a name.
_NAME_REST = re.compile(
    rb"""[\w-]{0,60}+(?:\.[a-z][\w.-]{0,60}+(?= ?=[^=]|["'][,:] ?["']|</name>))?"""
)
_NAME_CLOSES = rb"(?:\\{0,3}[\"'`]|&quot;)?+"

# Each of these ends where the value starts.
_ASSIGNMENT = re.compile(
    _NAME_CLOSES
    + rb"""
    [\])*_]{0,2}+
    (?: \??:[ ]?[\w&*.<>\[\]|?' ;]{1,40}?[ ](?==) | :[ ]?\w+(?==[^=\s])  # a declared type
      | \[\w*\] | [ ]{1,40}+(?:As[ ])?\w+(?=[ ]=[ ])
    )?
    [ \t]{0,40}+
    (?: ={1,3}>? | !==? | [:?+]= | \|\|= | \?\?= | <- | -> | :-(?=\S) | :(?![:/])
      | \xef\xbc\x9a                                              # the colon of Chinese
      | %3[Dd]                                                    # in an encoded address
    )
    (?:\*\*(?=\s))? [ \t]{0,40}+
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(
    _NAME_CLOSES
    + rb"""
    (?: (?:[ ][\w:-]+="[^"\n]{0,60}"){0,3}? (?:\s{1,40}(?:value|content|default\w*)=|>\s{0,40}+)
      | </\w+>\s{0,40}<\w+>                                   # <key>name</key><string>
    ) (?:<value>|<!\[CDATA\[)?
    | """
    + _NAME_CLOSES
    + rb"""
    (?: ,?\s{1,40} | [ ]\{[^{}]{0,160}?\s | ,[^()\n]{0,60}? )  # a record of name and value
    \\?["']?(?i:value|default|fallback)\\?["']?[ ]{0,20}[:=][ ]?
    """,
    re.VERBOSE,
)
_ARGUMENT = re.compile(
    rb"""
      (?:\\?["'`])?\)?[ ]?,\s{0,40}+ | ["'][ ]to[ ]           # set("name", value)
    | ["']?[\])]{0,2}+\s{0,40}+(?:\|\||\?\?|\?:|or\b|//|\{)\s{0,40}+     # a fallback
    | ["']?\)?\s{0,40}+\.(?:unwrap_or|or_?[eE]lse|getOrElse|[eE]quals|default)\w*\((?:\|\w*\|[ ])?
    | \(\s{0,40}+                                             # setPassword(value)
    """,
    re.VERBOSE,
)
_SPACE = re.compile(rb"(?: \\\n)?[ \t]{1,40}+|\n[ ]{0,40}+- ")  # the latter in a list of arguments
_FALLBACK = re.compile(
    rb"""[^\n;,]{1,120}?(?: (?:else|or|\|\||\?\?|\?:) |\(default=|[oO]rElse\(|_or\()(?=["'])"""
)
_BLOCK = re.compile(rb"(?P<opening>[|>][-+]?|\"\"\"|\'{3}|<<[~-]?['\"]?\w+['\"]?|`)?\n[ \t]{0,80}+")

# What comes before a name, or is the name, and so decides whether a link binds.
_ADDRESS = re.compile(rb"[au]rn:[\w:-]*$")
_DIRECTIVE = re.compile(rb"\b(?:env|setenv|setx?|set -\w+|define|login \S+|machine \S+) +$|^\s*$")
_EARLIER_ITEM = re.compile(rb"""["'], ?["']$""")
_EARLIER_TARGETS = re.compile(rb"\s*(?:[\w.]+, ?)+$")
_SETTER = re.compile(rb"set|with|use|(?:client|api)?_?(?:password|secret|key|token)$")
_TAKES_KEY_AND_VALUE = re.compile(
    rb"(?:env|get|put|set|def|fetch|add|string|fill|type|param|option|with|insert|header|conf|prop)"
    rb"\w*(?<!s) ?\(\s*.[\w.:#]*$|\.of\("
)

# How far a value goes.
_SCHEME = re.compile(r"(?:bearer|basic|token|bot|api-?key|key|digest|ssws|oauth) +", re.IGNORECASE)
_BLOCK_ROW = re.compile(rb"[^\s:]{4,4096}+(?:(?: [a-z]{2,12}){3,23})?(?=[ \t]*(?:\n|$))")
_NEXT_ROW = re.compile(rb"\n[ \t]{1,80}+([\w+/=]{4,4096}+)(?=\n|$)")
_LIST = re.compile(rb"[(\[]\s{0,80}+")
_NEXT_ITEM = re.compile(rb",(?: {1,8}+(?:#|//) [^\n]{0,120}+)?\s{0,80}+")
_CONTINUED = re.compile(rb"[ \t]{0,8}+[+./\\]?\s{0,80}+\+?[ ]?")
_MORE_WORDS = re.compile(rb"(?: [a-z]{2,12}){2,23}(?=\n|$)")


def find(page: Page) -> Iterator[Finding]:
    done = 0
    for cue in _CUE.finditer(page.lower):
        start, end = cue.span()
        if end <= done:
            continue
        head = page.lower[max(done, start - 60) : start]
        start -= len(head) - len(head.rstrip(_NAME_BYTES))
        done = end = page.skip(_NAME_REST, end)
        name = page.text(start, end)
        is_pass = name.lower() == "pass"
        meaning = meaning_of_pass(page, start, end) if is_pass else meaning_of(name)
        if meaning and not _is_noise(page, name, start, end):
            bound = _bound(page, start, end, meaning)
            for found in bound or prose.around(page, start, end, meaning):
                if not is_prefix(page, found.start):
                    yield found
                    done = max(done, found.end)


def _is_noise(page: Page, name: str, start: int, end: int) -> bool:
    """Short cues turn up in base64 by chance, and long ones in addresses: `arn:...:secret:db`."""
    is_in_address = page.data.startswith(b":", end) and _ADDRESS.search(page.before(start))
    is_in_base64 = page.data.startswith(b"+", end) or (len(name) >= 16 and is_random(name))
    return bool(is_in_address) or is_in_base64


def _bound(page: Page, start: int, end: int, meaning: Meaning) -> list[Finding]:
    """The secret that is bound to the name between two offsets, in one or more pieces."""
    if link := _MARKUP.match(page.data, end) or _ASSIGNMENT.match(page.data, end):
        return _assigned(page, start, link, meaning)
    if link := _ARGUMENT.match(page.data, end):
        return _passed(page, start, link, meaning)
    if link := _SPACE.match(page.data, end):
        return _following(page, start, link, meaning)
    return []


def _passed(page: Page, name_start: int, link: Link, meaning: Meaning) -> list[Finding]:
    """Unless the call plainly sets the secret, the string may be a prompt or the next name."""
    name = page.lower[name_start : link.start()]
    unsure = Meaning.LIKELY if meaning > Meaning.TOKEN else Meaning.NEARBY
    if link[0].startswith(b"("):
        *others, last = arguments_at(page, link.end()) or [None]
        is_setter = _SETTER.match(name) and not others
        return _pieces(page, last, meaning if is_setter else unsure)
    is_key = name.startswith(b"--") or _TAKES_KEY_AND_VALUE.search(page.before(name_start))
    literal = wrapped_at(page, link.end())
    if b"," in link[0] and literal and page.data.startswith(b":", literal.after):
        return []  # the next key of a mapping
    if b"," in link[0] and not is_key:
        is_last = literal and page.data.startswith((b")", b"\n"), literal.after)
        is_in_list = _EARLIER_ITEM.search(page.before(name_start, 4))
        meaning = unsure if is_last and not is_in_list else Meaning.NEARBY
    return _pieces(page, literal, meaning)


def _following(page: Page, name_start: int, link: Link, meaning: Meaning) -> list[Finding]:
    """A space binds a value to a flag or a directive, and a quoted one to a keyword."""
    name = page.text(name_start, link.start()).lower()
    is_flag = name.startswith("-")
    is_keyword = meaning is Meaning.PASSWORD and name not in EVERYDAY_WORDS
    is_quoted = page.data.startswith((b'"', b"'"), link.end())
    is_directive = name not in EVERYDAY_WORDS and _DIRECTIVE.search(page.before(name_start))
    if is_flag or is_directive or (is_keyword and is_quoted):
        return _pieces(page, literal_at(page, link.end()), meaning, is_delimited=is_flag)
    if is_keyword:  # in Markdown, backquotes hold names as often as values
        return _pieces(page, quoted_at(page, link.end()), Meaning.LIKELY)
    return []


def _assigned(page: Page, name_start: int, link: Link, meaning: Meaning) -> list[Finding]:
    offset = link.end()
    if (block := _BLOCK.match(page.data, offset)) and (rows := _rows(page, block, meaning)):
        return rows
    is_plural = page.lower.endswith(b"s", 0, link.start())
    if is_plural and (entries := mappings.values(page, offset, Meaning.NEARBY)):
        return entries
    if items := _items(page, offset, meaning):
        return items
    literal = wrapped_at(page, offset) or _bare(page, name_start, link)
    if link[0].startswith(b" ") and (earlier := _EARLIER_TARGETS.match(page.before(name_start))):
        values = arguments_at(page, offset)[earlier[0].count(b",") :]  # user, password = ...
        literal = values[0] if values else literal
    elif fallback := _FALLBACK.match(page.data, offset):
        literal = literal if literal and literal.is_quoted else quoted_at(page, fallback.end())
    elif literal and not literal.is_quoted:
        is_phrase = page.lower.endswith((b"phrase", b"mnemonic"), 0, link.start())
        if is_phrase or page.is_settings:
            end = page.skip(_MORE_WORDS, literal.end)
            literal = literal._replace(end=end, text=page.text(literal.start, end))
    return _pieces(page, literal, meaning, is_delimited=link[0] == b"=")


def _bare(page: Page, name_start: int, link: Link) -> Literal | None:
    """In `NAME==x` and `NAME=>x`, it is the value that starts with a symbol."""
    is_tight = link[0].startswith(b"=") and b" " not in link[0]
    is_variable = is_tight and page.data[name_start : link.start()].isupper()
    offset = link.start() + 1 if is_tight else link.end()
    return generated_at(page, offset, page.is_settings or is_variable) or literal_at(
        page, link.end()
    )


def _rows(page: Page, block: Link, meaning: Meaning) -> list[Finding]:
    """A value on the lines below its name."""
    offset = block.end()
    row = _BLOCK_ROW.match(page.data, offset)
    if not row or quoted_at(page, offset):
        return []
    is_quoted = bool(block["opening"])
    is_indented = page.data[offset - 1] != ord("\n")
    literal = Literal(*row.span(), page.text(*row.span()), is_quoted, row.end())
    first = judge(page, literal, meaning if is_quoted or is_indented else Meaning.TOKEN)
    if not first:
        return []
    end = row.end()
    while row := _NEXT_ROW.match(page.data, end):
        end = row.end()
    return [first._replace(end=end)]


def _items(page: Page, offset: int, meaning: Meaning) -> list[Finding]:
    """A list that starts with a secret, such as keys in rotation, goes on with more."""
    found: list[Finding] = []
    link = _LIST.match(page.data, offset)
    while link and (literal := quoted_at(page, link.end())):
        found += _pieces(page, literal, meaning)
        link = _NEXT_ITEM.match(page.data, literal.after) if found else None
    return found


def _pieces(
    page: Page, literal: Literal | None, meaning: Meaning, is_delimited: bool = False
) -> list[Finding]:
    """The value without a leading `Bearer`, and the strings that are joined on to it."""
    if literal and (scheme := _SCHEME.match(page.text(literal.start, literal.start + 12))):
        literal, meaning = literal_at(page, literal.start + scheme.end()), Meaning.TOKEN
    first = judge(page, literal, meaning, is_delimited)
    if not literal or not first:
        return []
    pieces = [first]
    while literal.is_quoted:
        literal = quoted_at(page, page.skip(_CONTINUED, literal.after))
        if not literal or not (piece := judge(page, literal, Meaning.TOKEN)):
            break
        pieces.append(piece)
    return pieces
