"""Patterns as `.gitignore` reads them.

They come with a cloned repository, so RE2 runs them: no pattern takes more than linear time.
pathspec would not do: it disagrees with git about negation and about brackets.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ctxd import platform
from ctxd.errors import BadRequest, TooLarge
from ctxd.workspace.wildmatch import translate

MAX_ALTERNATIVES = 256
_WINDOWS_SEPARATOR = re.compile(r"(?<!\\)\\(?=\w|\*[*.]|$)")  # where it escapes nothing
_ALL_INSIDE = (b"/[^/]+", b"/(?:.+/)?[^/]+")
_TRAILING_SPACES = re.compile(r"(\\.)| +\Z|( +)", re.DOTALL)  # unless they are escaped


class Rule(NamedTuple):
    pattern: str  # as it was written
    line: int
    negated: bool
    folders_only: bool
    regex: bytes  # for the path of an entry itself, not of what it holds
    base: str  # the folder that holds all its matches, with a final "/"; "" for the root


class Rules:
    """An ordered list of patterns, such as one ignore file. The last that matches decides."""

    def __init__(self, lines: Iterable[str], *, braces: bool = False) -> None:
        self._rules = [
            rule
            for number, line in enumerate(lines, 1)
            for glob in (_expand_braces(_as_meant(line)) if braces else [line])
            if (rule := _parse(glob, line, number))
        ]
        self._set = _RegexSet([self._regex(rule) for rule in self._rules]) if self._rules else None

    def __bool__(self) -> bool:
        return self._set is not None

    def deciding(self, path: str, is_folder: bool) -> Rule | None:
        """The rule for this one entry. As in git, the caller asks about its folders first."""
        matching = self._matching(path)
        return next((rule for rule in matching if is_folder or not rule.folders_only), None)

    def _matching(self, path: str) -> list[Rule]:
        """The last rule first."""
        hits = self._set and self._set.match(path)
        return [self._rules[hit] for hit in sorted(hits, reverse=True)] if hits else []

    def _regex(self, rule: Rule) -> bytes:
        return rule.regex


class Globs(Rules):
    """Patterns that select files, with `{a,b}`. One that names a folder selects all below it."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = tuple(patterns)
        super().__init__(self.patterns, braces=True)
        self.bases = {rule.base for rule in self._rules if not rule.negated}
        self._has_negation = any(rule.negated for rule in self._rules)

    def matches(self, path: str) -> bool:
        return self.selecting(path, is_folder=False) is not None

    def selecting(self, path: str, is_folder: bool) -> Rule | None:
        """The rule that selects a file, or a folder with all that it could hold."""
        if is_folder:
            return None if self._has_negation else self._selecting_folder(path)
        matching = self._matching(path)
        return matching[0] if matching and not matching[0].negated else None

    def unmatched(self, paths: Iterable[str]) -> list[str]:
        """The patterns that match none of `paths`."""
        left = dict.fromkeys(self.patterns)
        for path in paths:
            if not left:
                break
            for rule in self._matching(path):
                left.pop(rule.pattern, None)
        return list(left)

    def may_match_in(self, folder: str) -> bool:
        return "" in self.bases or self.points_into(folder)

    def points_into(self, folder: str) -> bool:
        """Whether a pattern spells out a way into, or through, this folder."""
        inside = platform.folded(folder) + "/"
        return any(b.startswith(inside) or inside.startswith(b) for b in self.bases if b)

    def _selecting_folder(self, folder: str) -> Rule | None:
        """One that matches the folder itself, or `folder/*`."""
        whole = self._matching(f"{folder}/")
        inside = (
            rule for rule in self._matching(f"{folder}/x") if rule.regex.endswith(_ALL_INSIDE)
        )
        return next(iter(whole), None) or next(inside, None)

    def _regex(self, rule: Rule) -> bytes:
        return rule.regex + (b"/.*" if rule.folders_only else b"(?:/.*)?")


class _RegexSet:
    """Runs many expressions in one pass over a path's bytes."""

    def __init__(self, regexes: Sequence[bytes]) -> None:
        import re2

        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.case_sensitive = not platform.LOOSE_NAMES
        options.dot_nl = True
        options.log_errors = False
        options.max_mem = 64 << 20
        self._set = re2.Set.FullMatchSet(options)
        for regex in regexes:
            self._set.Add(regex)
        try:
            self._set.Compile()
        except re2.error:
            raise TooLarge(
                f"{len(regexes):,} patterns in one list are too many to match.", "Use fewer."
            ) from None

    def match(self, path: str) -> list[int] | None:
        hits: list[int] | None = self._set.Match(_to_bytes(path))
        return hits


def _parse(glob: str, pattern: str, line: int) -> Rule | None:
    """None for a comment, a blank line and what git cannot read."""
    glob = _TRAILING_SPACES.sub(r"\1\2", glob)
    entry = glob.removeprefix("!").removesuffix("/")
    regex = translate(_to_bytes(entry.removeprefix("/")))
    if not regex or glob.startswith("#"):
        return None
    if "/" not in entry:
        regex = b"(?:.+/)?" + regex
    return Rule(pattern, line, glob.startswith("!"), glob.endswith("/"), regex, _base(entry))


def _base(glob: str) -> str:
    if "/" not in glob:
        return ""
    literal = re.split(r"[*?\[\\]", glob.lstrip("/") + "/", maxsplit=1)[0]
    return platform.folded(literal[: literal.rfind("/") + 1])


def _as_meant(pattern: str) -> str:
    """A path as a shell completes it, on Windows too: with `./`, or with backslashes."""
    return re.sub(r"^(!?)\./", r"\1/", _WINDOWS_SEPARATOR.sub("/", pattern))


def _expand_braces(pattern: str) -> list[str]:
    if "{" not in pattern:
        return [pattern]
    import bracex

    try:
        return bracex.expand(pattern, keep_escapes=True, limit=MAX_ALTERNATIVES)
    except (bracex.ExpansionLimitException, RecursionError):
        raise BadRequest(
            f"The glob {pattern[:80]!r} has more than {MAX_ALTERNATIVES} alternatives.",
            "Use fewer braces in it.",
        ) from None


def _to_bytes(text: str) -> bytes:
    return platform.composed(text).encode(errors="surrogatepass")
