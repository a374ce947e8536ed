"""`ctxd setup`."""

from ctxd.cli import terminal
from ctxd.cli.commands import Args, arg, command
from ctxd.cli.connect import root_of
from ctxd.cli.mcp import ALLOW_RUN

_STYLE_OF = {"+": "green", "-": "red", "@": "cyan"}


@command(
    "setup",
    arg("client", metavar="CLIENT", help="claude, cursor, codex, gemini or vscode"),
    arg("--dry-run", action="store_true", help="show the change without making it"),
    arg("--undo", action="store_true", help="take ctxd out of the client's settings again"),
    arg(
        "--instructions",
        action="store_true",
        help="also add a short block to AGENTS.md or its like, which sub-agents read too",
    ),
    ALLOW_RUN,
    examples=["ctxd setup claude", "ctxd setup cursor --dry-run", "ctxd setup codex --undo"],
)
def setup(args: Args) -> None:
    """Connect a coding agent to this project: the MCP server, and a hook that resumes."""
    from ctxd.agent.clients import CLIENTS, canonical_name
    from ctxd.agent.setup import apply, connecting, undoing

    root, name = root_of(args), canonical_name(args.client)
    if args.undo:
        changes = undoing(root, name)
    else:
        changes = connecting(root, name, allow_run=args.allow_run, instructions=args.instructions)
    for change in changes:
        for line in change.diff().split("\n"):
            print(terminal.styled(line, _STYLE_OF.get(line[:1], "dim")), flush=True)
        if not args.dry_run:
            apply(root, change)
    if not changes:
        terminal.note("Nothing to undo." if args.undo else "Already set up.")
    elif args.dry_run:
        terminal.note("Nothing was written.")
    elif not args.undo:
        terminal.note(f"{CLIENTS[name].next_step} To undo: ctxd setup {name} --undo")
