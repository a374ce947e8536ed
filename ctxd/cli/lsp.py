"""`ctxd lsp`."""

import os
from argparse import SUPPRESS
from pathlib import Path

from ctxd import paths
from ctxd.cli.commands import Args, arg, command
from ctxd.cli.connect import root_of
from ctxd.lsp.stdio import serve
from ctxd.wire import uris


@command(
    "lsp",
    # Editors add these on their own.
    arg("--stdio", action="store_true", help=SUPPRESS),
    arg("--clientProcessId", help=SUPPRESS),
    examples=["ctxd lsp", "ctxd --root ~/shop lsp"],
)
def lsp(args: Args) -> int:
    """Serve an editor: LSP on stdin and stdout."""

    def find_root(initialize_params: object) -> Path:
        folder = _workspace_folder(initialize_params)
        return paths.find_root(folder) if folder and args.root is None else root_of(args)

    # Streams of its own, left open: closing one waits for the thread that is reading it.
    return serve(open(os.dup(0), "rb"), open(os.dup(1), "wb"), find_root)


def _workspace_folder(params: object) -> Path | None:
    folders = _field(params, "workspaceFolders")
    first = _field(folders[0], "uri") if isinstance(folders, list) and folders else None
    if isinstance(uri := first or _field(params, "rootUri"), str):
        return uris.path_of(uri)
    path = _field(params, "rootPath")
    return Path(path) if isinstance(path, str) and path else None


def _field(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, dict) else None
