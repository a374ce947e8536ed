"""The packaged extension, in real VS Code."""

import json
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.editors.shop import SHOP
from tests.editors.tools import ROOT, program, require
from tests.editors.vscode import code_server, launch
from tests.explain.mock_model import MockModel
from tests.support import Tree, eventually
from tests.support.git import Git
from tests.support.processes import kill

EXTENSION = ROOT / "vscode-extension"
TRACE = """Traceback (most recent call last):
  File "shop/tax.py", line 6, in rate
KeyError: 'fr'"""
ROUTE = """from flask import Flask

from shop.api import checkout

app = Flask(__name__)


@app.post("/pay")
def pay():
    return checkout(None)
"""
KEEP_ARGUMENTS = "import sys, pathlib; pathlib.Path('ran.txt').write_text(*sys.argv[1:])"

pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def extensions(tmp_path_factory):
    """A folder with the .vsix installed as a user would, beside a scripted chat model."""
    folder = tmp_path_factory.mktemp("vscode")
    command, environment = code_server(folder, folder / "extensions")
    program("chromium")
    vsce = require(shutil.which("vsce", path=EXTENSION / "node_modules/.bin"), "vsce")
    subprocess.run(["npm", "run", "package"], cwd=EXTENSION, check=True)
    lenient = ["--no-dependencies", "--allow-missing-repository", "--skip-license"]
    package = [vsce, "package", *lenient, "--out", folder / "model.vsix"]
    subprocess.run(package, cwd=Path(__file__).parent / "chat_model", check=True)
    for vsix in EXTENSION / "ctxd.vsix", folder / "model.vsix":
        subprocess.run([*command, "--install-extension", vsix], env=environment, check=True)
    return folder / "extensions"


@pytest.fixture
def open_shop(extensions, tree):
    return partial(launch, extensions, tree.add(SHOP).root, tree.root / "shop/cart.py")


@pytest.fixture
def model(ctxd_home):
    with MockModel() as server:
        (ctxd_home / "config.toml").write_text(server.config())
        yield server


def test_the_panel_explains_from_structure_and_leads_through_the_code(open_shop, tree, cli):
    Git(tree.root).commit("Charge VAT")
    eventually(lambda: "Charge VAT" in cli("context", "total").stdout)  # however slow git is
    with open_shop() as window:
        panel, title = window.panel, window.panel.locator("main > h1")
        window.explain_first_function()
        expect(title).to_have_text("total")
        expect(panel.locator(".answer")).to_contain_text("The VAT rate of a region.")
        expect(panel.get_by_role("region", name="Tests")).to_contain_text("test_total_adds_tax")
        expect(panel.get_by_role("region", name="History")).to_contain_text("Charge VAT")
        uses = panel.get_by_role("region", name="What it uses")
        expect(uses).to_contain_text("shop/cart.py:6")  # why it is there
        expect(uses.locator(".hljs-keyword").first).to_have_text("def")

        panel.get_by_label("Called by").get_by_role("button", name="checkout").click()
        expect(title).to_have_text("checkout")
        window.expect_file("api.py")
        window.button("Back").press("Enter")
        expect(title).to_have_text("total")
        window.expect_file("cart.py")
        expect(window.button("Forward")).to_be_enabled()

        window.button("Copy context").click()
        paste = partial(window.page.evaluate, "navigator.clipboard.readText()")
        eventually(lambda: "return RATES[region]" in paste())

        window.run("ctxd: Search the Project")
        window.pick("VAT of a region", "shop/tax.py:4")
        window.expect_file("tax.py")
        window.page.keyboard.press("Control+K")
        window.page.keyboard.press("X")
        expect(title).to_have_text("rate")


def test_an_answer_streams_in_with_citations_that_lead_to_the_source(open_shop, model):
    model.stall("It adds the ", "tax ")
    with open_shop() as window:
        answer = window.panel.locator(".answer").last
        window.explain_first_function()
        expect(answer).to_contain_text("It adds the tax")  # while the model is still at it
        window.button("Stop").click()
        assert model.hung_up.wait(60)
        expect(answer).to_contain_text("The VAT rate of a region.")

        model.reply("It adds the tax of shop/tax.py:4, ", "not of shop/tax.py:99.")
        window.button("Ask again").click()
        expect(answer).to_contain_text("shop/tax.py:99 (unverified)")
        expect(answer.get_by_role("button")).to_have_text(["shop/tax.py:4"])
        answer.get_by_role("button").click()
        window.expect_file("tax.py")
        expect(window.status).to_contain_text("Ln 4,")

        model.reply("A KeyError.")
        window.ask("And in an unknown region?")
        expect(answer).to_have_text("A KeyError.")
        assert "It adds the tax of" in model.requests[-1].prompt
        sent = window.panel.locator(".sent").last
        sent.get_by_text(re.compile(r"What was sent: [\d,]+ characters")).click()
        expect(sent).to_contain_text(model.requests[-1].body["messages"][-1]["content"])

        model.reply(
            "<b>Bold</b> ![logo](http://127.0.0.1:9/a.png) [run](command:workbench.action.quit) ",
            "[file](file:///elsewhere.py#L1) The end.",
        )
        window.ask("Anything else?")
        expect(answer).to_contain_text(re.compile("<b>Bold</b>.*The end."))
        expect(answer.locator("b, img, a, button")).to_have_count(0)

        model.fail(401)
        window.ask("And now?")
        expect(window.panel.get_by_role("alert")).to_contain_text("api_key_env")
        expect(answer).to_contain_text("The VAT rate of a region.")


def test_modes_switch_by_rule_and_by_hand_and_can_be_locked(open_shop, model, cli):
    with open_shop() as window:
        mode = window.panel.get_by_label("Mode", exact=True)
        footer = window.panel.locator(".turn footer").last
        window.explain_first_function()
        expect(footer).to_contain_text("explain · mock")

        window.ask(TRACE)
        expect(mode).to_have_value("debug")
        expect(window.panel.locator(".switch")).to_contain_text("stack trace")
        expect(footer).to_contain_text("debug · mock")

        mode.select_option("review")
        expect(footer).to_contain_text("review · mock")
        window.button("Lock this mode").click()
        expect(window.button("Lock this mode")).to_have_attribute("aria-pressed", "true")
        window.ask("Write tests for it")
        expect(window.panel.locator(".switch")).to_contain_text("Not switched to test")
        expect(mode).to_have_value("review")

        expect(window.button("Helpful")).to_have_count(4)
        window.button("Helpful").last.click()
        expect(window.button("Helpful").last).to_have_attribute("aria-pressed", "true")
        assert '"up": 1' in json.dumps(cli.json("stats"))


def test_one_of_vs_codes_own_models_answers_once_the_user_has_agreed(open_shop):
    with open_shop() as window:
        window.explain_first_function()
        window.panel.locator(".turn").get_by_role("button", name="Choose a model").click()
        window.pick("Parrot", "Parrot")
        window.panel.get_by_text("What would be sent").click()
        expect(window.panel.get_by_role("alert")).to_contain_text("return RATES[region]")

        window.button("Allow for this project").click()
        answer = window.panel.locator(".answer")
        expect(answer).to_have_text("I read the rate at shop/tax.py:4 just now.")
        expect(answer.get_by_role("button")).to_have_text("shop/tax.py:4")


def test_choosing_a_server_ends_in_its_answer(open_shop, ctxd_home):
    key = "open" + "-sesame"
    with MockModel() as model, open_shop() as window:
        model.reply("<think>Hmm.</think>", "It adds tax.")
        window.expect_ready()
        window.open("shop/cart.py:6")
        window.run("ctxd: Choose a Model")
        window.pick("Another", "Another OpenAI-compatible server")
        box = window.page.locator(".quick-input-widget")
        for prompt, typed in ("base URL", model.url), ("Its key", key):
            expect(box).to_contain_text(prompt)
            box.locator(".quick-input-box input").fill(typed)
            window.page.keyboard.press("Enter")
        window.pick("mock", "mock")

        expect(window.panel.locator(".written")).to_have_text("It adds tax.")
        expect(window.panel.get_by_text("Reasoning", exact=True)).to_be_visible()
        expect(window.panel.get_by_text("Hmm.")).to_be_hidden()
        assert model.requests[-1].headers["Authorization"] == f"Bearer {key}"
        assert key not in (ctxd_home / "config.toml").read_text()


def test_chat_answers_in_the_mode_of_its_command(open_shop):
    with open_shop() as window:
        page = window.page
        window.expect_ready()
        window.open("shop/cart.py:6")
        window.run("Chat with Parrot")
        expect(page.get_by_role("button", name="Pick Model, Parrot")).to_be_visible()
        page.locator(".interactive-input-part .monaco-editor").click()
        page.keyboard.insert_text("@ctxd /review is the tax right?")
        page.keyboard.press("Enter")
        window.dialog.get_by_role("button", name="Send", exact=True).click()

        response = page.locator(".interactive-response").last
        expect(response).to_contain_text(re.compile("I read the rate at.*just now."))
        expect(response).to_contain_text("to review mode")
        expect(response).to_contain_text("total · review")
        window.click_until(response.locator(".chat-inline-anchor-widget"), tab="tax.py")

        expect(window.status).to_contain_text("Ln 4,")
        page.locator(".interactive-input-part .monaco-editor").click()
        page.keyboard.press("Control+A")
        page.keyboard.insert_text("@ctxd and otherwise?")
        page.keyboard.press("Enter")
        expect(response).not_to_contain_text("to review mode")
        expect(response).to_contain_text("total · review")


def test_agents_are_offered_the_mcp_server(open_shop):
    with open_shop() as window:
        window.expect_ready()
        window.run("Start MCP servers and list their tools")
        expect(window.status).to_contain_text(re.compile(r"Tools: .*ctxd\w*_context"))


def test_unsaved_text_still_counts_after_the_daemon_is_killed(open_shop, cli):
    with open_shop() as window:
        window.expect_ready()
        window.open("shop/cart.py:7")
        window.page.keyboard.insert_text("def draft(): return total([], 'de')")
        expect(window.lenses).to_have_count(2)

        kill(cli.json("status")["pid"])
        window.run("ctxd: Explain This Function")
        expect(window.panel.locator("main > h1")).to_have_text("draft")
        expect(window.panel.get_by_label("Uses", exact=True)).to_contain_text("total")


def test_the_panel_keeps_to_its_subject_through_edits(open_shop):
    with open_shop() as window:
        panel, title, keys = window.panel, window.panel.locator("main > h1"), window.page.keyboard
        window.explain_first_function()
        expect(title).to_have_text("total")
        for place in "shop/tax.py:1", "shop/cart.py:1":
            window.open(place)
            keys.insert_text("a = 1\nb = 2\nc = 3\nd = 4\n")
        window.button("Ask again").click()
        expect(panel.locator("main > .address")).to_have_text("shop/cart.py:8")
        expect(title).to_have_text("total")

        window.return_to("shop/tax.py:1")
        keys.insert_text("e = 5\nf = 6\ng = 7\n")
        panel.get_by_label("Uses", exact=True).get_by_role("button", name="rate").click()
        expect(title).to_have_text("rate")
        expect(panel.locator("main > .address")).to_have_text("shop/tax.py:11")

        window.return_to("shop/tax.py:1")
        window.open("shop/tax.py:11")
        for _ in range(3):
            keys.press("Shift+ArrowDown")
        window.run("ctxd: Explain This Function")
        expect(title).to_have_text("Lines 11-13")

        window.return_to("shop/tax.py:1")
        keys.press("Control+A")
        keys.press("Delete")
        expect(window.editor.locator(".view-lines")).not_to_contain_text("RATES")
        window.button("Ask again").click()
        expect(panel.get_by_role("alert")).to_contain_text("no longer in shop/tax.py")
        expect(panel.locator(".answer")).to_contain_text("RATES")

        window.return_to("shop/cart.py:2")
        window.run("File: New Untitled Text File")
        expect(window.page.locator(".tab.active", has_text="Untitled")).to_be_visible()
        window.run("ctxd: Explain This Function")
        expect(window.toasts).to_contain_text("Save it in the project first")


def test_ways_references_impact_and_reviews_are_shown(open_shop, tree):
    tree.write("shop/web.py", ROUTE)
    Git(tree.root).commit("Charge VAT")
    settings = {"ctxd.testCommands": {"pytest": [sys.executable, "-c", KEEP_ARGUMENTS]}}
    with open_shop(settings=settings) as window:
        page, panel, title = window.page, window.panel, window.panel.locator("main > h1")
        window.explain_first_function()
        expect(panel.locator(".way")).to_contain_text(re.compile("POST /pay.*pay.*checkout.*total"))

        results = page.locator(".sidebar")
        window.open("shop/cart.py:4")
        window.run("ctxd: Show References")
        expect(results).to_contain_text("references to total")
        results.get_by_text("assert total([100]").click()
        window.expect_file("test_cart.py")

        tree.write("shop/tax.py", "def rate(region):\n    return 0.2\n")
        window.run("ctxd: Show Impact of Uncommitted Changes")
        expect(results).to_contain_text(re.compile("POST /pay.*test_total_adds_tax"))
        window.run("ctxd: Run These Tests")
        ran = tree.root / "ran.txt"
        eventually(lambda: ran.exists() and ran.read_text(), 90)
        assert ran.read_text() == "tests/test_cart.py::test_total_adds_tax"

        window.run("ctxd: Review Uncommitted Changes")
        expect(title).to_have_text("The change since HEAD")
        expect(panel.locator(".answer")).to_contain_text("+    return 0.2")


def test_a_folder_in_the_explorer_and_a_trace_in_the_terminal_are_explained(open_shop, tree):
    tree.write("trace.txt", f"{TRACE}\n")
    with open_shop(settings={"terminal.integrated.gpuAcceleration": "off"}) as window:
        page, panel, title = window.page, window.panel, window.panel.locator("main > h1")
        window.expect_ready()
        expect(page.get_by_role("treeitem", name="tax.py", exact=True)).to_be_visible()
        page.get_by_role("treeitem", name="shop", exact=True).click(button="right")
        page.get_by_role("menuitem", name="Explain File, Folder or Project").click(delay=500)
        expect(title).to_have_text("shop/")

        window.run("Terminal: Create New Terminal")
        terminal = page.locator(".terminal-wrapper.active .xterm-rows")
        expect(terminal).to_contain_text(re.compile(r"[$#%>]"))
        page.keyboard.type("cat trace.txt\n")
        expect(terminal).to_contain_text("KeyError")
        window.run("Terminal: Select All")
        window.run("ctxd: Explain Selected Stack Trace")
        expect(title).to_have_text("rate")
        expect(panel.get_by_label("Mode", exact=True)).to_have_value("debug")


def test_each_root_is_served_once_the_workspace_is_trusted(extensions, tree, tmp_path, ctxd_home):
    tree.add(SHOP)
    Tree(tmp_path / "blog").write("posts.py", "def publish(post):\n    return post\n")
    workspace = tmp_path / "both.code-workspace"
    workspace.write_text(json.dumps({"folders": [{"path": "project"}, {"path": "blog"}]}))
    settings = {"ctxd.codeLens": False, "security.workspace.trust.startupPrompt": "always"}
    cart = tree.root / "shop/cart.py"
    with launch(extensions, workspace, cart, settings=settings, trusted=False) as window:
        trust = window.dialog.get_by_role("button", name="Yes, I trust")
        expect(trust).to_be_visible()
        assert not list(ctxd_home.iterdir())
        trust.click()
        window.expect_ready()

        for place, name in ("shop/cart.py:6", "total"), ("posts.py:2", "publish"):
            window.open(place)
            window.run("ctxd: Explain This Function")
            expect(window.panel.locator("main > h1")).to_have_text(name)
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

        (programs / "python3").symlink_to(Path(sys.executable).resolve())
        window.status.get_by_text("Install ctxd").click()
        expect(window.lenses.first).to_be_visible(timeout=600_000)
        window.explain_first_function()
        expect(window.panel.locator(".answer")).to_contain_text("The VAT rate of a region.")


def test_a_failed_renewal_names_its_cause_and_keeps_the_engine(open_shop, tmp_path):
    programs, storage = tmp_path / "bin", tmp_path / "storage"
    programs.mkdir()
    (programs / "python3").symlink_to(Path(sys.executable).resolve())
    Tree(storage).write("engine/wheel.sha256", "that of an earlier release")
    (storage / "engine/bin").symlink_to(Path(sys.executable).parent)
    with open_shop(env={"PATH": str(programs), "PIP_NO_INDEX": "1"}, storage=storage) as window:
        expect(window.toasts).to_contain_text("No matching distribution", timeout=300_000)
        for remedy in "Retry", "Show Log":
            expect(window.toasts.get_by_role("button", name=remedy)).to_be_visible()
        window.explain_first_function()
        expect(window.panel.locator("main > h1")).to_have_text("total")
        assert [folder.name for folder in storage.iterdir()] == ["engine"]


def test_a_path_that_is_not_ctxd_is_named(open_shop, tmp_path):
    (tmp_path / "python").symlink_to(Path(sys.executable).resolve())
    with open_shop(settings={"ctxd.path": "~/python"}, env={"HOME": str(tmp_path)}) as window:
        expect(window.toasts).to_contain_text("ctxd.path is ~/python, which is not ctxd")
        window.toasts.get_by_role("button", name="Open Setting").click()
        expect(window.page.locator(".settings-editor")).to_contain_text("ctxd.path")
