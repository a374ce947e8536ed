"""Search as editors and scripts reach it: through a real daemon."""

import json
import os
import subprocess
import sys

import apsw
import pytest

from ctxd.client import Client
from ctxd.errors import CtxdError
from tests.support import RpcError
from tests.support.cli import CTXD

CART = "def add_item(cart):\n    return cart.append(apple)\n"


def fill(tree, files, functions):
    for file in range(files):
        source = "".join(f"def f{file}_{n}(): return apple\n" for n in range(functions))
        tree.write(f"m{file}.py", source)


def names(result):
    return [item["metadata"]["name"] for item in result["items"]]


def test_unsaved_text_counts_for_its_own_connection_alone(tree, lsp):
    tree.write("cart.py", CART)
    mine, theirs = lsp(), lsp()
    mine.settle()
    mine.open("cart.py", "def remove_item(cart):\n    return cart.pop(apple)\n")
    mine.open("new.py", "def peel(): return apple\n")
    for mode in ("auto", "full", "stream"):
        params = {"query": "apple", "contextMode": mode}
        assert sorted(names(mine.request("ctxd/search", params))) == ["peel", "remove_item"]
        assert names(theirs.request("ctxd/search", params)) == ["add_item"]
    assert names(mine.request("ctxd/search", {"query": "apple", "paths": ["new.py"]})) == ["peel"]
    mine.close_document("cart.py")
    assert "add_item" in names(mine.request("ctxd/search", {"query": "apple"}))


def test_malformed_params_are_named(tree, lsp):
    editor = lsp()
    for params, named in [
        ({}, "query"),
        ({"query": "a", "limit": 0}, "limit"),
        ({"query": "a", "contextMode": "all"}, "contextMode"),
        ({"query": "a", "ranking": {"b": 2}}, r"ranking\.b"),
        ({"query": "a", "paths": "src/"}, "paths"),
    ]:
        with pytest.raises(RpcError, match=named):
            editor.request("ctxd/search", params)


def test_a_stream_gives_every_match_once_in_bounded_chunks(tree, lsp):
    fill(tree, files=5, functions=300)
    tree.write("best.py", "def apple(): ...\n")
    editor = lsp()
    editor.settle()
    params = {"query": "apple", "contextMode": "stream"}
    chunked = params | {"partialResultToken": 7, "chunkBytes": 8192}
    result = editor.request("ctxd/search", chunked)
    found = [name for chunk in editor.partials(7) for name in names(chunk)]
    assert (result["items"], result["total"]) == ([], 1501)
    assert len(set(found)) == len(found) == 1501
    assert found[0] == "apple"
    sizes = [len(json.dumps(chunk, separators=",:")) for chunk in editor.partials(7)]
    assert 4096 < max(sizes) <= 8192
    assert len(editor.request("ctxd/search", params | {"limit": 30})["items"]) == 30
    assert editor.request("ctxd/search", params | {"paths": ["best.py"]})["total"] == 1
    with pytest.raises(RpcError, match="partialResultToken"):
        editor.request("ctxd/search", params)


def test_a_stalled_stream_blocks_nothing_and_can_be_cancelled(tree, cli, ctxd_home):
    fill(tree, files=20, functions=1000)  # more than a socket's buffers hold
    cli("index")
    chunks = []

    def stall(chunk):
        chunks.append(chunk)
        if len(chunks) == 1:
            tree.write("new.py", "def pear(): ...\n")
            cli("index")
            assert names(cli.json("search", "pear")) == ["pear"]
            db = apsw.Connection(str(next(ctxd_home.rglob("project_context.db"))))
            db.set_busy_timeout(10_000)
            assert db.execute("PRAGMA wal_checkpoint(TRUNCATE)").get[0] == 0
            db.close()
            client.abort()

    with Client(tree.root) as client, pytest.raises(CtxdError, match="cancelled"):
        client.request("ctxd/search", {"query": "apple", "contextMode": "stream"}, stall)
    assert sum(len(chunk["items"]) for chunk in chunks) < 20_000


def test_the_command_is_plain_when_piped(tree, cli):
    tree.write("shop/cart.py", CART)
    assert cli("search", "add", "item").stdout == (
        "shop/cart.py:1  add_item  function\n"
        "  1  def add_item(cart):\n"
        "  2      return cart.append(apple)\n"
    )
    assert "= (words " in cli("search", "apple", "--why").stdout
    streamed = cli("search", "apple", "--context-mode", "stream").stdout
    assert [json.loads(line)["role"] for line in streamed.splitlines()] == ["match"]
    nothing = cli("search", "apple", "--path", "lib/")
    assert nothing.stdout == ""
    assert "'lib/' matches no indexed file" in nothing.stderr
    cli("search", "apple", "--limit", "0", status=2)


def test_the_command_takes_a_pattern_or_a_report(tree, cli):
    tree.write("shop/cart.py", CART)
    line = "shop/cart.py:1  add_item  function\n  2      return cart.append(apple)\n"
    assert cli("search", "-F", "append(").stdout == line
    assert cli("search", "-iE", r"APPEND\(a").stdout == line
    assert "RE2" in cli("search", "-E", "append(", status=1).stderr
    report = "Nothing is added\nSee shop/cart.py"
    assert "add_item" in cli("search", "-", input=report).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_links_and_highlights_but_no_escapes_from_files(tree):
    import pty

    tree.write("cart.py", CART * 20 + "def peel(): return 'apple \x1b[2J'\n")
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([*CTXD, "search", "peel apple"], cwd=tree.root, stdout=theirs, env=environment)
    os.write(theirs, b"\n")  # so that the read cannot block
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    os.close(theirs)
    assert f"\x1b]8;;{tree.uri('cart.py')}#41" in shown
    assert "\x1b[33mapple\x1b[0m" in shown
    assert "\x1b[2J" not in shown


def test_the_command_searches_a_capture(tree, cli):
    log = tree.write("../build.log", "".join(f"step {n} passed\n" for n in range(3000)) + "boom\n")
    capture = cli.json("capture", log)["id"]
    assert "boom" in cli("search", "boom", "--capture", capture).stdout
    assert "--why" in cli("search", "boom", "--capture", capture, "--why", status=2).stderr
