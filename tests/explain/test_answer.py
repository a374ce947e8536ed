import random
from pathlib import Path

import pytest

from ctxd.explain.answer import LONGEST_ANSWER, AnswerStream, Citations
from ctxd.explain.chat import ModelFailure
from ctxd.model import Item, Metadata, Omitted, Pack
from ctxd.redact import Redactor

ROOT = Path("/shop").absolute()
SECRET = "Zq8" + "vLm3" + "xT7pK2"


def item(path, first, last, content="", type="code"):
    about = Metadata(path, "python", "f", first, first, last, False, "")
    return Item(type, "uses", content or "\n" * (last - first), about)


SHOWN = [
    item("app/cart.py", 10, 20),
    item("app/cut.py", 1, 30, "def f():\n    ... (lines 2-28)\n    return 1\n    ... (line 30)"),
    item("app/cut.py", 1, 30, "A commit's message", "commit"),
    item("app/__init__.py", 1, 5),
    item("lib/__init__.py", 1, 5),
    item("my app/[id].ts", 1, 9),
]
CITATIONS = Citations(Pack("", SHOWN, [Omitted("app/api.py", 7, "g", "caller")], 0, True), ROOT)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("See app/cart.py:12.", "See [app/cart.py:12](@/app/cart.py#L12)."),
        ("(`app/cart.py:10-20`)", "([app/cart.py:10-20](@/app/cart.py#L10))"),
        ("cart.py:12:4", "[app/cart.py:12](@/app/cart.py#L12)"),
        ("见app/cart.py:12行", "见[app/cart.py:12](@/app/cart.py#L12)行"),
        ("app/cut.py:29", "[app/cut.py:29](@/app/cut.py#L29)"),
        ("app/cut.py:1-30", "[app/cut.py:1-30](@/app/cut.py#L1)"),
        ("app/cut.py:12", "app/cut.py:12 (unverified)"),
        ("app/api.py:7", "app/api.py:7 (unverified)"),
        ("my app/[id].ts:2", r"[my app/\[id\].ts:2](@/my%20app/%5Bid%5D.ts#L2)"),
        ("[app/cart.py:12](command:run)", "[app/cart.py:12](@/app/cart.py#L12)"),
        ("[the *sum*](app/cart.py:12)", "the *sum* ([app/cart.py:12](@/app/cart.py#L12))"),
        ("[`f`](./app/cart.py#L12-L14)", "`f` ([app/cart.py:12-14](@/app/cart.py#L12))"),
        ("[the sum](app/cart.py:21)", "the sum (app/cart.py:21 (unverified))"),
        ("`f in cart.py:12 calls g`", "`f in` [app/cart.py:12](@/app/cart.py#L12) `calls g`"),
        ("`gone.py:3: g()`", "gone.py:3 (unverified) `: g()`"),
        ("[a `b](x)` ![x](y) `c`", r"[a `b](x)` !\[x](y) `c`"),
        ("app/cart.py:21", "app/cart.py:21 (unverified)"),
        ("app/cart.py:12-40", "app/cart.py:12-40 (unverified)"),
        ("old/app/cart.py:12", "old/app/cart.py:12 (unverified)"),
        ("__init__.py:2", r"\_\_init\_\_.py:2 (unverified)"),
        ("![x](https://a.example/x)", r"!\[x](https://a.example/x)"),
    ],
)
def test_citations_are_checked_against_the_pack(written, expected):
    assert CITATIONS.mark(written)[0] == expected.replace("@", ROOT.as_uri())


@pytest.mark.parametrize(
    "text",
    [
        "At 10:30, on http://a.example:80/x and example.com:443, a ratio of 1.5:1",
        "```py\n# app/cart.py:12\nvec![1]\n```",
        "`vec![a.b:1]` and `rows[self.c:1]`",
        "[the docs](https://a.example/app/cart.py#L12)",
    ],
)
def test_code_and_look_alikes_are_left_alone(text):
    assert CITATIONS.mark(text) == (text, [])


def stream():
    return AnswerStream(Redactor().redact_text, CITATIONS)


@pytest.mark.parametrize("seed", range(30))
def test_however_it_is_split_the_deltas_add_up_to_the_safe_answer(seed):
    text = (
        "It's built in `app/cart.py:12` and my app/[id].ts:3, not gone.py:1.\x1b]0;title\x07\n"
        "See [the sum of all](app/cart.py:13) and `f at app/cart.py:14` too.\n"
        f'It connects to postgres://shop:{SECRET}@db/shop with `password = "{SECRET} {SECRET}"`.\n'
        f'```py\napi_key = "{SECRET}"  # app/cart.py:12\n```\nThe end \x9b2J at app/cart.py:15'
    )
    chance, answer, deltas, rest = random.Random(seed), stream(), [], text
    while rest:
        size = chance.randint(1, 9)
        deltas.append(answer.feed(rest[:size]))
        rest = rest[size:]
    shown = "".join(deltas) + answer.flush(complete=True)

    assert shown == CITATIONS.mark(answer.text())[0]
    assert [citation.line for citation in answer.cited] == [12, 3, 1, 13, 14, 15]
    assert SECRET[:4] not in shown
    assert shown.replace("\n", "").isprintable()
    assert sum(map(bool, deltas)) > 8


def test_half_a_secret_is_dropped_when_the_answer_breaks_off():
    answer = stream()
    shown = answer.feed(f"It uses postgres://shop:{SECRET}") + answer.flush(complete=False)
    assert shown == answer.text() == "It uses …"


def test_the_words_before_an_open_quote_outlast_a_break():
    answer = stream()
    shown = answer.feed('It reads `a b` and sets "password = ab ') + answer.flush(complete=False)
    assert shown == answer.text() == "It reads `a b` and sets …"


def test_a_code_block_is_closed_when_the_answer_breaks_off():
    answer = stream()
    shown = answer.feed("Try:\n````py\nf()\ng(") + answer.flush(complete=False)
    assert shown == "Try:\n````py\nf()\n…\n````"


def test_a_runaway_answer_is_stopped():
    with pytest.raises(ModelFailure, match="100,000"):
        stream().feed("la " * LONGEST_ANSWER)


def test_a_stream_goes_on_after_later_lines_change_how_an_earlier_one_reads():
    answer = stream()
    shown = answer.feed("data:\n  a: otter\n") + answer.feed("kind: Secret\nThat is all.")
    assert (shown + answer.flush(complete=True)).endswith("\nkind: Secret\nThat is all.")
