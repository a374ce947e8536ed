"""`ctxd context`, and the arguments that it shares with `ctxd explain`."""

import os
import re
import sys
from pathlib import Path

from ctxd.cli import terminal
from ctxd.cli.commands import JSON, Args, UsageError, arg, command, positive
from ctxd.cli.connect import connect, root_of
from ctxd.client import Json

TARGET_HELP = "PATH:LINE, PATH:FIRST-LAST, PATH:NAME, Class.method, a name, a file or a folder"

PACK_ARGUMENTS = (
    arg("--mode", metavar="M", help="explain (the default), review, debug, test, or your own"),
    arg("--base", metavar="REV", help="in place of TARGET: all since the branch left REV"),
    arg("--depth", choices=["brief", "normal", "deep"], help="how much to take in"),
    arg(
        "--focus",
        choices=["function", "class", "definition"],
        help="the function around the target (the default), its class, or the definition of the"
        " name at PATH:LINE:COLUMN",
    ),
    arg("--max-chars", type=positive, metavar="N", help="the pack's size limit (default: 12000)"),
    arg("--path", action="append", metavar="GLOB", help="draw only on these files; may repeat"),
)

_PATH_AND_REST = re.compile(r"((?:[A-Za-z]:[/\\])?[^:]+)(:.*)")


@command(
    "context",
    arg("target", nargs="?", metavar="TARGET", help=TARGET_HELP),
    *PACK_ARGUMENTS,
    arg(
        "--context-mode",
        choices=["auto", "full", "stream"],
        help="trim to fit (the default), cut nothing, or print every item as JSON Lines",
    ),
    arg("--ask", metavar="TEXT", help="a stack trace, which selects debug; - reads standard input"),
    JSON,
    examples=[
        "ctxd context Cart.total",
        "ctxd context shop/cart.py:48 --max-chars 4000",
        "ctxd context Cart.total --mode review",
        "ctxd context shop/",
        "pytest 2>&1 | ctxd context --ask -",
    ],
)
def context(args: Args) -> None:
    """Print what a model would get to understand some code."""
    if not names_a_subject(args):
        raise UsageError("context needs a TARGET, a stack trace with --ask, or --mode review")
    params = pack_params(args) | {"contextMode": args.context_mode, "question": question(args)}
    with connect(args) as client:
        if args.context_mode == "stream":
            client.request("ctxd/context", params, on_partial=_print_items)
            return
        pack = client.request("ctxd/context", params)
    if args.json:
        terminal.print_json(pack)
    else:
        print(terminal.harmless(pack["text"]), end="")


def names_a_subject(args: Args) -> bool:
    return args.target is not None or bool(args.ask or args.base) or args.mode == "review"


def pack_params(args: Args) -> Json:
    target = args.target and from_here(args.target)
    if target and re.search(r"[./\\]", target):  # a bare word may name a function too
        target = path_from_here(args, target)
    return {
        "target": target,
        "base": args.base,
        "mode": args.mode,
        "depth": args.depth,
        "focus": args.focus,
        "maxChars": args.max_chars,
        "paths": args.path,
        "waitForHistory": True,
    }


def question(args: Args) -> str | None:
    """The text of --ask, or standard input if that is "-"."""
    text: str | None = args.ask
    if text != "-":
        return text
    from ctxd.workspace.text import decode

    return decode(sys.stdin.buffer.read())


def from_here(target: str) -> str:
    """A path is read from the working directory if it is there, and else from the root."""
    found = _PATH_AND_REST.fullmatch(target)
    return os.path.abspath(found[1]) + found[2] if found and os.path.isfile(found[1]) else target


def path_from_here(args: Args, path: str) -> str:
    """The same for a whole file or folder. With --root, the working directory may be elsewhere."""
    is_inside = Path(os.path.realpath(path)).is_relative_to(root_of(args))
    return os.path.abspath(path) if is_inside and os.path.exists(path) else path


def _print_items(chunk: Json) -> None:
    for item in chunk["items"]:
        terminal.print_json(item)
