"""`ctxd search`."""

import json
import sys
from pathlib import Path

from ctxd.cli import terminal
from ctxd.cli.commands import JSON, Args, UsageError, arg, command, positive
from ctxd.cli.connect import connect
from ctxd.client import Json


@command(
    "search",
    arg("query", metavar="QUERY", nargs="+", help="words, a name or a message; - reads a report"),
    arg("-F", "--literal", action="store_true", help="list the lines that hold this very text"),
    arg("-E", "--regex", action="store_true", help="list the lines that match this RE2 pattern"),
    arg("-i", "--ignore-case", action="store_true", help="with --literal or --regex"),
    arg("--path", metavar="GLOB", action="append", help="search only these files"),
    arg("--language", metavar="NAME", action="append", help="such as python or markdown"),
    arg("--kind", action="append", help="such as function, class, constant or section"),
    arg("--limit", metavar="N", type=positive, help="how many results (default: 5, or 100 lines)"),
    arg("--max-chars", metavar="N", type=positive, help="length of a snippet (default: 256)"),
    arg(
        "--context-mode",
        choices=("auto", "full", "stream"),
        help="auto: snippets; full: whole definitions; stream: every match, as JSON Lines",
    ),
    arg("--preset", choices=("code", "prose", "logs"), help="the BM25 parameters to rank by"),
    arg("--why", action="store_true", help="show the parts of each score"),
    arg("--capture", metavar="ID", help="search a captured output instead of the project"),
    JSON,
    examples=[
        'ctxd search "retry a failed payment"',
        "ctxd search loadInvoice --kind function --path 'src/**'",
        "ctxd search - < bug-report.txt",
        "ctxd search --regex 'timeout *= *[0-9]+'",
        "ctxd search TODO --context-mode stream > todo.jsonl",
    ],
)
def search(args: Args) -> None:
    """Find a definition by what it does, by its name or by a report; or exact text."""
    if args.capture is not None:
        _search_capture(args)
        return
    if args.literal and args.regex:
        raise UsageError("give either --literal or --regex")
    params = {
        "query": _query(args),
        "exact": "literal" if args.literal else "regex" if args.regex else None,
        "ignoreCase": args.ignore_case,
        "paths": args.path,
        "languages": args.language,
        "kinds": args.kind,
        "limit": args.limit,
        "maxChars": args.max_chars,
        "contextMode": args.context_mode,
        "ranking": {"preset": args.preset},
        "why": args.why,
    }
    is_stream = args.context_mode == "stream"
    with connect(args) as client:
        result = client.request("ctxd/search", params, _print_chunk if is_stream else None)
    for warning in result["warnings"]:
        terminal.warn(warning)
    if args.json and not is_stream:
        terminal.print_json(result)
    elif result["items"]:
        print("\n\n".join(_shown(client.root, item) for item in result["items"]))
    elif not result.get("total"):
        terminal.note("Nothing matches.")


def _query(args: Args) -> str:
    if args.query != ["-"]:
        return " ".join(args.query)
    from ctxd.workspace.text import decode

    return decode(sys.stdin.buffer.read())


def _search_capture(args: Args) -> None:
    filters = ("path", "language", "kind", "literal", "regex")
    for option in (*filters, "max_chars", "context_mode", "preset", "why"):
        if getattr(args, option):
            raise UsageError(f"--{option.replace('_', '-')} does not apply to a capture")
    params = {"capture": args.capture, "query": _query(args), "limit": args.limit}
    with connect(args, wait=False) as client:
        result = client.request("ctxd/searchCapture", params)
    if args.json:
        terminal.print_json(result)
    else:
        print(terminal.harmless(result["text"]))


def _print_chunk(chunk: Json) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    print(terminal.harmless("\n".join(map(encode, chunk["items"]))), flush=True)


def _shown(root: Path, item: Json) -> str:
    about = item["metadata"]
    name = ".".join(filter(None, (about.get("owner"), about["name"])))
    title = [terminal.location(root, about["path"], about["line"])]
    if about["kind"] != "block":
        title += [terminal.styled(name, "bold"), terminal.styled(about["kind"], "dim")]
    shown = ["  ".join(title)]
    if "parts" in about:
        shown.append(terminal.styled(_score(about), "dim"))
    width = len(str(max(about["lines"]))) + 2
    text = _highlighted(item["content"], about.get("highlights", []))
    for number, line in zip(about["lines"], text.split("\n"), strict=True):
        shown.append(f"{terminal.styled(str(number or '').rjust(width), 'dim')}  {line}".rstrip())
    return "\n".join(shown)


def _highlighted(text: str, spans: list[list[int]]) -> str:
    parts, done = [], 0
    for start, end in spans:
        parts += [terminal.harmless(text[done:start]), terminal.styled(text[start:end], "yellow")]
        done = end
    return "".join([*parts, terminal.harmless(text[done:])])


def _score(about: Json) -> str:
    points = " + ".join(f"{name} {value:g}" for name, value in about["parts"]["points"].items())
    factors = "".join(f" × {name} {value:g}" for name, value in about["parts"]["factors"].items())
    return f"  {about.get('score', 0):g} = ({points}){factors}; {about['why']}"
