"""A model's text, made fit to show: redacted, free of control characters, its citations checked.

The same work is done on a stream as on a whole text, so the deltas add up to the final answer.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from ctxd.context.quotes import numbered
from ctxd.explain.chat import cut_short
from ctxd.languages.catalog import CODE, language_of
from ctxd.model import Item, Pack

LONGEST_ANSWER = 100_000

_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]*m|"  # a colour code goes whole, so that a pasted stack trace stays readable
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_FENCED = re.compile(
    r"^(?P<opening>[ \t]*(?P<fence>`{3,}|~{3,}))[^`\n]*$"
    r".*?(?:(?P<closing>^[ \t]*(?P=fence)[`~]*[ \t]*$)|\Z)",
    re.MULTILINE | re.DOTALL,
)
_CLOSED_QUOTE = re.compile(r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'|(?<=\w)'""")
_WORD_ENDS = " 。，、"
_MAY_BE_SECRET = re.compile(r"[A-Za-z]{3}[!@#$%*_-]?\d|\d[A-Za-z]{2}|[A-Z][a-z]\d")
_SENTENCE = 100  # characters
_ANY_PATH = r"[\w@+./-]{1,300}\.[A-Za-z]\w{0,9}"
_HOST = re.compile(r"[\w.-]+\.(com|org|net|io|dev|local)")
_LINK = (
    r"\[(?P<text>(?:[^\[\]`\n]|`[^`\n]+`|\[[^\[\]`\n]*\]){1,200})\]"
    r"\((?P<target>(?:[^\s()`]|\([^\s()`]*\)){0,500})\)"
)
_OPEN_LINK = re.compile(r"\[[^\]]{0,200}$")


class Citation(Struct, rename="camel", omit_defaults=True, frozen=True):
    path: str
    line: int
    end_line: int
    verified: bool
    uri: str = ""


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


class _Shown:
    """What one item lets a model know of a file: the lines that it quotes, and its extent."""

    def __init__(self, item: Item) -> None:
        self._extent = first, last = item.metadata.start_line, item.metadata.end_line
        quoted = (number for number, _ in numbered(item.content, first))
        self._lines = set(quoted if item.type in ("code", "library") else range(first, last + 1))

    def holds(self, first: int, last: int) -> bool:
        return (first, last) == self._extent or (first <= last and {first, last} <= self._lines)


class Citations:
    """Checks `path:line` against the lines that a pack showed."""

    def __init__(self, pack: Pack, root: Path) -> None:
        self._root = root
        self._installed = {i.metadata.path: i.metadata.uri for i in pack.items if i.metadata.uri}
        self._shown: dict[str, list[_Shown]] = defaultdict(list)
        for item in pack.items:
            if item.type in ("code", "library", "diff", "place"):
                self._shown[item.metadata.path].append(_Shown(item))
        known = sorted(self._shown, key=len, reverse=True)
        place = (
            rf"(?<![\w@+./-])(?!//)(?:\./)?"
            rf"(?P<path>{'|'.join([*map(re.escape, known), _ANY_PATH])})"
            r"(?::L?|#L)(?P<line>\d{1,7})(?:[-–]L?(?P<end>\d{1,7})|:\d+)?(?!\d)"
        )
        # ASCII: in Chinese and Japanese, no space parts a path from the words around it.
        self._place = re.compile(place, re.ASCII)
        self._markup = re.compile(rf"(?P<image>!\[)|{_LINK}|`(?P<span>[^`\n]+)`|{place}", re.ASCII)

    def mark(self, text: str) -> tuple[str, list[Citation]]:
        """`text` with true citations linked and others marked. Code blocks are left as they are."""
        found: list[Citation] = []
        parts: list[str] = []
        start = 0
        for code in _FENCED.finditer(text):
            parts += self._in_prose(text[start : code.start()], found), code[0]
            start = code.end()
        return "".join(parts) + self._in_prose(text[start:], found), list(dict.fromkeys(found))

    def may_continue(self, text: str) -> bool:
        """Whether `text` ends inside a path that has a space in it."""
        return any(
            text.endswith(path[: space.end()])
            for path in self._shown
            for space in re.finditer(" ", path)
        )

    def _in_prose(self, text: str, found: list[Citation]) -> str:
        def marked(match: re.Match[str]) -> str:
            if match["image"]:  # a viewer would fetch it, and its address could carry code away
                return "!\\["
            if match["text"]:
                return self._in_link(match["text"], match["target"], found)
            if match["span"]:
                return self._in_span(match["span"], found)
            return self._cite(match, found) if _names_a_file(match) else match[0]

        return self._markup.sub(marked, text)

    def _in_link(self, text: str, target: str, found: list[Citation]) -> str:
        """A checked citation takes the place of the model's own link."""
        if (place := self._place.fullmatch(text.strip("`"))) and _names_a_file(place):
            return self._cite(place, found)
        words = self._in_prose(text, found)
        if (place := self._place.fullmatch(target)) and _names_a_file(place):
            return f"{words} ({self._cite(place, found)})"
        return f"[{words}]({self._in_prose(target, found)})"

    def _in_span(self, code: str, found: list[Citation]) -> str:
        """A link cannot stand in a code span, so the span is parted around it."""
        parts: list[str] = []
        start = 0
        for place in self._place.finditer(code):
            if _names_a_file(place) and (place[0] == code or self._is_a_word_of(code, place)):
                parts += _as_span(code[start : place.start()]), self._cite(place, found)
                start = place.end()
        return " ".join(filter(None, [*parts, _as_span(code[start:])])) if parts else f"`{code}`"

    def _is_a_word_of(self, code: str, place: re.Match[str]) -> bool:
        """As opposed to a slice such as `rows[self.c:1]`."""
        path = place["path"]
        is_file = path in self._shown or self._ending_with(f"/{path}") or language_of(path) in CODE
        return bool(is_file) and not code[: place.start()].endswith(("[", "{"))

    def _cite(self, place: re.Match[str], found: list[Citation]) -> str:
        line = int(place["line"])
        found.append(citation := self._check(place["path"], line, int(place["end"] or line)))
        label = f"{citation.path}:{line}" + (f"-{place['end']}" if place["end"] else "")
        label = re.sub(r"[\[\]*]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", label)
        return f"[{label}]({citation.uri})" if citation.verified else f"{label} (unverified)"

    def _check(self, cited: str, line: int, end_line: int) -> Citation:
        # Models often leave folders out.
        paths = [cited] if cited in self._shown else self._ending_with(f"/{cited}")
        holders = [
            path
            for path in paths
            if any(shown.holds(line, end_line) for shown in self._shown[path])
        ]
        if len(holders) != 1:
            return Citation(cited, line, end_line, verified=False)
        file = self._installed.get(holders[0]) or (self._root / holders[0]).as_uri()
        uri = f"{file}#L{line}"
        return Citation(holders[0], line, end_line, verified=True, uri=uri)

    def _ending_with(self, tail: str) -> list[str]:
        return [path for path in self._shown if path.endswith(tail)]


def _names_a_file(place: re.Match[str]) -> bool:
    return not _HOST.fullmatch(place["path"])


def _as_span(code: str) -> str:
    return f"`{code.strip()}`" if code.strip() else ""


class AnswerStream:
    """Holds back whatever more text could turn into a secret or a citation."""

    def __init__(self, redact: Callable[[str], str], citations: Citations | None = None) -> None:
        self._redact = redact
        self._citations = citations
        self._raw = ""
        self._examined = 0
        self._settled = ""
        self._shown = ""
        self.cited: list[Citation] = []  # in what has been shown

    def feed(self, text: str) -> str:
        """What can be shown now."""
        self._raw += printable(text)
        if len(self._raw) > LONGEST_ANSWER:
            self._raw = self._raw[:LONGEST_ANSWER]
            raise cut_short(f"it passed {LONGEST_ANSWER:,} characters")
        # Each look reads all of the text; looking after every 2% keeps the total linear.
        if len(self._raw) < self._examined * 1.02:
            return ""
        self._examined = len(self._raw)
        return self._show(self._settle())

    def flush(self, *, complete: bool) -> str:
        """The rest. An answer that broke off may end in half a secret, which a mark replaces."""
        if not complete:
            self._raw = _marked_as_cut(self._settle())
        return self._show(self._raw)

    def text(self) -> str:
        """The answer in the model's own words, redacted."""
        return self._redact(self._raw)

    def _settle(self) -> str:
        """Up to the last whole word outside a quote, or the last whole line in a code block."""
        lines, newline, last = self._raw.rpartition("\n")
        unquoted = _CLOSED_QUOTE.sub(lambda quote: "_" * len(quote[0]), last)
        unquoted = re.split("[`'\"]", unquoted, maxsplit=1)[0]
        words = last[: max(map(unquoted.rfind, _WORD_ENDS)) + 1]
        if link := _OPEN_LINK.search(unquoted, 0, len(words)):
            words = words[: link.start()]
        in_code = any(code.end() == len(self._raw) for code in _FENCED.finditer(self._raw))
        held = in_code or (self._citations and self._citations.may_continue(words))
        # What follows may yet give a word away, as in "use hunter22 as the password".
        if suspect := _MAY_BE_SECRET.search(words, max(0, len(words) - _SENTENCE)):
            words = words[: words.rfind(" ", 0, suspect.start()) + 1]
        self._settled = max(self._settled, lines + newline + ("" if held else words), key=len)
        return self._settled

    def _show(self, raw: str) -> str:
        answer = self._redact(raw)
        if self._citations:
            answer, self.cited = self._citations.mark(answer)
        # Lines that were shown stay as they were, even if later ones make them read otherwise.
        *done, begun = self._shown.split("\n")
        rest = "\n".join(answer.split("\n")[len(done) :])
        if rest.startswith(begun):
            delta = rest[len(begun) :]
        elif "\n" in rest or raw is self._raw:
            delta = f"… {rest}"  # the line once more, as it reads now
        else:
            return ""
        self._shown = answer
        return delta


def _marked_as_cut(text: str) -> str:
    """A code block left open would swallow whatever is shown after the answer."""
    left_open = [code["opening"] for code in _FENCED.finditer(text) if not code["closing"]]
    return "\n".join([f"{text}…", *left_open]) if text.strip() else text
