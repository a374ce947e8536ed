"""How a conversation's mode changes."""

import pytest

from ctxd.explain.conversation import Conversation
from ctxd.explain.modes import load_modes

TRACE = {"@stack-trace"}


@pytest.fixture
def talk():
    return Conversation("c", load_modes({}, {}, approved=False), 0)


def turn(talk, question="", chosen=None, signals=frozenset()):
    talk.steer(chosen, question, signals, 0)
    return talk.mode


@pytest.mark.parametrize(
    ("question", "mode"),
    [
        ("Please write tests for this", "test"),
        ("could you add a regression test?", "test"),
        ("Now write two table-driven tests", "test"),
        ("Why does add fail only in tests?", "debug"),
        ("Review my change", "review"),
        ("Is this safe to merge?", "review"),
        ("Why does this crash on Windows?", "debug"),
        ("What does the review field hold?", "explain"),
        ("Where is the debug flag read?", "explain"),
        ("Which tests call it?", "explain"),
    ],
)
def test_rules_read_the_question(talk, question, mode):
    assert turn(talk, question) == mode


def test_a_trace_outranks_the_words_around_it(talk):
    assert turn(talk, "OSError: cannot create tests", signals=TRACE) == "debug"


def test_rules_wait_two_turns_after_a_switch(talk):
    assert turn(talk, signals=TRACE) == "debug"
    assert [turn(talk, "write tests") for _ in range(3)] == ["debug", "debug", "test"]
    assert [bool(switch.suppressed) for switch in talk.switches] == [False, True, True, False]
    assert str(talk.switches[-1]) == (
        'Switched from debug to test mode: the question says "write tests".'
    )


def test_the_user_never_has_to_wait(talk):
    assert [turn(talk, chosen=mode) for mode in ("test", "debug")] == ["test", "debug"]


def test_priority_is_lock_choice_rule_suggestion(talk):
    def outcome(locked, chosen, question, suggestion):
        fresh = Conversation("c", talk.modes, 0, locked=locked, suggestion=suggestion)
        return turn(fresh, question, chosen)

    assert outcome(True, "review", "write tests", "debug") == "explain"
    assert outcome(False, "review", "write tests", "debug") == "review"
    assert outcome(False, "explain", "write tests", "debug") == "explain"
    assert outcome(False, None, "write tests", "debug") == "test"
    assert outcome(False, None, "", "debug") == "debug"
    assert outcome(False, None, "", "nonsense") == "explain"


def test_a_lock_holds_until_the_user_moves_it(talk):
    talk.set("review", True, 0)
    assert turn(talk, chosen="test") == "review"
    assert talk.switches[-1].suppressed == "the mode is locked"
    talk.set("test", None, 0)
    assert (talk.mode, talk.locked, talk.switches[-1].trigger) == ("test", True, "lock")


def test_a_mode_ends_with_its_task(talk):
    turn(talk, chosen="debug")
    assert turn(talk, "I doubt that fixed it") == "debug"
    assert turn(talk, "Thanks, that fixed it!") == "explain"
    assert talk.switches[-1].trigger == "done"
