"""`ctxd index`, `status`, `files`, `doctor` and `stop`."""

import time
from argparse import ArgumentParser
from collections.abc import Iterator

from ctxd.cli import terminal
from ctxd.cli.commands import JSON, Args, arg, command
from ctxd.cli.connect import connect, root_of
from ctxd.client import Json, stop_daemon
from ctxd.errors import CtxdError

_STATE_STYLES = {"ready": "green", "indexing": "cyan"}


@command(
    "index",
    arg("--graph", action="store_true", help="also wait until all links are resolved"),
    JSON,
    examples=["ctxd index", "ctxd --root ~/shop index --json"],
)
def index(args: Args) -> None:
    """Bring the index up to date, and return when it is."""
    started = time.monotonic()
    status = _ask(args, "ctxd/status", {"wait": True, "waitForGraph": args.graph})
    if args.json:
        terminal.print_json(status)
    else:
        print(
            f"{_files(status['files'])} indexed; up to date in {time.monotonic() - started:.1f} s."
        )
    for warning in _warnings(status):
        terminal.warn(warning)
    if skipped := status["skippedCount"]:
        terminal.note(f"{_files(skipped)} left out; `ctxd files --skipped` says why.")


@command(
    "status",
    arg("--wait", action="store_true", help="answer once the index agrees with the disk"),
    JSON,
    examples=["ctxd status", "ctxd status --wait --json"],
)
def status(args: Args) -> None:
    """Show the state of the daemon and its index."""
    found = _ask(args, "ctxd/status", {"wait": args.wait})
    if args.json:
        terminal.print_json(found)
        return
    print(
        f"{'state':<9}", terminal.styled(found["state"], _STATE_STYLES.get(found["state"], "red"))
    )
    for label, value in _status_rows(found):
        print(f"{label:<9}", terminal.harmless(value))


def _listing_options(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    for name, description in (
        ("skipped", "list what is left out, and why"),
        ("redacted", "list where secrets were removed, and of which kind"),
    ):
        choice.add_argument(
            f"--{name}", dest="show", action="store_const", const=name, help=description
        )


@command(
    "files",
    _listing_options,
    JSON,
    examples=["ctxd files", "ctxd files --skipped", "ctxd files --redacted"],
)
def files(args: Args) -> None:
    """List the files in the index."""
    root = root_of(args)
    found = _ask(args, "ctxd/files", {"show": args.show})
    if args.json:
        terminal.print_json(found)
        return
    for path in found.get("files", ()):
        print(terminal.location(root, path))
    for entry in found.get("skipped", ()):
        print(f"{terminal.location(root, entry['path'])}\t{terminal.harmless(entry['reason'])}")
    for entry in found.get("redacted", ()):
        print(f"{terminal.location(root, entry['path'], entry['line'])}\t{entry['kind']}")


@command("doctor", JSON, examples=["ctxd doctor"])
def doctor(args: Args) -> int:
    """Check the settings, the index, the watcher, permissions and the model; say what to mend."""
    root_of(args)  # without a project there is nothing to report on
    try:
        report = _ask(args, "ctxd/doctor")
    except CtxdError as error:
        failed = {"name": "daemon", "ok": False, "detail": error.message, "remedy": error.hint}
        report = {"ok": False, "checks": [failed]}
    if args.json:
        terminal.print_json(report)
    else:
        for check in report["checks"]:
            _print_check(check)
    return 0 if report["ok"] else 1


@command("stop", JSON, examples=["ctxd stop"])
def stop(args: Args) -> None:
    """End the project's daemon, and return when it is gone. The index stays."""
    pid = stop_daemon(root_of(args))
    if args.json:
        terminal.print_json({"stopped": pid is not None, "pid": pid})
    else:
        print(f"Stopped the daemon (process {pid})." if pid else "No daemon was running.")


def _ask(args: Args, method: str, params: Json | None = None) -> Json:
    with connect(args, wait=False) as client:
        return dict(client.request(method, params))


def _status_rows(status: Json) -> Iterator[tuple[str, str]]:
    yield "root", status["root"]
    waiting = f", {status['pending']:,} waiting" if status.get("pending") else ""
    yield "files", f"{status['files']:,} indexed{waiting}"
    if graph := status.get("graph"):
        yield "graph", _graph_state(graph)
    if updated := status.get("updatedAt"):
        yield "updated", time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(updated))
    yield "index", f"{status.get('sizeBytes', 0) / 1e6:.1f} MB in {status['cacheDir']}"
    yield "daemon", f"process {status['pid']}, version {status['version']}"
    for label in ("skipped", "unparsed"):
        for entry in status.get(label, ()):
            yield label, f"{entry['path']}: {entry['reason']}"
    if more := status.get("skippedCount", 0) - len(status.get("skipped", ())):
        yield "skipped", f"{more:,} more; `ctxd files --skipped` lists them all"
    if more := status.get("unparsedCount", 0) - len(status.get("unparsed", ())):
        yield "unparsed", f"{more:,} more"
    for warning in _warnings(status):
        yield "problem", warning


def _graph_state(graph: Json) -> str:
    if graph["complete"]:
        return f"{_files(graph['files'])} linked"
    waiting = f", {graph['pending']:,} waiting" if graph["pending"] else ", catching up"
    return graph["problem"] or f"{_files(graph['files'])} linked{waiting}"


def _warnings(status: Json) -> Iterator[str]:
    yield from status["problems"]
    for glob in status.get("unmatchedGlobs", ()):
        yield f"The glob {glob!r} in .mcpconfig matches no file."


def _print_check(check: Json) -> None:
    verdict = terminal.styled("ok  ", "green") if check["ok"] else terminal.styled("FAIL", "red")
    print(verdict, terminal.harmless(f"{check['name']:<12} {check['detail']}"))
    for line in check["remedy"].splitlines():
        print(f"{'':<17}", terminal.styled(line, "yellow"))


def _files(count: int) -> str:
    return f"{count:,} file" + ("" if count == 1 else "s")
