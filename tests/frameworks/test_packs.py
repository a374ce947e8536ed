"""What a user sees of a framework's links, and that it follows edits."""

from ctxd import graph
from ctxd.context import PackRequest, Target, build_pack
from ctxd.index.overlays import Overlays

APP = """
    #- app.py
    from fastapi import Depends, FastAPI
    from paths import ITEMS
    app = FastAPI()
    def signed_in(): ...
    @app.post(ITEMS, dependencies=[Depends(signed_in)])
    def create(): ...
    #- paths.py
    ITEMS = "/items"
    #- test_app.py
    def test_create(client):
        client.post("/items")
"""


def labels(project, overlays=None):
    with project.snapshot(overlays) as snapshot:
        return [entry.label for entry in graph.application(snapshot).entries]


def test_a_pack_has_the_route_and_the_test_that_asks_for_it(open_project):
    with open_project(APP).snapshot() as snapshot:
        pack = build_pack(snapshot, PackRequest(Target("app.py", 6)))
    (entry,) = (item.metadata for item in pack.items if item.role == "entry")
    assert (entry.kind, entry.label) == ("route", "POST /items")
    (test,) = (item for item in pack.items if item.metadata.name == "test_create")
    assert (test.role, test.metadata.link) == ("related", "framework")
    assert "POST /items" in pack.text
    assert "unused" not in pack.text


def test_routes_follow_an_edit_to_another_file(open_project, tree):
    project = open_project(APP)
    assert labels(project) == ["POST /items"]
    tree.write("paths.py", 'ITEMS = "/things"\n')
    project.wait_until_current()
    assert labels(project) == ["POST /things"]
    (tree.root / "app.py").unlink()
    project.wait_until_current()
    assert labels(project) == []


def test_unsaved_text_counts_for_its_editor_alone(open_project):
    project, overlays = open_project(APP), Overlays()
    assert labels(project) == ["POST /items"]
    overlays.open("paths.py", 'ITEMS = "/drafts"\n')
    assert labels(project, overlays) == ["POST /drafts"]
    assert labels(project) == ["POST /items"]


def test_a_handler_gets_no_guessed_callers_and_a_query_no_guessed_callee(open_project):
    files = """
        #- prisma/schema.prisma
        model Order {
        }
        #- orders.js
        import express from "express";
        class Orders {
          create(request) { return request.prisma.order.create({ data: {} }); }
        }
        express().post("/orders", new Orders().create);
        #- keys.js
        export class Keys { create() {} }
        export function seed(factory) { factory.create(); }
    """
    with open_project(files).snapshot() as snapshot:
        pack = build_pack(snapshot, PackRequest(Target("orders.js", 3)))
    assert "POST /orders" in pack.text
    assert not [item for item in pack.items if item.metadata.path == "keys.js"]


def test_a_method_has_its_call_in_its_own_classs_template(open_project):
    files = """
        #- button.ts
        import { Component } from "@angular/core";
        @Component({
          selector: "app-button",
          template: `
            <b (click)="press()"></b>
          `,
        })
        export class Button {
          press() {}
        }
    """
    with open_project(files).snapshot() as snapshot:
        pack = build_pack(snapshot, PackRequest(Target("button.ts", 9)))
    assert "refers to it at button.ts:5" in [item.metadata.why for item in pack.items]
