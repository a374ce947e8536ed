"""What real servers document, and the proxies and certificates on the way to them."""

import json
import os
import socket
import ssl
import threading

import pytest
import trustme

from ctxd.config import Model
from ctxd.explain import chat, network
from ctxd.explain.reasoning import Reasoning
from tests.explain.mock_model import MockModel
from tests.explain.test_chat import KEY, ask, failure_of

OLLAMA_WINDOW = 4096


def stream(model, *deltas):
    choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": "stop"}]
    events = (f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices)
    model.raw("".join(events), "text/event-stream")


def test_a_default_prompt_fits_ollamas_default_window(engine, tree):
    tree.write("big.py", "def big():\n" + "".join(f"    step_{n}()\n" for n in range(2000)))
    window = Model("http://127.0.0.1:11434/v1", "any").window
    sent = engine.ask(target="big.py:1", reply="ok", window=window).sent
    assert OLLAMA_WINDOW // 2 < sent.tokens + sent.max_tokens <= OLLAMA_WINDOW


@pytest.mark.parametrize("reason", ["stop", "STOP", "eos", "eos_token", "end_turn"])
def test_a_good_ending_is_whole(model, reason):
    model.reply("all", finish_reason=reason)
    assert ask(model) == ["all"]


@pytest.mark.parametrize("reason", ["error", "insufficient_system_resource", "abort", "brand_new"])
def test_any_other_ending_is_named(model, reason):
    model.reply("half", finish_reason=reason)
    failure = failure_of(model)
    assert (failure.code, failure.finish_reason) == ("model_cut", None)
    assert reason in failure.message


def test_mistrals_parts_are_read_without_its_thinking(model):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    stream(model, {"content": [thinking]}, {"content": [{"type": "text", "text": "It adds."}]})
    assert ask(model) == ["It adds."]


def test_a_refusal_is_quoted(model):
    stream(model, {"content": None, "refusal": "I cannot "}, {"refusal": "help."})
    assert failure_of(model).message == "The model declined to answer: I cannot help."


@pytest.mark.parametrize(
    ("status", "body", "code", "words"),
    [
        (400, [{"error": {"message": "API key not valid."}}], "model_unauthorized", "MY_KEY"),
        (404, [{"error": {"message": "no models/x"}}], "model_failed", "no models/x"),
        (400, {"object": "error", "message": "Invalid model"}, "model_failed", "Invalid model"),
        (422, {"detail": [{"msg": "Extra inputs"}]}, "model_failed", "Extra inputs"),
        (400, {"error": "prompt is too long"}, "model_too_large", "too long"),
    ],
)
def test_each_shape_of_error_is_read(model, status, body, code, words):
    model.raw(json.dumps(body), "application/json", status)
    failure = failure_of(model, KEY)
    assert failure.code == code
    assert words in failure.message


@pytest.mark.parametrize("size", [1, 3, 100])
@pytest.mark.parametrize(
    ("said", "thought", "answer"),
    [
        ("\n<think>a < b</think>\n\nIt adds.", "a < b", "It adds."),
        ("It strips <think>x</think>.", "", "It strips <think>x</think>."),
        ("<thead> is a tag.", "", "<thead> is a tag."),
    ],
)
def test_reasoning_is_parted_from_the_answer_however_it_arrives(said, thought, answer, size):
    reasoning = Reasoning()
    pieces = (said[start : start + size] for start in range(0, len(said), size))
    assert "".join(map(reasoning.skip, pieces)) == answer
    assert reasoning.text == thought


def test_reasoning_is_never_sent_back(engine):
    told = engine.ask(reply="<think>Let me ponder.</think>It adds.", conversation="c")
    assert (told.answer, told.reasoning) == ("It adds.", "Let me ponder.")
    history = engine.ask("Why?", reply="So.", conversation="c").sent.messages
    assert [m.content for m in history if m.role == "assistant"] == ["It adds."]


def test_reasoning_alone_is_no_answer(engine):
    assert "still reasoning" in engine.ask(reply="<think>Let me").failure.message


@pytest.fixture
def variables(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)
    return monkeypatch.setenv


@pytest.fixture
def remote(model, monkeypatch):
    """The mock, taken for a server on another machine."""
    monkeypatch.setattr(chat, "is_local", lambda url: False)
    return model


@pytest.mark.parametrize(
    ("host", "is_direct"),
    [
        ("[fd00::1]:8080", True),
        ("10.1.2.3", True),
        ("llm.corp.example", True),
        ("llm.lab.example:8443", True),
        ("11.1.2.3", False),
        ("notcorp.example", False),
    ],
)
def test_no_proxy_takes_ranges_and_domains(variables, host, is_direct):
    variables("ALL_PROXY", "proxy.example:3128")
    variables("NO_PROXY", "fd00::/8, 10.0.0.0/8,.corp.example,*.lab.example,<local>")
    expected = None if is_direct else "http://proxy.example:3128"
    assert network.proxy_for(f"https://{host}/v1") == expected


def test_an_http_proxy_is_used_beside_a_range(remote, variables):
    with MockModel() as proxy:
        variables("HTTP_PROXY", proxy.url.removesuffix("/v1"))
        variables("NO_PROXY", "fd00::/8")
        assert ask(remote) == ["It works."]
    assert proxy.requests[0].path == f"{remote.url}/chat/completions"


def test_a_socks_proxy_is_used(remote, variables):
    def answer_in_the_servers_place():
        with listener.accept()[0] as link:
            for reply in (b"\5\0", b"\5\0\0\1" + bytes(6)):
                link.recv(1024)
                link.sendall(reply)
            link.recv(1024)
            link.sendall(
                b'HTTP/1.1 200 OK\r\n\r\ndata: {"choices":[{"message":{"content":"S"}}]}\n'
            )
            while link.recv(1024):
                pass

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer_in_the_servers_place, daemon=True).start()
        variables("ALL_PROXY", f"socks5://127.0.0.1:{listener.getsockname()[1]}")
        assert ask(remote) == ["S"]


def test_a_proxy_that_fails_is_named_without_its_password(remote, variables):
    with MockModel() as stopped:
        address = stopped.url.removeprefix("http://").removesuffix("/v1")
    variables("ALL_PROXY", f"http://me:{KEY}@{address}")
    assert f"through the proxy http://{address}" in failure_of(remote).message
    variables("ALL_PROXY", f"socks4://me:{KEY}@{address}")
    assert "ALL_PROXY" in failure_of(remote).message


def test_a_companys_certificate_is_trusted_once_it_is_named(variables, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with MockModel(tls) as server:
        assert "SSL_CERT_FILE" in failure_of(server).hint
        variables("SSL_CERT_FILE", str(tmp_path / "company.pem"))
        assert "company.pem" in failure_of(server).message
        authority.cert_pem.write_to_path(tmp_path / "company.pem")
        assert ask(server) == ["It works."]


def test_a_certificate_in_the_systems_store_is_trusted(variables, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    system = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # stands in for the store
    authority.configure_trust(system)
    monkeypatch.setattr("truststore.SSLContext", lambda _: system)
    with MockModel(tls) as server:
        assert ask(server) == ["It works."]
