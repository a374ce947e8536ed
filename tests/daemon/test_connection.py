"""A connection with handlers that wait, fail and flood on cue."""

import json
import logging
import socket
import threading

import pytest

from ctxd.daemon import channel, connection, log, methods
from ctxd.daemon.connection import Connection
from ctxd.wire.frames import encode, frame, read_frame
from tests.support import eventually


class Peer:
    def __init__(self, project):
        self.link, theirs = socket.socketpair()
        self.stream = self.link.makefile("rb")
        self.connection = Connection(theirs, project, stop=lambda: None)
        self.thread = threading.Thread(target=self.connection.serve, daemon=True)
        self.thread.start()

    def send(self, **message):
        self.link.sendall(frame(encode(message)))

    def receive(self):
        return json.loads(read_frame(self.stream))

    def leave(self):
        self.stream.close()
        self.link.close()
        self.thread.join(30)
        assert not self.thread.is_alive()


@pytest.fixture
def project(open_project):
    return open_project()


@pytest.fixture
def peer(project):
    peer = Peer(project)
    yield peer
    peer.leave()


@pytest.fixture
def handle(monkeypatch):
    def declare(handler):
        declared = methods.Method(methods.Params, lambda request, _: handler(request))
        monkeypatch.setitem(methods._methods, "ctxd/test", declared)

    return declare


def wait_for_cancelling(request):
    request.cancelled.wait()
    request.check_cancelled()


def test_a_slow_request_holds_up_no_other_and_can_be_cancelled(peer, handle):
    handle(wait_for_cancelling)
    peer.send(id="slow", method="ctxd/test")
    peer.send(id=2, method="ctxd/status")
    assert peer.receive()["id"] == 2
    peer.send(method="$/cancelRequest", params={"id": "slow"})
    reply = peer.receive()
    assert (reply["id"], reply["error"]["code"]) == ("slow", -32800)


def test_leaving_cancels_what_is_running_and_cleans_up(peer, handle):
    started, cleaned = threading.Event(), threading.Event()

    def handler(request):
        request.session.cleanup.callback(cleaned.set)
        started.set()
        wait_for_cancelling(request)

    handle(handler)
    peer.send(id=1, method="ctxd/test")
    started.wait()
    peer.leave()
    assert cleaned.is_set()


def test_too_many_waiting_requests_are_refused(peer, handle, monkeypatch):
    monkeypatch.setattr(connection, "MAX_WAITING", 2)
    handle(wait_for_cancelling)
    for request_id in (1, 2, 3):
        peer.send(id=request_id, method="ctxd/test")
    reply = peer.receive()
    assert (reply["id"], reply["error"]["data"]["code"]) == (3, "too_large")


def test_a_client_that_stops_reading_stalls_only_itself_and_is_dropped(
    project, peer, handle, monkeypatch
):
    def flood(request):
        while True:
            request.send_partial("token", "x" * 100_000)

    monkeypatch.setattr(channel, "STALL_SECONDS", 0.05)
    handle(flood)
    peer.send(id=1, method="ctxd/test")
    other = Peer(project)
    other.send(id=1, method="ctxd/status")
    assert other.receive()["result"]["state"] == "ready"
    other.leave()
    eventually(lambda: peer.connection.drop_if_stalled() or not peer.thread.is_alive())


def test_a_file_name_that_is_not_unicode_does_not_cost_the_reply(peer, handle):
    handle(lambda _: "caf\udce9.py")
    peer.send(id=1, method="ctxd/test")
    assert peer.receive()["result"] == "caf?.py"


@pytest.fixture
def log_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging, "raiseExceptions", True)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    folder = tmp_path / "logs"
    folder.mkdir()
    log.write_to(folder)
    yield folder
    logging.root.handlers[0].close()


def test_a_bug_costs_one_request_and_its_words_go_nowhere(peer, handle, log_folder):
    def buggy(_):
        raise KeyError("plum" + "-orchard")

    handle(buggy)
    peer.send(id=1, method="ctxd/test")
    error = peer.receive()["error"]
    written = (log_folder / "daemon.log").read_text()
    assert (error["code"], "KeyError" in error["message"]) == (-32603, True)
    assert "in buggy" in written
    assert "plum-orchard" not in written + str(error)
    peer.send(id=2, method="ctxd/status")
    assert "result" in peer.receive()


def test_the_log_is_bounded_and_holds_no_secret(log_folder):
    token = "gh" + "p_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    for _ in range(1000):
        logging.getLogger("ctxd.test").warning("%s saw %s", "words " * 300, token)
        logging.getLogger("library").error("params: %s", "plum-orchard")
    written = "".join(file.read_text() for file in log_folder.iterdir())
    assert log.MAX_LOG_BYTES < len(written) <= 2 * log.MAX_LOG_BYTES
    assert token not in written
    assert "plum-orchard" not in written
