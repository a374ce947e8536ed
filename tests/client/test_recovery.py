"""To its clients, a daemon's death costs at most the request that it had in hand."""

import threading

import psutil
import pytest

from ctxd.client import Client, launch
from ctxd.errors import Cancelled, CtxdError
from tests.explain.mock_model import MockModel
from tests.support import RpcError, eventually
from tests.support.processes import daemons_of, kill, suspend
from tests.support.projects import SHOP


def test_open_documents_and_their_encoding_are_restored(tree, lsp):
    tree.add(SHOP)
    editor = lsp({"general": {"positionEncodings": ["utf-8"]}})
    editor.open("tax.py", 'def rate():\n    return "😀old"\n')
    editor.open("cart.py", "def closed_again(): pass\n")
    editor.close_document("cart.py")
    kill(editor.settle()["pid"])
    editor.change("tax.py", "new", (1, 16, 1, 19))
    pack = editor.request("ctxd/context", tree.at())
    assert pack["items"][0]["metadata"]["name"] == "total"
    assert '"😀new"' in pack["text"]
    assert editor.received == []


def test_requests_in_flight_are_repeated_only_where_that_is_safe(tree, lsp):
    tree.add(SHOP)
    editor = lsp()
    pid = editor.settle()["pid"]
    suspend(psutil.Process(pid))
    reading = editor.begin("ctxd/context", tree.at())
    writing = editor.begin("ctxd/remember", {"text": "once"})
    editor.send({"id": "sync"})  # `ctxd lsp` answers this itself, after it has passed those on
    eventually(lambda: editor.received)
    kill(pid)
    assert reading.result(60)["items"][0]["metadata"]["name"] == "total"
    with pytest.raises(RpcError, match="ended in the middle of ctxd/remember"):
        writing.result(60)


def test_a_stopped_daemon_stays_stopped_until_it_is_needed(tree, lsp, cli):
    editor = lsp()
    editor.settle()  # or `stop` may come before the daemon is up
    assert cli.json("stop")["stopped"]
    editor.open("a.py", "x = 1\n")
    assert editor.request("shutdown") is None
    eventually(lambda: daemons_of(tree.root) == [])


def test_a_blocking_client_reconnects(tree):
    with Client(tree.root) as client:
        pid = client.request("ctxd/status")["pid"]
        kill(pid)
        assert client.request("ctxd/status")["pid"] != pid


@pytest.fixture
def frozen(tree):
    """A client whose daemon has stopped running."""
    with Client(tree.root) as client:
        daemon = psutil.Process(client.request("ctxd/status")["pid"])
        suspend(daemon)
        yield client
        daemon.resume()


def test_a_request_can_be_aborted_from_another_thread(frozen):
    threading.Timer(0.2, frozen.abort).start()
    with pytest.raises(Cancelled):
        frozen.request("ctxd/status")


def test_a_daemon_that_does_not_answer_is_named(frozen, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(launch, "PATIENCE_SECONDS", 0.2)
        with pytest.raises(CtxdError, match=r"process \d+\) has not answered"):
            Client(frozen.root).request("ctxd/status")


def test_a_request_is_not_repeated_once_part_of_its_result_is_out(tree, lsp, ctxd_home):
    with MockModel() as model:
        (ctxd_home / "config.toml").write_text(model.config())
        model.stall("It ")
        tree.add(SHOP)
        editor = lsp()
        pid = editor.settle()["pid"]
        reply = editor.begin("ctxd/explain", tree.at() | {"partialResultToken": "t"})
        eventually(lambda: editor.partials("t"))
        kill(pid)
        with pytest.raises(RpcError, match="ended in the middle of ctxd/explain"):
            reply.result(60)
