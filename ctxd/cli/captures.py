"""`ctxd run`, `capture`, `script` and `query`: large outputs, kept out of the reader's way."""

import signal
import sys
from argparse import REMAINDER
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ctxd import platform
from ctxd.cli import terminal
from ctxd.cli.commands import JSON, Args, UsageError, arg, command, positive
from ctxd.cli.connect import connect, root_of
from ctxd.errors import BadConfig, CtxdError

if TYPE_CHECKING:
    from ctxd.captures.command import Captured
    from ctxd.captures.intake import Intake
    from ctxd.captures.process import Process

_CANNOT_RUN = 127  # as in a shell

FORMAT = arg("--format", default="", help="how to cut the output, if not as detected: csv, log...")
CONVERSATION = arg(
    "--conversation", metavar="ID", default="", help="the conversation it is part of"
)


@command(
    "run",
    FORMAT,
    CONVERSATION,
    JSON,
    arg("words", nargs=REMAINDER, metavar="-- COMMAND...", help="the program and its arguments"),
    examples=["ctxd run -- pytest -v", "ctxd run -- sh -c 'make 2>&1 | grep -v ^gcc'"],
)
def run(args: Args) -> int:
    """Run a command; keep its output, and print a digest if that is large.

    The exit status is the command's. Up to 5 KB passes through, redacted.
    """
    words = args.words[1:] if args.words[:1] == ["--"] else args.words
    if not words:
        raise UsageError("run needs a command, as in: ctxd run -- pytest")
    from ctxd.captures.process import CannotRun
    from ctxd.captures.signals import SignalRelay

    try:
        with SignalRelay() as signals:
            captured = _run(words, args, signals.attach)
    except CannotRun as error:
        terminal.report(error)
        return _CANNOT_RUN
    _show(captured, args)
    if signal.SIGINT in signals.received and captured.status == 128 + signal.SIGINT:
        sys.stdout.flush()
        platform.die_of_interrupt()
    return captured.status


@command(
    "capture",
    arg("file", nargs="?", default="-", metavar="FILE", help="default: standard input"),
    arg("--table", default="", help="the table to read, if FILE is an SQLite file with several"),
    arg("--encoding", default="", metavar="NAME", help="if not as detected: cp1252, gbk..."),
    FORMAT,
    CONVERSATION,
    JSON,
    examples=[
        "ctxd capture access.log",
        "git log | ctxd capture",
        "ctxd capture shop.db --table orders",
    ],
)
def capture(args: Args) -> None:
    """Keep a file or standard input, and print a digest if it is large."""
    if args.file != "-":
        captured = _intake(args).file(
            Path(args.file), args.file, args.table, args.format, args.encoding
        )
    elif sys.stdin.isatty() or args.table:
        raise UsageError("capture needs a FILE, or text from a pipe")
    else:
        captured = _intake(args).stream(sys.stdin.buffer, "stdin", args.format, args.encoding)
    _show(captured, args)
    if not captured.is_digest and not args.json:
        sys.stdout.flush()
        terminal.note(f"[{captured.id}]")


@command(
    "script",
    arg("source", metavar="ID|FILE", help="a capture or a file: the program's standard input"),
    arg("program", metavar="PROGRAM", help="the program's text"),
    arg(
        "--with",
        dest="interpreter",
        default="",
        help="node, ruby, jq...; default: Python",
    ),
    CONVERSATION,
    JSON,
    examples=[
        "ctxd script c3 'import sys; print(max(map(len, sys.stdin)))'",
        "ctxd script issues.json --with jq 'map(.comments) | add'",
    ],
)
def script(args: Args) -> int:
    """Run a program over a capture or a file, and print only what it prints.

    A few raw records follow, so that a wrong assumption shows. This is no sandbox.
    """
    is_id = args.source[:1] == "c" and args.source[1:].isdigit()
    intake = _intake(args)
    captured = intake.script(
        args.program, args.interpreter, args.source if is_id else Path(args.source)
    )
    captured.text += "\n"
    _show(captured, args)
    return captured.status


@command(
    "query",
    arg("id", metavar="ID", help="the capture, such as c3"),
    arg("sql", metavar="SQL", help="one SELECT over the table `records`"),
    arg("--limit", type=positive, metavar="N", help="the most rows to print (default: 200)"),
    JSON,
    examples=['ctxd query c3 "SELECT status, count(*) FROM records GROUP BY 1"'],
)
def query(args: Args) -> None:
    """Ask a capture a question in read-only SQL."""
    with connect(args, wait=False) as client:
        params = {"capture": args.id, "sql": args.sql, "limit": args.limit}
        answer = client.request("ctxd/query", params)
    if args.json:
        terminal.print_json(answer)
    else:
        print(terminal.harmless(answer["text"]))


def _intake(args: Args) -> "Intake":
    from ctxd.captures.intake import Intake

    return Intake.at(root_of(args), args.conversation)


def _run(words: list[str], args: Args, started: Callable[["Process"], None]) -> "Captured":
    """The command runs even where there is no project, or its settings cannot be read."""
    from ctxd.captures import formats
    from ctxd.captures.command import surviving_redactor, unkept
    from ctxd.captures.intake import Intake
    from ctxd.captures.process import Process

    formats.check_format(args.format)
    root = None
    try:
        root = root_of(args)
        intake = Intake.at(root, args.conversation)
    except (CtxdError, OSError) as error:
        redactor = surviving_redactor(root)
        with Process(words, None, None, None, None) as process:
            started(process)
            captured = unkept(process, process.output(), redactor, args.format, error)
        if isinstance(error, BadConfig):
            captured.warning += " That file's own patterns of secrets were not applied."
        return captured
    return intake.run(words, args.format, started)


def _show(captured: "Captured", args: Args) -> None:
    if args.json:
        import msgspec

        terminal.print_json(msgspec.to_builtins(captured))
    elif captured.is_digest:
        print(terminal.harmless(captured.text.rstrip("\n")))
    else:
        sys.stdout.buffer.write(captured.text.encode(errors="replace"))
    if captured.warning:
        sys.stdout.flush()
        terminal.warn(captured.warning)
