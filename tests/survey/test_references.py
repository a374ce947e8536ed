import pytest

from ctxd import graph
from ctxd.agent.replies import references_text
from ctxd.index import ingest
from ctxd.survey.references import LONGEST_TEXT, find_references
from tests.support import RpcError

SHOP = """
#- shop/cart.py
class Priced:
    def total(self): ...
class Cart(Priced):
    def total(self):
        return 1
class Score:
    def total(self): ...
#- shop/api.py
from shop.cart import Cart, Priced, Score
def checkout(cart: Cart):
    due = cart.total() + cart.total()
    return 'é', cart.total()
def invoice(priced: Priced):
    return priced.total()
def decoy(score: Score):
    return score.total()  # total
#- report.py
def summary(row):
    return row.total()
"""


def test_the_command_lists_each_line_once_and_marks_what_is_uncertain(tree, cli):
    tree.add(SHOP)
    assert cli("refs", "Cart#total").stdout.splitlines() == [
        "Cart.total: 2 resolved, 1 ^ through a base or interface, 1 ? by name only",
        "shop/api.py",
        "3: [checkout] due = cart.total() + cart.total()",
        "4: return 'é', cart.total()",
        "6^ [invoice] return priced.total()",
        "report.py",
        "2? [summary] return row.total()",
    ]
    assert cli("refs", "decoy").stdout == "decoy: no reference in the project's code\n"
    assert "not inside a definition" in cli("refs", "shop/api.py:1", status=1).stderr

    result = cli.json("refs", "shop/cart.py:5")
    assert result["complete"] and len(result["references"]) == 5
    assert references_text(result, 1000).splitlines()[2] == "3:due = cart.total() + cart.total()"
    assert references_text(result, 160).splitlines()[1:3] == ["shop/api.py", "3 4 6^"]


def test_a_position_means_the_name_there_or_else_the_function_around_it(tree, lsp):
    tree.add(SHOP)
    editor = lsp()
    editor.settle()
    pointed = editor.request("ctxd/references", tree.at("shop/api.py", 3, 16))
    assert pointed == editor.request("ctxd/references", tree.at("shop/cart.py", 5))
    assert pointed["references"][2] == {
        "path": "shop/api.py",
        "line": 4,
        "column": 22,
        "name": "checkout",
        "owner": "",
        "link": "direct",
        "how": "call",
        "spelling": "total",
        "text": "return 'é', cart.total()",
    }
    with pytest.raises(RpcError, match="names no code"):
        editor.request("ctxd/references", {})


def references(snapshot, name):
    resolver = graph.resolver(snapshot)
    return find_references(snapshot, resolver, *resolver.find(name))


def test_a_long_line_is_cut_around_the_name(open_project):
    filler = "1, " * 100
    project = open_project(f"#- a.py\ndef f(): ...\nx = [{filler}f(), {filler}]\n")
    with project.snapshot() as snapshot:
        [site] = references(snapshot, "f").references
    assert "f()" in site.text and site.text[0] == site.text[-1] == "…"
    assert len(site.text) <= LONGEST_TEXT + 2


def test_a_file_that_could_not_be_parsed_counts_by_name(tree, open_project, monkeypatch):
    def run(_, batch):
        for job in batch:
            job.unparsed = "its parser crashed" if job.path.startswith("bad") else ""
            yield ingest.ingest(job)

    monkeypatch.setattr("ctxd.index.process.WorkerProcess.run", run)
    project = open_project("#- a.py\ndef f(): ...\n#- bad.py\nff = f()\n#- bad.go\nf()\n")
    with project.snapshot() as snapshot:
        found = references(snapshot, "f").references
    assert [(s.path, s.line, s.column, s.link) for s in found] == [("bad.py", 1, 5, "name")]


def test_the_list_says_when_indexing_is_not_over(open_project):
    with open_project(SHOP).snapshot() as snapshot:
        snapshot.complete = False
        found = references(snapshot, "Cart.total")
    assert not found.complete and "still being indexed" in found.warnings[0]


def test_strings_that_name_a_python_definition_are_listed(tree, cli):
    tree.add(SHOP)
    tree.write("settings.py", 'HOOKS = ["shop.api.invoice", "other.invoice", "invoice"]\n')
    tree.write("mocks.py", 'from shop import api\npatch.object(\n    api, "invoice"\n)\n')
    found = cli.json("refs", "invoice")["references"]
    assert {(site["path"], site["line"], site["column"], site["link"]) for site in found} == {
        ("settings.py", 1, 19, "name"),
        ("mocks.py", 3, 10, "name"),
    }


def test_packs_and_impact_count_the_strings_that_refs_lists(tree, cli):
    tree.write("shop/pages.py", "def toasts(request): pass\ndef banner(): pass\n")
    tree.write("shop/__init__.py", "from shop.pages import banner\n")
    tree.write("settings.py", 'TEMPLATES = [{"processors": ["shop.pages.toasts"]}]\n')
    for command in ("context", "impact"):
        said = cli(command, "shop/pages.py:toasts").stdout
        assert "settings.py" in said and "No caller" not in said
    assert "No caller" not in cli("context", "shop/pages.py:banner").stdout


def test_an_admin_names_the_attributes_of_its_model(open_project):
    files = """
        #- models.py
        class Book:
            def title(self): pass
        #- admin.py
        from models import Book
        class BookAdmin:
            label = "title"
            list_display = (
                "title",
            )
        #- other.py
        class SongAdmin:
            list_display = ["title"]
    """
    with open_project(files).snapshot() as snapshot:
        found = references(snapshot, "Book.title").references
    assert [(site.path, site.line, site.link) for site in found] == [("admin.py", 5, "name")]
