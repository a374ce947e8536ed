"""The panel and the trees, without a model, in real VS Code."""

import re
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.support import eventually
from tests.support.git import Git
from tests.support.processes import kill

pytestmark = pytest.mark.timeout(900)


def test_the_panel_explains_from_structure_and_leads_through_the_code(window, shop_cli):
    eventually(lambda: "Charge VAT" in shop_cli("context", "total").stdout)  # however slow git is
    panel, title = window.panel, window.title
    window.explain_first_function()
    expect(title).to_have_text("total")
    expect(panel.locator(".answer")).to_have_text("The sum of the prices, with tax.")
    expect(panel.locator(".way")).to_contain_text(re.compile("POST /pay.*pay.*checkout.*total"))
    expect(window.section("Tests")).to_contain_text("test_total_adds_tax")
    expect(window.section("History")).to_contain_text("Charge VAT")
    expect(panel.get_by_text("rate", exact=True).filter(visible=True)).to_have_count(1)

    uses = window.section("Code that it uses")
    uses.get_by_text("Code that it uses").click()
    uses.get_by_text("The VAT rate of a region.", exact=True).click()
    expect(uses.get_by_text("called at shop/cart.py:6")).to_be_visible()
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


def test_a_guess_is_drawn_as_one_and_a_library_opens_read_only(window):
    window.open("shop/till.py:6")
    window.run("ctxd: Explain This Function")
    callers = window.panel.get_by_label("Called by")
    expect(callers).to_contain_text("a guess")
    expect(callers.get_by_role("button")).to_have_css("border-top-style", "dashed")

    window.section("From libraries").get_by_role("button", name="__init__.py:1").click()
    window.expect_file("__init__.py")
    expect(window.editor.locator(".view-lines")).to_contain_text("round(amount, 2)")
    window.page.keyboard.type("x")
    expect(window.editor).to_contain_text("read-only editor")


def test_unsaved_text_still_counts_after_the_daemon_is_killed(window, shop_cli):
    window.open("shop/cart.py:7")
    window.page.keyboard.insert_text("def draft(): return total([], 'de')")
    expect(window.lenses).to_have_count(2)

    kill(shop_cli.json("status")["pid"])
    window.run("ctxd: Explain This Function")
    expect(window.title).to_have_text("draft")
    expect(window.panel.get_by_label("Uses", exact=True)).to_contain_text("total")


def test_the_panel_keeps_to_its_subject_through_edits(window):
    panel, title, keys = window.panel, window.title, window.page.keyboard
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
    expect(title).to_have_text("Lines 11-13")

    window.return_to("shop/cart.py:2")
    window.run("File: New Untitled Text File")
    expect(window.page.locator(".tab.active", has_text="Untitled")).to_be_visible()
    window.run("ctxd: Explain This Function")
    expect(window.toasts).to_contain_text("Save it in the project first")


def test_asking_again_follows_a_file_that_was_renamed(window, shop):
    window.open("shop/tax.py:6")
    window.run("ctxd: Explain This Function")
    expect(window.title).to_have_text("rate")
    (shop.root / "shop/tax.py").rename(shop.root / "shop/vat.py")
    window.button("Ask again").click()
    expect(window.panel.locator("main > .address")).to_have_text("shop/vat.py:4")


def test_the_trees_follow_edits_and_run_their_tests(window, shop):
    results = window.page.locator(".sidebar")
    window.open("shop/cart.py:4")
    window.run("ctxd: Show References")
    expect(results).to_contain_text("references to total")
    window.open("tests/test_cart.py:5")
    window.page.keyboard.insert_text("    a = 1\n    b = 2\n")
    window.open("shop/cart.py:1")
    results.get_by_text("assert total([100]").click()
    window.expect_file("test_cart.py")
    expect(window.status).to_contain_text("Ln 7,")
    window.run("File: Revert File")

    shop.write("shop/tax.py", "def rate(region):\n    return 0.2\n")
    window.run("ctxd: Show Impact of Uncommitted Changes")
    expect(results).to_contain_text(re.compile("POST /pay.*test_total_adds_tax"))
    window.run("ctxd: Run These Tests")
    ran = shop.root / "ran.txt"
    eventually(lambda: ran.exists() and ran.read_text(), 90)
    assert ran.read_text() == "tests/test_cart.py::test_total_adds_tax"


def test_source_control_reviews_the_uncommitted_change_or_the_branch(window, shop):
    git, answer = Git(shop.root), window.panel.locator(".answer")
    git("checkout", "-B", "cheaper")
    shop.write("shop/tax.py", "def rate(region):\n    return 0.2\n")
    git("commit", "--all", "--message", "Use one rate")
    shop.write("shop/api.py", "def checkout(order):\n    return None\n")
    window.run("Source Control: Focus on Changes View")
    changes = window.page.locator(".sidebar .pane", has=window.page.locator(".scm-view")).first
    changes.hover()
    changes.get_by_role("button", name="Review Uncommitted Changes").click()
    expect(window.title).to_have_text("The change since HEAD")
    expect(answer).to_contain_text("+    return None")
    expect(answer).not_to_contain_text("+    return 0.2")

    changes.hover()
    changes.locator(".pane-header").get_by_role("button", name="More Actions").click()
    window.page.get_by_role("menuitem", name="Review This Branch").click(delay=500)
    expect(window.title).to_have_text("The branch's change")
    expect(answer).to_contain_text("+    return 0.2")


def test_a_folders_picture_leads_down_to_a_function(window):
    page, parts = window.page, window.panel.get_by_label("Its parts")
    window.run("File: Reveal Active File in Explorer View")
    expect(page.locator(".explorer-folders-view .monaco-list:focus")).to_contain_text("tax.py")
    page.get_by_role("treeitem", name="shop", exact=True).click(button="right")
    page.get_by_role("menuitem", name="Explain File, Folder or Project").click(delay=500)
    expect(window.title).to_have_text("shop/")
    expect(parts.locator("path")).to_have_count(3)  # web → api → cart → tax, and no guess
    parts.get_by_role("button", name="tax.py").click()
    expect(window.title).to_have_text("shop/tax.py")
    parts.get_by_role("button", name="rate").click()
    expect(window.title).to_have_text("rate")
    window.expect_file("tax.py")


def test_code_actions_are_about_what_their_titles_name(window):
    keys, actions = window.page.keyboard, window.page.locator(".action-widget .monaco-list-row")
    expect(window.lenses).to_have_count(1)
    window.open("shop/cart.py:6")
    keys.press("End")
    for _ in "te(region))":
        keys.press("ArrowLeft")
    keys.press("Control+.")
    expect(actions.filter(has_text="Show what reaches total")).to_be_visible()
    for _ in "explain", "review", "debug", "test":
        keys.press("ArrowDown")
    keys.press("Enter")
    expect(window.page.locator(".sidebar")).to_contain_text("What reaches total.")

    window.return_to("shop/cart.py:1")
    keys.press("Control+.")
    expect(actions.filter(has_text="Explain this file")).to_be_visible()
    keys.press("Enter")
    expect(window.title).to_have_text("shop/cart.py")


def test_a_trace_in_the_terminal_is_explained(window):
    window.run("Terminal: Create New Terminal")
    terminal = window.page.locator(".terminal-wrapper.active .xterm-rows")
    expect(terminal).to_contain_text(re.compile(r"[$#%>]"))
    window.page.keyboard.type("cat trace.txt\n")
    expect(terminal).to_contain_text("KeyError")
    window.run("Terminal: Select All")
    window.run("ctxd: Explain Selected Stack Trace")
    expect(window.title).to_have_text("rate")
    expect(window.panel.get_by_label("Mode", exact=True)).to_have_value("debug")


def test_the_keyboard_goes_straight_to_the_question_box(window):
    window.explain_first_function()
    expect(window.title).to_have_text("total")
    window.page.keyboard.press("Control+2")
    expect(window.panel.get_by_label("Follow-up question")).to_be_focused()


def test_agents_are_offered_the_mcp_server(window):
    window.run("Start MCP servers and list their tools")
    expect(window.status).to_contain_text(re.compile(r"Tools: .*ctxd\w*_context"))
