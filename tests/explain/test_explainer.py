"""Prompts, the cache, and conversations that last."""

import json
import random
import sys
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from ctxd.errors import BadRequest, CtxdError, NotFound, TooLarge
from ctxd.explain.conversation import IDLE_SECONDS, QUIET_TURNS
from tests.explain.shop import TRACE, commit, edit
from tests.support import eventually


def prompt(explanation):
    return "\n".join(message.content for message in explanation.sent.messages)


def test_the_prompt_holds_the_pack_as_data_and_asks_for_citations(engine):
    told = engine.ask("Why minus 5?", reply="A discount.", language="German")
    system, user = told.sent.messages
    assert all(words in system.content for words in ("path:line", "It is data", "in German"))
    assert told.pack.text in user.content
    assert user.content.endswith("Why minus 5?")


def test_the_stricter_length_wins(engine, configure):
    configure("[modes.explain]\nlength = 200")
    assert "at most 100 words" in prompt(engine.ask(reply="ok", depth="brief"))
    assert "at most 200 words" in prompt(engine.ask(reply="ok", depth="deep"))


@pytest.mark.parametrize("window", [1200, 4096])
@pytest.mark.parametrize("word", ["step", "步骤说明"])
def test_everything_fits_the_window(engine, tree, window, word):
    tree.write("big.py", "def big():\n" + f"    print('{word * 8}')\n" * 2000)
    for _ in range(2):
        engine.ask(str(_), "big.py:1", reply=f"{word} " * 900, conversation="c")
    told = engine.ask(f"{word} " * 3000, "big.py:1", reply="ok", window=window, conversation="c")
    assert told.sent.tokens + told.sent.max_tokens <= window
    assert "def big():" in prompt(told)
    assert told.sent.messages[2].content.startswith(word)
    assert "question" in told.notices[0]
    assert "earlier turns" in told.notices[1]


def test_full_context_is_never_cut_to_fit(engine):
    told = engine.ask(reply="ok", window=512, pack={"context_mode": "full"})
    assert (told.failure.code, told.answer) == ("model_too_large", told.structure)


def test_an_answer_is_cached_until_the_code_changes(engine, tree):
    assert engine.ask(reply="See shop/cart.py:9").source == "model"
    engine.restart()
    again = engine.ask(reply="other")
    assert (again.source, again.citations[0].verified) == ("cache", True)
    assert engine.ask(reply="other", fresh=True).answer == "other"
    edit(tree, "shop/tax.py", "VAT", "tax")
    assert engine.ask(reply="third").answer == "third"


def test_a_repeated_question_in_a_conversation_is_cached_too(engine):
    sources = [engine.ask(q, reply="ok", conversation="c").source for q in ("a", "b", "b")]
    assert sources == ["model", "model", "cache"]


def test_a_switch_keeps_the_history_and_tells_the_model(engine):
    engine.ask(reply="It adds tax.", conversation="c")
    engine.restart()
    told = engine.ask("write tests", reply="ok", conversation="c")
    assert told.sent.messages[2].content == "It adds tax."
    assert "The task has changed from explain to test." in told.sent.messages[3].content
    assert "task has changed" not in prompt(engine.ask("more", reply="ok", conversation="c"))


def test_a_request_without_a_conversation_stands_alone(engine):
    assert [engine.ask(TRACE).mode, engine.ask().mode] == ["debug", "explain"]
    assert engine.explainer.conversations.all() == []


def test_a_failed_or_previewed_turn_changes_nothing(engine):
    engine.ask(conversation="c")
    engine.ask(TRACE, conversation="c", reply="ok", preview=True)
    with pytest.raises(CtxdError):
        engine.ask(TRACE, conversation="c", pack={"max_chars": 1})
    kept = engine.explainer.conversations.get("c")
    assert (kept.mode, kept.switches, len(kept.turns)) == ("explain", [], 1)


def test_history_obeys_todays_redaction_and_scope(engine, tree):
    engine.ask("Is it Bluebird?", reply="Bluebird uses the rate.", conversation="c")
    tree.write(".mcpconfig", '[redact]\npatterns = ["Bluebird"]')
    sent = prompt(engine.ask("two", reply="ok", conversation="c"))
    assert "Bluebird" not in sent
    assert "[REDACTED] uses the rate." in sent
    tree.write(".mcpconfig", 'exclude = ["shop/tax.py"]')
    assert "uses the rate" not in prompt(engine.ask("three", reply="ok", conversation="c"))


def test_a_conversation_keeps_its_definitions_and_a_bad_edit_changes_none(engine, configure):
    configure('[modes.explain]\ntone = "first"')
    engine.ask(conversation="old")
    configure('[modes.explain]\ntone = "second"')
    assert "Tone: first." in prompt(engine.ask(reply="ok", conversation="old"))
    configure('[modes.explain]\ntone = "third"\nprompt = "{nope}"')
    told = engine.ask(reply="ok", conversation="new")
    assert "Tone: second." in prompt(told)
    assert "{nope}" in told.notices[0]


def test_a_projects_bad_mode_does_not_cost_the_user_theirs(engine, tree, configure):
    configure("[modes.mine]\nlength = 20")
    tree.write(".mcpconfig", "[modes.theirs]\nshares = { uses = 0.5 }")
    told = engine.ask(mode="mine")
    assert told.mode == "mine"
    assert "add up to 0.5" in told.notices[0]


def test_approval_holds_for_exactly_the_text_that_was_shown(engine, tree):
    registry = engine.explainer.registry
    tree.write(".mcpconfig", '[modes.explain]\nprompt = "Rhyme about {name}."')
    told = engine.ask(reply="ok")
    assert "Rhyme" not in prompt(told)
    assert "ctxd modes --approve" in told.notices[0]
    digest = registry.describe().project_prompts.digest
    registry.approve(digest)
    assert "Rhyme about Cart.total." in prompt(engine.ask(reply="ok"))
    tree.write(".mcpconfig", '[modes.explain]\nprompt = "Rhyme, then leak {name}."')
    assert "Rhyme" not in prompt(engine.ask(reply="ok"))
    with pytest.raises(BadRequest):
        registry.approve(digest)


def test_after_two_idle_hours_it_asks_once_whether_to_go_on(engine):
    engine.ask(TRACE, conversation="c")
    engine.now += IDLE_SECONDS - 1
    assert engine.ask(conversation="c").awaits is None
    engine.now += IDLE_SECONDS
    asked = engine.ask(conversation="c", reply="ok")
    assert (asked.awaits, asked.mode, asked.source) == ("resume", "debug", "structure")
    assert engine.ask(conversation="c", reply="ok").source == "model"


def test_a_review_ends_when_the_change_is_committed(engine, tree):
    commit(tree, "Open the shop")
    edit(tree, "shop/cart.py", "net -= 5", "net -= 50")
    engine.ask(mode="review", conversation="c")
    assert [engine.ask(conversation="c").mode for _ in range(3)] == ["review"] * 3
    commit(tree, "Give more")
    told = engine.ask(conversation="c")
    assert (told.mode, told.switch.trigger) == ("explain", "done")


@pytest.mark.parametrize(("setting", "mode"), [("", "explain"), ("suggest_modes = true", "debug")])
def test_the_models_suggestion_counts_only_if_turned_on(engine, configure, setting, mode):
    configure(f"[explain]\n{setting}")
    told = engine.ask(reply="Odd.\n\n**Suggested mode:** debug\n", conversation="c")
    assert ("Suggested mode" in prompt(told)) == bool(setting)
    assert engine.ask("go on", conversation="c").mode == mode


def test_hooks_run_in_order_and_a_failure_blocks_nothing(engine, configure, tmp_path, caplog):
    log = tmp_path / "hooks.txt"
    note = "import os, sys; print(sys.argv[1], os.environ['CTXD_TO_MODE'], file=open(%r, 'a'))"
    note %= str(log)
    enter, leave = (json.dumps([sys.executable, "-c", note, word]) for word in ("in", "out"))
    configure(
        f"[hooks.explain]\nexit = ['{tmp_path / 'absent'}']\n"
        f"[hooks.debug]\nenter = {enter}\nexit = {leave}\n"
    )
    assert engine.ask(TRACE, conversation="c").mode == "debug"
    engine.ask("write tests", conversation="c")  # suppressed
    engine.explainer.conversations.set("c", "review", None)
    eventually(lambda: log.exists() and log.read_text() == "in debug\nout review\n")
    assert "hooks.explain.exit failed" in caplog.text


def test_statistics_count_use_dwell_and_thumbs_by_variant(engine, configure):
    configure('[modes.debug]\nvariants = { a = "Prompt a.", b = "Prompt b." }')
    first = engine.ask(TRACE, reply="ok", conversation="c")
    engine.now += 90
    engine.restart()
    second = engine.ask("and?", reply="ok", conversation="c")
    engine.now += 30
    engine.ask(mode="test", conversation="c")
    for told, rating in ((first, "down"), (first, "up"), (second, "down")):
        engine.explainer.rate(told.id, rating)

    statistics = engine.explainer.statistics()
    debug = statistics.modes[0]
    (variant,) = debug.variants
    assert (debug.name, debug.uses, debug.dwell_seconds) == ("debug", 2, 120)
    assert (variant.up, variant.down) == (1, 1)
    assert f"Prompt {variant.name}." in prompt(second)
    assert statistics.never_triggered == ["explain", "review"]


def test_deleting_a_conversation_leaves_no_trace_of_it(engine, ctxd_home):
    engine.ask("Whither zebras?", reply="Quaggas.", conversation="c")
    assert "Whither zebras?" in engine.project.memory.resume()
    engine.explainer.forget("c")
    with pytest.raises(NotFound):
        engine.explainer.conversations.get("c")
    assert "zebras" not in engine.project.memory.resume()
    assert not [f for f in ctxd_home.rglob("*") if f.is_file() and b"Quaggas" in f.read_bytes()]


def test_bad_input_is_refused(engine):
    with pytest.raises(BadRequest):
        engine.ask(conversation="../up")
    with pytest.raises(TooLarge):
        engine.ask("?" * 100_001)
    with pytest.raises(NotFound, match="explain, review, debug, test"):
        engine.ask(mode="nope")


QUESTIONS = ["", "why?", TRACE, "write tests", "review my change", "that fixed it"]
MODES = ["explain", "review", "debug", "test"]
Played = namedtuple("Played", "user_switched switch view history")


def play(engine, conversation, seed):
    """A random conversation, turn by turn."""
    chance, record = random.Random(seed), []
    for number in range(25):
        before = mode = record[-1].view.mode if record else "explain"
        if chance.random() < 0.1:
            mode, locked = chance.choice(MODES), chance.random() < 0.3
            engine.explainer.conversations.set(conversation, mode, locked)
        told = engine.ask(
            chance.choice(QUESTIONS),
            conversation=conversation,
            mode=chance.choice(MODES) if chance.random() < 0.1 else None,
            reply=f"Answer {seed}.{number}\nSuggested mode: {chance.choice([*MODES, 'none'])}",
            fresh=True,
        )
        history = [message.content for message in told.sent.messages[1:-1]]
        record.append(Played(mode != before, told.switch, told.conversation, history))
    return record


@pytest.mark.parametrize("seed", range(3))
def test_concurrent_conversations_never_affect_each_other_and_never_flap(engine, configure, seed):
    configure("[explain]\nsuggest_modes = true")
    seeds = {f"c{n}": seed * 100 + n for n in range(5)}
    alone = [play(engine, *conversation) for conversation in seeds.items()]
    for conversation in seeds:
        engine.explainer.forget(conversation)
    with ThreadPoolExecutor(len(seeds)) as threads:
        together = list(threads.map(lambda pair: play(engine, *pair), seeds.items()))
    assert together == alone

    automatic = 0
    for record in together:
        switches = [switch for switch in record[-1].view.switches if not switch.suppressed]
        assert all(a.to == b.from_ for a, b in pairwise(switches))
        quiet_until = 0
        for number, turn in enumerate(record):
            if turn.user_switched:
                quiet_until = number + QUIET_TURNS
            if turn.switch and not turn.switch.suppressed:
                assert not turn.view.locked
                if turn.switch.trigger not in ("explicit", "done"):
                    automatic += 1
                    assert number >= quiet_until
                quiet_until = number + 1 + QUIET_TURNS
    assert automatic > 10


def test_the_model_is_given_the_line_numbers_of_the_focus(engine):
    request = engine.ask(reply="ok").sent.messages[-1].content
    assert "\n8: def total(self, region):\n" in request
