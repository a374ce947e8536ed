"""Through the real command."""

import json
import os
import shutil
import sys

import psutil
import pytest

from tests.support import eventually

PYTHON = (sys.executable, "-c")
ORDERS = "id,amount\n" + "".join(f"{n},2\n" for n in range(2000))


def test_run_keeps_the_status_the_environment_and_a_small_output(cli):
    program = "import os, sys; print(os.environ['MINE'], input(), sys.argv[1]); sys.exit(3)"
    done = cli("run", "--", *PYTHON, program, "--json", status=3, env={"MINE": "a"}, input="b\n")
    assert (done.stdout, done.stderr) == ("a b --json\n", "")


def test_a_missing_program_is_reported_as_a_shell_would(cli):
    assert "cannot be run" in cli("run", "--", "no-such-program", status=127).stderr


def test_a_real_test_run_is_digested_with_its_failure(cli, tree):
    tests = "".join(f"def test_{n}(): assert {n} != 77, 'unlucky'\n" for n in range(200))
    (tree.root / "test_a.py").write_text(tests)
    digest = cli("run", "--", sys.executable, "-m", "pytest", "-v", status=1).stdout
    assert len(digest.encode()) <= 2000
    for part in ("exit 1", "test_77", "AssertionError: unlucky", "1 failed, 199 passed"):
        assert part in digest


def test_capture_then_query_search_and_stats(cli):
    kept = cli.json("capture", input=ORDERS)["id"]
    answer = cli.json("query", kept, "SELECT sum(amount) AS total FROM records")
    assert (answer["columns"], answer["rows"]) == (["total"], [[4000]])
    assert "1234,2" in cli("search", "1234", "--capture", kept).stdout
    assert cli.json("stats")["savings"]["rawBytes"] == len(ORDERS.replace("\n", os.linesep))
    assert "Net savings" in cli("stats").stdout


@pytest.mark.parametrize("source", ["c1", "orders.csv"])
def test_a_wrong_script_shows_beside_raw_records(cli, tree, source):
    (tree.root / "orders.csv").write_text(ORDERS + "broken\n")
    cli("capture", "orders.csv")
    printed = cli(
        "script", source, "import sys; print(sum(';' in row for row in sys.stdin))"
    ).stdout
    assert printed.splitlines()[:3] == ["0", "# From 2,000 records, 1 unparsed. Raw:", "# 0,2"]


def test_a_script_gets_a_text_capture_line_for_line(cli):
    text = "\none\n\n\n  two\nthree\n"
    cli("capture", input=text)
    printed = cli("script", "c1", "import sys, json; print(json.dumps(sys.stdin.read()))").stdout
    assert json.loads(printed.splitlines()[0]) == text


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_script_in_another_language(cli):
    cli("capture", input='{"a":1}\n{"a":2}\n')
    program = "console.log(require('fs').readFileSync(0, 'utf8').trim().split('\\n').length)"
    assert cli("script", "c1", program, "--with", "node").stdout.startswith("2\n")


def test_notes_outlive_a_killed_daemon_and_its_index(cli, ctxd_home):
    cli("remember", "--decision", "Prices are in cents")
    daemon = psutil.Process(cli.json("status")["pid"])
    daemon.kill()
    eventually(lambda: not daemon.is_running() or daemon.status() == psutil.STATUS_ZOMBIE)
    shutil.rmtree(ctxd_home / "cache", ignore_errors=True)
    assert "[m1] Prices are in cents" in cli("resume").stdout
    assert "Prices are in cents" in cli("memory").stdout
    cli("memory", "delete", status=2)
    cli("memory", "delete", "m1")
    assert cli.json("memory")["items"] == []
