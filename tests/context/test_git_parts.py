import base64
import random
import threading

import pytest

from ctxd.context.hunks import lines_before
from ctxd.context.parts import history
from ctxd.workspace.git import Checkout
from tests.context.reading import names, section
from tests.context.shop import SHOP
from tests.support import eventually
from tests.support.git import Git


@pytest.fixture
def git(tree):
    git = Git(tree.add(SHOP).root)
    git.commit("Open the shop")
    return git


def edit(git, path, old, new):
    file = git.root / path
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def with_history(pack, target, **options):
    def settled():
        found = pack(target, **options)
        return "still being read" not in found.text and found

    return eventually(settled)


def commits(pack):
    return [item.content for item in pack.items if item.type == "commit"]


def test_history_has_the_commits_to_these_lines_even_after_they_moved(git, packs):
    edit(git, "shop/cart.py", "net += 5", "net += 7")
    git.commit("Raise shipping\n\nThe carrier did.\n\nSigned-off-by: Ada")
    edit(git, "shop/cart.py", "return 0", "return 0.0")
    git.commit("Touch another method")
    edit(git, "shop/cart.py", "FREE_SHIPPING = 50", "FREE_SHIPPING = 50" + "\n# moved" * 12)
    pack = with_history(packs(), "Cart.total")
    assert commits(pack) == ["Raise shipping\nThe carrier did.", "Open the shop"]
    assert "2024-05-06, by Ada" in pack.text and pack.items[-1].role == "history"


def test_history_follows_new_commits(git, packs):
    pack = packs()
    assert commits(with_history(pack, "rate")) == ["Open the shop"]
    edit(git, "shop/tax.py", "yearly", "often")
    assert commits(with_history(pack, "rate")) == ["Open the shop"]
    git.commit("Be honest")
    assert commits(with_history(pack, "rate")) == ["Be honest", "Open the shop"]


def test_quick_git_answers_at_the_first_asking(git, packs, monkeypatch):
    monkeypatch.setattr(history, "MOMENT", 60)
    assert commits(packs()("rate")) == ["Open the shop"]


def test_git_that_was_slow_is_not_waited_for(git, packs, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(Checkout, "log", lambda *_: release.wait(60) and [])
    pack = packs()
    pack("rate")
    monkeypatch.setattr(history, "MOMENT", 600)
    assert "still being read" in pack("Cart.total").text
    release.set()


def test_slow_git_holds_up_no_pack_and_is_asked_once(git, packs, monkeypatch):
    release, calls, log = threading.Event(), [], Checkout.log

    def slow_log(checkout, *arguments):
        if checkout._root.samefile(git.root):  # an earlier test's reading may still be running
            calls.append(release.wait(60))
        return log(checkout, *arguments)

    monkeypatch.setattr(Checkout, "log", slow_log)
    pack = packs()
    for waits in (False, True):
        assert "still being read" in pack("rate", wait_for_history=waits).text
    release.set()
    assert commits(with_history(pack, "rate")) == ["Open the shop"]
    assert calls == [True]


def test_new_code_and_no_git_have_no_history_and_no_complaint(git, packs, tree):
    tree.write("shop/new.py", "def fresh():\n    pass\n")
    edit(git, "shop/tax.py", "def rate", "def added():\n    pass\n\n\ndef rate")
    pack = packs()
    for name in ("fresh", "added"):
        assert "history" not in with_history(pack, name).text


def test_debug_shows_what_the_last_commit_changed(git, packs):
    edit(git, "shop/cart.py", "net += 5", "net += 7")
    git.commit("Raise shipping")
    pack = with_history(packs(), "Cart.total", mode="debug")
    assert "-            net += 5\n+            net += 7" in pack.text


def test_history_skips_bulk_and_formatting_commits(git, packs, tree):
    edit(git, "shop/cart.py", "net += 5", "net += 7")
    git.commit("Raise shipping")
    edit(git, "shop/cart.py", "vat(region))", "vat(\n            region,\n        ))")
    git.commit("Wrap lines")
    edit(git, "shop/cart.py", "net += 7", "net = net + 7")
    for n in range(history.BULK):
        tree.write(f"pages/{n}.txt", "text\n")
    git.commit("Apply a new lint rule")
    pack = with_history(packs(), "Cart.total")
    assert commits(pack) == ["Raise shipping", "Open the shop"]
    assert "Bulk or formatting commits are left out" in pack.text


def test_history_ends_where_the_lines_cannot_be_told_from_their_neighbours(git, packs, tree):
    rows = [f"value{n} = {n}" for n in range(2 * history.WIDEST)]
    tree.write("flat.py", "\n".join(rows) + "\n")
    git.commit("Add other code")
    tree.write("flat.py", "def only():\n    return 1\n")
    git.commit("Start again")
    pack = with_history(packs(), "only")
    assert commits(pack) == ["Start again"] and "Its history ends at" in pack.text


def test_moving_a_python_line_into_a_block_is_no_formatting(git, packs):
    edit(git, "shop/cart.py", "        return net *", "            return net *")
    git.commit("Indent")
    assert commits(with_history(packs(), "Cart.total"))[0] == "Indent"


def test_a_patch_holds_only_the_focus(git, packs):
    edit(git, "shop/cart.py", "(1 + vat(region))", "(2 + vat(region))")
    edit(git, "shop/cart.py", "sum(self.prices)", "max(self.prices)")
    git.commit("Change two neighbours")
    patch = section(with_history(packs(), "Cart.total", mode="debug"), "Last commits")
    assert "@@ -21,4 +21,4 @@" in patch and "(2 + vat" in patch and "max(" not in patch


def test_a_commit_message_is_redacted(git, packs):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    edit(git, "shop/tax.py", "yearly", "often")
    git.commit(f"Stop using {token}")
    assert commits(with_history(packs(), "rate"))[0] == "Stop using [REDACTED]"


def test_history_stops_where_the_lines_lay_in_an_excluded_file(packs, tree):
    git = Git(tree.root)
    code = "def f():\n" + "".join(f"    print({n})\n" for n in range(9))
    tree.add('#- .mcpconfig\nexclude = ["private/"]\n').write("private/a.py", code + "    hidden\n")
    git.commit("A hidden commit")
    git("mv", "private/a.py", "a.py")
    tree.write("a.py", code + "    shown\n")
    git.commit("Publish")
    pack = with_history(packs(), "f", mode="debug")
    assert commits(pack) == ["Publish"] and "hidden" not in repr(pack)


def test_review_shows_the_diff_the_callers_it_affects_and_the_tests(git, packs, tree):
    edit(git, "shop/tax.py", "return RATES[region]", "return RATES[region] * 100")
    edit(git, "shop/cart.py", "net += 5", "net += 7")
    (tree.root / "shop/reviews.py").unlink()
    tree.write("shop/new.py", "NEW = 1\n")
    pack = packs()("Cart.total", mode="review")
    changed = [item.metadata.path for item in pack.items if item.type == "diff"]
    assert changed == ["shop/cart.py", "shop/tax.py", "shop/new.py", "shop/reviews.py"]
    assert "-            net += 5\n+            net += 7" in pack.text
    assert "`tax_page` in `shop/api.py:22-23`: calls the changed rate" in pack.text
    assert names(pack, "caller") == ["checkout", "preview"]
    assert names(pack, "test") == ["test_total_adds_tax"]


def test_review_shows_who_still_calls_a_renamed_function(git, packs):
    edit(git, "shop/cart.py", "def subtotal", "def net")
    pack = packs()("rate", mode="review")
    assert "`Cart.total` in `shop/cart.py:17-24`: still names the removed subtotal" in pack.text


def test_review_says_when_there_is_no_diff(packs, tree):
    pack = packs(SHOP)
    assert "no git commit to compare with" in pack("rate", mode="review").text
    Git(tree.root).commit("Open the shop")
    tree.write("shop/tax.py", (tree.root / "shop/tax.py").read_bytes().replace(b"\n", b"\r\n"))
    assert "Nothing in scope has changed" in pack("rate", mode="review").text


def test_the_diff_leaves_out_excluded_files(git, packs, tree):
    tree.write(".mcpconfig", 'exclude = ["private/"]\n')
    excluded = [".env", "private/edited.py", "private/deleted.py"]
    for path in excluded:
        tree.write(path, "hidden = 1\n")
    git.commit("More")
    for path in [*excluded, "private/new.py"]:
        tree.write(path, "hidden = 2\n")
    (tree.root / "private/deleted.py").unlink()
    shown = repr(packs()("rate", mode="review"))
    assert "hidden" not in shown and "private" not in shown


@pytest.mark.parametrize("mode", ["review", "debug"])
def test_a_hunk_inside_a_long_secret_shows_none_of_it(packs, tree, mode):
    def source(rows):
        begin, end = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
        return "\n".join(["def key():", f'    return """{begin}', *rows, f'{end}"""', ""])

    rows = [base64.b64encode(random.Random(n).randbytes(48)).decode() for n in range(24)]
    git = Git(tree.root)
    tree.write("a.py", source(rows))
    git.commit("Add a key")
    tree.write("a.py", source(rows[:10] + rows[12:]))
    if mode == "debug":
        git.commit("Shorten it")
    pack = with_history(packs(), "key", mode=mode)
    assert "@@" in section(pack, "Uncommitted") + section(pack, "Last commits")
    assert not any(row[:16] in repr(pack) for row in rows)


def test_lines_are_traced_back_through_edits():
    old = ["a", "b", "c", "d"]
    assert lines_before(old, ["x", "y", "a", "b", "z", "c", "d"], (4, 6)) == (2, 3)
    assert lines_before(old, ["a", "x", "y", "d"], (2, 3)) is None
