"""`ctxd impact` and `ctxd path`."""

import os
from itertools import pairwise

from ctxd.cli import terminal
from ctxd.cli.commands import JSON, Args, UsageError, arg, command
from ctxd.cli.connect import connect, root_of
from ctxd.cli.context import from_here
from ctxd.wire import Json

_ARROWS = {
    "direct": "-->",
    "dispatch": "-- dispatch -->",
    "framework": "==>",
    "name": "-. guess .->",
}


@command(
    "impact",
    arg("target", metavar="TARGET", nargs="?", help="default: the uncommitted change"),
    arg(
        "--base",
        metavar="REV",
        nargs="?",
        const="",
        help="all since the branch left REV; alone, its upstream or the main branch",
    ),
    arg("--tests", action="store_true", help="print only the tests, as their runner takes them"),
    arg("--runner", metavar="NAME", help="with --tests, where there are several: pytest, jest..."),
    arg("--all", action="store_true", help="include what only doubtful ways lead from"),
    JSON,
    examples=["ctxd impact Cart.total", "ctxd impact --base main", "pytest $(ctxd impact --tests)"],
)
def impact(args: Args) -> None:
    """List the callers, routes and tests that a definition or a change affects."""
    if args.target and args.base is not None:
        raise UsageError("give a TARGET or --base, not both")
    params = {"target": args.target and from_here(args.target), "base": args.base, "all": args.all}
    with connect(args) as client:
        result = client.request("ctxd/impact", params)
    if args.json:
        terminal.print_json(result)
    elif args.tests:
        _print_tests(args, result)
    else:
        print(terminal.linked(root_of(args), result["text"]), end="")


def _print_tests(args: Args, result: Json) -> None:
    runners = result["runners"]
    # Specs for a browser would otherwise end up among the arguments of Jest.
    usual = (name for name in runners if name not in ("playwright", "cypress"))
    chosen = args.runner or next(usual, "")
    root = root_of(args)
    for word in runners.get(chosen, ()):
        path = word.partition(":")[0]
        is_path = os.getcwd() != str(root) and (root / path).exists()
        print(
            os.path.join(".", os.path.relpath(root / path)) + word[len(path) :] if is_path else word
        )
    for file in result["unfollowed"]:
        terminal.warn(f"{file['path']} is not followed: {file['why']}. Run the whole suite too.")
    for other in runners.keys() - {chosen}:
        terminal.warn(f"Tests for another runner are affected too: see `--runner {other}`.")
    if result["unlikelyTests"]:
        terminal.note(f"{result['unlikelyTests']} more tests may be affected; --all adds them.")
    if not runners:
        terminal.warn("No test was found. Given no arguments, a runner runs them all.")
    for warning in result["warnings"]:
        terminal.warn(warning)


@command(
    "path",
    arg("start", metavar="FROM", nargs="?", help="a target or a route; default: the entry points"),
    arg("goal", metavar="TO", help="a target"),
    arg("--mermaid", action="store_true", help="print a Mermaid flowchart"),
    JSON,
    examples=['ctxd path "POST /orders" charge_card', "ctxd path charge_card"],
)
def path(args: Args) -> None:
    """Show the shortest ways from a route, a command or a function to another."""
    params = {"from": args.start and from_here(args.start), "to": from_here(args.goal)}
    with connect(args) as client:
        result = client.request("ctxd/path", params)
    if args.json:
        terminal.print_json(result)
    elif args.mermaid and result["paths"]:
        print(*_flowchart(result["paths"]), sep="\n")
    else:
        print(terminal.linked(root_of(args), result["text"]), end="")


def _flowchart(ways: list[list[Json]]) -> list[str]:
    ids: dict[tuple[str, str], str] = {}
    rows = ["flowchart TD"]

    def node(hop: Json) -> str:
        if (key := (hop["path"], hop["name"])) not in ids:
            ids[key] = f"n{len(ids)}"
            title = ": ".join(filter(None, [hop.get("label"), hop["name"]]))
            rows.append(f'  {ids[key]}["{terminal.mermaid_text(title)}"]')
        return ids[key]

    edges = [
        f"  {node(a)} {_ARROWS[a['link']]} {node(b)}" for way in ways for a, b in pairwise(way)
    ]
    for way in ways:
        node(way[0])
    return rows + list(dict.fromkeys(edges))
