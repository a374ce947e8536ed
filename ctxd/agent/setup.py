"""The changes to a project's files that connect an agent to ctxd, and those that undo them.

All changes are worked out before any is written, so a file that cannot be read changes nothing.
"""

import codecs
import difflib
import json
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ctxd import platform
from ctxd.agent import toml
from ctxd.agent.clients import CLIENTS, Json
from ctxd.agent.instructions import with_block, without_block
from ctxd.agent.jsonc import JsoncFile, Malformed
from ctxd.agent.shells import command_line
from ctxd.errors import BadConfig
from ctxd.redact import Redactor

_NAME = "ctxd"
_MAX_BYTES = 1_000_000

# A command as `connecting` writes it, and nothing more: any other is the user's.
_WORD = r"""(?:'[^']*'|"[^"$`]*"|[^\s'";&|<>$`])+"""
_OUR_HOOK = re.compile(
    rf"(?=.*ctxd)(?:& )?{_WORD}(?: -P -m ctxd)? --root {_WORD}"
    rf" resume --hook \w+(?: --home {_WORD})?"
)
_COMMAND = re.compile(r'"command"\s*:\s*("(?:[^"\\]|\\.)*")')

Edit = Callable[[bytes], bytes]


class Change(NamedTuple):
    path: str
    before: bytes
    after: bytes  # empty if the file goes

    def diff(self) -> str:
        """Redacted: these files hold other servers' keys."""
        old, new = (
            Redactor().redact(data, self.path).data.decode("utf-8-sig", "replace").splitlines()
            for data in (self.before, self.after)
        )
        return "\n".join(difflib.unified_diff(old, new, self.path, self.path, n=2, lineterm=""))


def connecting(
    root: Path, name: str, *, allow_run: bool, instructions: bool = False
) -> list[Change]:
    client = CLIENTS[name]
    # Full paths, because an editor is seldom started with the PATH or the folder of this shell.
    script = platform.find_program("ctxd", sysconfig.get_path("scripts"))
    program = [*([script] if script else [sys.executable, "-P", "-m", "ctxd"]), "--root", str(root)]
    server: Json = {"command": program[0], "args": [*program[1:], "mcp"], **client.server_extras}
    server["args"] += ["--allow-run"] * allow_run
    resume = [*program, "resume", "--hook", name]
    if home := os.environ.get("CTXD_HOME"):
        server["env"] = {"CTXD_HOME": os.path.abspath(home)}
        resume += ["--home", os.path.abspath(home)]  # shells set a variable in different ways
    command, hooks = command_line(resume, client.windows_shell), ["hooks", client.hook_event]

    def add_server(data: bytes) -> bytes:
        if client.servers_file.endswith(".toml"):
            return toml.with_table(data, client.servers_key, _NAME, server)
        document = JsoncFile(data)
        document.put([client.servers_key, _NAME], server)
        return document.data

    def add_hook(data: bytes) -> bytes:
        document = JsoncFile(data)
        commands = (found for hook in document.elements(hooks) for found in _COMMAND.findall(hook))
        if ours := list(filter(_is_our_command, commands)):
            for old in ours:  # in place, so that what the user added around it stays
                if json.loads(old) != command:
                    document.data = document.data.replace(
                        old.encode(), json.dumps(command).encode()
                    )
        else:
            document.add(hooks, client.hook(command))
        for key in client.hooks_extras.keys() - document.keys():
            document.put([key], client.hooks_extras[key])
        return document.data

    edits: list[tuple[str, Edit]] = [
        (client.servers_file, add_server),
        (client.hooks_file, add_hook),
    ]
    return _changes(root, edits + [(client.instructions_file, with_block)] * instructions)


def undoing(root: Path, name: str) -> list[Change]:
    client = CLIENTS[name]

    def remaining(document: JsoncFile, data: bytes) -> bytes:
        if document.data == JsoncFile(data).data:
            return data
        is_spent = set(document.keys()) <= set(client.hooks_extras) and not document.has_comments()
        return b"" if is_spent else document.data

    def remove_server(data: bytes) -> bytes:
        if client.servers_file.endswith(".toml"):
            return toml.without_table(data, client.servers_key, _NAME)
        document = JsoncFile(data)
        document.remove([client.servers_key, _NAME])
        return remaining(document, data)

    def remove_hook(data: bytes) -> bytes:
        document = JsoncFile(data)
        document.discard(["hooks", client.hook_event], _is_our_hook)
        return remaining(document, data)

    edits: list[tuple[str, Edit]] = [
        (client.servers_file, remove_server),
        (client.hooks_file, remove_hook),
    ]
    file = client.instructions_file
    sharing = [c for c in CLIENTS.values() if c is not client and c.instructions_file == file]
    if _mentions_ctxd(root, file) and not any(
        _mentions_ctxd(root, c.servers_file) for c in sharing
    ):
        edits.append((file, without_block))
    return _changes(root, edits)


def _mentions_ctxd(root: Path, path: str) -> bool:
    with suppress(Malformed):  # then setup has not written to it
        return _NAME.encode() in _read(root, path)
    return False


def apply(root: Path, change: Change) -> None:
    file = (root / change.path).resolve()
    if not change.after:
        file.unlink()
        with suppress(OSError):  # a folder that holds anything else stays
            for folder in Path(change.path).parents[:-1]:
                (root / folder).rmdir()
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f"{file.name}.{os.getpid()}.tmp")
    with draft.open("xb") as written:
        if file.exists():
            shutil.copymode(file, draft)
        written.write(change.after)
    draft.replace(file)


def _is_our_hook(text: str) -> bool:
    """A group that a user has added commands to is theirs."""
    commands = _COMMAND.findall(text)
    return len(commands) == 1 and _is_our_command(commands[0])


def _is_our_command(json_string: str) -> bool:
    return bool(_OUR_HOOK.fullmatch(json.loads(json_string)))


def _changes(root: Path, edits: list[tuple[str, Edit]]) -> list[Change]:
    changes: dict[str, Change] = {}
    for path, edit in edits:
        try:
            before = _read(root, path)
            current = changes[path].after if path in changes else before
            after = edit(current.removeprefix(codecs.BOM_UTF8))
        except (Malformed, ValueError, RecursionError) as error:
            raise BadConfig(
                f"Nothing was changed, because of {path}: {error}.", "Correct it and try again."
            ) from None
        if before and not after and (root / path).is_symlink():  # the link and its target stay
            after = b"{}\n" if path.endswith(".json") else b"\n"
        bom = codecs.BOM_UTF8 if after and before.startswith(codecs.BOM_UTF8) else b""
        changes[path] = Change(path, before, bom + after)
    return [change for change in changes.values() if change.after != change.before]


def _read(root: Path, path: str) -> bytes:
    file = (root / path).resolve()
    if not file.is_relative_to(root):
        raise Malformed("it is a link to somewhere outside the project")
    if not file.exists():
        return b""
    if not file.is_file() or file.stat().st_size > _MAX_BYTES:
        raise Malformed("it is not a regular file of at most 1 MB")
    data = file.read_bytes()
    if b"\0" in data:
        raise Malformed("it is not saved as UTF-8")
    return data
