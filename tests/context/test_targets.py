import pytest

from ctxd.errors import Ambiguous, BadRequest, NotFound, OutOfScope
from tests.context.reading import names
from tests.context.shop import SHOP


def test_every_form_of_target_finds_the_method(shop, tree):
    for target in [
        "Cart.total",
        "Cart::total",
        "Cart#total",
        "Cart.total()",
        "shop.cart.Cart.total",
        "shop/cart.py:Cart.total",
        "shop/cart.py:17",
        "shop/cart.py:22:9",
        "./shop/cart.py:24",
        "shop\\cart.py:24",
        "cart.py:20",
        f"{tree.root / 'shop/cart.py'}:20",
    ]:
        assert names(shop(target), "focus") == ["Cart.total"], target


def test_bad_targets_name_their_cause(packs):
    shop = packs(SHOP + "#- .env\nA=1\n#- tests/tax.py\nx = 1\n#- empty.py\n")
    for target, error, says in [
        ("total", Ambiguous, "shop/cart.py:17  Cart.total"),
        ("shop/cart.py:total", Ambiguous, "GiftCart.total"),
        ("tax.py:1", Ambiguous, "tests/tax.py"),
        ("nothing", NotFound, "ctxd search"),
        ("GiftCart.subtotal", NotFound, "  Cart.subtotal"),
        ("shop/cart.py:nothing", NotFound, "in shop/cart.py"),
        ("shop/gone.py:1", NotFound, "does not exist"),
        ("shop/cart.py:999", NotFound, "no line 999"),
        ("shop/cart.py:0", NotFound, "no line 0"),
        ("shop/cart.py:9-3", BadRequest, "ends before"),
        ("shop/cart.py", BadRequest, "whole file"),
        (".env:1", OutOfScope, "not indexed"),
        ("../outside.py:1", OutOfScope, "not indexed"),
        (" ", BadRequest, "PATH:LINE"),
        ('"(*:', NotFound, "Nothing named"),
    ]:
        with pytest.raises(error) as raised:
            shop(target)
        assert says in str(raised.value), target
    assert shop("empty.py:1").items[0].content == ""


def test_outside_a_function_the_focus_is_the_class_section_or_block(shop):
    assert names(shop("shop/cart.py:9"), "focus") == ["Cart"]
    assert names(shop("README.md:5"), "focus") == ["Prices"]
    assert shop("shop/cart.py:2").items[0].content.count("import") == 3
    assert names(shop("shop/cart.py:5"), "caller") == ["Cart.total"]


def test_the_class_as_focus(shop):
    pack = shop("shop/cart.py:22", focus="class")
    assert names(pack, "focus") == ["Cart"]
    assert set(names(pack, "uses")) == {"Priced", "EmptyCart", "rate", "FREE_SHIPPING"}
    assert "checkout" in names(pack, "caller")
    with pytest.raises(NotFound, match="not inside a class"):
        shop("rate", focus="class")


def test_a_selection_as_focus(shop):
    pack = shop("shop/cart.py:21-23")
    assert pack.items[0].content.split("\n")[0].strip() == "net = self.subtotal()"
    assert names(pack, "uses") == ["Cart.subtotal", "FREE_SHIPPING"]
    assert "Cart.total" in names(pack, "related")


def test_the_definition_under_the_cursor_as_focus(shop):
    assert names(shop("shop/cart.py:24:28", focus="definition"), "focus") == ["rate"]
    with pytest.raises(NotFound, match="no definition"):
        shop("shop/cart.py:24:17", focus="definition")


def test_functions_that_share_a_line_are_told_apart(packs):
    pack = packs("#- a.js\nfunction a() { return 1 } function b() { return 2 }\n")
    assert names(pack("b"), "focus") == names(pack("a.js:1:36"), "focus") == ["b"]


def test_a_nested_function_comes_with_the_one_around_it(packs):
    pack = packs("#- a.py\ndef outer(x):\n    def inner():\n        return x\n    return inner\n")
    found = pack("a.py:3")
    assert names(found, "focus") == ["inner"]
    assert "def outer(x):" in found.text


def refusal(pack, target):
    with pytest.raises((Ambiguous, NotFound)) as raised:
        pack(target)
    return [row.split()[0] for row in str(raised.value).split("\n") if row.startswith("  ")]


def test_an_ambiguous_name_lists_the_likeliest_first(packs):
    def main(path, length):
        return f"#- {path}\nint main() {{\n" + "  step();\n" * length + "}\n"

    tools = "".join(main(f"a/tool{n}.c", 2) for n in range(25))
    pack = packs(tools + main("src/server.c", 30) + main("vendor/x.c", 90) + main("tests/t.c", 90))
    assert refusal(pack, "main")[:2] == ["src/server.c:1", "a/tool0.c:1"]


def test_a_typo_gets_the_nearest_names(shop):
    for typo in ("subtotl", "sub_total", "SubTotal", "Cart.subttoal", "cart.py:subtotl"):
        assert refusal(shop, typo)[0] == "shop/cart.py:26", typo
    assert refusal(shop, "GiftCrat.total")[0] == "shop/cart.py:31"
    assert refusal(shop, "zebra") == []
