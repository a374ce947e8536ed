"""From a command's arguments to its project's daemon."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ctxd import paths
from ctxd.cli import terminal
from ctxd.cli.commands import Args
from ctxd.client import Client, Json
from ctxd.errors import NoRoot


def root_of(args: Args) -> Path:
    if args.root is not None:
        return paths.find_root(Path(os.path.expanduser(args.root)), given=True)
    try:
        return paths.find_root(Path.cwd())
    except FileNotFoundError:
        raise NoRoot("The working directory is gone.", "Change to a project's folder.") from None


@contextmanager
def connect(args: Args, *, wait: bool = True) -> Iterator[Client]:
    """A client that shows progress and warnings; with `wait`, once the first index is built."""
    bar = terminal.ProgressBar("Indexing")

    def show(method: str, params: Json) -> None:
        if method == "ctxd/indexing":
            bar.show(params["done"], params["total"])
        elif method == "window/showMessage":
            terminal.warn(params["message"])

    with Client(root_of(args), show) as client:
        try:
            if wait:
                client.wait_until_ready()
                terminal.clear_progress()
            yield client
        finally:
            terminal.clear_progress()
