"""`ctxd modes`, `ctxd conversations` and `ctxd rate`."""

import time

from ctxd.cli import terminal
from ctxd.cli.commands import JSON, Args, UsageError, arg, command
from ctxd.cli.connect import connect
from ctxd.client import Json
from ctxd.errors import BadConfig, NotFound


@command(
    "modes",
    arg("--approve", action="store_true", help="use the prompt text in .mcpconfig as it is now"),
    arg("--withdraw", action="store_true", help="take that approval back"),
    JSON,
    examples=["ctxd modes", "ctxd modes --approve"],
)
def modes(args: Args) -> None:
    """List the task modes, and show any prompt text that the project brings."""
    with connect(args, wait=False) as client:
        result = client.request("ctxd/modes")
        if args.withdraw:
            result = client.request("ctxd/modes/approve")
        elif args.approve and "problem" not in result:
            if "projectPrompts" not in result:
                raise NotFound(".mcpconfig has no prompt text.", "There is nothing to approve.")
            digest = result["projectPrompts"]["digest"]
            result = client.request("ctxd/modes/approve", {"digest": digest})
    (terminal.print_json if args.json else _print_modes)(result)
    if "problem" in result:
        raise BadConfig(result["problem"], "Until then, the last good modes are in force.")


@command(
    "conversations",
    arg("id", nargs="?", metavar="ID", help="the one to show or change"),
    arg("--mode", help="switch to this mode; explain ends any other"),
    arg("--lock", dest="locked", action="store_const", const=True, help="keep it in its mode"),
    arg("--unlock", dest="locked", action="store_const", const=False, help="let it switch again"),
    arg("--delete", action="store_true", help="delete it, with its cached answers"),
    JSON,
    examples=[
        "ctxd conversations",
        "ctxd conversations tax --mode review --lock",
        "ctxd conversations tax --delete",
    ],
)
def conversations(args: Args) -> None:
    """List, show, steer or delete conversations."""
    changes = args.mode or args.locked is not None
    if (changes or args.delete) and not args.id:
        raise UsageError("name the conversation to change")
    params = {"conversation": args.id, "mode": args.mode, "locked": args.locked}
    action = "/delete" if args.delete else "/set" if changes else "" if args.id else "/list"
    with connect(args, wait=False) as client:
        result = client.request(f"ctxd/conversation{action}", params)
    if args.json:
        terminal.print_json(result)
    elif args.delete:
        terminal.note(f"Deleted the conversation {args.id}.")
    elif args.id:
        _print_conversation(result)
    elif not result["conversations"]:
        terminal.note("There are none. `ctxd explain TARGET --conversation ID` begins one.")
    else:
        print("\n".join(map(_summary, result["conversations"])))


@command("rate", arg("rating", choices=["up", "down"]), examples=["ctxd rate up"])
def rate(args: Args) -> None:
    """Give the latest answer a thumb, for `ctxd stats`. It stays on this machine."""
    with connect(args, wait=False) as client:
        client.request("ctxd/explain/rate", {"rating": args.rating})


def _print_modes(result: Json) -> None:
    width = max(len(mode["name"]) for mode in result["modes"])
    for mode in result["modes"]:
        origin = "" if mode["origin"] == "built-in" else f" ({mode['origin']})"
        name = terminal.styled(mode["name"].ljust(width), "bold")
        print(f"{name}  {terminal.harmless(mode['description'])}{origin}")
    if prompts := result.get("projectPrompts"):
        state = "approved" if prompts["approved"] else "unused until `ctxd modes --approve`"
        print(f"\nPrompt text in .mcpconfig ({state}):\n{terminal.harmless(prompts['text'])}")


def _summary(conversation: Json) -> str:
    mode = conversation["mode"] + (" (locked)" if conversation["locked"] else "")
    name = terminal.styled(conversation["id"], "bold")
    title = terminal.harmless(conversation["title"])
    return f"{_when(conversation['updated'])}  {name}  {mode}  {title}".rstrip()


def _print_conversation(conversation: Json) -> None:
    print(_summary(conversation))
    events = [(switch["time"], _switch(switch)) for switch in conversation["switches"]]
    events += [(turn["time"], _turn(turn)) for turn in conversation.get("turns", [])]
    for when, text in sorted(events, key=lambda event: event[0]):
        print(f"\n{terminal.styled(_when(when), 'dim')}  {terminal.harmless(text)}")


def _switch(switch: Json) -> str:
    text = f"{switch['from']} -> {switch['to']} ({switch['trigger']}: {switch['reason']})"
    return f"{text}, suppressed: {switch['suppressed']}" if switch["suppressed"] else text


def _turn(turn: Json) -> str:
    place = f"{turn['path']}:{turn['line']}" if turn["line"] else turn["path"]
    subject = " ".join(filter(None, (turn["mode"], turn["name"], place)))
    question = "\n".join(f"> {line}" for line in turn["question"].splitlines())
    return "\n".join(filter(None, [subject, question, turn["answer"].strip()]))


def _when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
