"""Which tests come first for a function. In each case the decoy would win a tie by its name."""

import pytest

from ctxd import graph
from ctxd.survey.impact import impact_of


@pytest.fixture
def ranked(open_project):
    def tests_of(name, files):
        with open_project(files).snapshot() as snapshot:
            resolver = graph.resolver(snapshot)
            (target,) = resolver.find(name)
            return [test.name for test in impact_of(snapshot, resolver, target).tests]

    return tests_of


def test_a_long_way_without_conditions_beats_a_short_one_through_a_failure(ranked):
    files = """
        #- shop.py
        def note(): ...
        def pay():
            try:
                bank()
            except OSError:
                note()
        def pack(): note()
        def ship(): pack()
        #- test_shop.py
        from shop import pay, ship
        def test_a(): pay()
        def test_b(): ship()
    """
    assert ranked("note", files) == ["test_b", "test_a"]


def test_an_override_is_run_by_the_test_that_makes_its_type(ranked):
    files = """
        #- shop.py
        class Gateway:
            def charge(self): ...
        class Card(Gateway):
            def charge(self): ...
        class Cash(Gateway):
            def charge(self): ...
        def checkout(gateway: Gateway): gateway.charge()
        def online(): return Card()
        def at_the_door(): return Cash()
        #- test_shop.py
        from shop import at_the_door, checkout, online
        def test_a(): checkout(at_the_door())
        def test_b(): checkout(online())
    """
    assert ranked("Card.charge", files) == ["test_b", "test_a"]


def test_a_test_that_mocks_the_way_comes_last(ranked):
    files = """
        #- shop.py
        def send(): ...
        def notify(): send()
        def ship(): notify()
        #- test_shop.py
        import shop
        def test_a(monkeypatch):
            monkeypatch.setattr(shop, "notify", None)
            shop.ship()
        def test_b(): shop.ship()
    """
    assert ranked("send", files) == ["test_b", "test_a"]


def test_a_branch_for_one_http_method_is_taken_by_its_requests(ranked):
    files = """
        #- shop.py
        from flask import Flask, request
        app = Flask("shop")
        def store(): ...
        @app.route("/cart", methods=["GET", "POST"])
        def cart():
            if request.method == "POST":
                store()
        #- test_shop.py
        def test_a(client): client.get("/cart")
        def test_b(client): client.post("/cart")
    """
    assert ranked("store", files) == ["test_b", "test_a"]


def test_a_command_that_a_test_hands_to_a_runner_is_run_by_it(ranked):
    files = """
        #- shop.py
        import click
        @click.command()
        def ship(): ...
        #- test_shop.py
        from shop import ship
        def test_a(runner): runner.invoke(ship, [])
    """
    assert ranked("ship", files) == ["test_a"]


def test_a_unit_test_of_the_front_end_does_not_run_the_server(ranked):
    files = """
        #- shop.py
        from flask import Flask
        app = Flask("shop")
        @app.get("/api/cart")
        def cart(): ...
        #- test_shop.py
        def test_b(client): client.get("/api/cart")
        #- web/cart.js
        export function load() { return fetch("/api/cart"); }
        #- web/cart.test.js
        import { load } from "./cart";
        test("a", () => load());
    """
    assert ranked("cart", files) == ["test_b"]
