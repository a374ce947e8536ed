import socket
import sys

import pytest

from ctxd import config
from ctxd.storage.projects import data_dir
from tests.support.projects import SHOP


def test_index_then_status_and_files(tree, cli):
    tree.add(SHOP)
    assert cli("index").stdout.startswith("2 files indexed")
    assert cli("status").stdout.split()[:4] == ["state", "ready", "root", str(tree.root)]
    assert cli("files").stdout == "cart.py\ntax.py\n"


def test_what_is_left_out_is_named_with_its_reason_and_setting(tree, cli):
    tree.add("#- .mcpconfig\nmax_file_bytes = 200\nexclude = ['gen/', 'nothing/']\n#- gen/a.py\n")
    tree.write("big.py", "x = 1\n" * 100)
    assert "1 file left out" in cli("index").stderr
    (line,) = (line for line in cli("status").stdout.splitlines() if "big.py" in line)
    assert "max_file_bytes" in line
    reasons = dict(line.split("\t") for line in cli("files", "--skipped").stdout.splitlines())
    assert ".mcpconfig" in reasons["gen/"]
    assert "max_file_bytes" in reasons["big.py"]


def test_redactions_are_listed_without_their_values(tree, cli):
    tree.write("settings.py", 'debug = True\npassword = "' + 'Plum-0rchard-77"\n')
    listed = cli("files", "--redacted").stdout
    assert listed.startswith("settings.py:2\t")
    assert "Plum" not in listed


def test_a_broken_config_blocks_with_its_reason_or_warns_if_there_was_a_valid_one(tree, cli):
    tree.add(SHOP).write(".mcpconfig", "exclude = [")
    assert ".mcpconfig is not valid TOML" in cli("index", status=1).stderr
    assert (cli.json("status")["state"], cli.json("status")["files"]) == ("blocked", 0)
    assert "blocked" in cli("status").stdout
    tree.write(".mcpconfig", "include = ['tax.py']")
    assert cli("files").stdout == "tax.py\n"
    tree.write(".mcpconfig", "include = [")
    done = cli("files")
    assert (done.stdout, "last valid settings" in done.stderr) == ("tax.py\n", True)
    assert cli.json("status", "--wait")["state"] == "degraded"


def test_init_writes_the_example_once(tree, cli):
    cli("init")
    assert (tree.root / ".mcpconfig").read_text("utf-8") == config.example()
    tree.write(".mcpconfig", "# mine")
    assert "already exists" in cli("init", status=1).stderr
    assert (tree.root / ".mcpconfig").read_text() == "# mine"


def failures(cli):
    return {c["name"]: c for c in cli.json("doctor", status=1)["checks"] if not c["ok"]}


def test_doctor_passes_a_healthy_project(tree, cli):
    tree.add(SHOP)
    names = {check["name"] for check in cli.json("doctor")["checks"]}
    assert names >= {"config", "integrity", "query plan", "search", "drift", "watcher", "model"}
    assert "FAIL" not in cli("doctor").stdout


@pytest.mark.parametrize("text", ["include = [", "include = ['*.cobol']"])
def test_doctor_finds_a_bad_config(tree, cli, text):
    tree.add(SHOP).write(".mcpconfig", text)
    assert failures(cli)["config"]["remedy"]


def test_doctor_finds_a_model_that_does_not_listen(cli, ctxd_home):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        (ctxd_home / "config.toml").write_text(f"[model]\nurl = '{url}'\nname = 'm'\ntimeout = 2")
        assert list(failures(cli)) == ["model"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_doctor_finds_notes_that_others_may_read(tree, cli):
    data_dir(tree.root).chmod(0o755)
    assert "chmod" in failures(cli)["access"]["remedy"]


def test_doctor_reports_a_home_that_cannot_be_used(tree, cli):
    env = {"CTXD_HOME": str(tree.write("a file", "") / "home")}
    assert "CTXD_HOME" in cli("doctor", env=env, status=1).stdout
