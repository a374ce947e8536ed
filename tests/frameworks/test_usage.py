import pytest

from ctxd.survey.maps import survey


@pytest.fixture
def mapped(open_project):
    def map_of(files):
        with open_project(files).snapshot() as snapshot:
            return survey(snapshot, "")

    return map_of


def test_a_framework_is_named_only_where_it_is_imported(mapped):
    found = mapped("""
        #- main.go
        package main
        import "net/http"
        func main() { gin := "tonic"; http.HandleFunc("/"+gin, nil) }
        #- src/Map.php
        <?php
        class Route {}
        #- web/fees.js
        export const express = 9;
    """)
    assert found.frameworks == ["net/http"]


def test_a_map_says_whose_routes_it_cannot_read(mapped):
    found = mapped("""
        #- app.js
        import Koa from "koa";
        new Koa().listen(80);
    """)
    assert found.warnings == ["The project uses Koa, whose routes ctxd does not read."]
    assert not found.complete


def test_a_map_says_when_a_server_has_no_routes(mapped):
    found = mapped("""
        #- app.py
        from flask import Flask
        load_plugins(Flask("app"))
    """)
    assert found.warnings == [
        "No route of Flask was found, so the project may make them as it runs."
    ]


def test_a_map_counts_the_routes_that_may_lack_a_prefix(mapped):
    found = mapped("""
        #- views.py
        from flask import Blueprint
        pages = Blueprint("pages", "pages")
        @pages.get("/home")
        def home(): ...
    """)
    assert found.warnings == ["For 1 of 1 routes, a prefix or another part may be missing."]


def test_a_map_counts_the_routes_whose_handlers_it_lacks(mapped):
    routes = "".join(f'\n        app.get("/{n}", handlers[{n}]);' for n in range(4))
    found = mapped(f"""
        #- app.js
        const app = require("express")();
        app.get("/", () => 1);{routes}
    """)
    assert found.warnings == [
        "4 routes are not listed: their handlers are a library's, or were not found."
    ]
