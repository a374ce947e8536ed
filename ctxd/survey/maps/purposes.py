"""What a project, a folder or a file says that it is for, in its own words."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ctxd.languages.docs import doc_text
from ctxd.model import Sources, Symbol

LONG, SHORT = 400, 130  # characters, for what is mapped and for one of its parts
LINES_READ = 80
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "composer.json")
_PACKAGE_DOCS = ("__init__.py", "doc.go", "lib.rs", "mod.rs", "package-info.java", "index.ts")

_DESCRIPTION = re.compile(r'\s{0,4}"?description"?\s*[:=]\s*"([^"]{8,})",?\s*')
_BADGE = re.compile(r"\[?!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])(?:\](?:\([^)]*\)|\[[^\]]*\]))?")
_LINK = re.compile(r"\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])")
_MARKUP = re.compile(r"<[^<>]*>|\*\*|&\w+;|^>+|\[!\w+\]")
_NOT_PROSE = re.compile(r"\s*(?:[#|=]|[-*+] |-{3}|\d+\. |\.\. |:|\[[^\]]*\]:|https?:|\$ |Note\b)")
_OTHER_TOPIC = re.compile(r"(?i)\n## (?!.*(?:about|overview|intro|what|description|summary))")
_UNDERLINE = r"[-=~^+*#]{3,}"
_TITLE = re.compile(rf"\A(?:\s*{_UNDERLINE}\n)?.*\n[ \t]*{_UNDERLINE}[ \t]*(?:\n\s*|\Z)")
_COMMENT = re.compile(r"\s*(?://|/\*|\*|#(?![\[!a-z])|--)")
_BOILERPLATE = re.compile(
    r"(?i)copyright|licen[sc]e|spdx|coding[:=]|frozen_string|eslint|ts-|noqa|go:build|\+build"
    r"|pylint|mypy:|ruff:|typed:|<reference|^\W*@|\btodo\b|generated"
)
_SENTENCE_END = re.compile(r"(?<=[^\s.][.!?])(?<!e\.g\.)(?<!i\.e\.)\s|(?<=[。！？])")


def readme_of(sources: Sources, folder: str) -> str:
    files = sources.folder(folder.rstrip("/"))
    return min((p for p in files if p[len(folder) :][:6].lower() == "readme"), key=len, default="")


def of_folder(sources: Sources, folder: str, most: int) -> str:
    """In about `most` characters; "" if it does not say."""
    return _shortened(next(filter(None, _said_of_folder(sources, folder)), ""), most)


def of_file(sources: Sources, path: str, most: int) -> str:
    facts = sources.facts(path)
    is_prose = facts is not None and facts.language in ("markdown", "rst")
    said = _first_prose(sources.lines(path)) if is_prose else _header(sources, path)
    return _shortened(said, most)


def _said_of_folder(sources: Sources, folder: str) -> Iterator[str]:
    for path in filter(sources.has, (folder + name for name in _PACKAGE_DOCS)):
        yield _header(sources, path)
    for path in sources.folder(folder.rstrip("/"))[:LINES_READ]:
        if path.endswith(".go") and (said := _header(sources, path)).startswith("Package "):
            yield said
    if readme := readme_of(sources, folder):
        yield _first_prose(sources.lines(readme))
    for path in filter(sources.has, (folder + name for name in _MANIFESTS)):
        stated = map(_DESCRIPTION.fullmatch, sources.lines(path)[:LINES_READ])
        yield next((found[1] for found in stated if found), "")


def _first_prose(lines: Sequence[str]) -> str:
    """The first paragraph that is more than a title, badges or a row of links."""
    opening = "\n".join(line[:1000] for line in lines[:LINES_READ])
    outside_code = "\n\n".join(re.sub(r"(?s)<!--.*?-->", "", opening).split("```")[::2])
    introduction = _OTHER_TOPIC.split(outside_code.lstrip())[0]
    for paragraph in re.split(r"\n\s*\n|^#.*$", introduction, flags=re.MULTILINE):
        rows = [_MARKUP.sub("", row) for row in _BADGE.sub("", paragraph).split("\n")]
        rows = list(takewhile(lambda row: not _NOT_PROSE.match(row), filter(str.strip, rows)))
        text = " ".join(rows)
        unlinked = _LINK.sub("", re.sub(r"(?s)<a\b.*?</a>", "", _BADGE.sub("", paragraph)))
        is_underlined = re.search(rf"\n{_UNDERLINE}\s*$", paragraph)
        if len(re.findall(r"\w+", _MARKUP.sub("", unlinked))) >= 5 and rows and not is_underlined:
            return _LINK.sub(r"\1", text)
    return ""


def _header(sources: Sources, path: str) -> str:
    """The first comment or docstring above all code that is not a licence or a definition's doc."""
    facts, lines = sources.facts(path), sources.lines(path)[:LINES_READ]
    symbols = [s for s in facts.symbols if s.kind != "namespace"] if facts else []
    end = min([len(lines), *(symbol.start_line - 1 for symbol in symbols[:1])])
    first = 0
    while first < end:
        line, last = lines[first].strip(), first + 1
        if line.lstrip("r").startswith(('"""', "'''", "/*")):
            closing = "*/" if line[0] == "/" else line.lstrip("r")[:3]
            while last < end and closing not in "\n".join(lines[first:last]).strip()[2:]:
                last += 1
        elif _COMMENT.match(line):
            last = first + len(list(takewhile(_COMMENT.match, lines[first:end])))
        elif not line or line.startswith(("#!", "<?php")):
            first += 1
            continue
        else:
            break
        text = doc_text(lines, Symbol("", "block", 1, 1, 1, 1, first + 1, last))
        text = _TITLE.sub("", text)
        is_doc = not path.endswith(".rs") or line.startswith(("//!", "/*!"))
        if is_doc and " " in text and not _BOILERPLATE.search(text.partition("\n\n")[0]):
            return text.partition("\n\n")[0]
        first = last
    return ""


def _shortened(text: str, most: int) -> str:
    """Whole sentences, if the first is short enough."""
    kept, *others = _SENTENCE_END.split(" ".join(text.split()))
    for sentence in others:
        if len(kept) + len(sentence) >= most:
            break
        kept = f"{kept} {sentence}".strip()
    return kept if len(kept) <= most else kept[:most].rsplit(" ", 1)[0] + " ..."
