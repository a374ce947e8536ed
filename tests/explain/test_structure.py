"""What each mode tells without a model."""

from tests.explain.shop import TRACE, commit, edit
from tests.support import eventually


def section(explanation, heading):
    return explanation.answer.partition(f"## {heading}\n\n")[2].partition("\n## ")[0].strip()


def names(explanation):
    return {item.metadata.name for item in explanation.pack.items}


def test_explain_tells_what_it_is_calls_raises_and_who_calls_it(engine):
    told = engine.ask()
    assert (told.mode, told.source) == ("explain", "structure")
    assert "> What the customer pays, tax included.\n" in told.answer
    assert "```python\ndef total(self, region):\n    if not self.prices:" in told.answer
    assert "`rate` at `shop/tax.py:6`: The region's VAT, as a fraction." in section(told, "Uses")
    assert section(told, "Raises") == (
        '- `raise ValueError("the cart is empty")` at `shop/cart.py:11`'
    )
    assert "raise UnknownRegion(region)" in section(told, "Raised in what it calls")
    assert section(told, "Called by") == (
        "- `checkout` at `shop/api.py:7`: `return Cart(prices).total(region)`"
    )
    assert "test_total_adds_tax" in section(told, "Tested by")
    assert not names(told) & {"prices", "report"}


def test_review_shows_the_diff_and_the_callers_that_it_affects(engine, tree):
    commit(tree, "Open the shop")
    assert section(engine.ask(mode="review"), "Uncommitted changes") == "None."
    edit(tree, "shop/cart.py", "net -= 5", "net -= 50")
    edit(tree, "shop/api.py", "return None", "return 0")
    told = engine.ask(mode="review")
    assert "+            net -= 50" in section(told, "Uncommitted changes")
    assert {"checkout", "report", "test_total_adds_tax"} <= names(told)
    assert not section(engine.ask(), "Uncommitted changes")


def test_a_review_of_an_unchanged_function_says_so_and_names_the_other_changes(engine, tree):
    commit(tree, "Open the shop")
    edit(tree, "shop/tax.py", "return RATES[region]", "return 0")
    told = engine.ask(mode="review", reply="Fine.")
    assert told.notices == ["Cart.total has not changed. The changes shown are elsewhere."]
    assert "The focus itself has not changed" in told.sent.messages[-1].content
    assert "## Uncommitted changes\n\n`rate` at `shop/tax.py:" in told.structure
    assert not engine.ask(target="rate", mode="review").notices


def test_the_remarks_leave_out_what_the_packs_items_say(engine):
    remarks = engine.ask().remarks
    assert remarks.startswith("> What the customer pays")
    assert "the cart is empty" in remarks
    assert not any(word in remarks for word in ("checkout", "test_total", "net = sum"))


def test_debug_resolves_frames_and_shows_what_catches_and_recent_commits(engine, tree):
    commit(tree, "Refuse empty carts")
    told = engine.ask(TRACE)
    assert told.mode == "debug"
    assert "`report` at `shop/api.py:13`" in section(told, "Stack trace, innermost first")
    assert "except UnknownRegion:" in told.pack.text
    eventually(lambda: "Refuse empty carts" in section(engine.ask(TRACE), "History"))


def test_a_trace_may_come_from_a_terminal_or_a_web_page(engine):
    coloured = TRACE.replace('"/srv', '\x1b[35m"/srv').replace('.py"', '.py"\x1b[0m')
    for pasted in (coloured, TRACE.replace(" ", "\xa0"), TRACE.replace("\n", "\r")):
        assert engine.ask(pasted).answer == engine.ask(TRACE).answer


def test_test_shows_branches_tests_and_their_fixtures(engine):
    told = engine.ask("write tests for it")
    assert told.mode == "test"
    assert "`if net > 100:` at `shop/cart.py:15`" in section(told, "Branches")
    assert {"test_total_adds_tax", "prices"} <= names(told)


def test_a_class_lists_its_members(engine):
    assert "What the customer pays" in section(engine.ask(target="Cart"), "Members")


def test_brief_keeps_to_the_signature(engine):
    assert "def total(self, region):\n    ... (lines 10-17)\n" in engine.ask(depth="brief").answer


def test_a_long_function_is_outlined(engine, tree):
    loop = "    for row in rows:\n" + "        print(row)\n" * 70
    tree.write("a.py", f"def f(rows):\n{loop}    return rows\n")
    outline = "def f(rows):\n    for row in rows:\n        ... (lines 3-72)\n    return rows\n"
    assert outline in engine.ask(target="a.py:1").answer


def test_a_bare_raise_names_what_was_caught(engine, tree):
    tree.write("a.py", "def f():\n    try:\n        g()\n    except OSError:\n        raise\n")
    assert "`raise` in `except OSError:`" in section(engine.ask(target="a.py:1"), "Raises")


def test_a_doc_cannot_smuggle_in_an_image_or_a_tag(engine, tree):
    tree.write("a.py", 'def f():\n    """![x](https://a.example) <img src=x> `<b>`"""\n')
    assert r"> ![x]\(https://a.example) \<img src=x> `<b>`" in engine.ask(target="a.py:1").answer


def test_an_outline_goes_as_deep_as_fits_and_shows_every_arm(engine, tree):
    rows = "            print(row)\n" * 70
    body = f"    try:\n        for row in rows:\n{rows}    except OSError:\n        return None\n"
    tree.write("a.py", f"def f(rows):\n{body}")
    outline = body.replace(rows, "            ... (lines 4-73)\n")
    assert outline in engine.ask(target="a.py:1").answer


def test_what_has_no_doc_is_shown_by_its_declaration(engine, tree):
    tree.write("a.py", "MOST = 3\ndef g(\n    a,\n    b,\n):\n    pass\ndef f():\n    g(MOST, 1)\n")
    assert section(engine.ask(target="a.py:f"), "Uses") == (
        "- `g` at `a.py:2`: `def g(a, b)`\n- `MOST` at `a.py:1`: `MOST = 3`"
    )


def test_a_repeated_statement_is_listed_once(engine, tree):
    tree.write("a.py", "def f(a):\n" + "    if a:\n        raise OSError\n" * 3)
    assert section(engine.ask(target="a.py:1"), "Raises") == (
        "- `raise OSError` at `a.py:3` and on lines 5, 7"
    )


def test_a_call_in_a_chain_is_shown_with_its_receiver(engine, tree):
    tree.write("a.ts", "class A {\n  f() {}\n}\nfunction g(a: A) {\n  return a\n    .f()\n}\n")
    assert "`return a.f()`" in section(engine.ask(target="A.f"), "Called by")


def test_a_test_that_reaches_it_through_a_caller_counts_as_one(engine):
    assert "reaches it through `Cart.total`" in section(engine.ask(target="rate"), "Tested by")


def test_an_outline_keeps_the_main_loop_and_the_only_call_not_the_declarations(engine, tree):
    states = "".join(f"  const [a{n}, set{n}] = useState(0);\n" for n in range(70))
    work = "  for (const id of ids) {\n    if (id) {\n      await fetch(id);\n    }\n  }\n"
    tree.write("a.ts", f"async function f(ids) {{\n{states}{work}  return a1;\n}}\n")
    answer = engine.ask(target="a.ts:1").answer
    assert work in answer and "useState" not in answer


def test_explain_names_entry_points_and_what_is_missing(engine, tree):
    tree.add(
        """
        #- web.py
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/stock")
        def stock(): return count_stock()
        def count_stock(): return 1
        def forgotten(): ...
        """
    )
    assert section(engine.ask(target="count_stock"), "Entry points") == (
        "- `GET /stock` at `web.py:3` leads to it through `stock`"
    )
    assert "No caller was found" in section(engine.ask(target="forgotten"), "Notes")
