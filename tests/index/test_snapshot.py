import os
import sys

import pytest

from ctxd.config import ProjectRedact
from ctxd.errors import BadConfig, NotFound, OutOfScope
from ctxd.index import documents
from ctxd.index.overlays import Overlays
from ctxd.index.reconciler import Reconciler
from tests.index.support import bytes_on_disk, defining, running, settings

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links or pipes")
TOKEN = "ghp_" + "Zq8x" * 4 + "K3mW9vT1" * 2 + "b7Rd"
SHOP = """
    #- shop/tax.py
    def rate(): return 0.2
    #- shop/cart.py
    from shop.tax import rate
    def total(net): return net * rate()
    #- Rate.py
    class Rate: pass
    """


def names_in(snapshot, path):
    return [symbol.name for symbol in snapshot.require(path).symbols]


def editing(path, text):
    overlays = Overlays()
    overlays.open(path, text)
    return overlays


def test_files_are_found_by_name_folder_and_content(open_index):
    with open_index(SHOP).snapshot() as snapshot:
        assert snapshot.complete
        assert snapshot.has("shop/tax.py") and not snapshot.has("shop")
        assert snapshot.named("tax.py") == ["shop/tax.py"]
        assert snapshot.folder("shop") == ["shop/cart.py", "shop/tax.py"]
        assert snapshot.defining("rate") == ["shop/tax.py"]
        assert snapshot.mentioning("rate") == ["shop/cart.py", "shop/tax.py"]
        assert snapshot.mentioning("rate", "total") == ["shop/cart.py"]
        assert snapshot.lines("shop/tax.py") == ["def rate(): return 0.2"]


@pytest.mark.parametrize("name", ["", '"', "a b", "std::vec", "NOT", "*", "\0", "支付", "\ud800"])
def test_any_text_is_a_valid_name(open_index, name):
    assert defining(open_index(SHOP), name) == []


def test_a_file_is_checked_against_the_disk_before_it_is_quoted(no_events, open_index, tree):
    index = open_index("#- a.py\ndef f(): return 1\n")
    tree.write("a.py", "\n" * 45 + "def f(): return 2\n")
    with index.snapshot() as snapshot:
        [symbol] = snapshot.facts("a.py").symbols
        assert snapshot.lines("a.py")[symbol.line - 1] == "def f(): return 2"
        assert not snapshot.is_indexed("a.py")
        assert snapshot.indexed_text("a.py") is None


def test_a_file_never_changes_within_a_snapshot(open_index, tree):
    index = open_index("#- a.py\ndef old(): pass\n")
    with index.snapshot() as snapshot:
        assert names_in(snapshot, "a.py") == ["old"]
        tree.write("a.py", "def new(): pass\n")
        index.wait_until_current()
        assert snapshot.lines("a.py") == ["def old(): pass"]
        assert snapshot.defining("old") == ["a.py"]


def test_what_is_asked_for_is_served_before_the_first_build_ends(tree, cache, monkeypatch):
    monkeypatch.setattr(Reconciler, "write_finished", lambda self, scope: 0)
    with running(tree.add(SHOP).root, cache) as index, index.snapshot() as snapshot:
        assert not snapshot.complete
        assert index.status().state == "indexing"
        assert snapshot.named("tax.py") == ["shop/tax.py"]
        assert names_in(snapshot, "shop/tax.py") == ["rate"]


def test_unsaved_text_counts_for_its_connection_alone(open_index, cache):
    index = open_index(SHOP)
    overlays = editing("shop/tax.py", "def drafted(): pass\r\n")
    overlays.open("shop/new.py", "x = 1\n")
    overlays.open("Rate.py", "\ufeffclass Rate: pass\r\n")
    with index.snapshot(overlays) as mine, index.snapshot() as theirs:
        assert mine.unsaved == ["shop/new.py", "shop/tax.py"]
        assert mine.defining("drafted") == ["shop/tax.py"]
        assert mine.lines("shop/tax.py") == ["def drafted(): pass"]
        assert "shop/new.py" in mine.folder("shop")
        assert names_in(theirs, "shop/tax.py") == ["rate"]
        assert not theirs.has("shop/new.py")
    assert b"drafted" not in bytes_on_disk(cache)


def test_an_excluded_file_is_refused_even_when_it_is_open(open_index):
    with open_index("#- .env\nA=1\n").snapshot(editing(".env", "A=hunter2")) as snapshot:
        with pytest.raises(OutOfScope, match="keys or credentials"):
            snapshot.require(".env")
        with pytest.raises(OutOfScope):
            snapshot.ingest(".env", b"A=hunter2")
        assert not (snapshot.lines(".env") or snapshot.unsaved or snapshot.has(".env"))


def test_a_missing_file_is_not_found(open_index):
    with open_index().snapshot() as snapshot, pytest.raises(NotFound, match=r"a\.py"):
        snapshot.require("a.py")


@posix
@pytest.mark.parametrize("path", ["before.ts", "after.ts", "lib/c.ts", "../outside/c.ts", "pipe"])
def test_nothing_outside_the_root_is_served(open_index, tree, tmp_path, path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "c.ts").write_text("export function far() {}\n")
    (tree.root / "before.ts").symlink_to(outside / "c.ts")
    index = open_index("#- after.ts\n")
    (tree.root / "after.ts").unlink()
    (tree.root / "after.ts").symlink_to(outside / "c.ts")
    (tree.root / "lib").symlink_to(outside)
    os.mkfifo(tree.root / "pipe")
    for overlays in (None, editing(path, "export function far() {}\n")):
        with index.snapshot(overlays) as snapshot, pytest.raises(OutOfScope):
            snapshot.require(path)
    index.wait_until_current()
    assert index.files() == []


def test_secrets_are_gone_from_files_buffers_old_versions_and_the_database(open_index, cache):
    source = f'x = 1\nclient = "{TOKEN}"\n'
    index = open_index(f"#- a.py\n{source}")
    redacted = ["x = 1", 'client = "[REDACTED]"']
    with index.snapshot(editing("b.py", source)) as snapshot:
        assert snapshot.lines("a.py") == snapshot.lines("b.py") == redacted
        assert [found.line for found in snapshot.redactions("a.py")] == [2]
    assert snapshot.ingest("c.py", source.encode("utf-16")) == redacted
    assert [(found.path, found.line) for found in index.redacted()] == [("a.py", 2)]
    assert TOKEN[4:].lower().encode() not in bytes_on_disk(cache).lower()


def test_a_new_redaction_pattern_applies_at_once_and_purges_old_text(open_index, cache):
    index = open_index("#- a.py\n# zanzibar\n")
    overlays = editing("b.py", "# zanzibar\n")
    with index.snapshot(overlays) as snapshot:
        assert snapshot.lines("a.py") == snapshot.lines("b.py") == ["# zanzibar"]
    index.reconfigure(settings(redact=ProjectRedact(patterns=("zanz[a-z]+",))))
    with index.snapshot(overlays) as snapshot:
        assert snapshot.lines("a.py") == snapshot.lines("b.py") == ["# [REDACTED]"]
    index.wait_until_current()
    assert b"zanzibar" not in bytes_on_disk(cache)


def test_bad_settings_change_nothing(open_index):
    index = open_index(SHOP, exclude=("Rate.py",))
    with pytest.raises(BadConfig):
        index.reconfigure(settings(redact=ProjectRedact(patterns=("(",))))
    index.wait_until_current()
    assert index.files() == ["shop/cart.py", "shop/tax.py"]


def test_each_encoding_is_decoded_and_lines_match_the_editors(open_index, tree):
    source = "# 订单支付失败，请稍后重试或者联系我们的客户服务中心\r\n\f\r\ndef pay(): pass\r\n"
    encodings = ["utf-8", "utf-8-sig", "utf-16", "gbk"]
    for encoding in encodings:
        tree.write(f"{encoding}.py", source.encode(encoding))
    with open_index().snapshot() as snapshot:
        for encoding in encodings:
            assert snapshot.lines(f"{encoding}.py") == source.split("\r\n")[:-1]
            assert snapshot.facts(f"{encoding}.py").symbols[0].line == 3


def test_the_memory_of_recent_files_is_bounded(open_index, monkeypatch):
    monkeypatch.setattr(documents, "CACHE_BYTES", 600)
    index = open_index(SHOP)
    with index.snapshot() as snapshot:
        assert all(snapshot.lines(path) for path in index.files())
    assert index._shared.cache.get("Rate.py") is None
    assert index._shared.cache.get("shop/tax.py") is not None
