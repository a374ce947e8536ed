import base64
import hashlib
import os
import sys

import pytest

from ctxd import graph
from ctxd.libraries import cache
from tests.graph.support import vouched
from tests.libraries.conftest import environment, of_libraries, write

ORM = {
    "orm/__init__.py": "from orm.base import Model, Box, connect\n",
    "orm/base.py": '''
        from typing import Generic, TypeVar
        T = TypeVar("T")
        class Box(Generic[T]):
            def open(self) -> T: ...
        class Model:
            def save(self):
                """Write the row."""
            def refresh_from_storage(self): ...
        def connect(url: str) -> Model:
            """Open a database."""
            return Model()
        ''',
    "tiny_orm-2.1.dist-info/RECORD": "orm/__init__.py,,\n",
}
APP = """
#- app.py
import orm
def ru$0n(): orm.connect("db").save(); len("")
"""
USED = ["orm/base.py:connect", "orm/base.py:save"]


@pytest.fixture
def site(tree):
    return environment(tree.root / ".venv", ORM)


def test_a_pack_shows_the_installed_signature_doc_and_version(site, pack):
    found = pack(APP)
    assert of_libraries(found) == USED
    about = found.items[1].metadata
    assert (about.package, about.version) == ("tiny-orm", "2.1")
    assert about.uri == (site / "orm/base.py").as_uri()
    assert "Open a database." in found.text


def test_a_type_flows_through_a_library_back_into_the_project(site, pack):
    found = pack("""
        #- app.py
        from orm import Box
        class Item:
            def price(self): ...
        class Decoy:
            def price(self): ...
        class Crate(Box[Item]): ...
        def ru$0n(crate: Crate): crate.open().price()
        """)
    assert {i.metadata.owner for i in found.items if i.metadata.name == "price"} == {"Item"}


def test_a_librarys_method_is_not_the_projects_namesake_unless_overridden(site, open_project):
    project = open_project("""
        #- app.py
        import orm
        class Draft:
            def save(self): ...
        class Order(orm.Model):
            def save(self): ...
        def run(): orm.connect("db").save()
        """)
    with project.snapshot() as snapshot:
        resolver = graph.resolver(snapshot)
        [draft], [order] = resolver.find("Draft.save"), resolver.find("Order.save")
        assert resolver.references(draft) == []
        assert [reference.link for reference in resolver.references(order)] == ["dispatch"]


def test_an_override_says_so(site, pack):
    found = pack("#- app.py\nimport orm\nclass Order(orm.Model):\n    def sa$0ve(self): ...\n")
    assert of_libraries(found) == ["orm/base.py:save"]
    assert "overridden by it" in found.text


def test_a_guess_is_marked(site, pack):
    found = pack("#- app.py\nimport orm\ndef ru$0n(row): row.refresh_from_storage(); row.pop()\n")
    assert of_libraries(found) == ["orm/base.py:refresh_from_storage"]
    assert found.items[1].metadata.link == "name" and "a guess by name" in found.text


@pytest.mark.parametrize("target", ["orm.Model.save", "Model.save", "save", "orm/base.py:6"])
def test_a_librarys_definition_is_a_focus_whose_callers_are_the_projects(site, pack, target):
    found = pack(APP, target)
    assert found.text.startswith("# `Model.save` in `orm/base.py:6-7` (`tiny-orm 2.1`)")
    assert [item.metadata.name for item in found.items if item.role == "caller"] == ["run"]


def test_an_editor_goes_to_a_library_and_asks_there(site, tree, lsp):
    tree.add(APP)
    editor, file = lsp(), (site / "orm/base.py").as_uri()
    editor.request("ctxd/status", {"wait": True})
    on_name = {
        "textDocument": {"uri": (tree.root / "app.py").as_uri()},
        "position": {"line": 1, "character": 17},
        "focus": "definition",
    }
    assert editor.request("ctxd/context", on_name)["items"][0]["metadata"]["uri"] == file
    inside = {"textDocument": {"uri": file}, "position": {"line": 5, "character": 9}}
    assert editor.request("ctxd/context", inside)["items"][0]["metadata"]["name"] == "save"


def test_a_trace_from_another_machine_names_its_library_frames(site, pack):
    trace = """
      File "/app/app.py", line 2, in run
      File "/opt/env/lib/python3.9/site-packages/orm/base.py", line 11, in connect
    """
    found = pack(APP, question=trace)
    frames = [(i.role, i.metadata.name) for i in found.items if i.metadata.part == "trace"]
    assert frames == [("library", "connect"), ("related", "run")]


def test_an_import_that_is_not_installed_is_named(pack):
    found = pack("#- app.py\nimport os, orm, unused\ndef ru$0n(): orm.connect(os.sep)\n")
    assert "not found among the installed packages: `orm`." in found.text


def test_stubs_come_before_source(site, pack):
    write(site, {"orm-stubs/__init__.pyi": "def connect(url: str) -> None: ...\n"})
    assert of_libraries(pack(APP)) == ["orm-stubs/__init__.pyi:connect"]


def test_the_standard_library_comes_last(site, tree, pack):
    version = f"python{sys.version_info[0]}.{sys.version_info[1]}"
    (tree.root / ".venv/lib/python3.12").rename(tree.root / ".venv/lib" / version)
    binaries = sys.base_prefix if sys.platform == "win32" else f"{sys.base_prefix}/bin"
    write(tree.root, {".venv/pyvenv.cfg": f"home = {binaries}\n"})
    found = pack("#- app.py\nimport json, orm\ndef ru$0n(): json.dumps(orm.connect(''))\n")
    assert of_libraries(found) == ["orm/base.py:connect", "json/__init__.py:dumps"]


def test_an_environment_is_found_beside_its_part_of_the_project(tree, pack):
    environment(tree.root / "backend/venv", ORM)
    assert of_libraries(pack(APP.replace("app.py", "backend/shop/app.py"))) == USED


@pytest.mark.parametrize("way", ["VIRTUAL_ENV", "CONDA_PREFIX", "config", "poetry", "conda"])
def test_an_environment_is_found_outside_the_project(way, tree, home, ctxd_home, monkeypatch, pack):
    prefix = home / "envs/shop"
    if way == "config":
        write(ctxd_home, {"config.toml": "[installed]\npython = '~/envs/shop'\n"})
    elif way == "poetry":
        digest = hashlib.sha256(os.path.normcase(tree.root).encode()).digest()
        name = f"my-shop-{base64.urlsafe_b64encode(digest).decode()[:8]}-py3.12"
        prefix = home / ".cache/pypoetry/virtualenvs" / name
        write(tree.root, {"pyproject.toml": '[project]\nauthors = []\nname = "My_Shop"\n'})
    elif way == "conda":
        prefix = home / "miniforge3/envs/shop"
        write(tree.root, {"environment.yml": "name: shop\n"})
    else:
        monkeypatch.setenv(way, str(prefix))
    environment(prefix, ORM)
    assert of_libraries(pack(APP)) == USED


@pytest.mark.parametrize("by", ["_orm.pth", "__editable___orm_finder.py"])
def test_an_editable_install_is_followed_from_the_users_environment(by, home, monkeypatch, pack):
    checkout = write(home / "orm", ORM).as_posix()
    text = checkout if by.endswith(".pth") else f"MAPPING = {{'orm': '{checkout}/orm'}}"
    environment(home / "env", {by: text})
    monkeypatch.setenv("VIRTUAL_ENV", str(home / "env"))
    assert of_libraries(pack(APP)) == USED


def test_an_upgrade_shows_at_once_and_voids_stored_links(site, open_project, pack):
    project = open_project(APP)
    project.graph.wait()
    write(site, {"orm/__init__.py": "def connect(url, *, timeout): ...\n"})
    with project.snapshot() as snapshot:
        assert vouched(snapshot, ["app.py"]) == set()
        resolver = graph.resolver(snapshot)
        [use] = resolver.library_uses(resolver.find("run")[0])
        assert resolver.qualified_name(use.definition) == "orm.connect"
    project.graph.wait()
    with project.snapshot() as snapshot:
        assert vouched(snapshot, ["app.py"]) == {"app.py"}


def test_libraries_are_neither_indexed_nor_searched(site, tree, cli):
    tree.add(APP)
    assert "Open a database" in cli("context", "run").stdout
    assert cli("files").stdout.split() == ["app.py"]
    assert cli.json("search", "database")["items"] == []
    assert str(site) in cli("doctor").stdout.replace("/", os.sep)


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 250)
    monkeypatch.setattr(cache, "WRITES_BETWEEN_TRIMS", 1)
    keys = [bytes([number]) for number in range(5)]
    for key in keys:
        cache.put(key, bytes(100))
    assert sum(cache.get(key) is not None for key in keys) == 2


def test_a_method_that_returns_its_receiver_keeps_the_projects_type(site, pack):
    client = """
        class Client:
            async def __aenter__(self: U) -> U: ...
        """
    write(site, {"web.py": client})
    found = pack("""
        #- app.py
        import web
        class Shop(web.Client):
            def order(self): ...
        async def ru$0n():
            async with Shop() as shop: shop.order()
        """)
    assert {item.metadata.name for item in found.items if item.role == "uses"} == {"Shop", "order"}


def test_a_decorator_may_put_a_librarys_object_in_a_functions_place(site, pack):
    commands = """
        class Group:
            def command(self): ...
        def group() -> Callable[[Callable], Group]: ...
        """
    write(site, {"commands.py": commands})
    found = pack("""
        #- app.py
        import commands
        @commands.group()
        def main(): ...
        @main.command()
        def ru$0n(): ...
        """)
    assert of_libraries(found) == ["commands.py:command"] and "guess" not in found.text


def test_the_editor_selects_an_environment_but_not_through_the_projects_links(tree, home, lsp):
    for name in ("one", "two"):
        environment(home / name, {"orm.py": f'def connect():\n    """Of {name}."""\n'})
    tree.add(APP)
    (tree.root / "linked").symlink_to(home / "one")
    client = lsp(initializationOptions={"python": str(home / "one")})

    def text():
        return client.request("ctxd/context", tree.at("app.py", 2))["text"]

    assert "Of one." in text()
    client.notify("ctxd/selectPython", {"path": str(home / "two")})
    assert "Of two." in text()
    client.notify("ctxd/selectPython", {"path": str(tree.root / "linked")})
    assert "not found among the installed packages" in text()
