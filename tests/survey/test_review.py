import pytest

from ctxd.context import Branch, PackRequest, build_pack
from ctxd.errors import TooLarge
from tests.explain.mock_model import MockModel
from tests.support.git import Git

SHOP = """
#- tax.py
def rate(region):
    return 0.2
def round_up(amount):
    return int(amount * 100 + 0.99) / 100
#- cart.py
from tax import rate, round_up
class Cart:
    limit = 5
    def total(self):
        return round_up(rate(
            region='eu',
        ))
    def preview(self):
        return rate('us')
#- test_cart.py
from cart import Cart
def test_total():
    Cart().total()
#- settings.toml
debug = false
"""


@pytest.fixture
def git(tree):
    tree.add(SHOP)
    git = Git(tree.root)
    git.commit("Open the shop")
    git("branch", "-M", "main")
    git("checkout", "-b", "work")
    return git


@pytest.fixture
def review(git, open_project):
    project = open_project()

    def review_(**options):
        project.wait_until_current()
        with project.snapshot() as snapshot:
            return build_pack(snapshot, PackRequest(Branch(), **options))

    return review_


def edit(tree, path, old, new):
    text = (tree.root / path).read_text()
    assert old in text
    tree.write(path, text.replace(old, new))


def listed(pack, heading):
    rows = pack.text.partition(f"## {heading}")[2].partition("\n\n")[0].splitlines()[1:]
    return [row.strip().removeprefix("- ") for row in rows]


def test_committed_and_uncommitted_changes_come_by_function_riskiest_first(git, tree, review):
    edit(tree, "tax.py", "rate(region)", "rate(region, year)")
    edit(tree, "cart.py", "region='eu',", "region='eu',\n            year=2020,")
    git.commit("Rates change by the year")
    edit(tree, "cart.py", "class Cart:", "class Cart(dict):")
    edit(tree, "settings.toml", "false", "true")
    tree.write("new.py", "def refund():\n    pass\n")
    pack = review()
    diffs = {item.metadata.name or item.metadata.path: item for item in pack.items[1:6]}
    assert next(iter(diffs)) == "rate"
    assert set(diffs) == {"rate", "Cart.total", "refund", "Cart", "settings.toml"}
    assert diffs["Cart"].content == "@@ -2,1 +2,1 @@\n-class Cart:\n+class Cart(dict):"
    assert "nearest test `test_total`" in diffs["Cart.total"].metadata.why
    assert listed(pack, "Callers and overrides not updated") == [
        "`rate`: its parameters changed",
        "`cart.py:10` in `Cart.preview`: `return rate('us')`",
    ]
    assert listed(pack, "No test was found") == ["`refund` `new.py:1`"]
    assert listed(pack, "Not followed") == ["`settings.toml`: it is not code"]


@pytest.mark.parametrize(
    ("head", "lines"),
    [
        ("rate(region, year=0)", []),
        ("rate(region: str) -> float", []),
        ("rate(area)", ["5"]),
        ("rate()", ["5", "9"]),
    ],
)
def test_only_calls_that_a_signature_can_break_are_named(tree, review, head, lines):
    edit(tree, "tax.py", "rate(region)", head)
    rows = listed(review(), "Callers and overrides not updated")[1:]
    assert [row.split("`")[1].removeprefix("cart.py:") for row in rows] == lines


def test_a_rename_is_one_change_and_its_old_uses_are_named(tree, review):
    edit(tree, "tax.py", "round_up", "ceiling")
    pack = review()
    assert "`ceiling` in `tax.py:3`: renamed from `round_up`" in pack.text
    assert [row.split("`")[1] for row in listed(pack, "Uses of removed names")] == [
        "round_up",
        "cart.py:1",
        "cart.py:5",
    ]


def test_a_moved_function_is_not_quoted(git, tree, review):
    git("mv", "tax.py", "vat.py")
    edit(tree, "cart.py", "from tax", "from vat")
    text = review().text
    assert "`rate` in `vat.py:1`: moved unchanged from `tax.py`" in text
    assert "return 0.2" not in text and "removed names" not in text


@pytest.mark.parametrize("limit", [600, 3000])
def test_a_large_change_is_summarised(tree, review, limit):
    for n in range(60):
        tree.write(f"new/m{n}.py", f"def f{n}():\n    return {n}\n")
    pack = review(max_chars=limit)
    shown = [item for item in pack.items if item.type == "diff"]
    assert len(pack.text) <= limit and len(shown) + len(pack.omitted) == 60
    assert "60 files, +120 -0" in pack.text
    assert f"Not shown: +{2 * len(pack.omitted)} -0 in {len(pack.omitted)} files" in pack.text
    with pytest.raises(TooLarge):
        review(max_chars=limit, context_mode="full")


def test_the_commands(git, tree, cli, ctxd_home):
    assert cli("review").stdout.startswith("Nothing has changed since")
    edit(tree, "tax.py", "rate(region)", "rate()")
    git.commit("One rate")
    assert "2 callers not updated" in cli("review").stdout
    assert cli("review", "HEAD").stdout.startswith("Nothing has changed")
    assert "no commit 'nope'" in cli("review", "nope", status=1).stderr
    assert "leave out 1 changed file" in cli("review", "--path", "cart.py").stdout
    with MockModel() as model:
        (ctxd_home / "config.toml").write_text(model.config())
        model.reply("tax.py:1 breaks cart.py:9, not cart.py:3.")
        told = cli("explain", "--base", "main", "--conversation", "pr").stdout
        assert told == "tax.py:1 breaks cart.py:9, not cart.py:3 (unverified).\n"
        again = cli("explain", "--conversation", "pr", "--ask", "Sure?", "--show-prompt")
    assert "where the branch left main" in again.stdout


GO_MOD = {"go.mod": "module shop\n"}


@pytest.mark.parametrize(
    ("files", "declared", "more"),
    [
        (
            {
                "Tax.java": "class Tax {\n  int rate(int a) {\n    return a;\n  }\n}\n",
                "Cart.java": "class Cart {\n  int f(Tax t) { return t.rate(1); }\n}\n",
            },
            "int a",
            "int a, int b",
        ),
        (
            {
                "Tax.cs": "class Tax {\n  public int rate(int a) {\n    return a;\n  }\n}\n",
                "Cart.cs": "class Cart {\n  int F(Tax t) { return t.rate(1); }\n}\n",
            },
            "int a",
            "int a, int b",
        ),
        (
            {
                "tax.go": "package shop\nfunc rate(a int) int {\n\treturn a\n}\n",
                "cart.go": "package shop\nfunc f() int { return rate(1) }\n",
            }
            | GO_MOD,
            "a int",
            "a int, b int",
        ),
        (
            {
                "tax.ts": "export const rate = (a: number) => {\n  return a;\n};\n",
                "cart.ts": "import { rate } from './tax';\nexport function f() { rate(1); }\n",
            },
            "a: number",
            "a: number, b: number",
        ),
        (
            {
                "src/tax.rs": "pub fn rate(a: u8) -> u8 {\n    a\n}\n",
                "src/lib.rs": "mod tax;\nfn f() -> u8 { tax::rate(1) }\n",
            },
            "a: u8",
            "a: u8, b: u8",
        ),
        (
            {
                "tax.rb": "class Tax\n  def rate(x)\n    1\n  end\nend\n",
                "cart.rb": "def f\n  Tax.new.rate 1\nend\n",
            },
            "(x)",
            "(x, y)",
        ),
    ],
)
def test_callers_left_behind_in_other_languages(git, tree, review, files, declared, more):
    for path, text in files.items():
        tree.write(path, text)
    git("checkout", "main")
    git.commit("Another language")
    git("checkout", "-B", "work")
    callee, caller, *_ = files
    edit(tree, callee, declared, more)
    assert listed(review(), "Callers and overrides not updated")[1].startswith(f"`{caller}:2`")
    edit(tree, callee, "rate", "duty")
    rows = listed(review(), "Uses of removed names")
    assert rows[-1].startswith(f"`{caller}:2`") and "guess" not in rows[-1]


def test_a_string_that_still_names_a_removed_function_is_shown(git, tree, review):
    tree.write("config.py", 'ROUNDING = "tax.round_up"\n')
    edit(tree, "tax.py", "def round_up", "def ceiling")
    rows = listed(review(), "Uses of removed names")
    assert rows[0] == "`round_up`, formerly in `tax.py`"
    assert any("config.py:1" in row for row in rows)


def test_tests_that_reach_the_old_name_count_for_a_renamed_function(git, tree, review):
    edit(tree, "tax.py", "def round_up", "def ceiling")
    text = review().text
    assert "nearest test `test_total`" in text and "no test found" not in text


def test_changed_lines_that_could_not_be_parsed_are_named(tree, review):
    edit(tree, "tax.py", "return 0.2", "return fee(region ?? ] 1")
    assert "could not parse line 2 of tax.py" in review().text


def test_a_folder_out_of_scope_that_git_does_not_ignore_is_one_row(tree, review):
    tree.write("env/pyvenv.cfg", "home = /usr/bin\n")
    for number in range(20):
        tree.write(f"env/lib/package{number}/__init__.py", "x = 1\n")
    assert listed(review(), "Not followed") == ["`env/`: its 21 changed files are not indexed"]


def test_the_clients_of_a_renamed_route_are_listed(git, tree, review):
    tree.add(
        """
        #- api.py
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/api/orders/{id}")
        def order(id): ...
        @app.get("/api/orders/{id}/lines")
        def lines(id): ...
        #- web/client.js
        export function order(id) { return fetch(`/api/orders/${id}`) }
        export function lines(id) { return fetch(`/api/orders/${id}/lines`) }
        export function other() { return fetch("/api/of/another/server") }
        """
    )
    git.commit("Serve orders")
    git("branch", "--force", "main")
    edit(tree, "api.py", "{id}/lines", "{id}/items")
    (row,) = listed(review(), "Requests that may have lost a route")
    assert row.startswith("`web/client.js:2` in `lines`")
