"""What the user keeps private holds whichever variables the daemon's starter had."""

import os
import subprocess
import sys

import pytest

from ctxd.client.launch import stop_daemon_at
from tests.support.cli import CTXD
from tests.support.git import Git

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sets XDG variables")


@pytest.fixture
def run(tree, tmp_path):
    """`run(variables, *arguments)`: a command with just a home folder and these variables."""
    home = tmp_path / "user"
    home.mkdir()
    Git(tree.root)("init")
    tree.add('#- a.py\ndef f(): return "ACME-12345"\n#- plan.py\ndef plan(): pass\n')

    def run_(variables, *arguments):
        environment = {"HOME": str(home), "PATH": os.defpath, **variables}
        command = [*CTXD, *arguments]
        return subprocess.check_output(command, cwd=tree.root, env=environment, text=True)

    yield run_
    for endpoint in tmp_path.rglob("daemon.json"):
        stop_daemon_at(endpoint.parent)


def keep_private(folder):
    for name, text in [
        ("ctxd/config.toml", "[redact]\npatterns = ['ACME-\\d+']\n"),
        ("git/ignore", "plan.py\n"),
    ]:
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(text)


def assert_private(run, variables):
    assert 'return "[REDACTED]"' in run(variables, "context", "f")
    assert run(variables, "files").split() == ["a.py"]


def test_the_shells_settings_hold_for_an_agent_that_has_no_variables(run, tmp_path):
    shell = {"XDG_CONFIG_HOME": str(tmp_path / "settings")}
    keep_private(tmp_path / "settings")
    run({}, "index")
    assert_private(run, shell)
    run(shell, "stop")
    assert_private(run, {})


def test_the_usual_settings_hold_for_an_editor_in_a_sandbox(run, tmp_path):
    keep_private(tmp_path / "user/.config")
    assert_private(run, {"XDG_CONFIG_HOME": str(tmp_path / "sandbox")})
