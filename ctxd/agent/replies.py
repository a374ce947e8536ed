"""Results as the text that a model reads."""

from typing import TYPE_CHECKING

from mcp.server.mcpserver.exceptions import ToolError

from ctxd.client import Json
from ctxd.client.references import Detail, reference_lines

if TYPE_CHECKING:
    from ctxd.captures.command import Captured

_UNKEPT_CHARS = 10_000  # of an output that could not be stored, and so has no digest


def pack_text(pack: Json, max_chars: int) -> str:
    return _bounded(pack["text"], max_chars)


def references_text(result: Json, max_chars: int) -> str:
    """Functions are named only where the reply stays shorter than grep's lines would be."""
    places = {(site["path"], site["line"]): site["text"] for site in result["references"]}
    grep_chars = sum(len(f"{path}:{line}:{text}\n") for (path, line), text in places.items())
    limits: dict[Detail, int] = {
        "functions": min(grep_chars, max_chars),
        "lines": max_chars,
        "numbers": max_chars,
    }
    for detail, limit in limits.items():
        lines = [*reference_lines(result, detail=detail), *result["warnings"]]
        if len(text := "\n".join(lines)) <= limit:
            return text
    raise ToolError(f"{lines[0]}. That is too many for one reply; `ctxd refs` prints them all.")


def search_text(result: Json, max_chars: int) -> str:
    hits = [
        "{path}:{line} {name}\n".format_map(item["metadata"]) + item["content"]
        for item in result["items"]
    ]
    parts = [*(hits or ["Nothing matches. Try other words."]), *result["warnings"]]
    return _bounded("\n\n".join(parts), max_chars)


def capture_text(captured: "Captured") -> str:
    """A small output gains one line: its id, and how its command ended."""
    if captured.is_digest:
        return captured.text
    text, end = captured.text, _UNKEPT_CHARS // 2
    if not captured.id and len(text) > _UNKEPT_CHARS:
        text = f"{text[:end]}\n[{len(text) - 2 * end:,} characters left out]\n{text[-end:]}"
    tag = ", ".join(filter(None, (captured.id, captured.outcome, captured.warning)))
    return text + ("" if text.endswith("\n") or not text else "\n") + f"[{tag}]"


def _bounded(text: str, max_chars: int) -> str:
    """Only whole definitions can be too long, and those are never cut."""
    if len(text) > max_chars:
        raise ToolError(
            f"The answer has {len(text):,} characters; the limit is {max_chars:,}. "
            "Use context_mode auto, or ask for less."
        )
    return text
