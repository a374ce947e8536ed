"""From a stream, a file, a command or a script to a capture and what to show for it.

This runs in the front end that has the output, not in the daemon, which a million rows would
hold up. Only redacted records are written, even to a temporary file.
"""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from ctxd.captures import digest, formats, pass_through
from ctxd.captures.capture import Capture, open_capture
from ctxd.captures.command import Captured, Rewindable, unkept
from ctxd.captures.formats import sqlite
from ctxd.captures.memory import Memory
from ctxd.captures.process import Limits, Process, environment_without_credentials
from ctxd.captures.source import Source, read_blocks
from ctxd.captures.text import size
from ctxd.captures.writer import write
from ctxd.config import Settings, load_project, load_user
from ctxd.errors import BadRequest, CtxdError, NotFound, OutOfScope
from ctxd.workspace import defaults, editorconfig, files
from ctxd.workspace.scope import Scope
from ctxd.workspace.text import codec_named

# How an interpreter takes a program as an argument, where that is not `-c PROGRAM`.
_PROGRAM_FLAGS = {
    **dict.fromkeys(("node", "bun", "ruby", "perl", "lua", "luajit", "rscript", "julia"), ("-e",)),
    **dict.fromkeys(("awk", "gawk", "jq", "sed"), ()),
    "deno": ("eval",),
    "php": ("-r",),
}


class Intake:
    """With `limits`, commands run as for an agent: bounded, and without credentials."""

    def __init__(
        self, memory: Memory, conversation: str = "", limits: Limits | None = None
    ) -> None:
        self.memory = memory
        self._redactor = memory.redactor
        self._conversation = memory.clean(conversation)
        self._limits = limits
        self.process: Process | None = None  # the one that runs, for a front end's signal handlers

    @classmethod
    def at(cls, root: Path, conversation: str = "", limits: Limits | None = None) -> Self:
        settings = Settings(load_project(root), load_user())
        return cls(Memory(root, lambda: settings), conversation, limits)

    def stream(self, stream: BinaryIO, name: str, format: str = "", encoding: str = "") -> Captured:
        return self._counted("capture", name, self._text(stream, name, format, encoding))

    def file(
        self, path: Path, name: str, table: str = "", format: str = "", encoding: str = ""
    ) -> Captured:
        return self._counted("capture", name, self._file(path, name, table, format, encoding))

    def run(
        self,
        command: Sequence[str] | str,
        format: str = "",
        started: Callable[[Process], object] = lambda _: None,
    ) -> Captured:
        formats.check_format(format)  # before the command has had any effect
        name = command if isinstance(command, str) else shlex.join(command)
        stdin = subprocess.DEVNULL if self._limits else None
        return self._counted("run", name, self._run(command, name, stdin, format, started))

    def script(self, program: str, interpreter: str, over: Path | str) -> Captured:
        """Run a program with a file, or the capture of that id, as its standard input."""
        # A file is captured too, for the sake of the raw records that stand beside the output.
        given = self._file(over, over.name, "", "") if isinstance(over, Path) else None
        capture_id = given.id if given else str(over)
        language = Path(interpreter).stem.lower() or "python"
        command = [interpreter or sys.executable, *_PROGRAM_FLAGS.get(language, ("-c",)), program]
        with (
            self.memory.capture_store.open(capture_id) as capture,
            self._input(over, capture) as stdin,
        ):
            result = self._run(command, f"{language} script over {capture_id}", stdin, "")
            result.text = f"{result.text.rstrip()}\n{capture.evidence()}".lstrip("\n")
        result.raw_bytes = given.raw_bytes if given else 0
        return self._counted("script", f"{over} {interpreter} {program}", result)

    def in_scope(self, name: str) -> Path:
        """The project's file of that name. It may be too large for the index, or a database."""
        root = self.memory.root
        file = Path(os.path.normpath(root / name))
        path = file.relative_to(root).as_posix() if file.is_relative_to(root) else "/"
        reason = Scope(root, self.memory.settings()).why_skipped(path)
        if reason in (None, defaults.BINARY):
            status = files.status_of(str(root), path)
            if status is None:
                raise NotFound(
                    f"There is no file {name}.", "Give its path from the project's root."
                )
            is_direct = files.is_direct(str(root), path)
            reason = files.why_irregular(status) if is_direct else files.LINK
        if reason:
            raise OutOfScope(
                f"{name} is out of scope: {reason}.", "Run `ctxd capture` on it in a terminal."
            )
        return file

    @contextmanager
    def _input(self, over: Path | str, capture: Capture) -> Iterator[BinaryIO]:
        with self.memory.capture_store.draft() as copy:
            if isinstance(over, str) or capture.about.format == "sqlite":
                with copy.open("w", encoding="utf-8", newline="") as written:
                    written.writelines(capture.export())
                over = copy
            with over.open("rb") as stream:
                yield stream

    def _file(self, path: Path, name: str, table: str, format: str, encoding: str = "") -> Captured:
        with path.open("rb") as stream:
            if not stream.peek(len(sqlite.MAGIC)).startswith(sqlite.MAGIC):
                if table:
                    raise BadRequest(f"{name} is not an SQLite file.", "Leave out the table.")
                return self._text(stream, name, format, encoding or self._charset_of(path))
        cut = formats.cut_sqlite(path, table, self._redactor)
        return self._keep(cut, f"{name} {table}".strip(), None)

    def _charset_of(self, path: Path) -> str:
        file, root = path.resolve(), self.memory.root
        inside = file.relative_to(root).as_posix() if file.is_relative_to(root) else ""
        return editorconfig.charset_of(str(root), inside) or ""

    def _text(self, stream: BinaryIO, name: str, format: str, encoding: str) -> Captured:
        source = Source(read_blocks(stream), codec_named(encoding) if encoding else None)
        if source.is_binary:
            raise BadRequest(
                f"{name} is neither text nor an SQLite file on disk.",
                "Convert it first, as in `ctxd run -- gzip -dc FILE`; save a spreadsheet as CSV.",
            )
        return self._keep(formats.cut(source, name, self._redactor, format), name, source)

    def _run(
        self,
        command: Sequence[str] | str,
        name: str,
        stdin: BinaryIO | int | None,
        format: str,
        started: Callable[[Process], object] = lambda _: None,
    ) -> Captured:
        env = environment_without_credentials(self._redactor) if self._limits else None
        cwd = self.memory.root if self._limits else None
        with Process(command, cwd, env, stdin, self._limits) as process:
            self.process = process
            started(process)
            output = Rewindable(process.output())
            source = Source(output)
            try:
                cut = formats.cut(source, "", self._redactor, format)
                captured = self._keep(cut, name, source, process.finish)
            except (CtxdError, OSError) as error:
                return unkept(process, output.again(), self._redactor, format, error)
            captured.status = process.status
            captured.warning = f"{captured.warning} {process.warning}".strip()
        return captured

    def _keep(
        self, cut: formats.Cut, name: str, source: Source | None, ended: Callable[[], str] = str
    ) -> Captured:
        capture_store = self.memory.capture_store
        with capture_store.draft() as draft:
            outline = write(draft, cut)
            outcome = ended()
            with open_capture(draft) as capture:
                raw_bytes = source.size if source else sum(map(size, capture.export()))
                summary = digest.summary(capture, self.memory.clean(name), raw_bytes, outcome)
                with_id = digest.digest(summary, capture, outline)
                whole = (
                    self._whole(capture, source, name)
                    if raw_bytes <= pass_through.MAX_BYTES
                    else None
                )
            capture_id, text = capture_store.keep(draft, summary, self._conversation, with_id)
        if whole is None:
            return Captured(capture_id, text, True, raw_bytes, outcome)
        warning = source.encoding_doubt if source else ""
        return Captured(capture_id, whole, False, raw_bytes, outcome, warning=warning)

    def _whole(self, capture: Capture, source: Source | None, name: str) -> str:
        if source is None:
            return "".join(capture.export())
        return pass_through.small(source, name, self._redactor, capture.about.format)

    def _counted(self, action: str, request: str, captured: Captured) -> Captured:
        with suppress(CtxdError, OSError):  # statistics are not worth an output
            self.memory.count(action, captured.raw_bytes, request, captured.text)
        return captured
