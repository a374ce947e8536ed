import pytest

from ctxd import frameworks, graph
from ctxd.context import PackRequest, Target, build_pack, scene
from ctxd.graph import builder, statements, store
from ctxd.graph.cache import StoredLinks
from ctxd.graph.popularity import popularity
from ctxd.graph.walk import Walk
from ctxd.index.overlays import Overlays
from ctxd.project import Project
from ctxd.workspace.watcher import Watcher
from tests.graph.support import answers, one_file_per_batch, vouched

CART = """\
class Priced:
    def total(self): ...
class Cart(Priced):
    def total(self):
        print("adding up")
class Gift(Priced):
    def total(self): ...
def make():
    return Cart()
"""
SHOP = f"""
#- cart.py
{CART}
#- api.py
from cart import Priced, make
def checkout():
    make().total()
def invoice(priced: Priced):
    priced.total()
#- report.py
from missing import helper
def summary(row):
    helper(row.total())
"""
PATHS = ["api.py", "cart.py", "report.py"]


def settle(project):
    project.wait_until_current()
    project.graph.wait()
    return project


def test_a_walk_goes_both_ways(open_project):
    with settle(open_project(SHOP)).snapshot() as snapshot:
        assert vouched(snapshot, PATHS) == set(PATHS)
        walk = Walk(snapshot)
        assert [(e.source, e.line, e.link) for e in walk.incoming("cart.py\n/Cart/total")] == [
            ("api.py\n/checkout", 3, "direct"),
            ("api.py\n/invoice", 5, "dispatch"),
            ("report.py\n/summary", 3, "name"),
        ]
        assert [(e.target, e.link) for e in walk.outgoing("api.py\n/invoice")] == [
            ("cart.py\n/Priced", "direct"),
            ("cart.py\n/Priced/total", "direct"),
            ("cart.py\n/Cart/total", "dispatch"),
            ("cart.py\n/Gift/total", "dispatch"),
        ]
        assert walk.incoming("cart.py\n/gone") == walk.outgoing("gone.py\n") == []
        assert popularity(snapshot, "cart.py\n/Priced") == {
            "cart.py\n/Priced": 3,
            "cart.py\n/Priced/total": 1,
        }


@pytest.mark.parametrize(
    ("path", "text", "redone"),
    [
        ("cart.py", "\n\n" + CART, {"cart.py"}),
        (
            "cart.py",
            CART.replace("def total(self): ...\ndef", "def total(self): len('')\ndef"),
            {"cart.py"},
        ),
        ("cart.py", CART.replace("return Cart()", "return Gift()"), {"cart.py", "api.py"}),
        ("cart.py", "def spare(): ...\n" + CART, {"cart.py"}),
        ("cart.py", CART + "def make(): ...\n", {"cart.py", "api.py"}),
        ("missing.py", "def helper(): ...\n", {"missing.py", "report.py"}),
        ("notes.md", "# Notes\n", set()),
    ],
)
def test_an_edit_reaches_no_further_than_it_must(
    tree, open_project, monkeypatch, path, text, redone
):
    resolved = one_file_per_batch(monkeypatch)
    monkeypatch.setattr(Watcher, "watch", lambda self, folder: None)
    project, overlays = settle(open_project(SHOP)), Overlays()
    overlays.open(path, text)
    with project.snapshot(overlays) as snapshot:
        assert vouched(snapshot, PATHS) == set(PATHS) - redone
    resolved.clear()
    tree.write(path, text)
    settle(project)
    assert set(resolved) == redone


@pytest.mark.parametrize("before", ["pass", "summary"])
def test_a_new_call_gives_a_parameter_its_type(tree, open_project, monkeypatch, before):
    one_file_per_batch(monkeypatch)
    caller = "from cart import Gift\nimport report\ndef one(): report.{}\ndef two(): {}\n"
    tree.write("main.py", caller.format(before, "pass").replace("report.pass", "pass"))
    project = settle(open_project(SHOP))
    tree.write("main.py", caller.format("summary", "report.summary(Gift())"))
    with settle(project).snapshot() as snapshot:
        assert "report.py" in vouched(snapshot, PATHS)
        edges = Walk(snapshot).outgoing("report.py\n/summary")
    assert [edge.target for edge in edges] == ["cart.py\n/Gift/total"]


def test_a_change_that_nobody_reported_is_seen(tree, open_project, monkeypatch):
    one_file_per_batch(monkeypatch)
    monkeypatch.setattr(Watcher, "watch", lambda self, folder: None)
    project = settle(open_project(SHOP))
    tree.write("cart.py", CART.replace("return Cart()", "return Gift()"))
    with project.snapshot() as snapshot:
        assert "api.py\n/checkout" in {
            edge.source for edge in Walk(snapshot).incoming("cart.py\n/Gift/total")
        }


def test_a_pack_says_when_it_does_not_wait_for_links(tree, open_project, monkeypatch):
    def pack(project):
        with project.snapshot() as snapshot:
            return build_pack(snapshot, PackRequest(Target("cart.py", 4))).text

    monkeypatch.setattr(scene, "WORK_OF_A_WALK", 0)
    tree.write("test_api.py", "from api import checkout\ndef test_it(): checkout()\n")
    with monkeypatch.context() as patch:
        patch.setattr(StoredLinks, "of_files", lambda *_: ())
        project = open_project(SHOP)
        assert "Links are still being stored" in pack(project)
    text = pack(settle(project))
    assert "test_it" in text and "still being stored" not in text


def test_the_graph_outlives_a_restart(tree, monkeypatch):
    resolved = one_file_per_batch(monkeypatch)
    for _ in range(2):
        with Project(tree.root) as project:
            if not resolved:
                tree.add(SHOP)
            assert settle(project).graph.status() == builder.GraphStatus(3, 0, True, "")
    assert sorted(resolved) == PATHS


def test_what_frameworks_state_outlives_a_restart_and_then_follows_edits(tree, monkeypatch):
    def routes(project):
        with settle(project).snapshot() as snapshot:
            return [entry.label for entry in graph.application(snapshot).entries]

    app = "from flask import Flask\napp = Flask(__name__)\n@app.get('/a')\ndef a(): ...\n"
    tree.write("app.py", app)
    with Project(tree.root) as project:
        assert routes(project) == ["GET /a"]
    statements._memory.cache_clear()
    with Project(tree.root) as project:
        with monkeypatch.context() as patch:
            patch.delattr(frameworks, "read")
            assert routes(project) == ["GET /a"]
        tree.write("app.py", app.replace("/a", "/b"))
        assert routes(project) == ["GET /b"]


def test_a_damaged_graph_costs_no_answer_and_is_built_again(open_project):
    project = settle(open_project(SHOP))
    db = store.connect(project.cache_dir / store.FILE_NAME)
    db.execute("UPDATE links SET by_name = x'00'")
    db.close()
    with project.snapshot() as snapshot:
        assert answers(snapshot, PATHS) == answers(snapshot, PATHS, cold=True)
    with settle(project).snapshot() as snapshot:
        assert vouched(snapshot, PATHS) == set(PATHS)


def test_a_file_that_crashes_the_worker_costs_that_file_alone(open_project, monkeypatch):
    ask = builder.Graph._ask

    def crashing(self, worker, job):
        is_fatal = "api.py" in getattr(job, "paths", ()) and not job.give_up
        return None if is_fatal else ask(self, worker, job)

    monkeypatch.setattr(builder.Graph, "_ask", crashing)
    with settle(open_project(SHOP)).snapshot() as snapshot:
        assert vouched(snapshot, PATHS) == {"cart.py", "report.py"}
        resolver = graph.resolver(snapshot)
        assert len(resolver.references(*resolver.find("Cart.total"))) == 3


def test_an_option_waits_for_the_graph(tree, cli):
    tree.add(SHOP)
    assert cli.json("index", "--graph")["graph"] == {
        "files": 3,
        "pending": 0,
        "complete": True,
        "problem": "",
    }
    assert "3 files linked" in cli("status").stdout


def test_a_save_is_seen_by_the_very_next_request(tree, open_project):
    project = settle(open_project(SHOP))
    for made in ("Gift", "Cart") * 5:
        tree.write("cart.py", CART.replace("return Cart()", f"return {made}()"))
        with project.snapshot() as snapshot:
            edges = Walk(snapshot).outgoing("api.py\n/checkout")
        assert f"cart.py\n/{made}/total" in {edge.target for edge in edges}


def test_an_edit_that_raises_no_event_is_seen_once_it_would_be_quoted(tree, cli, tmp_path_factory):
    tree.add(SHOP)
    other_name = tmp_path_factory.mktemp("elsewhere") / "cart.py"
    other_name.hardlink_to(tree.root / "cart.py")
    cli("index", "--graph")
    assert "adding up" in cli("context", "checkout").stdout
    other_name.write_text("\n\n" + CART.replace("adding up", "summing"))
    pack = cli("context", "checkout").stdout
    assert "summing" in pack and "cart.py:6-7" in pack
