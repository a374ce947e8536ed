"""A conversation, a link and a node keep to their code, wherever edits take it."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.explain.shop import SHOP, edit
from tests.support import RpcError

DRAFT = "def draft(order):\n    return order.net\n"
OTHER = "def other():\n    return 1\n\n\n\n"
SETTINGS = '{\n  "db": {\n    "poolSize": 5\n  },\n  "debug": true\n}\n'


@pytest.fixture
def editor(tree, lsp):
    tree.add(SHOP)
    client = lsp()
    client.settle()
    return client


def ask(editor, **params):
    return editor.request("ctxd/explain", {"conversation": "c"} | params)


def place(answer):
    return answer["subject"], answer["anchor"]["path"], answer["anchor"].get("line")


def test_an_unsaved_function_is_followed_until_it_is_gone(editor, tree):
    editor.open("shop/new.py", DRAFT)
    first = ask(editor, **tree.at("shop/new.py", 2))
    editor.change("shop/new.py", OTHER + DRAFT.replace("net", "gross"))
    assert place(ask(editor, question="And?")) == ("draft", "shop/new.py", 6)
    assert place(ask(editor, anchor=first["anchor"], conversation=None))[::2] == ("draft", 6)
    editor.change("shop/new.py", OTHER)
    with pytest.raises(RpcError, match="draft is no longer in shop/new"):
        ask(editor, anchor=first["anchor"])
    with pytest.raises(RpcError, match="no longer in shop/new"):
        ask(editor)


def test_renames_are_followed_and_told_but_a_twin_is_not_taken(editor, tree):
    ask(editor, target="rate")
    (tree.root / "shop/tax.py").rename(tree.root / "shop/vat.py")
    moved = ask(editor)
    assert place(moved) == ("rate", "shop/vat.py", 6)
    assert "no longer in shop/tax.py" in moved["notices"][0]
    edit(tree, "shop/vat.py", "def rate", "def share")
    assert ask(editor)["notices"] == ["rate is now named share."]

    editor.open("shop/twins.py", DRAFT + DRAFT.replace("draft", "twin"))
    ask(editor, **tree.at("shop/twins.py", 1))
    editor.change("shop/twins.py", DRAFT.replace("draft", "twin"))
    with pytest.raises(RpcError, match="no longer"):
        ask(editor)


@pytest.mark.parametrize("last", ["save", "revert"])
def test_a_renamed_file_is_followed_although_its_old_self_is_still_open(editor, tree, last):
    text = (tree.root / "shop/tax.py").read_bytes().decode()
    editor.open("shop/tax.py")
    editor.change("shop/tax.py", f"{text}\n")
    if last == "save":
        tree.write("shop/tax.py", f"{text}\n")
        editor.notify("textDocument/didSave", {"textDocument": {"uri": tree.uri("shop/tax.py")}})
    else:
        editor.change("shop/tax.py", text)
    ask(editor, target="rate")
    (tree.root / "shop/tax.py").rename(tree.root / "shop/vat.py")
    assert place(ask(editor)) == ("rate", "shop/vat.py", 6)

    editor.change("shop/tax.py", DRAFT)  # what is typed there is not lost
    assert ask(editor, **tree.at("shop/tax.py", 1))["subject"] == "draft"


def test_a_link_and_a_selection_move_with_their_lines(editor, tree):
    lines = {"start": {"line": 13, "character": 0}, "end": {"line": 16, "character": 0}}
    document = {"uri": tree.uri("shop/cart.py")}
    assert ask(editor, textDocument=document, range=lines)["subject"] == "Lines 14-16"
    anchors = ask(editor, target="Cart.total", anchors=True, conversation=None)["anchors"]
    rate = next(anchor for anchor in anchors if anchor.get("name") == "rate")
    for path in "shop/cart.py", "shop/tax.py":
        editor.open(path, OTHER + (tree.root / path).read_text().replace("> 100", "> 99"))
    again = ask(editor)
    assert (again["subject"], again["notices"]) == ("Lines 19-21", [])
    moved = editor.request("ctxd/locate", {"anchor": rate, "line": 9})
    assert moved == {"path": "shop/tax.py", "line": 14}


def test_a_listed_line_is_followed_through_edits_inside_its_function(editor, tree):
    places = [{"path": "shop/api.py", "line": line} for line in (1, 7)]
    gone = {"path": "shop/gone.py", "line": 1}
    anchors = editor.request("ctxd/editor/anchors", {"places": [*places, gone]})
    text = (tree.root / "shop/api.py").read_text()
    editor.open("shop/api.py", OTHER + text.replace("    try:", "    a = 1\n    b = 2\n    try:"))
    moved = [
        editor.request("ctxd/locate", {"anchor": anchor, "line": place["line"]})["line"]
        for anchor, place in zip(anchors, places, strict=True)
    ]
    assert moved == [6, 14]


def test_a_line_under_a_key_and_a_type_with_a_primary_constructor_stay_themselves(editor, tree):
    tree.write("ci.yml", "name: CI\njobs:\n  test:\n    run: pytest\n")
    tree.write("Till.cs", "class Till(int cents)\n{\n    int Due() => cents;\n}\n")
    editor.settle()
    (anchor,) = editor.request("ctxd/editor/anchors", {"places": [{"path": "ci.yml", "line": 4}]})
    assert editor.request("ctxd/locate", {"anchor": anchor, "line": 4})["line"] == 4
    first = ask(editor, **tree.at("Till.cs", 4))["anchor"]
    assert ask(editor)["anchor"] == first


def test_the_parts_of_a_folder_lead_down_to_a_function(editor):
    def parts(anchor):
        listed = editor.request("ctxd/editor/parts", {"anchor": anchor})
        uses = {p["name"]: [listed[n]["name"] for n in p.get("uses", [])] for p in listed}
        return {part["name"]: part["anchor"] for part in listed}, uses

    files, uses = parts(ask(editor, target="shop/")["anchor"])
    assert sorted(uses["api.py"]) == ["cart.py", "errors.py"]
    functions, uses = parts(files["api.py"])
    assert uses == {"checkout": [], "report": ["checkout"]}
    assert ask(editor, anchor=functions["report"])["subject"] == "report"
    members, _ = parts(files["cart.py"])
    assert ask(editor, anchor=members["total"])["subject"] == "Cart.total"


def test_a_folders_own_files_are_parts_beside_its_folders(editor, tree):
    for number in range(12):
        tree.write(f"shop/more{number % 3}/m{number}.py", "from shop.more0 import m0\nm0.f()\n")
    tree.write("shop/more0/m0.py", "def f():\n    pass\n")
    editor.settle()
    listed = editor.request("ctxd/editor/parts", {"anchor": {"kind": "area", "path": "shop/"}})
    reached = {part["anchor"]["path"] for part in listed if part["anchor"]}
    assert {"shop/more0/", "shop/tax.py"} <= reached
    assert "shop/" not in reached


def test_a_blank_line_between_functions_means_the_file(editor, tree):
    assert ask(editor, **tree.at("shop/api.py", 10))["subject"] == "shop/api.py"
    assert ask(editor)["subject"] == "shop/api.py"
    assert ask(editor, **tree.at("shop/tax.py", 3))["subject"] == "RATES"
    assert ask(editor, target=str(tree.root))["subject"] == tree.root.name
    assert ask(editor)["subject"] == tree.root.name


def test_a_key_is_named_by_its_path(editor, tree):
    tree.write("shop/db.py", 'def connect(settings):\n    return settings["db"]["poolSize"]\n')
    tree.write("settings.json", SETTINGS)
    tree.write("ci.yml", "jobs:\n  steps:\n  - run: |\n      echo: no\n    name: Test\n")
    editor.settle()
    assert ask(editor, **tree.at("ci.yml", 4))["subject"] == "jobs.steps.run"
    assert ask(editor, **tree.at("ci.yml", 5))["subject"] == "jobs.steps.name"
    assert ask(editor, **tree.at("settings.json", 1))["subject"] == "settings.json"
    assert ask(editor, **tree.at("settings.json", 4))["subject"] == "db"
    answer = ask(editor, **tree.at("settings.json", 3))
    assert answer["subject"] == "db.poolSize"
    assert "`connect` at `shop/db.py" in answer["structure"]
    editor.open("settings.json", "\n\n" + SETTINGS.replace("5", "6"))
    assert place(ask(editor)) == ("db.poolSize", "settings.json", 5)


def test_a_conversation_stored_without_anchors_goes_on(editor, tree, ctxd_home):
    ask(editor, target="Cart.total")
    with closing(sqlite3.connect(next(ctxd_home.rglob("conversations.db")))) as db, db:
        stored = json.loads(db.execute("SELECT json FROM conversations").fetchone()[0])
        del stored["turns"][0]["anchor"]
        db.execute("UPDATE conversations SET json = ?", [json.dumps(stored).encode()])
    edit(tree, "shop/cart.py", "class Cart", OTHER + "class Cart")
    assert place(ask(editor)) == ("Cart.total", "shop/cart.py", 13)
