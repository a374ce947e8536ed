"""The panel and chat, with a model, in real VS Code."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.editors.shared_window import TRACE
from tests.explain.mock_model import MockModel
from tests.support.processes import kill

PARROT = "scripted/parrot"
TABLE = "| Parameter | Meaning |\n|---|---|\n| `amount` | Everything that the customer ordered |\n"
IS_CUT = "nodes => nodes.filter(n => n.scrollWidth > n.clientWidth).map(n => n.className)"

pytestmark = pytest.mark.timeout(900)


@pytest.fixture
def model(shared, window):
    with MockModel() as server:
        (shared.home / "config.toml").write_text(server.config())
        yield server


@pytest.fixture
def chat(window):
    """The latest response, in a new chat with the cursor in `total`."""
    window.open("shop/cart.py:6")
    window.run("Chat with Parrot")
    expect(window.page.get_by_role("button", name="Pick Model, Parrot")).to_be_visible()
    expect(window.page.locator(".interactive-response")).to_have_count(0)
    return window.page.locator(".interactive-response").last


def choose_parrot(window):
    window.explain_first_function()
    window.panel.locator(".turn").get_by_role("button", name="Choose a model").click()
    window.pick("Parrot", "Parrot")


def test_an_answer_streams_in_with_citations_that_lead_to_the_source(window, model):
    model.stall("It adds [the tax](shop/tax.py:4) ", "and ")
    answer = window.panel.locator(".answer").last
    window.explain_first_function()
    expect(answer).to_contain_text("It adds the tax")  # while the model is still at it
    window.button("Stop").click()
    assert model.hung_up.wait(60)
    expect(window.panel.locator(".turn footer")).to_contain_text("explain · Stopped")
    expect(answer.get_by_role("button")).to_have_text(["shop/tax.py:4"])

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
    expect(answer).to_contain_text("The sum of the prices, with tax.")


def test_modes_switch_by_rule_and_by_hand_and_can_be_locked(window, model, shop_cli):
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
    assert '"up": 1' in json.dumps(shop_cli.json("stats"))


def test_a_review_names_the_change_above_the_answer(window, shop, model):
    shop.write("shop/tax.py", "def rate(region):\n    return 0.2\n")
    mode = window.panel.get_by_label("Mode", exact=True)
    window.explain_first_function()
    expect(window.panel.locator(".written")).to_have_text("It works.")
    mode.select_option("review")
    expect(window.panel.locator(".turn").last).to_contain_text("total has not changed")
    expect(window.section("Changes elsewhere")).to_contain_text("rate")

    window.panel.get_by_label("Uses", exact=True).get_by_role("button", name="rate").click()
    expect(window.title).to_have_text("rate")
    expect(window.panel.locator(".written")).to_have_text("It works.")
    mode.select_option("review")
    change, answer = window.section("The change"), window.panel.locator(".written").nth(1)
    expect(change.get_by_text("+    return 0.2")).to_be_visible()
    expect(answer).to_have_text("It works.")
    expect(change).to_be_in_viewport()
    assert change.bounding_box()["y"] < answer.bounding_box()["y"]


def test_a_narrow_column_cuts_no_name_and_breaks_no_word(window, model):
    model.reply(TABLE)
    window.page.set_viewport_size({"width": 700, "height": 860})
    window.open("shop/till.py:6")
    window.run("ctxd: Explain This Function")
    heading = window.panel.get_by_role("columnheader", name="Parameter")
    expect(heading).to_be_visible()
    expect(window.panel.get_by_label("Called by")).to_contain_text("serve_the_next_customer")
    assert window.panel.locator("body").bounding_box()["width"] <= 330
    assert window.panel.locator("html, main, .toolbar, .node").evaluate_all(IS_CUT) == []
    assert heading.bounding_box()["height"] < 30  # one line


def test_the_conversation_outlasts_a_reload_and_the_model_is_not_asked_again(window, model):
    written = window.panel.locator(".written")
    model.reply("It adds the tax of shop/tax.py:4.")
    window.explain_first_function()
    expect(window.panel.locator(".turn footer")).to_contain_text("explain · mock")
    window.reload()
    expect(written).to_have_text("It adds the tax of shop/tax.py:4.")
    expect(window.panel.locator(".way")).to_contain_text("POST /pay")
    assert len(model.requests) == 1

    model.reply("A KeyError.")
    window.ask("And in an unknown region?")
    expect(written.last).to_have_text("A KeyError.")
    assert "It adds the tax of" in model.requests[-1].prompt


def test_a_server_off_this_machine_gets_nothing_before_consent(window, shared, shop_cli):
    (shared.home / "config.toml").write_text('[model]\nurl = "http://llm.invalid/v1"\nname = "far"')
    window.explain_first_function()
    alert = window.panel.get_by_role("alert")
    expect(alert).to_contain_text("to go to http://llm.invalid")
    shown = alert.locator("pre").text_content()
    assert not shared.proxy.requests

    window.button("Allow for this project").click()
    expect(window.panel.locator(".written")).to_have_text("It works.")
    assert all(message["content"] in shown for message in shared.proxy.requests[0].body["messages"])


def test_one_of_vs_codes_own_models_answers_once_the_user_has_agreed(window, shop_cli):
    shop_cli("consent", PARROT, "--withdraw")
    choose_parrot(window)
    window.panel.get_by_text("What would be sent").click()
    expect(window.panel.get_by_role("alert")).to_contain_text("return RATES[region]")

    window.button("Allow for this project").click()
    answer = window.panel.locator(".answer")
    expect(answer).to_have_text("I read the rate at shop/tax.py:4 just now.")
    expect(answer.get_by_role("button")).to_have_text("shop/tax.py:4")


def test_a_chat_model_that_refuses_or_loses_the_daemon_is_asked_again(window, shop_cli):
    shop_cli("consent", PARROT)
    choose_parrot(window)
    turn = window.panel.locator(".turn").last
    expect(turn.locator("footer")).to_contain_text(f"explain · {PARROT}")
    window.ask("Refuse.")
    expect(turn.get_by_role("alert")).to_contain_text("The model gave no answer: Over the quota.")

    window.ask("Talk on.")
    expect(turn).to_contain_text("And so on.")
    kill(shop_cli.json("status")["pid"])
    expect(turn.locator("footer")).to_have_text("explain · Interrupted")
    expect(turn.get_by_role("alert")).to_contain_text("in the middle of this answer. Ask again.")
    window.button("Ask again").click()
    expect(turn).to_have_attribute("aria-busy", "true")
    expect(turn).to_contain_text("And so on.")
    window.button("Stop").click()
    expect(turn.locator("footer")).to_have_text("explain · Stopped")


def test_choosing_a_server_ends_in_its_answer(window, shared):
    key = "open" + "-sesame"
    with MockModel() as model:
        model.reply("<think>Hmm.</think>", "It adds tax.")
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
        assert key not in (shared.home / "config.toml").read_text()


def test_chat_shows_what_it_would_send_and_keeps_its_subject_and_mode(window, chat, shop_cli):
    shop_cli("consent", PARROT, "--withdraw")
    window.chat("@ctxd /review is the tax right?")
    window.dialog.get_by_role("button", name="Show What Would Be Sent").click()
    expect(window.page.locator(".editor-group-container").last).to_contain_text("system")
    window.pick("Send", "Send")

    expect(chat).to_contain_text(re.compile("I read the rate at.*just now."))
    expect(chat).to_contain_text("to review mode")
    expect(chat).to_contain_text("total · review")
    window.click_until(chat.locator(".chat-inline-anchor-widget"), tab="tax.py")

    expect(window.status).to_contain_text("Ln 4,")
    window.chat("@ctxd and otherwise?")
    expect(chat).not_to_contain_text("to review mode")
    expect(chat).to_contain_text("total · review")


def test_chat_says_why_its_model_refused(window, chat, shop_cli):
    shop_cli("consent", PARROT)
    window.chat("@ctxd Refuse.")
    expect(chat).to_contain_text("The model gave no answer: Over the quota.")
    expect(chat).to_contain_text("The sum of the prices, with tax.")
