"""Trust, settings and the engine's installation, each in a real VS Code of its own."""

import json
import os
import socket
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.editors.shop import SHOP
from tests.editors.vscode import launch
from tests.support import Tree

pytestmark = pytest.mark.timeout(900)


@pytest.fixture
def open_shop(extensions, tree):
    return partial(launch, extensions, tree.add(SHOP).root, tree.root / "shop/cart.py")


def test_each_root_is_served_once_the_workspace_is_trusted(extensions, tree, tmp_path, ctxd_home):
    tree.add(SHOP)
    Tree(tmp_path / "blog").write("posts.py", "def publish(post):\n    return post\n")
    workspace = tmp_path / "both.code-workspace"
    workspace.write_text(json.dumps({"folders": [{"path": "project"}, {"path": "blog"}]}))
    settings = {"ctxd.codeLens": False, "security.workspace.trust.startupPrompt": "always"}
    cart = tree.root / "shop/cart.py"
    with launch(extensions, workspace, cart, settings=settings, trusted=False) as window:
        window.dialog.get_by_role("button", name="No, I don't trust").click()
        expect(window.status.get_by_role("button", name="until you trust")).to_be_visible()
        window.open("shop/cart.py:6")
        window.page.keyboard.press("Control+K")
        window.page.keyboard.press("X")
        expect(window.toasts).to_contain_text("stays off until you trust the folder")
        assert not list(ctxd_home.iterdir())
        window.toasts.get_by_role("button", name="Manage Trust").click()
        window.page.get_by_role("button", name="Trust", exact=True).click()
        window.expect_ready()
        window.page.keyboard.press("Escape")

        for place, name in ("shop/cart.py:6", "total"), ("posts.py:2", "publish"):
            window.open(place)
            window.run("ctxd: Explain This Function")
            expect(window.title).to_have_text(name)
        expect(window.lenses).to_have_count(0)
        window.run("ctxd: Search the Project")
        window.pick("VAT of a region", "project · shop/tax.py:4")
        window.expect_file("tax.py")
        assert len(list(ctxd_home.rglob("daemon.json"))) == 2


def test_one_click_installs_the_bundled_wheel_where_there_is_python(open_shop, tmp_path):
    programs = tmp_path / "bin"
    programs.mkdir()
    with open_shop(env={"PATH": str(programs)}) as window:
        window.toasts.get_by_role("button", name="Install", exact=True).click()
        expect(window.toasts).to_contain_text("ctxd needs Python 3.11 or later")

        python = programs / "python3"
        python.write_text('#!/bin/sh\n[ "$3" != venv ] || { echo "Error: No space" >&2; exit 1; }')
        python.chmod(0o700)
        time.sleep(1)  # VS Code shows no more than three toasts in 800 ms
        window.status.get_by_text("Install ctxd").click()
        expect(window.toasts).to_contain_text("ctxd was not installed. Error: No space")

        python.unlink()
        python.symlink_to(Path(sys.executable).resolve())
        window.status.get_by_text("Install ctxd").click()
        expect(window.lenses.first).to_be_visible(timeout=600_000)
        window.explain_first_function()
        expect(window.panel.locator(".answer")).to_contain_text("The sum of the prices")


def test_a_renewal_that_fails_or_a_repair_that_is_cancelled_keeps_the_engine(open_shop, tmp_path):
    programs, storage, pip = tmp_path / "bin", tmp_path / "storage", tmp_path / "pip.conf"
    programs.mkdir()
    (programs / "python3").symlink_to(Path(sys.executable).resolve())
    Tree(storage).write("engine/wheel.sha256", "that of an earlier release")
    (storage / "engine/bin").symlink_to(Path(sys.executable).parent)
    pip.write_text("[install]\nno-index = true\n")
    env = {name: "" for name in os.environ if name.startswith("PIP_")}
    env |= {"PATH": str(programs), "PIP_CONFIG_FILE": str(pip), "no_proxy": "127.0.0.1"}
    with open_shop(env=env, storage=storage) as window:
        retry = window.toasts.get_by_role("button", name="Retry")
        expect(window.toasts).to_contain_text("No matching distribution", timeout=300_000)
        expect(window.toasts.get_by_role("button", name="Show Log")).to_be_visible()

        with socket.create_server(("127.0.0.1", 0)) as silent:  # an index that never answers
            index = f"http://127.0.0.1:{silent.getsockname()[1]}"
            pip.write_text(f"[install]\nno-index = true\nfind-links = {index}\ntimeout = 900\n")
            retry.click()
            cancel = window.toasts.get_by_role("button", name="Cancel")
            expect(cancel).to_be_visible()
            window.explain_first_function()
            expect(window.title).to_have_text("total")
            cancel.click()
            expect(window.toasts).to_contain_text("The earlier engine is kept. It was cancelled.")

        pip.write_text("[install]\nno-index = true\n")
        retry.click()
        expect(window.toasts).to_contain_text("No matching distribution", timeout=300_000)
        window.panel.get_by_label("Uses", exact=True).get_by_role("button", name="rate").click()
        expect(window.title).to_have_text("rate")
        assert [folder.name for folder in storage.iterdir()] == ["engine"]


def test_lenses_come_once_the_settings_are_mended(open_shop, tree):
    tree.write(".mcpconfig", "not toml")
    with open_shop() as window:
        expect(window.status.get_by_role("button", name=".mcpconfig")).to_be_visible()
        window.run("ctxd: Explain This Function")
        expect(window.panel.get_by_role("alert")).to_contain_text(".mcpconfig")
        tree.write(".mcpconfig", "")
        expect(window.lenses).to_have_count(1)


def test_a_path_that_is_not_ctxd_is_named(open_shop, tmp_path):
    (tmp_path / "python").symlink_to(Path(sys.executable).resolve())
    with open_shop(settings={"ctxd.path": "~/python"}, env={"HOME": str(tmp_path)}) as window:
        expect(window.status.get_by_role("button", name="which is not ctxd")).to_be_visible()
        expect(window.toasts).to_contain_text("ctxd.path is ~/python, which is not ctxd")
        window.toasts.get_by_role("button", name="Open Setting").click()
        expect(window.page.locator(".settings-editor")).to_contain_text("ctxd.path")
