"""`ctxd remember`, `resume` and `memory`: what outlives a conversation."""

import json
import os
import time
from pathlib import Path

from ctxd.cli import terminal
from ctxd.cli.captures import CONVERSATION
from ctxd.cli.commands import JSON, Args, UsageError, arg, command, positive
from ctxd.cli.connect import connect, root_of
from ctxd.client import Json
from ctxd.client.launch import stop_daemon


@command(
    "remember",
    arg("text", nargs="+", metavar="TEXT"),
    arg("--decision", action="store_true", help="mark it as a decision, which `resume` puts first"),
    CONVERSATION,
    JSON,
    examples=['ctxd remember --decision "Retries stay in the client, not the gateway"'],
)
def remember(args: Args) -> None:
    """Keep a note about this project. Notes never expire."""
    kind = "decision" if args.decision else "note"
    params = {"text": " ".join(args.text), "kind": kind, "conversation": args.conversation}
    result = _request(args, "ctxd/remember", params)
    if args.json:
        terminal.print_json(result)
    else:
        print(f"Remembered as {result['id']}.")


@command(
    "resume",
    arg("words", nargs="*", metavar="WORDS", help="search all of the memory instead"),
    CONVERSATION,
    arg("--hook", metavar="CLIENT", help="print it as that agent's start hook must"),
    arg("--home", metavar="DIR", help="stands for CTXD_HOME, which a hook is not given"),
    JSON,
    examples=["ctxd resume", "ctxd resume retry policy"],
)
def resume(args: Args) -> None:
    """Print the latest notes, questions, functions and captures, in at most 2 KB."""
    if args.home:
        os.environ["CTXD_HOME"] = args.home
    params = {"query": " ".join(args.words), "conversation": args.conversation}
    result = _request(args, "ctxd/resume", params)
    if args.hook:
        from ctxd.agent.clients import client_named

        print(json.dumps(client_named(args.hook).hook_reply(result["text"])))
    elif args.json:
        terminal.print_json(result)
    else:
        print(terminal.harmless(result["text"]))


@command(
    "memory",
    arg("action", nargs="?", choices=("list", "delete"), default="list"),
    arg("ids", nargs="*", metavar="ID", help="what to delete, such as m4 or c2"),
    arg("--all", action="store_true", help="delete everything, notes too"),
    arg("--kind", choices=("note", "decision", "function", "question", "capture")),
    arg("--limit", type=positive, metavar="N", help="the most entries to list (default: 50)"),
    CONVERSATION,
    JSON,
    examples=["ctxd memory --kind note", "ctxd memory delete m4 c2", "ctxd memory delete --all"],
)
def memory(args: Args) -> None:
    """List or delete notes, captures and the trail of recent work."""
    if args.action == "delete":
        if args.all == bool(args.ids) or args.kind or args.conversation:
            raise UsageError("memory delete takes either ids or --all, and no filter")
        result = _request(args, "ctxd/forget", {"ids": args.ids, "all": args.all})
        lines = [f"Deleted {result['deleted']}."]
    else:
        params = {"kind": args.kind, "limit": args.limit, "conversation": args.conversation}
        result = _request(args, "ctxd/memory", params)
        lines = [_line(entry) for entry in result["items"]]
        if len(lines) < result["total"] or not lines:
            terminal.note(f"{len(lines)} of {result['total']} entries.")
    if args.json:
        terminal.print_json(result)
    elif lines:
        print("\n".join(lines))


@command(
    "adopt",
    arg("old", metavar="OLD_PATH", help="where the project was"),
    examples=["ctxd adopt ~/old/shop"],
)
def adopt(args: Args) -> None:
    """Take over the notes, captures and conversations of a project whose move went unnoticed.

    Those of this project are set aside. The same command again brings them back.
    """
    from ctxd.storage import projects

    root, old_root = root_of(args), Path(args.old).resolve()
    projects.adopt(root, old_root)
    stop_daemon(root)  # it holds the other data open
    print(f"This project now has the notes of {old_root}. Restart any agent that runs here.")


def _line(entry: Json) -> str:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry["time"]))
    text = terminal.harmless(" ".join(entry["text"].split()))
    return f"{entry['id']:6}{terminal.styled(when, 'dim')}  {entry['kind']:9}{text}"


def _request(args: Args, method: str, params: Json) -> Json:
    with connect(args, wait=False) as client:
        result: Json = client.request(method, params)
    return result
