import pytest

from ctxd.context import Area, PackRequest, build_pack, find_subject
from ctxd.context.areas import find_area
from ctxd.context.maps import map_text
from ctxd.errors import Ambiguous, NotFound, TooLarge
from ctxd.survey.maps import survey
from ctxd.survey.maps.division import divide
from tests.explain.mock_model import MockModel
from tests.explain.test_cli import in_terminal

SHOP = '''
#- README.md
# Shop [![build](https://ci.example/badge.svg)](https://ci.example)

[Docs](https://example.com) | [Chat](https://example.com)

Shop sells **tea** by [the gram](docs/units.md) to anyone.

## Install
Run the installer and wait for it to end.
#- shop/__main__.py
from shop.web.views import app
app.run()
#- shop/web/views.py
from flask import Flask
from shop.billing.cart import Cart
from shop.billing.tax import rate
app = Flask(__name__)
@app.post("/checkout")
def checkout():
    return Cart().total() * rate()
#- shop/web/admin.py
from shop.billing.cart import Cart
def audit(cart: Cart):
    return cart.total()
#- shop/billing/__init__.py
# Copyright 2020 Shop
"""Prices and what is owed."""
#- shop/billing/cart.py
class Abandoned: ...
class Cart:
    """What someone means to buy."""
    def add(self): ...
    def total(self):
        due = 1
        due += 1
        return due
#- shop/billing/tax.py
def rate(): ...
#- tests/test_cart.py
from shop.billing.cart import Abandoned
def test_it(): Abandoned()
#- vendor/lib/big.py
def main(): ...
'''


@pytest.fixture
def snapshot(open_project):
    with open_project(SHOP).snapshot() as opened:
        yield opened


def test_a_project_says_what_it_is_and_how_its_parts_depend(snapshot):
    found = survey(snapshot, "")
    assert found.purpose == "Shop sells tea by the gram to anyone."
    assert (found.languages, found.frameworks) == ({"python": 6}, ["Flask"])
    assert [(e.kind, e.label, e.path, e.line) for e in found.entries] == [
        ("main", "__main__.py", "shop/__main__.py", 1),
        ("route", "POST /checkout", "shop/web/views.py", 6),
    ]
    parts = {part.path: part for part in found.parts}
    assert [(s.path, s.files) for s in parts["shop/web/"].depends_on] == [("shop/billing/", 2)]
    assert parts["shop/billing/"].purpose == "Prices and what is owed."
    assert [(place.name, place.users) for place in found.types] == [("Cart", 2)]
    assert [place.path for place in found.start][:2] == ["README.md", "shop/__main__.py"]
    assert [share.path for share in found.tests] == ["tests/"]


def test_a_folder_says_what_the_rest_uses_of_it(snapshot):
    found = survey(snapshot, "shop/billing/")
    assert [place.name for place in found.offered] == ["Cart", "Cart.total", "rate"]
    assert [(share.path, share.files) for share in found.used_by] == [("shop/web/", 2)]
    assert not found.entries and not found.uses


def test_a_files_outline_is_ranked_by_use(snapshot):
    text, _ = map_text(snapshot, survey(snapshot, "shop/billing/cart.py"), 7000)
    assert text.splitlines()[4:8] == [
        "- `:2-8` `class Cart` (2): What someone means to buy.",
        "  - `:5-8` `def total(self)` (2)",
        "  - `:4` `def add(self): ...`",
        "- `:1` `class Abandoned: ...`",
    ]
    assert "- `shop/web/admin.py:1`\n" in text
    assert text.endswith("## Tested in\n- `tests/test_cart.py:1`\n")
    views, _ = map_text(snapshot, survey(snapshot, "shop/web/views.py"), 7000)
    assert "`def checkout()` ← `POST /checkout`" in views


@pytest.mark.parametrize("path", ["", "shop/billing/", "shop/billing/cart.py", "README.md"])
def test_it_fits_any_budget(snapshot, path):
    for limit in range(100, 3000, 97):
        pack = build_pack(snapshot, PackRequest(Area(path), max_chars=limit))
        assert 0 < len(pack.text) <= limit
    with pytest.raises(TooLarge, match="maxChars"):
        build_pack(snapshot, PackRequest(Area(path), max_chars=5))


def test_what_is_cut_or_only_sampled_is_said(open_project, monkeypatch):
    files = "".join(f"#- m{n}.py\nfrom base import f\nf()\n" for n in range(40))
    monkeypatch.setattr("ctxd.survey.maps.usage.MOST_READ", 10)
    with open_project(f"#- base.py\ndef f(): ...\n{files}").snapshot() as snapshot:
        found = survey(snapshot, "")
        text, rows = map_text(snapshot, found, 500)
    shown = sum(row.text.startswith(("`m", "`base")) for row in rows)
    assert f"- and {len(found.parts) - shown} more (map a folder)" in text
    assert not found.complete and "counted in 9 of 41 files" in text


def test_heavy_folders_are_divided_but_many_alike_stay_together():
    weights = {f"src/app/plugins/p{n}/x.py": 1 for n in range(30)}
    weights |= {f"src/app/core/{name}/{n}.py": 3 for name in "ab" for n in range(5)}
    assert set(divide(weights, "")) == {"src/app/plugins/", "src/app/core/a/", "src/app/core/b/"}


def test_paths_as_people_type_them(snapshot, tree):
    for typed in ("shop/billing", "./shop/billing/", "shop\\billing", f"{tree.root}/shop/billing"):
        assert find_subject(snapshot, typed) == Area("shop/billing/")
    assert find_area(snapshot, "billing") == Area("shop/billing/")
    assert find_subject(snapshot, "tax.py") == Area("shop/billing/tax.py")
    assert find_subject(snapshot, ".") == find_subject(snapshot, str(tree.root)) == Area("")
    with pytest.raises(NotFound, match="does not exist"):
        find_area(snapshot, "shop/nowhere")


def test_a_bare_word_is_a_definition_first(open_project):
    files = "#- search/a/x.py\ndef search(): ...\n#- b/a/y.py\nY = 1\n"
    with open_project(files).snapshot() as snapshot:
        assert find_subject(snapshot, "search").name == "search"
        assert find_subject(snapshot, "search/") == Area("search/")
        with pytest.raises(Ambiguous, match="b/a/"):
            find_area(snapshot, "a")


def test_the_commands(tree, cli, ctxd_home):
    tree.add(f"{SHOP}#- .mcpconfig\n")
    assert cli("explain", ".").stdout == cli("map").stdout
    assert cli("map", ".", cwd=tree.root / "shop/web").stdout.startswith("# `shop/web/`\n")
    assert "due += 1" in cli("context", "shop/billing/cart.py").stdout
    assert cli.json("map")["entries"][1]["name"] == "checkout"
    assert "-->|2|" in cli("map", "--mermaid").stdout
    drawn = in_terminal(tree, "map")
    assert "└─" in drawn and f"{(tree.root / 'shop/billing').as_uri()}\x1b" in drawn
    with MockModel() as model:
        (ctxd_home / "config.toml").write_text(model.config())
        model.reply("Start at shop/web/views.py:6, not shop/web/admin.py:3.")
        told = cli("explain", ".", "--conversation", "day1").stdout
        assert told == "Start at shop/web/views.py:6, not shop/web/admin.py:3 (unverified).\n"
        again = cli("explain", "--conversation", "day1", "--ask", "And tax?", "--show-prompt")
    assert "Explain this project" in again.stdout


def test_a_word_makes_no_framework_and_a_title_no_purpose(open_project):
    files = """
        #- forum/__init__.py
        '''
        forum
        ~~~~~

        Topics and their posts.
        '''
        #- forum/views.py
        from flask import Flask
        Flask("forum").add_url_rule("/", view_func=Index.as_view("index"))
        button.click()
    """
    with open_project(files).snapshot() as snapshot:
        assert survey(snapshot, "").frameworks == ["Flask"]
        assert survey(snapshot, "forum/").purpose == "Topics and their posts."
