"""What an editor sees through `ctxd lsp`, on good input and on bad."""

import json
import signal
import sys

import psutil
import pytest

from ctxd.wire.frames import MAX_MESSAGE_BYTES, encode, frame
from tests.support import LspClient, RpcError, eventually
from tests.support.processes import suspend
from tests.support.projects import SHOP


def failure(client, method, params=None):
    with pytest.raises(RpcError) as caught:
        client.request(method, params)
    return caught.value


def focus(client, params):
    return client.request("ctxd/context", params)["items"][0]


def test_initialize_lists_the_context_modes(lsp):
    capabilities = lsp().initialized["capabilities"]
    assert capabilities["experimental"]["contextModes"] == ["auto", "full", "stream"]
    assert capabilities["positionEncoding"] == "utf-16"


def test_the_root_is_found_upward_from_the_workspace_folder(tree, tmp_path):
    tree.add("#- .mcpconfig\n#- src/a.py\n")
    folders = [{"uri": tree.uri("src"), "name": "src"}]
    with LspClient(tmp_path, workspaceFolders=folders) as editor:
        assert editor.settle()["root"] == str(tree.root)


def test_a_folder_that_cannot_be_a_root_fails_initialize_and_may_be_corrected(tree, lsp):
    editor = lsp(initialize=False)
    assert failure(editor, "ctxd/status").number == -32002
    assert failure(editor, "initialize", {"rootUri": tree.uri("missing")}).code == "no_root"
    editor.request("initialize", {"rootPath": str(tree.root)})
    assert editor.settle()["state"] == "ready"


def test_shutdown_then_exit_gives_status_zero(lsp):
    editor = lsp()
    assert editor.request("shutdown") is None
    assert failure(editor, "ctxd/status").number == -32600
    editor.notify("exit")
    assert editor.process.wait(30) == 0


def test_bad_requests_get_an_error_and_the_connection_goes_on(tree, lsp):
    editor = lsp()
    at = tree.add(SHOP).at()
    for method, params, number, named in [
        ("ctxd/nothing", {}, -32601, "ctxd/nothing"),
        ("textDocument/rename", at, -32601, "rename"),
        ("ctxd/status", {"wait": "yes"}, -32602, "wait"),
        ("ctxd/status", [1], -32602, "object"),
        ("ctxd/search", None, -32602, "query"),
        ("ctxd/context", at | {"position": {"line": -1, "character": 0}}, -32602, "line"),
        ("ctxd/context", at | {"textDocument": {"uri": "untitled:One"}}, -32602, "untitled:One"),
        ("ctxd/context", at | {"textDocument": {"uri": tree.uri("a") + "%00"}}, -32602, "URI"),
        ("ctxd/context", tree.at("../elsewhere.py"), -32803, "outside the project"),
        ("ctxd/context", tree.at("missing.py"), -32803, "missing.py"),
        ("textDocument/codeLens", {"textDocument": 3}, -32602, "codeLens"),
        ("workspace/executeCommand", {"command": "nothing"}, -32602, "commands"),
    ]:
        error = failure(editor, method, params)
        assert (error.number, named in str(error)) == (number, True), error
    assert editor.settle()["files"] == 2


@pytest.mark.parametrize(
    ("body", "number"),
    [
        (b"{not json", -32700),
        (b"", -32700),
        (b"[" * 100_000, -32700),
        (b'{"id": 700, "method": "ctxd/status", "params": NaN}', -32700),
        (b"[]", -32600),
        (b'{"id": {}, "method": "ctxd/status"}', -32600),
        (b'{"id": 700, "method": 7}', -32600),
        (b'{"id": 700}', -32600),
    ],
    ids=range(8),
)
def test_a_message_that_is_not_json_rpc_is_answered(lsp, body, number):
    editor = lsp()
    editor.write(frame(body))
    assert editor.settle()["state"] == "ready"
    assert [message["error"]["code"] for message in editor.received] == [number]


def test_a_stream_without_headers_is_refused(cli):
    assert "Content-Length" in cli("lsp", input='{"id": 1}\n', status=1).stderr


def test_an_oversized_message_costs_only_itself(tree, lsp):
    tree.add(SHOP)
    editor = lsp()
    error = failure(editor, "ctxd/search", {"query": "x" * MAX_MESSAGE_BYTES})
    assert (error.code, "32 MiB" in str(error)) == ("too_large", True)
    editor.open("tax.py", "def earlier(): pass\n")
    editor.change("tax.py", "x" * MAX_MESSAGE_BYTES)
    assert "from disk" in editor.wait_for("window/showMessage")["message"]
    assert focus(editor, tree.at("tax.py"))["metadata"]["name"] == "rate"


def test_requests_may_be_sent_without_waiting(lsp):
    editor = lsp()
    replies = [editor.begin("ctxd/status") for _ in range(500)]
    assert len({reply.result(60)["pid"] for reply in replies}) == 1


def test_unsaved_text_belongs_to_its_connection_until_it_is_closed(tree, lsp):
    tree.add(SHOP)
    writer, other = lsp(), lsp()
    writer.open("tax.py", "def levy(): pass\n")
    names = [focus(editor, tree.at("tax.py"))["metadata"]["name"] for editor in (writer, other)]
    assert names == ["levy", "rate"]
    writer.close_document("tax.py")
    assert focus(writer, tree.at("tax.py"))["metadata"]["name"] == "rate"


@pytest.mark.parametrize(("encoding", "character"), [("utf-8", 18), ("utf-16", 15), ("utf-32", 14)])
def test_an_edit_after_wide_characters_lands_in_each_encoding(tree, lsp, encoding, character):
    tree.write("a.py", 'def f():\n    return "é😀old"\n')
    editor = lsp({"general": {"positionEncodings": ["latin-1", encoding, "utf-16"]}})
    assert editor.initialized["capabilities"]["positionEncoding"] == encoding
    editor.open("a.py")
    editor.change("a.py", "new", (1, character, 1, character + 3))
    assert focus(editor, tree.at("a.py"))["content"].rstrip().endswith('return "é😀new"')


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_are_the_editors_despite_form_feeds(tree, lsp, line_end):
    text = line_end.join(["# one \x0c two \u2028 three", "\x0c", "def f():", "    return 1", ""])
    tree.write("a.py", text)
    editor = lsp()
    assert focus(editor, tree.at("a.py", 4))["metadata"]["line"] == 3
    editor.open("a.py")
    editor.change("a.py", "g", (2, 4, 2, 5))
    found = focus(editor, tree.at("a.py", 4))["metadata"]
    assert (found["name"], found["line"]) == ("g", 3)


def test_half_a_surrogate_pair_does_not_cost_the_edit(tree, lsp):
    editor = lsp()
    tree.add(SHOP)
    editor.open("tax.py", 'def levy():\n    return "\ud83d"\n')
    assert focus(editor, tree.at("tax.py"))["metadata"]["name"] == "levy"


def test_one_file_is_one_document_however_its_uri_is_spelled(tree, lsp, tmp_path):
    tree.write("c+d é.py", "def saved(): pass\n")
    (tmp_path / "link").symlink_to(tree.root)
    editor = lsp()
    editor.open("c+d é.py", "def unsaved(): pass\n")
    for uri in (f"{tree.root.as_uri()}/c+d é.py", (tmp_path / "link" / "c+d é.py").as_uri()):
        params = tree.at("unused") | {"textDocument": {"uri": uri}}
        assert focus(editor, params)["metadata"]["name"] == "unsaved"


def test_an_excluded_file_is_refused_even_when_it_is_open(tree, lsp, ctxd_home):
    tree.write(".env", "A=1\n")
    editor = lsp()
    editor.open(".env")
    editor.change(".env", "A=plum-orchard\n")
    for method in ("ctxd/context", "ctxd/explain"):
        error = failure(editor, method, tree.at(".env"))
        assert (error.code, "plum-orchard" in str(error)) == ("out_of_scope", False)
    assert not [
        f for f in ctxd_home.rglob("*") if f.is_file() and b"plum-orchard" in f.read_bytes()
    ]


def test_status_advances_with_a_new_file(tree, lsp):
    editor = lsp()
    tree.add(SHOP)
    before = editor.settle()
    tree.write("new.py", "x = 1\n")
    after = eventually(lambda: (s := editor.request("ctxd/status"))["files"] == 3 and s)
    assert after["updatedAt"] > before["updatedAt"]


def test_a_malformed_notification_is_reported_and_an_unknown_one_ignored(lsp):
    editor = lsp()
    editor.notify("$/setTrace", {"value": "off"})
    editor.notify("textDocument/didOpen", {"textDocument": "nonsense"})
    editor.settle()
    (warning,) = editor.sent_by_server("window/showMessage")
    assert "textDocument/didOpen" in warning["message"]


def test_a_cancelled_request_is_answered_even_if_the_daemon_is_stuck(lsp):
    editor = lsp()
    daemon = psutil.Process(editor.settle()["pid"])
    suspend(daemon)
    try:
        reply = editor.begin("ctxd/status")
        editor.notify("$/cancelRequest", {"id": reply.id})
        error = reply.exception(60)
    finally:
        daemon.resume()
    assert (error.number, error.code) == (-32800, "cancelled")
    assert editor.settle()["state"] == "ready"
    assert editor.received == []


def test_a_script_may_send_everything_at_once(tree, cli):
    tree.add(SHOP)
    messages = [
        {"id": 1, "method": "initialize"},
        {"id": 2, "method": "ctxd/context", "params": tree.at()},
        {"id": 3, "method": "shutdown"},
        {"method": "exit"},
    ]
    printed = cli("lsp", input=b"".join(frame(encode(m)) for m in messages).decode()).stdout
    replies = [json.loads(part[part.index("{") :]) for part in printed.split("Content-Length")[1:]]
    results = {reply["id"]: reply["result"] for reply in replies}
    assert results.keys() == {1, 2, 3}
    assert "def total" in results[2]["text"]


def test_capabilities_that_lsp_does_not_define_are_ignored(tree, lsp):
    tree.add(SHOP)
    editor = lsp({"textDocument": {"codeAction": {"codeActionLiteralSupport": 3}}})
    assert editor.request("textDocument/codeLens", tree.at())
    assert "workspace" not in editor.initialized["capabilities"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_an_interrupt_ends_the_server_while_its_input_is_open(lsp):
    # A shell's background job ignores the signal, and would hand that down.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    editor = lsp()
    signal.signal(signal.SIGINT, before)
    editor.process.send_signal(signal.SIGINT)
    assert editor.process.wait(30) != 0
