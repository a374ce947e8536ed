"""`ctxd mcp`: a few tools, as a thin client of the project's daemon.

Every word of a description is read in every conversation, so they are short. Each reply is plain
text, once: structured output would make the model pay for it twice.
"""

import os
import signal
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Literal

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from ctxd import __version__
from ctxd.agent.backend import Backend
from ctxd.agent.instructions import ADVICE
from ctxd.agent.replies import bounded, impact_text, pack_text, references_text, search_text
from ctxd.agent.strict import StrictServer
from ctxd.client import Json

# Clients replace a reply much over 10 KB with a preview, or cut its middle out.
_REPLY_CHARS = 9000
_MAX_PACK_CHARS = 60_000
_FULL_PACK_CHARS = 12_000
_MAX_RUN_SECONDS = 1800

Tool = Callable[..., Awaitable[str]]
ContextMode = Literal["auto", "full"]
Target = Annotated[str, Field(description="PATH:LINE, PATH:NAME, Class.method, name or route")]
Base = Annotated[str, Field(description="A git revision")]
Paths = Annotated[tuple[str, ...], Field(description="Globs")]
MaxChars = Annotated[int, Field(ge=500, le=_MAX_PACK_CHARS)]
CaptureId = Annotated[str, Field(description="An id, such as c3")]
ProjectFile = Annotated[str, Field(description="A path from the project's root")]
Seconds = Annotated[float, Field(gt=0, le=_MAX_RUN_SECONDS, description="Time limit in seconds")]

# The trail for `resume` and the count for `ctxd stats` are ctxd's own logs, not a tool's effect.
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_RUNS = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=True)


def serve(root: Path, *, allow_run: bool) -> None:
    server = StrictServer("ctxd", instructions=ADVICE, version=__version__, log_level="WARNING")
    backend = Backend(root)
    tools = Tools(backend)
    offered: dict[Tool, ToolAnnotations] = {
        tools.context: _READS,
        tools.refs: _READS,
        tools.path: _READS,
        tools.impact: _READS,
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
        target: Annotated[
            str, Field(description="As for refs, or a file or folder. Default: the project")
        ] = "",
        mode: Annotated[str, Field(description="explain, review, debug or test")] = "",
        base: Base = "",
        trace: Annotated[str, Field(description="A stack trace; needs no target")] = "",
        paths: Paths = (),
        depth: Literal["brief", "normal", "deep"] = "normal",
        context_mode: ContextMode = "auto",
        max_chars: MaxChars = _REPLY_CHARS,
    ) -> str:
        """Beats reading files. Of a project, folder or file: a map of its parts, entry points and
        most used code. Of a function: its source, what it uses, its callers and tests. Mode review
        with no target beats git diff: the branch by function, with callers not updated."""
        if context_mode == "full" and max_chars == _REPLY_CHARS:
            max_chars = _FULL_PACK_CHARS
        if trace and not target:
            mode = mode or "debug"
        elif not (target or base or mode == "review"):
            target = "."
        params: Json = {"mode": mode or None, "contextMode": context_mode, "maxChars": max_chars}
        params |= {"target": target or None, "base": base or None, "question": trace}
        params |= {"paths": paths or None, "depth": depth, "waitForHistory": True}
        pack = await self._backend.ask("ctxd/context", params)
        return pack_text(pack, trace, with_code=depth == "deep" or context_mode == "full")

    async def refs(
        self, target: Target, paths: Paths = (), max_chars: MaxChars = _REPLY_CHARS
    ) -> str:
        """Every line that refers to a definition. Unlike grep, it follows aliases and overrides,
        leaves out namesakes, and marks guesses."""
        result = await self._backend.ask("ctxd/references", {"target": target})
        return references_text(result, max_chars, paths)

    async def path(
        self, to: Target, start: Annotated[str, Field(description="Default: entry points")] = ""
    ) -> str:
        """The shortest call chains from a route or function to another. One call, where grep takes
        one for each hop and loses interfaces and routes."""
        return await self._backend.text("ctxd/path", {"from": start or None, "to": to})

    async def impact(
        self,
        target: Annotated[str, Field(description="Default: the uncommitted change")] = "",
        base: Base = "",
        all: Annotated[bool, Field(description="List everything, doubtful too")] = False,
    ) -> str:
        """The callers, routes and tests that a definition or a change affects, at any depth; grep
        sees only the first."""
        params = {"target": target or None, "base": base or None, "all": all}
        result = await self._backend.ask("ctxd/impact", params)
        return impact_text(result, _MAX_PACK_CHARS) if all else str(result["text"])

    async def search(
        self,
        query: Annotated[str, Field(description="Words plus likely identifiers, or a bug report")],
        exact: Literal["", "literal", "regex"] = "",
        capture: CaptureId = "",
        paths: Paths = (),
        limit: Annotated[int, Field(ge=0, le=200)] = 0,
        context_mode: ContextMode = "auto",
    ) -> str:
        """The best 5 definitions, or a capture's records. With exact: grep's lines, by function."""
        if capture and exact:
            raise ToolError("`exact` does not apply to a capture. Use `query`, with LIKE.")
        if capture:
            asked = {"capture": capture, "query": query, "limit": limit or 5}
            return await self._backend.text("ctxd/searchCapture", asked)
        params: Json = {"query": query, "exact": exact or None, "paths": paths or None}
        params |= {"limit": limit or (None if exact else 5), "contextMode": context_mode}
        result = await self._backend.ask("ctxd/search", params)
        return bounded(search_text(result, numbered=bool(exact)), _MAX_PACK_CHARS)

    async def capture(
        self,
        path: ProjectFile,
        table: Annotated[str, Field(description="Of an SQLite file")] = "",
    ) -> str:
        """Keep a large log, JSON, CSV, Markdown or SQLite file out of your context. Returns a
        digest, and an id for `search` and `query`."""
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
