"""`ctxd explain`, and `ctxd consent` for models that run elsewhere."""

import os
import re
import sys

from ctxd.cli import terminal
from ctxd.cli.answers import printer_for
from ctxd.cli.commands import JSON, Args, UsageError, arg, command
from ctxd.cli.connect import connect
from ctxd.cli.context import PACK_ARGUMENTS, TARGET_HELP, names_a_subject, pack_params, question
from ctxd.client import Client, Json
from ctxd.errors import CtxdError
from ctxd.paths import user_config_file


@command(
    "explain",
    arg("target", nargs="?", metavar="TARGET", help=TARGET_HELP),
    arg("--ask", metavar="TEXT", help="a question or a stack trace; - reads standard input"),
    *PACK_ARGUMENTS,
    arg("--context-mode", choices=["auto", "full"], help="trim to fit (default), or cut nothing"),
    arg("--conversation", metavar="ID", help="a name of your choice; follow-ups may omit TARGET"),
    arg("--language", help="the answer's language"),
    arg("--no-model", action="store_true", help="answer from the code's structure alone"),
    arg("--show-prompt", action="store_true", help="print what the model would get; send nothing"),
    arg("--fresh", action="store_true", help="ask the model although an answer is cached"),
    JSON,
    examples=[
        "ctxd explain Cart.total",
        "ctxd explain .",
        "ctxd explain --mode review",
        'ctxd explain Cart.total --conversation tax --ask "Where is tax rounded?"',
        "pytest --tb=native | ctxd explain --ask -",
    ],
)
def explain(args: Args) -> None:
    """Explain code: with your model if one is set, else from the code's structure."""
    if not (names_a_subject(args) or args.conversation):
        raise UsageError(
            "explain needs a TARGET, a trace with --ask, --mode review or a --conversation"
        )
    params = pack_params(args) | {
        "question": question(args),
        "contextMode": args.context_mode,
        "conversation": args.conversation,
        "language": args.language,
        "locale": _locale(),
        "model": "none" if args.no_model else None,
        "preview": args.show_prompt,
        "fresh": args.fresh,
    }
    with connect(args) as client:
        if args.json:
            result = client.request("ctxd/explain", params)
            terminal.print_json(result)
        elif args.show_prompt:
            result = client.request("ctxd/explain", params)
            _raise_failure(result)
            _print_sent(result)
        else:
            result = _converse(client, params)
    _raise_failure(result)


@command(
    "consent",
    arg("destination", metavar="DESTINATION", help="as `ctxd explain` names it"),
    arg("--withdraw", action="store_true", help="take the consent back"),
    examples=["ctxd consent https://api.openai.com"],
)
def consent(args: Args) -> None:
    """Let this project's code go to a model off this machine."""
    params = {"destination": args.destination.rstrip("/"), "allow": not args.withdraw}
    with connect(args, wait=False) as client:
        client.request("ctxd/explain/consent", params)
    may = "may no longer" if args.withdraw else "may now"
    terminal.note(f"This project's code {may} go to {params['destination']}.")


def _locale() -> str | None:
    """Such as "de_DE"; None for "C" and its like."""
    setting = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    found = re.match(r"[a-z]{2,3}_[A-Z]{2}", setting)
    return found[0] if found else None


def _converse(client: Client, params: Json) -> Json:
    """Print the answer, after asking the user whatever the daemon needs to know."""
    result = _print_answer(client, params)
    while _can_ask() and (awaits := result.get("awaits")):
        if awaits == "resume":
            go_on = _choose(f"Go on in {result['mode']} mode?", "yes", "no") == "yes"
            params = params | {"mode": result["mode"] if go_on else "explain"}
        elif _consents(result):
            client.request("ctxd/explain/consent", {"destination": result["sent"]["destination"]})
        else:
            params = params | {"model": "none"}
        result = _print_answer(client, params)
    if params["question"] and not result.keys() & {"sent", "failure", "awaits"}:
        remedy = "" if params["model"] else f" {_how_to_set_a_model()}"
        terminal.note(f"No model was asked, so this is the code's structure.{remedy}")
    return result


def _print_answer(client: Client, params: Json) -> Json:
    structure = ""

    def show(partial: Json) -> None:
        nonlocal structure
        if "delta" in partial:
            printer.write(partial["delta"])
            return
        structure = partial["structure"]
        for notice in partial["notices"]:
            terminal.note(notice)
        if "sent" in partial and "awaits" not in partial:
            printer.wait_for(partial["sent"]["model"])

    with printer_for(client.root) as printer:
        try:
            result: Json = client.request("ctxd/explain", params, show)
        except KeyboardInterrupt:
            printer.end(printer.written, structure)
            terminal.note("Cancelled.")
            raise
        if "written" in result:
            printer.end(result["written"], structure if "failure" in result else "")
        elif not (_can_ask() and "awaits" in result):
            printer.end(structure)
    return result


def _consents(result: Json) -> bool:
    asking = f"Send this project's code to {_describe(result['sent'])}?"
    while (choice := _choose(asking, "yes", "no", "show")) == "show":
        _print_sent(result)
    return choice == "yes"


def _can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _choose(asking: str, *choices: str) -> str:
    terminal.note(f"{asking} [{'/'.join(choices)}]")
    typed = sys.stdin.readline().strip().lower()
    return next((choice for choice in choices if typed and choice.startswith(typed)), "no")


def _print_sent(result: Json) -> None:
    if "sent" not in result:
        raise CtxdError("No model is set, so nothing would be sent.", _how_to_set_a_model())
    terminal.note(f"For {_describe(result['sent'])}:")
    for message in result["sent"]["messages"]:
        print(terminal.styled(f"--- {message['role']} ---", "bold"))
        print(terminal.harmless(message["content"]))
        if "context" in message:
            terminal.print_json({"context": message["context"]})


def _how_to_set_a_model() -> str:
    return f"Give a server's url and a model's name under [model] in {user_config_file()}."


def _describe(sent: Json) -> str:
    size = f"{sent['chars']:,} characters, about {sent['tokens']:,} tokens"
    return f"{sent['model']} at {sent['destination']} ({size}, {sent['redactions']} redacted)"


def _raise_failure(result: Json) -> None:
    if failure := result.get("failure"):
        raise CtxdError(failure["message"], failure["hint"])
    if result.get("awaits") == "consent":
        destination = result["sent"]["destination"]
        raise CtxdError(
            f"Nothing was sent: {destination} is off this machine, and has no consent here yet.",
            f"See what it would get with --show-prompt, then run `ctxd consent {destination}`.",
        )
