"""Results as the text that a model reads."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from mcp.server.mcpserver.exceptions import ToolError

from ctxd.client import Json
from ctxd.client.references import Detail, reference_lines
from ctxd.errors import CtxdError

if TYPE_CHECKING:
    from ctxd.captures.command import Captured

_UNKEPT_CHARS = 10_000  # of an output that could not be stored, and so has no digest
_UNREAD_TRACE = "\nNo frame of the trace could be read or found in this project.\n"
# The daemon's advice names its own params and commands.
_IN_TOOL_TERMS = {
    "maxChars": "max_chars",
    "`ctxd search`": "`search`",
    "the context mode auto or stream": "context_mode auto",
    "the context mode auto": "context_mode auto",
    ", or as `range`": "",
    "`ctxd files --skipped`": "The shell command `ctxd files --skipped`",
}


def in_tool_terms(advice: str) -> str:
    for theirs, ours in _IN_TOOL_TERMS.items():
        advice = advice.replace(theirs, ours)
    return advice


def pack_text(pack: Json, trace: str, *, with_code: bool) -> str:
    """An agent can read the code that a map points to, so as a rule it gets the map alone."""
    focus, parts = pack["items"][0], {item["metadata"].get("part") for item in pack["items"]}
    if focus["type"] == "map" and not with_code:
        return str(focus["content"])
    text: str = pack["text"] + _UNREAD_TRACE * bool(trace and "trace" not in parts)
    is_cut = pack["omitted"] or focus["metadata"]["truncated"]
    return text + "For more, raise max_chars or narrow with paths.\n" * bool(is_cut)


def impact_text(result: Json, max_chars: int) -> str:
    """All of each list, where the daemon's text has its first rows."""
    lists = {
        "Not followed": ("unfollowed", "{path}: {why}"),
        "Entry points": ("entries", "{label}  {path}:{line}"),
        "Callers, with depth and link": ("callers", "{path}:{line} {name} {depth} {link}"),
        "Tests, likeliest first": ("tests", "{path}:{line} {name}"),
    }
    lines = [result["text"].partition("\n")[0], *result["warnings"]]
    for heading, (key, form) in lists.items():
        rows = [form.format_map(row) for row in result[key]]
        sizes = accumulate(len(row) + 1 for row in rows)
        shown = [row for row, size in zip(rows, sizes, strict=True) if size < max_chars // 4 - 200]
        count = f"the first {len(shown)} of " * (len(shown) < len(rows)) + str(len(rows))
        lines += [f"{heading} ({count})", *shown]
    return "\n".join(lines)


def references_text(result: Json, max_chars: int, paths: Sequence[str] = ()) -> str:
    """Functions are named only where the reply stays shorter than grep's lines would be."""
    if paths:
        result = _narrowed(result, paths)
    places = {(site["path"], site["line"]): site["text"] for site in result["references"]}
    grep_chars = sum(len(f"{path}:{line}:{text}\n") for (path, line), text in places.items())
    limits: dict[Detail, int] = {
        "functions": min(grep_chars, max_chars),
        "lines": max_chars,
        "numbers": max_chars,
    }
    for detail, limit in limits.items():
        lines = [*reference_lines(result, detail=detail), *result["warnings"]]
        lines += ["For the lines' text, give paths or raise max_chars."] * (detail == "numbers")
        if len(text := "\n".join(lines)) <= limit:
            return text
    folders = Counter(posixpath.dirname(path) + "/" for path, _ in places)
    most = ", ".join(f"{folder} {count}" for folder, count in folders.most_common(10))
    return f"{lines[0]}. Too many to list: give paths, or raise max_chars. Most are in {most}"


def _narrowed(result: Json, paths: Sequence[str]) -> Json:
    from ctxd.workspace.globs import Globs  # not at the top: the handshake would wait for it

    try:
        matches = Globs(paths).matches
    except CtxdError as error:
        raise ToolError(str(error)) from None
    kept = [site for site in result["references"] if matches(site["path"])]
    others = len(result["references"]) - len(kept)
    notes = [f"{others} more are outside the paths."] * bool(others)
    whole = result["complete"] and bool(kept or not others)
    return result | {"references": kept, "warnings": result["warnings"] + notes, "complete": whole}


def search_text(result: Json, *, numbered: bool = False) -> str:
    def quoted(item: Json) -> str:
        lines = zip(item["metadata"]["lines"], item["content"].split("\n"), strict=True)
        return "\n".join(f"{number}: {line}" if numbered else line for number, line in lines)

    hits = [f"{place_of(item['metadata'])}\n{quoted(item)}" for item in result["items"]]
    return "\n\n".join([*(hits or ["Nothing matches. Try other words."]), *result["warnings"]])


def place_of(about: Json) -> str:
    name = ".".join(filter(None, (about.get("owner"), about["name"])))
    return f"{about['path']}:{about['line']} {name}"


def capture_text(captured: "Captured") -> str:
    """A small output gains one line: its id, and how its command ended."""
    if captured.is_digest:
        return captured.text
    text, end = captured.text, _UNKEPT_CHARS // 2
    if not captured.id and len(text) > _UNKEPT_CHARS:
        text = f"{text[:end]}\n[{len(text) - 2 * end:,} characters left out]\n{text[-end:]}"
    tag = ", ".join(filter(None, (captured.id, captured.outcome, captured.warning)))
    return text + ("" if text.endswith("\n") or not text else "\n") + f"[{tag}]"


def bounded(text: str, max_chars: int) -> str:
    """Only whole definitions can be too long, and those are never cut."""
    if len(text) > max_chars:
        raise ToolError(
            f"The answer has {len(text):,} characters; the limit is {max_chars:,}. "
            "Use context_mode auto, or ask for less."
        )
    return text
