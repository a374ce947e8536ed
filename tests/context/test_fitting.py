import ast
import random

import pytest

from ctxd.errors import BadRequest, TooLarge
from tests.context.reading import MARK, item, names, restore
from tests.context.shop import SHOP

HUGE = "".join(
    f"    step{n} = compute(\n        {n},\n        'padding',\n    )\n" for n in range(400)
)


@pytest.mark.parametrize("mode", ["explain", "debug", "test"])
def test_at_any_budget_the_text_fits_is_verbatim_and_lists_what_it_drops(packs, tree, mode):
    shop = packs(SHOP)
    roomy = shop("Cart.total", mode=mode)
    for budget in random.Random(1).sample(range(200, len(roomy.text) + 50), 150):
        pack = shop("Cart.total", mode=mode, max_chars=budget)
        assert len(pack.text) <= budget
        assert len(pack.items) + len(pack.omitted) == len(roomy.items) + len(roomy.omitted)
        for found in pack.items:
            where = found.metadata
            lines = (tree.root / where.path).read_text().split("\n")
            source = lines[where.start_line - 1 : where.end_line]
            quoted = [row.strip() for row in found.content.split("\n") if not MARK.fullmatch(row)]
            assert (
                all(row in pack.text for row in quoted) and lines[where.line - 1] in found.content
            )
            assert restore(found.content, source) == source
            assert where.truncated == (found.content.split("\n") != source)


def test_bodies_shrink_before_anything_is_dropped(packs):
    body = "    x = 'some padding that takes up room'\n" * 15
    helpers = "".join(f'def h{n}():\n    """Step {n}."""\n{body}' for n in range(10))
    calls = "".join(f"    h{n}()\n" for n in range(10))
    pack = packs(f"#- a.py\ndef main():\n{calls}{helpers}")("main", max_chars=2500)
    assert len(names(pack, "uses")) == 10 and pack.omitted == []
    assert all(f"Step {n}." in pack.text for n in range(10))
    assert item(pack, "h8").metadata.truncated and not item(pack, "h9").metadata.truncated


def test_five_callers_and_many_uses_survive_at_the_default_budget(packs):
    body = "    x = 'some padding that takes up room'\n" * 20
    helpers = "".join(f"def h{n}():\n{body}" for n in range(50))
    callers = "".join(f"def c{n}():\n{body}    main()\n" for n in range(9))
    calls = "".join(f"    h{n}()\n" for n in range(50))
    pack = packs(f"#- a.py\ndef main():\n{calls}{helpers}{callers}")("main")
    assert len(names(pack, "uses")) == 50 and len(names(pack, "caller")) >= 5


def test_a_huge_function_is_cut_between_statements_around_the_line_asked_about(packs):
    pack = packs(f"#- a.py\ndef big():\n{HUGE}    return 1\ndef compute(n, s):\n    pass\n")
    cut = pack("a.py:803", max_chars=3000)
    focus = cut.items[0]
    assert focus.metadata.truncated and "cut to fit" in cut.text and len(cut.text) <= 3000
    assert "step200 = " in focus.content and focus.content.endswith("return 1")
    assert names(cut, "uses") == ["compute"]
    ast.parse("\n".join(row for row in focus.content.split("\n") if not MARK.fullmatch(row)))


def test_a_huge_class_keeps_the_name_of_every_method(packs):
    body = "        x = 'some padding that takes up room'\n" * 20
    methods = "".join(f"    def m{n}(self):\n{body}" for n in range(60))
    pack = packs(f"#- a.py\nclass Big:\n{methods}")("Big")
    assert all(f"def m{n}(" in pack.text for n in range(60))


def test_a_very_long_line_is_cut_visibly(packs):
    code = "".join(f"def pad{n}():\n    pass\n" for n in range(600))
    pack = packs(f"#- a.py\ndef f():\n    return '{'word ' * 4000}'\n{code}")("f")
    assert len(pack.text) <= 12_000 and "more characters)" in pack.text


@pytest.mark.parametrize(("budget", "error"), [(0, BadRequest), (-5, BadRequest), (20, TooLarge)])
def test_a_budget_that_can_hold_nothing_is_refused(shop, budget, error):
    with pytest.raises(error, match="maxChars"):
        shop("Cart.total", max_chars=budget)


def test_full_cuts_nothing_or_refuses(packs):
    pack = packs(f"#- a.py\ndef main():\n    big()\ndef big():\n{HUGE}")
    full = pack("main", context_mode="full")
    assert HUGE in full.text and not any(found.metadata.truncated for found in full.items)
    with pytest.raises(TooLarge, match="limit is 5,000"):
        pack("main", context_mode="full", max_chars=5000)
