"""What each agent does differently: its shell, the variables that it passes on, its sandbox."""

import json
import shlex
import sys
import tomllib

import pytest

from ctxd import platform
from ctxd.agent.setup import _is_our_command
from ctxd.agent.shells import command_line
from tests.agent.test_setup import set_up
from tests.support.processes import at_start_up, daemons_of

NO_SOCKETS = """
import errno, sys
def forbid(event, arguments):
    if event in ("socket.connect", "socket.bind"):
        raise PermissionError(errno.EPERM, "Operation not permitted")
sys.addaudithook(forbid)
"""
READ_ONLY_HOME = """
import errno, os, sys
def forbid(event, arguments):
    writes = event == "os.mkdir" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    if writes and str(arguments[0]).startswith(os.environ["CTXD_HOME"]):
        raise OSError(errno.EROFS, "Read-only file system", str(arguments[0]))
sys.addaudithook(forbid)
"""


@pytest.mark.parametrize(
    ("program", "root", "in_powershell"),
    [
        (r"C:\venv\ctxd.exe", r"C:\my shop", 'C:/venv/ctxd.exe --root "C:/my shop"'),
        (r"C:\O'Neil\ctxd.exe", r"C:\R&D", """& "C:/O'Neil/ctxd.exe" --root "C:/R&D\""""),
        (r"C:\ctxd.exe", r"\\host\c$\it's", "C:/ctxd.exe --root '//host/c$/it''s'"),
    ],
)
def test_a_hook_is_quoted_for_its_shell_on_windows(monkeypatch, program, root, in_powershell):
    monkeypatch.setattr(platform, "WINDOWS", True)
    words = [program, "--root", root, "resume", "--hook", "claude"]
    bash, powershell = command_line(words, "bash"), command_line(words, "powershell")
    assert shlex.split(bash) == [word.replace("\\", "/") for word in words]
    assert powershell == f"{in_powershell} resume --hook claude"
    assert _is_our_command(json.dumps(bash))
    assert _is_our_command(json.dumps(powershell))


def test_codex_passes_on_our_variables_and_the_users(tree):
    tree.write(".codex/config.toml", '[mcp_servers.ctxd]\nenv_vars = ["MY_KEY"]\n')
    set_up(tree.root, "codex")
    set_up(tree.root, "codex")
    config = tomllib.loads((tree.root / ".codex/config.toml").read_text())
    names = config["mcp_servers"]["ctxd"]["env_vars"]
    assert {"MY_KEY", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "https_proxy"} <= set(names)
    assert len(names) == len(set(names))


@pytest.fixture
def enter_sandbox(tmp_path, monkeypatch):
    def enter(rules):
        for name, value in at_start_up(tmp_path / "sandbox", rules).items():
            monkeypatch.setenv(name, value)

    return enter


@pytest.mark.parametrize(
    ("rules", "daemon"),
    [
        (NO_SOCKETS, "running"),
        pytest.param(
            NO_SOCKETS, "stopped", marks=pytest.mark.skipif(platform.WINDOWS, reason="no AF_UNIX")
        ),
        (READ_ONLY_HOME, "stopped"),
    ],
    ids=["socket", "socket-at-start", "folders"],
)
def test_in_a_sandbox_a_command_names_the_remedy(cli, tree, enter_sandbox, rules, daemon):
    cli("status")
    if daemon == "stopped":
        cli("stop")
    before = daemons_of(tree.root)
    enter_sandbox(rules)
    refused = cli("search", "total", status=1)
    assert "sandbox" in refused.stderr
    assert set(daemons_of(tree.root)) <= set(before)
    assert cli("run", "--", sys.executable, "-c", "print('built')").stdout.strip() == "built"
