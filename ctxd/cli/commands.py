"""How a command is declared, and which module holds it.

    @command(
        "greet",
        arg("name", help="whom to greet"),
        JSON,
        examples=["ctxd greet Ada"],
    )
    def greet(args: Args) -> None:
        '''The first line is the summary in `ctxd --help`.'''

A command returns its exit status, or None for 0. A CtxdError is printed and gives 1.
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

# In the order of `ctxd --help`.
MODULE_OF = {
    "explain": "explain",
    "context": "context",
    "map": "maps",
    "refs": "refs",
    "path": "impact",
    "impact": "impact",
    "review": "review",
    "search": "search",
    "modes": "modes",
    "conversations": "modes",
    "rate": "modes",
    "consent": "explain",
    "run": "captures",
    "capture": "captures",
    "query": "captures",
    "script": "captures",
    "remember": "memory",
    "resume": "memory",
    "memory": "memory",
    "adopt": "memory",
    "init": "init",
    "setup": "setup",
    "index": "admin",
    "status": "admin",
    "files": "admin",
    "doctor": "admin",
    "stats": "stats",
    "stop": "admin",
    "lsp": "lsp",
    "mcp": "mcp",
    "http": "http",
    "completion": "completion",
}

Args = Namespace
Run = Callable[[Args], int | None]
Argument = Callable[[ArgumentParser], object]


class UsageError(Exception):
    """Arguments that parse but make no sense together. Gives exit status 2."""


class Command:
    def __init__(self, run: Run, arguments: Sequence[Argument], examples: Sequence[str]) -> None:
        self.run = run
        self.arguments = arguments
        self.examples = examples


_declared: dict[str, Command] = {}


def command(name: str, *arguments: Argument, examples: Sequence[str]) -> Callable[[Run], Run]:
    def declare(run: Run) -> Run:
        _declared[name] = Command(run, arguments, examples)
        return run

    return declare


def load(name: str) -> Command:
    import_module(f"ctxd.cli.{MODULE_OF[name]}")
    return _declared[name]


def arg(*flags: str, **options: Any) -> Argument:
    """Takes what `ArgumentParser.add_argument` takes."""
    return lambda parser: parser.add_argument(*flags, **options)


def positive(text: str) -> int:
    """An argument's `type`."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


JSON = arg("--json", action="store_true", help="print the JSON-RPC result")
