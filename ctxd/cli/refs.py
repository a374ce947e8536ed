"""`ctxd refs`."""

from ctxd.cli import terminal
from ctxd.cli.commands import JSON, Args, arg, command
from ctxd.cli.connect import connect, root_of
from ctxd.cli.context import from_here
from ctxd.client.references import reference_lines


@command(
    "refs",
    arg(
        "target",
        metavar="TARGET",
        help="PATH:LINE, PATH:NAME, Class.method, a name, or the name at PATH:LINE:COLUMN",
    ),
    JSON,
    examples=["ctxd refs Cart.total", "ctxd refs shop/cart.py:48 --json"],
)
def refs(args: Args) -> None:
    """List every reference to a definition, and every mention that may be one."""
    with connect(args) as client:
        result = client.request("ctxd/references", {"target": from_here(args.target)})
    if args.json:
        terminal.print_json(result)
        return
    root = root_of(args)
    result["target"]["name"] = terminal.harmless(result["target"]["name"])
    for site in result["references"]:
        site["name"], site["text"] = map(terminal.harmless, (site["name"], site["text"]))
    print(*reference_lines(result, lambda path: terminal.location(root, path)), sep="\n")
    for warning in result["warnings"]:
        terminal.warn(warning)
