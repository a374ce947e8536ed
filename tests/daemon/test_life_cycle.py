"""One daemon per root: how it starts, is shared, dies and is replaced."""

import json
import os
import shutil
import socket
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import ctxd
from ctxd import paths
from ctxd.client import Client
from ctxd.wire.endpoint import Endpoint, socket_for
from tests.support import Cli, LspClient, Tree, eventually
from tests.support.processes import at_start_up, daemons_of, is_gone, kill
from tests.support.projects import SHOP, add_many_files

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


def found(client, query):
    return [i["metadata"]["path"] for i in client.request("ctxd/search", {"query": query})["items"]]


def test_clients_that_start_at_once_share_one_daemon(tree, cli):
    tree.add(SHOP)
    with ThreadPoolExecutor(4) as threads:
        statuses = list(threads.map(lambda _: cli.json("index"), range(4)))
    assert {(status["pid"], status["files"]) for status in statuses} == {(statuses[0]["pid"], 2)}
    eventually(lambda: [daemon.pid for daemon in daemons_of(tree.root)] == [statuses[0]["pid"]])


def test_an_editor_that_vanishes_ends_its_server_and_then_the_daemon(tree, lsp, ctxd_home):
    (ctxd_home / "config.toml").write_text("[daemon]\nidle_seconds = 0.2\n")
    editor = lsp()
    status = editor.settle()
    editor.process.stdin.close()
    assert editor.process.wait(30) == 1
    eventually(lambda: all(map(is_gone, [status["pid"], *status["workers"]])))
    assert Endpoint.read(paths.cache_dir(tree.root)) is None


def test_fifty_clients_leave_nothing_behind(tree):
    tree.add(SHOP)

    def visit():
        with Client(tree.root) as client:
            assert found(client, "rate")
            return client.request("ctxd/status")["pid"]

    with Client(tree.root) as first:
        daemon = psutil.Process(first.request("ctxd/status", {"wait": True})["pid"])
        visit()
        threads, sockets = daemon.num_threads(), len(daemon.net_connections("all"))
        assert {visit() for _ in range(50)} == {daemon.pid}
        eventually(lambda: daemon.num_threads() <= threads)
        eventually(lambda: len(daemon.net_connections("all")) <= sockets)


def test_two_roots_stay_apart_and_current_across_a_restart(tree, tmp_path):
    other = Tree(tmp_path.resolve() / "other").add("#- refund.py\ndef refund(): pass\n")
    trees = [tree.add(SHOP), other]
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda each: Cli(each.root)("index"), trees))
    with Client(tree.root) as first, Client(other.root) as second:
        other.write("voucher.py", "def voucher(): pass\n")
        eventually(lambda: found(second, "voucher"))
        for each in trees:
            Cli(each.root)("stop")
        assert [c.request("ctxd/status", {"wait": True})["files"] for c in (first, second)] == [
            2,
            2,
        ]
        assert (found(first, "voucher"), found(second, "voucher")) == ([], ["voucher.py"])


def test_a_kill_during_indexing_keeps_what_was_committed(tree):
    add_many_files(tree, 1500)
    with Client(tree.root) as client:
        eventually(lambda: found(client, "order"))  # something is committed
        before = client.request("ctxd/status")
        kill(before["pid"])
        eventually(lambda: all(map(is_gone, before["workers"])))
        assert client.request("ctxd/status")["files"] > 0
        assert client.request("ctxd/status", {"wait": True})["files"] == 1500


def test_a_cold_project_answers_before_it_is_indexed(tree, lsp):
    add_many_files(tree.add(SHOP), 3000)
    editor = lsp({"window": {"workDoneProgress": True}})
    pack = editor.request("ctxd/context", tree.at())
    assert [item["metadata"]["name"] for item in pack["items"][:2]] == ["total", "rate"]
    assert pack["complete"] is False
    token = editor.wait_for("window/workDoneProgress/create")["token"]
    eventually(lambda: {"kind": "end"} in editor.partials(token), timeout=120)
    kinds = [value["kind"] for value in editor.partials(token)]
    assert (kinds[0], set(kinds[1:-1])) == ("begin", {"report"})
    assert editor.request("ctxd/context", tree.at())["complete"] is True


def test_a_command_finds_what_changed_while_no_daemon_ran(tree, cli):
    cli("index")
    cli("stop")
    add_many_files(tree, 600)
    assert len(cli.json("search", "order", "--path", "mod59*.py", "--limit", 1000)["items"]) == 440


def test_stop_returns_when_the_daemon_is_gone(tree, cli):
    pid = cli.json("index")["pid"]
    assert cli.json("stop") == {"stopped": True, "pid": pid}
    eventually(lambda: is_gone(pid), timeout=2)
    assert cli("stop").stdout == "No daemon was running.\n"
    assert daemons_of(tree.root) == []


@pytest.fixture
def other_install(tmp_path):
    """The environment of a copy of ctxd with another version."""
    copy = shutil.copytree(Path(ctxd.__file__).parent, tmp_path / "install" / "ctxd")
    (copy / "__init__.py").write_text('__version__ = "99.0"\n')
    return {"PYTHONPATH": str(copy.parent)}


def test_a_daemon_gives_way_to_another_version_and_editors_follow(tree, cli, lsp, other_install):
    tree.add(SHOP)
    editor = lsp()
    editor.open("tax.py", "def unsaved_rate(): pass\n")
    old = editor.settle()
    new = cli.json("status", env=other_install)
    assert (old["version"], new["version"]) == (ctxd.__version__, "99.0")
    assert editor.settle()["pid"] == new["pid"]
    assert "unsaved_rate" in editor.request("ctxd/context", tree.at("tax.py"))["text"]


def test_a_daemon_leaves_when_its_code_is_replaced(cli, other_install):
    pid = cli.json("status", env=other_install)["pid"]
    os.utime(Path(other_install["PYTHONPATH"], "ctxd", "__init__.py"), (1, 1))
    assert cli.json("status", env=other_install)["pid"] != pid


@posix
def test_a_deleted_cache_is_rebuilt_by_one_daemon(tree, cli):
    tree.add(SHOP)
    old = cli.json("index")
    shutil.rmtree(old["cacheDir"])
    assert cli.json("index")["files"] == 2
    eventually(lambda: is_gone(old["pid"]))


@posix
def test_a_project_that_is_gone_loses_its_daemon_and_its_index(tree, cli, tmp_path):
    gone = Tree(tmp_path.resolve() / "gone").add(SHOP)
    status = Cli(gone.root).json("index")
    shutil.rmtree(gone.root)
    eventually(lambda: is_gone(status["pid"]))
    cli("index")
    eventually(lambda: not os.path.exists(status["cacheDir"]))


@pytest.mark.parametrize("name", ["daemon.json", "daemon.lock", "daemon.sock", "root"])
def test_a_damaged_file_of_the_daemons_is_no_obstacle(tree, cli, name):
    (paths.cache_dir(tree.add(SHOP).root) / name).write_bytes(b"\xff{ rubbish" * 200)
    assert cli.json("index")["files"] == 2


@posix
def test_its_files_are_the_owners_alone_and_outside_the_project(tree, cli, ctxd_home):
    tree.add(SHOP).root.chmod(0o555)
    umask = os.umask(0)
    try:
        assert cli.json("index")["files"] == 2
    finally:
        os.umask(umask)
        tree.root.chmod(0o755)
    assert sorted(os.listdir(tree.root)) == ["cart.py", "tax.py"]
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in ctxd_home.rglob("*")} == {0}


@posix
def test_a_long_home_still_gets_a_private_socket(tree, cli, ctxd_home):
    env = {"CTXD_HOME": str(ctxd_home / ("long " * 30) / ("路径" * 30))}

    def address():
        return Path(Endpoint.read(Path(cli.json("status", env=env)["cacheDir"])).address)

    first = address()
    assert stat.S_IMODE(first.parent.stat().st_mode) == 0o700
    kill(cli.json("status", env=env)["pid"])
    second = address()
    cli("stop", env=env)
    assert not first.parent.exists()
    assert not second.parent.exists()


def test_a_relative_home_is_one_place_for_client_and_daemon(tree, cli, ctxd_home):
    status = cli.json("status", "--root", tree.root, cwd=ctxd_home, env={"CTXD_HOME": "here"})
    assert Path(status["cacheDir"]).is_relative_to(ctxd_home / "here")


def test_without_unix_sockets_it_listens_on_loopback_behind_a_password(tree, tmp_path):
    as_on_windows = """
import functools, socket
if unix := vars(socket).pop("AF_UNIX", None):
    socket.socketpair = functools.partial(socket.socketpair, unix)  # asyncio needs one
"""
    env = at_start_up(tmp_path / "site", as_on_windows)
    with LspClient(tree.add(SHOP).root, env=env) as editor:
        assert editor.settle()["files"] == 2
        port = Endpoint.read(paths.cache_dir(tree.root)).address
        with socket.create_connection(("127.0.0.1", port)) as without_password:
            without_password.sendall(b"0" * 32)
            assert without_password.recv(100) == b""
        kill(editor.settle()["pid"])
        assert found(editor, "rate")


def test_a_client_does_not_take_a_stranger_for_its_daemon():
    listening, address = socket_for(0)
    with listening, ThreadPoolExecutor() as threads:
        listening.bind(address)
        listening.listen()
        endpoint = Endpoint(listening.getsockname()[1], 1, "0", "c" * 32, "a" * 32)
        dialled = threads.submit(endpoint.dial, 30)
        with listening.accept()[0] as stranger:
            stranger.sendall(b"x" * 32)
            assert dialled.result() is None


def test_a_first_run_opens_no_connection_and_only_an_editor_loads_pygls(tree, cli, tmp_path):
    record = tmp_path / "events.jsonl"
    spy = f"""
import json, sys
def spy(event, args):
    is_network = event == "socket.connect" and not isinstance(args[1], str)
    if is_network or event == "socket.getaddrinfo" or (event == "import" and "." not in args[0]):
        with open({str(record)!r}, "a") as file:
            file.write(json.dumps(args[0] if event == "import" else event) + "\\n")
sys.addaudithook(spy)
"""
    env = at_start_up(tmp_path / "site", spy)
    tree.add(SHOP)
    cli("--help", env=env)
    assert "def total" in cli("context", "total", env=env).stdout
    events = set(map(json.loads, record.read_text().splitlines()))
    assert "apsw" in events
    assert events & {"pygls", "lsprotocol", "asyncio"} == set()

    with LspClient(tree.root, env=env) as editor:
        editor.open("cart.py")
        assert editor.request("textDocument/codeLens", tree.at())
    events = set(map(json.loads, record.read_text().splitlines()))
    assert "socket.getaddrinfo" not in events
    assert "socket.connect" not in events or sys.platform == "win32"


def test_search_works_where_python_has_no_sqlite_of_its_own(tree, cli, tmp_path):
    env = at_start_up(tmp_path / "site", "import sys; sys.modules['_sqlite3'] = None")
    tree.add(SHOP)
    assert cli.json("search", "rate", env=env)["items"][0]["metadata"]["path"] == "tax.py"


def test_files_of_the_project_are_never_imported(tree, cli):
    tree.add("#- msgspec.py\nraise SystemExit(9)\n#- ctxd/__init__.py\nraise SystemExit(9)\n")
    assert cli.json("index")["files"] == 2


def test_a_daemon_that_cannot_start_is_reported_with_its_log(cli, tmp_path):
    env = at_start_up(tmp_path / "site", "import sys; sys.modules['msgspec'] = None")
    hint = cli("status", env=env, status=1).stderr
    log = Path(hint.partition("See ")[2].partition(", and")[0])
    assert "msgspec" in log.read_text()
