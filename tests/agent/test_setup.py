import asyncio
import json
import re
import subprocess
import sys
import tomllib

import pytest
from mcp import Client, StdioServerParameters

from ctxd.agent.clients import CLIENTS
from ctxd.agent.instructions import ADVICE
from ctxd.agent.jsonc import JsoncFile
from ctxd.agent.setup import apply, connecting, undoing
from ctxd.errors import BadConfig


def files(root):
    return {f.relative_to(root).as_posix(): f.read_bytes() for f in root.rglob("*") if f.is_file()}


def write(root, path, data):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(data)


def set_up(root, name, allow_run=False):
    for change in connecting(root, name, allow_run=allow_run):
        apply(root, change)


def undo(root, name):
    for change in undoing(root, name):
        apply(root, change)


@pytest.mark.parametrize("name", CLIENTS)
def test_the_hook_that_setup_writes_answers_as_its_client_expects(cli, tree, name, tmp_path):
    cli("remember", "Prices are in cents")
    assert "+" in cli("setup", name).stdout
    hooks = json.loads((tree.root / CLIENTS[name].hooks_file).read_text())["hooks"]
    (hook,) = hooks["sessionStart" if name == "cursor" else "SessionStart"]
    command = hook["command"] if name in ("cursor", "vscode") else hook["hooks"][0]["command"]
    printed = subprocess.run(command, shell=True, cwd=tmp_path, input=b"{}", capture_output=True)
    reply = json.loads(printed.stdout)
    text = reply.get("additional_context") or reply["hookSpecificOutput"]["additionalContext"]
    assert "Prices are in cents" in text
    assert cli("setup", name).stderr == "Already set up.\n"
    cli("setup", name, "--undo")
    assert list(tree.root.iterdir()) == []


def test_the_hook_reads_the_memory_that_the_server_does(cli, tree, tmp_path, monkeypatch):
    cli("remember", "Prices are in cents")
    set_up(tree.root, "cursor")
    (hook,) = json.loads(files(tree.root)[".cursor/hooks.json"])["hooks"]["sessionStart"]
    monkeypatch.setenv("CTXD_HOME", str(tmp_path / "another"))
    assert b"in cents" in subprocess.check_output(hook["command"], shell=True, input=b"")


@pytest.mark.parametrize(
    "command",
    [
        "./prepare.sh && ctxd resume --hook claude",
        "ctxd resume --hook claude",
        "ctxd --root . resume --hook claude | tee resumed.log",
        "./prepare.sh;ctxd --root . resume --hook claude",
        'ctxd --root "$(./find-root.sh)" resume --hook claude',
    ],
)
def test_a_users_own_hook_survives_setup_and_undo(tree, command):
    theirs = {"matcher": "compact", "hooks": [{"type": "command", "command": command}]}
    before = json.dumps({"hooks": {"SessionStart": [theirs]}}).encode()
    file = tree.write(".claude/settings.local.json", before)
    set_up(tree.root, "claude")
    assert theirs in json.loads(file.read_bytes())["hooks"]["SessionStart"]
    undo(tree.root, "claude")
    assert file.read_bytes() == before


def test_after_a_move_the_hook_is_updated_with_the_users_additions_kept(tree):
    set_up(tree.root, "cursor")
    root = tree.root.rename(tree.root.with_name("it's moved"))
    file = root / ".cursor/hooks.json"
    file.write_text(file.read_text().replace('"command"', '"timeout": 9, "command"'))
    set_up(root, "cursor")
    (hook,) = json.loads(file.read_text())["hooks"]["sessionStart"]
    assert (hook["timeout"], "moved" in hook["command"]) == (9, True)
    undo(root, "cursor")
    assert files(root) == {}


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_undo_edits_a_links_target_and_keeps_the_link(tree):
    target = tree.write("shared/servers.json", "{}\n")
    (tree.root / ".mcp.json").symlink_to(target)
    set_up(tree.root, "claude")
    assert "ctxd" in target.read_text()
    undo(tree.root, "claude")
    assert files(tree.root) == {".mcp.json": b"{}\n", "shared/servers.json": b"{}\n"}


def test_the_server_that_setup_writes_starts_from_anywhere(cli, tree, tmp_path):
    cli("remember", "Prices are in cents")
    cli("setup", "codex")
    server = tomllib.loads((tree.root / ".codex/config.toml").read_text())["mcp_servers"]["ctxd"]

    async def resume():
        async with Client(StdioServerParameters(**server, cwd=tmp_path)) as client:
            return (await client.call_tool("resume", {})).content[0].text

    assert "Prices are in cents" in asyncio.run(resume())


SETTINGS = {
    "comments": '// mine\n{ // top\n  /* a */\n  "mcpServers": { // b\n    "a": {},\n  },\n}\n',
    "crlf and tabs": '{\r\n\t"mcpServers": { // é\r\n\t\t"a": {}\r\n\t}\r\n}',
    "one line": '{"theme":"dark","mcpServers":{"a":{"url":"http://x//y"}}}',
    "spaced": '{ "theme": "dark" }',
    "bom": '\ufeff{\n    "theme": "dark"\n}\n',
    "other hooks": '{\n  "hooks": {\n    "SessionStart": [\n      {"hooks": []}\n    ]\n  }\n}\n',
    "only a comment": "{\n  // later\n}\n",
}


@pytest.mark.parametrize("form", SETTINGS)
def test_the_rest_of_a_file_is_kept_and_undo_restores_it(tree, form):
    before = SETTINGS[form].encode()
    write(tree.root, ".gemini/settings.json", before)
    set_up(tree.root, "gemini")
    after = files(tree.root)[".gemini/settings.json"]
    remaining = iter(after)
    assert all(byte in remaining for byte in before)  # nothing but insertions
    assert {"mcpServers", "hooks"} <= set(JsoncFile(after.decode("utf-8-sig").encode()).keys())
    assert after.count(b"\r\n") in (0, after.count(b"\n"))
    set_up(tree.root, "gemini", allow_run=True)
    undo(tree.root, "gemini")
    assert files(tree.root) == {".gemini/settings.json": before}


@pytest.mark.parametrize(
    "before",
    [
        b'# mine\nmodel = "x"  # why\n',
        b'[mcp_servers.a]\r\ncommand = "a"\r\n\r\n# next\r\n[tui]\r\nx = 1\r\n',
        b'[mcp_servers.a]\ncommand = "a"\n',
    ],
)
def test_toml_keeps_its_comments_too(tree, before):
    write(tree.root, ".codex/config.toml", before)
    set_up(tree.root, "codex")
    after = files(tree.root)[".codex/config.toml"]
    assert tomllib.loads(after.decode())["mcp_servers"]["ctxd"]["args"][-1] == "mcp"
    undo(tree.root, "codex")
    assert files(tree.root) == {".codex/config.toml": before}


def test_undo_keeps_a_comment_added_below_its_table(tree):
    set_up(tree.root, "codex")
    with (tree.root / ".codex/config.toml").open("a") as file:
        file.write("\n# about the screen\n[tui]\nx = 1\n")
    undo(tree.root, "codex")
    assert (
        files(tree.root)[".codex/config.toml"].split() == b"# about the screen [tui] x = 1".split()
    )


def test_later_edits_survive_both_setup_and_undo(tree):
    set_up(tree.root, "claude")
    file = tree.root / ".mcp.json"
    ours = json.loads(file.read_text())["mcpServers"]["ctxd"] | {"timeout": 9}
    file.write_text(json.dumps({"mcpServers": {"mine": {}, "ctxd": ours}}, indent=2))
    set_up(tree.root, "claude", allow_run=True)
    ours = json.loads(file.read_text())["mcpServers"]["ctxd"]
    assert (ours["timeout"], ours["args"][-1]) == (9, "--allow-run")
    undo(tree.root, "claude")
    assert json.loads(file.read_text()) == {"mcpServers": {"mine": {}}}


@pytest.mark.parametrize("broken", [b'{"a": ', b"[]", b'{"hooks": 1}', "{}".encode("utf-16")])
def test_a_file_that_cannot_be_read_changes_nothing(tree, broken):
    write(tree.root, ".cursor/hooks.json", broken)
    with pytest.raises(BadConfig, match=r"\.cursor/hooks\.json"):
        set_up(tree.root, "cursor")
    assert files(tree.root) == {".cursor/hooks.json": broken}


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_a_link_out_of_the_project_is_not_followed(tree, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tree.root / ".vscode").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(BadConfig, match="outside the project"):
        set_up(tree.root, "vscode")


def test_a_dry_run_shows_the_change_but_no_key_and_writes_nothing(cli, tree):
    token = "ghp" + "_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kLm"
    before = f'{{"mcpServers": {{\n"a": {{"env": {{"TOKEN": "{token}"}}}}}}}}'.encode()
    write(tree.root, ".mcp.json", before)
    shown = cli("setup", "claude", "--dry-run").stdout
    assert '"ctxd"' in shown
    assert token not in shown
    assert files(tree.root) == {".mcp.json": before}


@pytest.mark.parametrize("theirs", [b"# Rules\n", b"# Rules", b"\xef\xbb\xbf# R\xe8gles\r\n\r\n"])
def test_the_block_of_instructions_comes_and_goes_with_its_last_client(tree, theirs):
    write(tree.root, "AGENTS.md", theirs)
    for name in ("codex", "cursor", "codex"):
        for change in connecting(tree.root, name, allow_run=False, instructions=True):
            apply(tree.root, change)
    written = files(tree.root)["AGENTS.md"]
    assert written.startswith(theirs) and written.count(b"`impact`") == 1
    assert str(tree.root).encode() not in written
    assert not re.search(r"`ctxd\b", ADVICE)  # it is seldom on an agent's PATH
    undo(tree.root, "codex")
    assert files(tree.root)["AGENTS.md"] == written
    undo(tree.root, "cursor")
    assert files(tree.root) == {"AGENTS.md": theirs}
