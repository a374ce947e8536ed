"""`ctxd map`."""

from collections.abc import Iterator

from ctxd.cli import terminal
from ctxd.cli.commands import JSON, Args, UsageError, arg, command, positive
from ctxd.cli.connect import connect
from ctxd.cli.context import path_from_here
from ctxd.cli.trees import print_tree
from ctxd.client import Json

NODES_DRAWN = 20
ARROWS_OF_EACH = 3


@command(
    "map",
    arg("path", nargs="?", metavar="PATH", help="a folder or a file (default: the project)"),
    arg("--max-chars", type=positive, metavar="N", help="the size limit (default: 7000)"),
    arg("--mermaid", action="store_true", help="print the dependencies as a Mermaid chart"),
    JSON,
    examples=["ctxd map", "ctxd map shop/billing", "ctxd map shop/cart.py", "ctxd map --mermaid"],
)
def map_(args: Args) -> None:
    """Show what a project, a folder or a file holds, and where to start reading."""
    if args.json and args.mermaid:
        raise UsageError("give either --json or --mermaid")
    params = {"path": args.path and path_from_here(args, args.path), "maxChars": args.max_chars}
    with connect(args) as client:
        found = client.request("ctxd/map", params)
    if args.json:
        terminal.print_json(found)
    elif args.mermaid:
        print(terminal.harmless("\n".join(_chart(found))))
    else:
        print_tree(found["text"], client.root, found["path"])


def _chart(found: Json) -> Iterator[str]:
    parts = found["parts"][:NODES_DRAWN]
    nodes = [part["path"] for part in parts]
    arrows = [(part["path"], s["path"], s["files"]) for part in parts for s in part["dependsOn"]]
    total = len(found["parts"]), sum(len(part["dependsOn"]) for part in found["parts"])
    if found["kind"] == "file":
        users, used = ([s["path"] for s in found[key]] for key in ("usedBy", "uses"))
        total = len({*users, *used}) + 1, len(users) + len(used)
        half = NODES_DRAWN // 2
        nodes = [found["path"], *dict.fromkeys(users[:half] + used[:half])]
        arrows = [(u, found["path"], 1) for u in users] + [(found["path"], u, 1) for u in used]
    yield "flowchart LR"
    yield from (
        f'  n{number}["{terminal.mermaid_text(path)}"]' for number, path in enumerate(nodes)
    )
    drawn = 0
    for number, source in enumerate(nodes):
        onward = [(to, files) for path, to, files in arrows if path == source and to in nodes]
        for target, files in onward[: ARROWS_OF_EACH if parts else None]:
            drawn += 1
            yield f"  n{number} -->{f'|{files}|' * bool(parts)} n{nodes.index(target)}"
    if (len(nodes), drawn) != total:
        yield f"  %% The main {len(nodes)} of {total[0]} nodes and {drawn} of {total[1]} arrows"
