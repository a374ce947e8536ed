"""`ctxd mcp`: a few tools, as a thin client of the project's daemon.

Every word of a description is read in every conversation, so they are short. Each reply is plain
text, once: structured output would make the model pay for it twice.
"""

import os
import signal
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from ctxd import __version__
from ctxd.agent.backend import Backend
from ctxd.agent.replies import pack_text, references_text, search_text

_INSTRUCTIONS = (
    "Prefer `context` to reading files when you need to understand a function. Send large outputs "
    "through `capture` or `ctxd run -- COMMAND`, then ask with `search` and `query`. "
    "`remember` decisions as you make them, and call `resume` after your context is compacted."
)
_MAX_PACK_CHARS = 60_000
_MAX_RUN_SECONDS = 1800

Tool = Callable[..., Awaitable[str]]
ContextMode = Annotated[
    Literal["auto", "full"], Field(description="auto trims to fit; full gives whole definitions")
]
Target = Annotated[str, Field(description="PATH:LINE, PATH:NAME, Class.method or a name")]
CaptureId = Annotated[str, Field(description="A capture's id, such as c3")]
ProjectFile = Annotated[str, Field(description="A path from the project's root")]
Seconds = Annotated[float, Field(gt=0, le=_MAX_RUN_SECONDS, description="Time limit in seconds")]

# The trail for `resume` and the count for `ctxd stats` are ctxd's own logs, not a tool's effect.
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_RUNS = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=True)


def serve(root: Path, *, allow_run: bool) -> None:
    server = MCPServer("ctxd", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    backend = Backend(root)
    tools = Tools(backend)
    offered: dict[Tool, ToolAnnotations] = {
        tools.context: _READS,
        tools.refs: _READS,
        tools.search: _READS,
        tools.capture: _ADDS,
        tools.query: _READS,
        tools.remember: _ADDS,
        tools.resume: _READS,
    }
    if allow_run:
        offered |= {tools.run: _RUNS, tools.script: _RUNS}
    for tool, annotations in offered.items():
        description = " ".join((tool.__doc__ or "").split())
        server.add_tool(
            tool, description=description, annotations=annotations, structured_output=False
        )

    def leave(number: int, _: object) -> None:
        backend.end_commands()
        os._exit(128 + number)  # the SDK's thread that reads stdin would hold up a normal exit

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    try:
        server.run()
    finally:
        backend.end_commands()


class Tools:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def context(
        self,
        target: Target,
        mode: Annotated[
            str, Field(description="explain, review, debug, test or a custom one")
        ] = "",
        context_mode: ContextMode = "auto",
        max_chars: Annotated[int, Field(ge=500, le=_MAX_PACK_CHARS)] = 12_000,
        trace: Annotated[str, Field(description="A stack trace; selects the mode debug")] = "",
    ) -> str:
        """A function's source with what it uses, its callers and its tests, resolved by the index.
        The mode chooses what else the task needs, such as the diff for a review."""
        params = {"mode": mode or None, "contextMode": context_mode, "maxChars": max_chars}
        params |= {"target": target, "question": trace, "waitForHistory": True}
        pack = await self._backend.ask("ctxd/context", params)
        await self._backend.record_focus(pack)
        return pack_text(pack, _MAX_PACK_CHARS)

    async def refs(self, target: Target) -> str:
        """Every line that refers to a definition. Unlike grep, it follows aliases and overrides,
        leaves out namesakes, and marks what it cannot resolve."""
        result = await self._backend.ask("ctxd/references", {"target": target})
        return references_text(result, _MAX_PACK_CHARS)

    async def search(
        self,
        query: Annotated[str, Field(description="Words, names or a literal; no operators")],
        capture: Annotated[str, Field(description="Search this capture, not the project")] = "",
        paths: Annotated[tuple[str, ...], Field(description="Globs, as in .gitignore")] = (),
        limit: Annotated[int, Field(ge=1, le=50)] = 5,
        context_mode: ContextMode = "auto",
    ) -> str:
        """The definitions and sections of the project, or the records of a capture, that best
        match a query."""
        params = {"query": query, "limit": limit}
        if capture:
            return await self._backend.text("ctxd/searchCapture", {"capture": capture, **params})
        params |= {"paths": paths or None, "contextMode": context_mode}
        return search_text(await self._backend.ask("ctxd/search", params), _MAX_PACK_CHARS)

    async def capture(
        self,
        path: ProjectFile,
        table: Annotated[str, Field(description="If it is an SQLite file with several")] = "",
    ) -> str:
        """Keep a large log, JSON, CSV, Markdown or SQLite file out of your context. Returns a 2 KB
        digest, and an id for `search` and `query`. Up to 5 KB comes back whole."""
        return await self._backend.take_in(
            lambda intake: intake.file(intake.in_scope(path), path, table)
        )

    async def query(
        self,
        capture: CaptureId,
        sql: Annotated[str, Field(description="One SQLite SELECT")],
        limit: Annotated[int, Field(ge=1, le=500)] = 200,
    ) -> str:
        """Exact counts, sums and filters over a capture's table `records`, whose columns its digest
        lists. Read-only; returns CSV."""
        return await self._backend.text(
            "ctxd/query", {"capture": capture, "sql": sql, "limit": limit}
        )

    async def remember(self, text: str, kind: Literal["note", "decision"] = "note") -> str:
        """Keep a short note or decision about this project, across compactions and sessions."""
        params = {"text": text, "kind": kind, "conversation": self._backend.conversation}
        return f"Remembered as {(await self._backend.ask('ctxd/remember', params))['id']}."

    async def resume(
        self, query: Annotated[str, Field(description="Search all of the memory instead")] = ""
    ) -> str:
        """The latest decisions, notes, functions, questions and captures, in at most 2 KB."""
        return await self._backend.text("ctxd/resume", {"query": query})

    async def run(self, command: str, timeout: Seconds = 120) -> str:
        """Run a shell command in the project's root, without credentials in its environment. Its
        output is captured: you get a 2 KB digest, or up to 5 KB whole. Not a sandbox."""
        return await self._backend.take_in(lambda intake: intake.run(command), timeout)

    async def script(
        self,
        program: Annotated[str, Field(description="Reads the data from standard input")],
        capture: CaptureId = "",
        path: ProjectFile = "",
        interpreter: Annotated[str, Field(description="node, ruby, jq...; default: Python")] = "",
        timeout: Seconds = 120,
    ) -> str:
        """Run a program over a capture or a file, where `query` is not enough. Returns what it
        prints, and a few raw records to check it against. Not a sandbox."""
        if bool(capture) == bool(path):
            raise ToolError("Give either `capture` or `path`.")
        return await self._backend.take_in(
            lambda intake: intake.script(program, interpreter, capture or intake.in_scope(path)),
            timeout,
        )
