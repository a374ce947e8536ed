"""`ctxd impact` and `ctxd path`, from the command line."""

import json
import subprocess
import sys

import pytest

from tests.support.git import Git

SHOP = """
    #- shop/__init__.py
    #- shop/pay.py
    class Gateway:
        def charge(self, due): raise NotImplementedError
    class Card(Gateway):
        def charge(self, due): return fee(due)
    def fee(due): return due / 100
    def refund(due): return -due
    #- shop/cart.py
    from shop.pay import Card, Gateway
    def checkout(gateway: Gateway): return gateway.charge(100)
    def by_card(): return checkout(Card())
    #- shop/api.py
    from fastapi import FastAPI
    from shop.cart import by_card
    app = FastAPI()
    @app.post("/orders/{id}")
    def place(id): return by_card()
    #- shop/settings.py
    DEBUG = False
    #- tests/test_shop.py
    from shop.cart import by_card
    from shop.pay import fee, refund
    class TestCart:
        def setup_method(self): self.paid = by_card()
        def test_paid(self): assert self.paid == 1
    def test_fee(): assert fee(100) == 1
    def test_refund(): assert refund(1) == -1
    #- poetry.lock
    one
"""


@pytest.fixture
def git(tree):
    git = Git(tree.add(SHOP).root)
    git.commit("Open the shop")
    git("branch", "--move", "main")
    return git


def edit(tree, path, old, new):
    tree.write(path, (tree.root / path).read_text().replace(old, new))


def impact(cli, *arguments):
    return json.loads(cli("impact", "--json", *arguments).stdout)


def test_impact_has_callers_by_depth_entries_and_tests(git, cli):
    found = impact(cli, "fee")
    assert [(c["name"], c["depth"], c["link"]) for c in found["callers"]] == [
        ("Card.charge", 1, "direct"),
        ("checkout", 2, "dispatch"),
        ("by_card", 3, "dispatch"),
        ("place", 4, "dispatch"),
    ]
    assert [entry["label"] for entry in found["entries"]] == ["POST /orders/{id}"]
    assert [test["name"] for test in found["tests"]] == ["test_fee", "TestCart.test_paid"]
    assert found["complete"]


def test_the_runner_takes_the_tests_of_the_uncommitted_change(git, cli, tree):
    edit(tree, "shop/pay.py", "due / 100", "due * 0.01")
    selected = cli("impact", "--tests").stdout.split()
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *selected]
    assert "2 passed" in subprocess.check_output(command, cwd=tree.root, text=True)


def test_a_branch_counts_from_where_it_left_its_base(git, cli, tree):
    git("switch", "--create", "refunds")
    edit(tree, "shop/pay.py", "-due", "0 - due")
    git.commit("Refund")
    git("switch", "main")
    edit(tree, "shop/pay.py", "due / 100", "due * 0.01")
    git.commit("Change the fee")
    git("switch", "refunds")
    assert "Nothing has changed" in impact(cli)["text"]
    for base in (["--base", "main"], ["--base"]):
        assert [place["name"] for place in impact(cli, *base)["changed"]] == ["refund"]
    assert "knows no commit" in cli("impact", "--base", "nowhere", status=1).stderr


def test_the_users_of_a_removed_function_are_affected(git, cli, tree):
    edit(tree, "shop/pay.py", "def refund(due): return -due\n", "")
    found = impact(cli)
    assert [place["name"] for place in found["changed"]] == ["refund"]
    assert [test["name"] for test in found["tests"]] == ["test_refund"]


def test_what_cannot_be_followed_is_named(git, cli, tree):
    tree.write("poetry.lock", "two\n")
    edit(tree, "shop/settings.py", "False", "True")
    found = impact(cli)
    assert {file["path"] for file in found["unfollowed"]} == {"poetry.lock", "shop/settings.py"}
    assert not found["complete"]
    printed = cli("impact", "--tests")
    assert printed.stdout == ""
    assert "poetry.lock is not followed" in printed.stderr


@pytest.mark.parametrize("start", [["POST /orders/{id}"], ["/orders/7"], ["place"], []])
def test_a_path_has_each_hop_with_its_line(git, cli, start):
    (way,) = json.loads(cli("path", "--json", *start, "fee").stdout)["paths"]
    assert [(hop["name"], hop["line"], hop["link"]) for hop in way] == [
        ("place", 5, "direct"),
        ("by_card", 3, "direct"),
        ("checkout", 2, "dispatch"),
        ("Card.charge", 4, "direct"),
        ("fee", 5, "direct"),
    ]


def test_without_a_way_the_trail_is_named(git, cli):
    printed = cli("path", "refund", "fee").stdout
    assert "No way from refund to fee" in printed
    assert "place  shop/api.py:5" in printed
    assert "No route answers" in cli("path", "DELETE /nothing", "fee", status=1).stderr


def test_an_inherited_action_is_not_its_neighbours(tree, cli):
    tree.write(
        "urls.py",
        "from rest_framework import routers, serializers, viewsets\n"
        "from rest_framework.decorators import action\n"
        "def store(): ...\n"
        "class Note(serializers.Serializer):\n"
        "    def create(self, data): store()\n"
        "class Notes(viewsets.ModelViewSet):\n"
        "    serializer_class = Note\n"
        "    @action(detail=False, methods=['post'])\n"
        "    def bulk(self, request): store()\n"
        "router = routers.DefaultRouter()\n"
        "router.register('notes', Notes, basename='note')\n"
        "urlpatterns = router.urls\n",
    )

    def ways(start):
        found = json.loads(cli("path", "--json", start, "store").stdout)["paths"]
        return [[hop["name"] for hop in way] for way in found]

    assert ways("POST /notes/") == [["Notes", "Note.create", "store"]]
    assert ["Notes.bulk", "store"] in ways("Notes")
    assert cli("path", "POST /notes/", "store").stdout.startswith("POST /notes/\n")


def test_a_diagram_keeps_names_as_text(git, cli):
    printed = cli("path", "--mermaid", "fee").stdout
    assert 'n0["POST /orders/#123;id#125;: place"]' in printed
    assert "n2 -- dispatch --> n3" in printed


def test_a_pack_has_the_nearest_entry_and_a_test_with_their_ways(git, cli):
    items = json.loads(cli("context", "--json", "checkout").stdout)["items"]
    whys = [item["metadata"]["why"] for item in items]
    assert "POST /orders/{id} leads to it through `place` > `by_card`" in whys
    assert any(why.startswith("reaches it through `TestCart.setup_method`") for why in whys)


def test_distant_callers_are_counted(tree, cli):
    chain = (f"def step{n + 1}():\n    if ready:\n        step{n}()" for n in range(14))
    tree.write("chain.py", "\n".join(["def step0(): ...", *chain]))
    found = impact(cli, "step0")
    assert (len(found["callers"]), found["distantCallers"]) == (7, 7)
    assert "7 more" in found["text"]
    assert len(impact(cli, "step0", "--all")["callers"]) == 14


def test_a_direct_caller_is_at_depth_one_though_a_longer_way_is_likelier(tree, cli):
    ship = "def ship():\n    pack()\n    if late:\n        note()"
    tree.write("shop.py", f"def note(): ...\ndef pack(): note()\n{ship}")
    assert {c["name"]: c["depth"] for c in impact(cli, "note")["callers"]} == {"pack": 1, "ship": 1}


def test_taking_the_type_of_a_value_does_not_run_it(tree, cli):
    tree.write(
        "api.ts",
        "export function save() {}\n"
        "export const router = { run: wrap(() => save()) }\n"
        "export type Api = typeof router\n"
        "export function page() { return client<Api>() }\n",
    )
    assert "No way from page to save" in cli("path", "page", "save").stdout


def test_a_test_that_only_shares_a_name_is_marked(git, cli, tree):
    tree.write("tests/test_other.py", "def test_other(unknown): unknown.charge(1)\n")
    assert "test_other (a guess by name)" in impact(cli, "Card.charge", "--all")["text"]


def test_a_way_by_a_methods_type_is_a_guess_and_the_last_resort(tree, cli):
    tree.write(
        "api.py",
        "from fastapi import FastAPI\n"
        "app = FastAPI()\n"
        "class Timer:\n"
        "    def halt(self): find().halt()\n"
        "    def tidy(self): ...\n"
        "@app.post('/new')\n"
        "def new(): return Timer()\n"
        "@app.post('/halt')\n"
        "def end(timer): timer.halt()\n",
    )
    called = cli("path", "Timer.halt").stdout
    assert "POST /halt" in called and "POST /new" not in called
    assert "(a guess: has it as a member)" in cli("path", "Timer.tidy").stdout
    found = impact(cli, "Timer.halt")
    assert {entry["link"] for entry in found["entries"]} == {"name"}
    assert "POST /halt  api.py:9 (a guess by name)" in found["text"]


def test_references_that_are_no_callers_are_named(tree, cli):
    tree.write("api.py", "from walk import walk\n")
    tree.write("walk.py", "def walk(node):\n    walk(node.next)\ndef unused(): ...\n")
    text = impact(cli, "walk.py:walk")["text"]
    assert "api.py:1 imports walk" in text and "walk.py:2 walk uses itself" in text
    assert "No caller" not in text
    assert "No caller was found outside tests." in impact(cli, "unused")["text"]


def test_an_unparsed_file_that_names_the_target_is_not_passed_over(tree, cli):
    nest = "".join(f"{' ' * depth}if x:\n" for depth in range(600))  # the parser crashes on it
    tree.write("deep.py", f"{nest}{' ' * 600}y = fee('text')\n")
    tree.write("pay.py", "def fee(due): ...\n")
    found = impact(cli, "fee")
    assert "deep.py: it could not be parsed, and line 601 names `fee`" in found["text"]
    assert not found["complete"]


def test_a_caller_of_the_same_name_is_not_taken_for_an_override(tree, cli):
    tree.add(
        """
        #- api.py
        from fastapi import FastAPI
        app = FastAPI()
        class Orders:
            def remove(self): ...
            def count(self): ...
        @app.delete("/orders")
        def remove(): Orders().remove()
        @app.get("/orders")
        def count(): Orders().count()
        """
    )
    assert [entry["label"] for entry in impact(cli, "Orders.remove")["entries"]] == [
        "DELETE /orders"
    ]


def test_a_serializer_saves_for_the_route_that_writes_and_for_no_manager(tree, cli):
    tree.add(
        """
        #- shop/api.py
        from django.db import models
        from rest_framework import routers, serializers, viewsets
        class Order(models.Model): ...
        class OrderSerializer(serializers.ModelSerializer):
            def create(self, data): ...
        class Orders(viewsets.ModelViewSet):
            serializer_class = OrderSerializer
        def seed(): Order.objects.create()
        router = routers.DefaultRouter()
        router.register("orders", Orders)
        urlpatterns = router.urls
        """
    )
    assert cli("path", "OrderSerializer.create").stdout.startswith("POST /orders/\n")
    assert "seed" not in cli("refs", "OrderSerializer.create").stdout
