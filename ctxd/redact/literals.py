"""Reads the value that starts at an offset, whatever the language."""

import re
from typing import NamedTuple

from ctxd.redact.names import Meaning
from ctxd.redact.page import Finding, Page
from ctxd.redact.randomness import is_generated_key, is_readable, is_scrambled, is_wordy
from ctxd.redact.values import is_made_up, is_secret

_OPENING_QUOTE = rb"(?:[bBrRuUfFLN@]{0,2}|u8|r#|\$)(?P<quote>\"\"\"|'''|\\{0,3}[\"'`]|&quot;)"
_QUOTED = re.compile(
    _OPENING_QUOTE + rb"(?P<value>(?:(?!(?P=quote))(?:\\.|[^\n])){0,4096}+)(?P=quote)"
)
# A long base64 value, or else up to 120 bytes of anything but spaces, quotes and angle brackets.
# Reading a bare word stops at 120 bytes, so that a line full of cues stays cheap.
_BARE = re.compile(
    rb"""(?: [!\#-&(-;=?-\[\]-_a-~] | \\(?![nrt"'])
           | [\xc3-\xd4][\x80-\xbf]                  # a Latin, Greek or Cyrillic letter
    ){1,120}+""",
    re.VERBOSE,
)
_REST_OF_WORD = re.compile(rb"""[^\s"'<]*""")
_NEXT_FIELD = re.compile(rb"[&;,|][\w .-]{1,40}[=:]|&amp;|%26\w{1,40}%3[Dd]|[;,.:)\]}]+$")
_EXPRESSION = re.compile(
    r"^[\w$@.:?!&*>-]*[(\[{]|^!*[A-Za-z_$@][\w$]*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+"
)
_VALUE_ENDS = re.compile(rb"[ \t]*+(?:$|[\n\r#;&\"'`<|\\]|//|-|\}|[\w.]+=)|[,)}\]]|\.?(?:\n|$)")
_REST_OF_ARGUMENT = re.compile(
    rb"""(?: [^,()\[\]"'] | \([^()]{0,80}\) | \[[^\[\]]{0,80}\] | "[^"\n]{0,80}" | '[^'\n]{0,80}'
    ){0,160}+ ,\s{0,80}+""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(rb"""(?!\w?\\*["'`])[!-~]{10,256}+(?=[ \t]*+(?:\n|$)| +\#)""")
_FIELD_OR_CLOSER = re.compile(
    r"""[&;,](?P<name>[A-Za-z][a-z_]{2,}\w*)=[\w./%:+-]*+(?:[&;,]|$) | %26\w+%3[Dd] | &quot;
    | \\[nr] | [,:]"\w+": | ["'](?:[,:]\\*["']|[,;)}\]]*$) | </(?:[\w:.-]{2,}|[abip])>""",
    re.VERBOSE,
)
_CODE = re.compile(
    r"[A-Za-z_$][\w$]*(?:(?:\.|::|->)[A-Za-z_]\w*|\([\w$.,*\[\]()]*\)|\[[\w$.:+-]*\])+[;,]?"
)
_MOST_ARGUMENTS = 6
_LEAD_IN = re.compile(
    rb"""
    (?: [(\[]\s{0,80}+ | \\\n\s{0,80}+ | \n\s{0,80}+(?=\w?["'`]) | new[ ] | &
      | (?:\#|//)[ ][^\n]{0,120}+\n\s{0,80}+(?=\w?["'`])           # a comment above the value
      | (?:\[\]byte|[\w.:]{0,30}(?:[sS]tr(?:ing)?|Some|[fF]rom|of|Secret\w*|[bB]ytes))\(
    ){0,3}+
    """,
    re.VERBOSE,
)


class Literal(NamedTuple):
    start: int
    end: int
    text: str
    is_quoted: bool
    after: int  # past the closing quote


def quoted_at(page: Page, offset: int) -> Literal | None:
    match = _QUOTED.match(page.data, offset)
    if not match:
        return None
    start, end = match.span("value")
    return Literal(start, end, page.text(start, end), True, match.end())


def wrapped_at(page: Page, offset: int) -> Literal | None:
    """A quoted string, perhaps on the next line or inside something like `String::from(`."""
    return quoted_at(page, page.skip(_LEAD_IN, offset))


def literal_at(page: Page, offset: int) -> Literal | None:
    """A quoted string, or else a bare word up to the next field of a query or a settings list."""
    if quoted := quoted_at(page, offset):
        return quoted
    match = _BARE.match(page.data, offset)
    if not match:
        return None
    separator = _NEXT_FIELD.search(page.data, offset, match.end())
    end = separator.start() if separator else match.end()
    return Literal(offset, end, page.text(offset, end), False, end)


def generated_at(page: Page, offset: int, is_setting: bool) -> Literal | None:
    """A bare word up to the end of its line, if the brackets and separators in it are chance."""
    match = None if page.is_parsed else _LAST_WORD.match(page.data, offset)
    if not match:
        return None
    text = page.text(*match.span())
    field = _FIELD_OR_CLOSER.search(text)
    is_chance = field and field["name"] and not is_readable(field["name"]) and is_scrambled(text)
    if field and not is_chance and not is_generated_key(text[: field.start()]):
        return None
    if is_setting:
        is_code = _CODE.fullmatch(text) and is_readable(text)
        is_value = not is_code and (text[-1] not in ",;)]}" or is_scrambled(text))
    else:
        is_value = is_scrambled(text) and not is_wordy(text) and not _CODE.fullmatch(text)
    return Literal(*match.span(), text, True, match.end()) if is_value else None


def arguments_at(page: Page, offset: int) -> list[Literal | None]:
    """Each argument from an offset on: its string, or None if it is anything else."""
    arguments: list[Literal | None] = []
    while len(arguments) < _MOST_ARGUMENTS and page.data[offset : offset + 1] not in b")]":
        literal = wrapped_at(page, offset)
        arguments.append(literal)
        rest = _REST_OF_ARGUMENT.match(page.data, literal.after if literal else offset)
        if not rest:
            break
        offset = rest.end()
    return arguments


def judge(
    page: Page, literal: Literal | None, meaning: Meaning, is_delimited: bool = False
) -> Finding | None:
    """The finding, if a literal that stands in a secret's place is the secret.

    `is_delimited` says that a space ends a value here, as it does on a command line.
    """
    if literal is None or not meaning:
        return None
    if meaning >= Meaning.QUALIFIED and page.is_translation:
        meaning = Meaning.TOKEN
    if not literal.is_quoted and not _may_be_bare_value(page, literal, is_delimited):
        return None
    if not is_secret(literal.text, meaning):
        return None
    is_cut = not literal.is_quoted and literal.end - literal.start >= 120
    end = page.skip(_REST_OF_WORD, literal.end) if is_cut else literal.end
    return Finding(literal.start, end, meaning.kind)


def _may_be_bare_value(page: Page, literal: Literal, is_delimited: bool) -> bool:
    """Rule out an expression, a variable and the first word of a sentence."""
    text = literal.text
    if page.text_end(literal.start) is None or _EXPRESSION.match(text):
        return False
    if is_made_up(text):
        return True
    may_open_sentence = text.istitle() or not is_delimited
    if may_open_sentence and not _VALUE_ENDS.match(page.data, literal.end):
        return False
    if page.is_settings:
        return True
    # Before a comma a short word is likely a variable, and between spaces part of a sentence.
    is_loose = page.data.startswith((b",", b")", b";"), literal.end) or (
        page.data.endswith(b" ", 0, literal.start) and page.data.startswith(b" ", literal.end)
    )
    is_plain = text.isdigit() or (text.islower() and "_" not in text)
    return is_plain and len(text) >= (9 if is_loose else 6)
