"""What an agent is told of ctxd: by the server, and in a file that sub-agents read too."""

import re

ADVICE = (
    "Before you list or read files, call ctxd's `context`: with no target for a map of the "
    "project, or with a folder, file or function. Use `refs` in place of grep for callers, `path` "
    "for how a route or function gets to another, `impact` for what a change breaks and the tests "
    "to run, and `context` with the mode review for a branch. Send large files through `capture`. "
    "`remember` decisions, and call `resume` after your context is compacted."
)

_START, _END = "<!-- ctxd: added by `ctxd setup` -->", "<!-- /ctxd -->"
_BLOCK = re.compile(f"{_START}(?:(?!{_START}).)*?{_END}(?:\r?\n)?".encode(), re.DOTALL)


def with_block(data: bytes) -> bytes:
    """It names no path of this machine, so it can be committed."""
    line_end = "\r\n" if b"\r\n" in data else "\n"
    block = line_end.join([_START, "## Finding your way in the code", "", ADVICE, _END, ""])
    if _BLOCK.search(data):
        return _BLOCK.sub(lambda _: block.encode(), data)
    return data + (line_end * bool(data) + block).encode()


def without_block(data: bytes) -> bytes:
    if not (found := _BLOCK.search(data)):
        return data
    before, after = data[: found.start()], data[found.end() :]
    return (before if after else re.sub(rb"\r?\n\Z", b"", before, count=1)) + after
