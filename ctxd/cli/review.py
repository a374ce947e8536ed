"""`ctxd review`."""

from ctxd.cli import terminal
from ctxd.cli.commands import JSON, Args, arg, command, positive
from ctxd.cli.connect import connect
from ctxd.cli.trees import print_tree


@command(
    "review",
    arg("base", nargs="?", metavar="BASE", help="default: the upstream, or else the main branch"),
    arg("--max-chars", type=positive, metavar="N", help="the size limit (default: 12000)"),
    arg("--path", action="append", metavar="GLOB", help="only these files; may repeat"),
    JSON,
    examples=["ctxd review", "ctxd review HEAD", "ctxd explain --mode review --base main"],
)
def review(args: Args) -> None:
    """Show all that changed since the branch left BASE, by function and riskiest first."""
    params = {"mode": "review", "base": args.base, "maxChars": args.max_chars, "paths": args.path}
    with connect(args) as client:
        pack = client.request("ctxd/context", params)
    if args.json:
        terminal.print_json(pack)
    else:
        print_tree(pack["text"], client.root)
