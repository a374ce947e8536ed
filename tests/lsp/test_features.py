"""Standard LSP, over a real pipe."""

import os
import stat
from pathlib import Path

import pytest

from ctxd.wire import uris
from tests.editors.shop import SHOP
from tests.explain.mock_model import MockModel
from tests.support import RpcError, eventually
from tests.support.git import Git
from tests.support.processes import kill

INVOKED, AUTOMATIC = 1, 2


@pytest.fixture
def editor(tree, lsp):
    def connect(*args, **options):
        client = lsp(*args, **options)
        client.answers["window/showDocument"] = {"success": True}
        client.settle()
        return client

    tree.add(SHOP)
    return connect


def actions(client, at, **context):
    span = {"start": at["position"], "end": at["position"]}
    params = at | {"range": span, "context": {"diagnostics": [], **context}}
    return client.request("textDocument/codeAction", params)


def execute(client, params, command="ctxd.explain"):
    client.request("workspace/executeCommand", {"command": command, "arguments": [params]})


def answer_file(client, params, command="ctxd.explain"):
    before = len(client.sent_by_server("window/showDocument"))
    execute(client, params, command)
    (shown,) = eventually(lambda: client.sent_by_server("window/showDocument")[before:])
    return Path(uris.path_of(shown["uri"]))


def messages(client):
    return "\n".join(shown["message"] for shown in client.sent_by_server("window/showMessage"))


def test_each_mode_is_a_code_action_that_opens_its_answer(editor, tree):
    client = editor()
    offered = {a["title"]: a["command"] for a in actions(client, tree.at("shop/cart.py", 6))}
    assert list(offered)[:4] == [f"ctxd: {m} total" for m in ("Explain", "Review", "Debug", "Test")]

    file = answer_file(client, *offered["ctxd: Test total"]["arguments"])
    assert file.name.endswith("test-total.md")
    assert "test_total_adds_tax" in file.read_text(encoding="utf-8")


def test_code_actions_stay_out_of_the_way(editor, tree):
    client = editor()
    assert actions(client, tree.at("shop/cart.py", 4), triggerKind=AUTOMATIC)
    assert actions(client, tree.at("shop/cart.py", 6), triggerKind=INVOKED)
    assert not actions(client, tree.at("shop/cart.py", 6), triggerKind=AUTOMATIC)
    assert not actions(client, tree.at("shop/cart.py", 4), only=["source.fixAll"])
    assert not actions(client, tree.at("shop/cart.py", 1), triggerKind=AUTOMATIC)


def test_code_actions_give_selections_maps_reviews_and_impact(editor, tree):
    Git(tree.root).commit("Charge VAT")
    tree.write("shop/tax.py", "def rate(region):\n    return 0.2\n")
    client, at = editor(), tree.at("shop/cart.py", 5)
    span = {"start": at["position"], "end": {"line": 6, "character": 0}}
    offered = client.request(
        "textDocument/codeAction", at | {"range": span, "context": {"diagnostics": []}}
    )
    commands = {action["title"].removeprefix("ctxd: "): action["command"] for action in offered}
    for title, expected in {
        "Explain lines 5-6": "`shop/cart.py:5`, 2 lines",
        "Show what reaches total": "test_total_adds_tax",
        "Explain this file": "# `shop/cart.py`",
        "Explain this folder": "# `shop/`",
        "Explain the project": "# `project`",
        "Review uncommitted changes": "+    return 0.2",
        "Review this branch": "+    return 0.2",
    }.items():
        file = answer_file(client, *commands[title]["arguments"], commands[title]["command"])
        assert expected in file.read_text(encoding="utf-8"), title


def test_lenses_are_asked_for_again_once_the_settings_are_mended(tree, lsp):
    tree.add(SHOP).write(".mcpconfig", "not toml")
    client, at = lsp({"workspace": {"codeLens": {"refreshSupport": True}}}), tree.at("shop/cart.py")
    with pytest.raises(RpcError, match="mcpconfig"):
        client.request("textDocument/codeLens", at)
    tree.write(".mcpconfig", "")
    eventually(lambda: client.sent_by_server("workspace/codeLens/refresh"))
    assert client.request("textDocument/codeLens", at)


@pytest.mark.parametrize("path", [".env", "missing.py", "../outside.py"])
def test_a_file_out_of_scope_gets_nothing_and_no_error(editor, tree, path):
    tree.write(".env", "def leak(): pass\n")
    client = editor(initializationOptions={"hover": True})
    at = tree.at(path, 1, 5)
    assert not actions(client, at)
    for method in "codeLens", "hover", "prepareCallHierarchy":
        assert not client.request(f"textDocument/{method}", at)


def test_the_lens_can_be_turned_off_and_the_hover_on(editor, tree):
    on_rate = tree.at("shop/cart.py", 6, 31)
    plain = editor()
    assert len(plain.request("textDocument/codeLens", on_rate)) == 1
    assert "hoverProvider" not in plain.initialized["capabilities"]

    changed = editor(initializationOptions={"lens": False, "hover": True})
    assert "codeLensProvider" not in changed.initialized["capabilities"]
    assert "The VAT rate" in changed.request("textDocument/hover", on_rate)["contents"]["value"]
    assert changed.request("textDocument/hover", tree.at("shop/cart.py", 6, 5)) is None


@pytest.mark.parametrize(("encoding", "start"), [("utf-8", 27), ("utf-16", 24), ("utf-32", 23)])
def test_positions_are_in_the_editors_encoding(editor, tree, encoding, start):
    client = editor({"general": {"positionEncodings": [encoding]}})
    client.open("new.js", 'function f() {}\nconst g = () => ["é😀", f()];\n')

    (item,) = client.request("textDocument/prepareCallHierarchy", tree.at("new.js", 2, start))
    (call,) = client.request("callHierarchy/incomingCalls", {"item": item})

    assert (item["name"], call["from"]["name"]) == ("f", "g")
    site = {"start": {"line": 1, "character": start}, "end": {"line": 1, "character": start + 1}}
    assert call["fromRanges"] == [site]


def test_the_call_hierarchy_leads_both_ways(editor, tree):
    client = editor()
    (total,) = client.request("textDocument/prepareCallHierarchy", tree.at("shop/cart.py", 6, 0))
    incoming = client.request("callHierarchy/incomingCalls", {"item": total})
    (outgoing,) = client.request("callHierarchy/outgoingCalls", {"item": total})

    assert {call["from"]["name"] for call in incoming} == {"checkout", "test_total_adds_tax"}
    assert (outgoing["to"]["name"], outgoing["to"]["uri"]) == ("rate", tree.uri("shop/tax.py"))
    assert outgoing["fromRanges"][0]["start"] == {"line": 5, "character": 30}


def references(client, at, *, declaration=False):
    params = at | {"context": {"includeDeclaration": declaration}}
    found = client.request("textDocument/references", params) or []
    return [(Path(each["uri"]).name, *each["range"]["start"].values()) for each in found]


def test_references_have_exact_columns_whatever_stands_before_them(editor, tree):
    token = "gh" + "p_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    line = f'    return ["é😀 levy {token}", levy(), duty(), levy()]'
    tree.write("a.py", "def levy(): pass\n")
    tree.write("b.py", f"from a import levy, levy as duty\ndef use():\n{line}\n")
    client = editor({"general": {"positionEncodings": ["utf-32"]}})
    columns = [line.index("levy()"), line.index("duty()"), line.rindex("levy()")]

    for _ in "closed", "open":
        found = references(client, tree.at("a.py", 1, 5), declaration=True)
        assert found[0] == ("a.py", 0, 4)
        assert [place for place in found if place[1] == 2] == [("b.py", 2, c) for c in columns]
        client.open("b.py")
    assert references(client, tree.at("b.py", 3, 6)) == []  # on `return`

    (use,) = client.request("textDocument/prepareCallHierarchy", tree.at("b.py", 2, 5))
    (call,) = client.request("callHierarchy/outgoingCalls", {"item": use})
    assert [site["start"]["character"] for site in call["fromRanges"]] == columns


def test_every_caller_is_listed_and_a_guess_is_marked(editor, tree):
    callers = "".join(f"def caller{n}(): Till().ring_up(); Till().ring_up()\n" for n in range(250))
    unsure = "def unsure(thing): thing.ring_up()\n"
    tree.write("till.py", f"class Till:\n    def ring_up(self): pass\n{unsure}{callers}")
    client, at = editor(), tree.at("till.py", 2, 9)

    (item,) = client.request("textDocument/prepareCallHierarchy", at)
    *sure, guess = client.request("callHierarchy/incomingCalls", {"item": item})
    assert [len(call["fromRanges"]) for call in sure] == [2] * 250
    assert (guess["from"]["name"], "guess" in guess["from"]["detail"]) == ("unsure", True)
    assert references(client, at)[500:] == [("till.py", 2, 25)]
    assert "1 of ctxd's 501 references only match by name" in messages(client)


def test_workspace_symbols_are_found_by_the_start_of_their_name(editor, tree):
    client = editor()
    first, *_ = client.request("workspace/symbol", {"query": "check"})
    assert (first["name"], first["location"]["uri"]) == ("checkout", tree.uri("shop/api.py"))
    assert client.request("workspace/symbol", {"query": ""}) == []


def test_an_answer_is_private_and_goes_with_its_connection(editor, tree):
    client, other = editor(), editor()
    client.open("shop/cart.py", "def unsaved(): pass\n")
    first, second = (answer_file(client, tree.at("shop/cart.py")) for _ in range(2))
    others = answer_file(other, tree.at("shop/cart.py", 4))

    assert first != second
    assert "unsaved" in first.read_text(encoding="utf-8")
    if os.name == "posix":
        assert [stat.S_IMODE(each.stat().st_mode) for each in (first, first.parent)] == [
            0o600,
            0o700,
        ]
    client.close()
    eventually(lambda: not first.parent.exists())
    assert others.exists()


def test_the_answers_of_a_killed_daemon_go_when_the_next_one_serves_an_editor(editor, tree):
    client = editor()
    left = answer_file(client, tree.at("shop/cart.py", 4))
    kill(client.settle()["pid"])

    assert client.request("textDocument/codeLens", tree.at("shop/cart.py"))
    assert not left.exists()


def test_an_editor_that_cannot_show_a_file_is_told_its_path(editor, tree):
    client = editor()
    client.answers.clear()
    file = answer_file(client, tree.at("shop/cart.py", 4))
    eventually(lambda: str(file) in messages(client))


def test_a_bad_command_says_what_is_wrong(editor, tree):
    client = editor()
    with pytest.raises(RpcError, match="position"):
        execute(client, {"position": "here"})
    execute(client, tree.at("shop/cart.py", 4) | {"mode": "ponder"})
    eventually(lambda: "review" in messages(client))  # it lists the known modes


def test_a_models_answer_stands_above_the_structure_and_so_does_its_failure(
    editor, tree, ctxd_home
):
    with MockModel() as model:
        (ctxd_home / "config.toml").write_text(model.config())
        client = editor()
        model.reply("It adds the tax of shop/tax.py:4.")
        answered = answer_file(client, tree.at("shop/cart.py", 4)).read_text(encoding="utf-8")
        model.fail(401)
        failed = answer_file(client, tree.at("shop/tax.py", 4)).read_text(encoding="utf-8")

    assert answered.startswith("`total` · explain\n\nIt adds the tax of `shop/tax.py:4`.\n\n---")
    assert "api_key_env" in failed.partition("# `rate`")[0]


def test_the_command_returns_while_the_model_is_slow_and_leaving_hangs_up(editor, tree, ctxd_home):
    with MockModel() as model:
        (ctxd_home / "config.toml").write_text(model.config())
        model.stall("It ")
        client = editor()
        execute(client, tree.at("shop/cart.py", 4))
        assert model.asked.wait(30)
        client.close()
        assert model.hung_up.wait(30)


def test_a_model_that_needs_consent_is_not_asked(editor, tree):
    elsewhere = {"model": {"name": "vendor/large", "window": 8000}}
    file = answer_file(editor(), tree.at("shop/cart.py", 4) | elsewhere)
    assert "Nothing was sent to vendor/large" in file.read_text(encoding="utf-8")
