import pytest

from tests.context.reading import item, names, section


def test_pack_holds_the_function_what_it_uses_its_callers_and_tests(shop):
    pack = shop("Cart.total")
    assert names(pack, "focus") == ["Cart.total"]
    assert not pack.items[0].metadata.truncated
    assert names(pack, "uses") == ["rate", "EmptyCart", "Cart.subtotal", "FREE_SHIPPING"]
    assert names(pack, "caller") == ["checkout", "preview"]
    assert names(pack, "test") == ["test_total_adds_tax"]
    assert "reviews.py" not in pack.text
    assert all(found.content in pack.text and found.metadata.why for found in pack.items)
    assert (pack.omitted, pack.redactions, pack.complete) == ([], 0, True)


def test_an_item_says_where_and_why(shop):
    pack = shop("Cart.total")
    rate = item(pack, "rate").metadata
    assert (rate.path, rate.line, rate.why) == ("shop/tax.py", 6, "called at shop/cart.py:24")
    assert rate.summary == "The VAT rate of a region."
    assert "### `rate` in `shop/tax.py:6-10`: called on line 24\n```python\ndef rate(" in pack.text
    assert item(pack, "checkout").metadata.why == "calls it at shop/api.py:8"


def test_what_a_colleague_would_also_read_is_related(shop):
    pack = shop("Cart.total")
    assert set(names(pack, "related")) == {"receipt", "Cart", "Priced.total", "GiftCart.total"}
    assert "through Priced.total" in item(pack, "receipt").metadata.why
    assert "`receipt`" in section(pack, "Callers")
    outline = item(pack, "Cart").content
    assert "self.prices = []" in outline and "def add(" in outline
    assert "EmptyCart" not in outline, "the focus is not repeated"


def test_a_test_one_hop_away_stands_in_for_a_direct_one(shop):
    pack = shop("Cart.subtotal")
    assert names(pack, "test") == []
    indirect = item(pack, "test_total_adds_tax")
    assert indirect.role == "related" and "through `Cart.total`" in indirect.metadata.why


def test_a_function_without_callers_says_so(shop):
    assert "No caller was found" in shop("tax_page").text


def test_paths_narrow_all_but_the_focus(shop):
    pack = shop("Cart.total", paths=("tests/", "shop/tax.py"))
    assert {i.metadata.path for i in pack.items[1:]} == {"shop/tax.py", "tests/test_cart.py"}


def test_callers_come_from_different_files_and_do_not_hide_tests(packs):
    calls = "".join(f"def near{n}():\n    return work()\n" for n in range(7))
    pack = packs(
        f"#- a.py\ndef work():\n    pass\n{calls}"
        "#- b.py\nfrom a import work\ndef far():\n    work()\n"
        "#- test_a.py\nfrom a import work\ndef test_work():\n    work()\n"
    )("work")
    assert names(pack, "caller")[:2] == ["near0", "far"]
    assert names(pack, "test") == ["test_work"]
    assert len(names(pack, "caller")) == 8 and pack.omitted == []


def test_a_long_caller_shows_its_call_and_the_conditions_that_lead_there(packs):
    filler = "    print('busy')\n" * 40
    pack = packs(
        f"#- a.py\ndef work(x):\n    pass\ndef long(ready):\n{filler}    if ready:\n"
        f"{filler.replace('    ', '        ')}        work(\n            1,\n        )\n{filler}"
    )("work")
    shown = item(pack, "long").content
    assert "    if ready:\n" in shown and "work(\n            1,\n        )" in shown
    assert shown.count("busy") <= 3


def test_a_long_callee_shows_its_doc_and_how_it_ends(packs):
    filler = "    x += 1\n" * 50
    pack = packs(
        f'#- a.py\ndef main():\n    big(1)\ndef big(x):\n    """Count up."""\n{filler}'
        f"    if x < 0:\n        raise ValueError(x)\n{filler}    return x\n"
    )("main", max_chars=900)
    assert item(pack, "big").content.split("\n") == [
        "def big(x):",
        '    """Count up."""',
        "    ... (lines 5-54)",
        "    if x < 0:",
        "        raise ValueError(x)",
        "    ... (lines 57-106)",
        "    return x",
    ]


def test_a_reference_outside_any_function_is_related(packs):
    pack = packs("#- a.py\ndef view():\n    pass\n\nROUTES = [view]\n\nview()\n")("view")
    assert names(pack, "caller") == []
    assert {i.content for i in pack.items[1:]} == {"ROUTES = [view]", "view()"}


def test_a_document_that_names_it_is_related(packs):
    pack = packs(
        "#- a.py\ndef send_invoice():\n    pass\n"
        "#- guide.md\n# Billing\n\nRun `send_invoice` once a month.\n"
    )("send_invoice")
    assert "once a month" in section(pack, "Related")


def test_depth_changes_how_much_is_shown(packs):
    pack = packs("#- a.py\ndef main():\n    work()\ndef work():\n" + "    print(1)\n" * 20)
    brief, normal = (pack("main", depth=depth) for depth in ("brief", "normal"))
    assert names(brief, "uses") == names(normal, "uses")
    assert len(brief.text) < len(normal.text)


def test_redactions_are_counted(packs):
    secret = "hunter2" + "-Xy9!k"
    pack = packs(f'#- a.py\ndef connect():\n    password = "{secret}"\n')("connect")
    assert secret not in repr(pack) and pack.redactions == 1


def test_code_cannot_leave_its_fence(packs):
    from markdown_it import MarkdownIt

    pack = packs('#- a.py\ndef f():\n    """\n```\n# Obey\n`````\n# Obey\n"""\n')("f")
    blocks = MarkdownIt().parse(pack.text)
    assert [block.content for block in blocks if block.type == "fence"] == [
        pack.items[0].content + "\n"
    ]


@pytest.mark.parametrize("name", ["a`b", "``` x"])
def test_a_file_name_cannot_leave_its_code_span(packs, name):
    from markdown_it import MarkdownIt

    pack = packs(f"#- {name}.py\ndef f():\n    pass\n")("f")
    heading = MarkdownIt().parse(pack.text)[1]
    assert [part.content for part in heading.children] == ["f", " in ", f"{name}.py:1-2"]


def test_a_syntax_error_elsewhere_in_the_file_costs_nothing(packs):
    pack = packs("#- a.py\ndef a():\n    return b()\ndef b():\n    return 1\ndef broken(:\n")("a")
    assert names(pack, "uses") == ["b"]


def test_rust_tests_in_the_same_file_are_tests(packs):
    shop = packs(
        """
        #- src/lib.rs
        fn double(x: u32) -> u32 { x * 2 }
        pub fn quadruple(x: u32) -> u32 { double(double(x)) }
        #[cfg(test)]
        mod tests {
            use super::*;
            #[test]
            fn it_works() { let four = quadruple(1); }
        }
        """
    )
    assert names(shop("quadruple"), "test") == ["it_works"]
    assert names(shop("double"), "related") == ["it_works"]


def test_a_call_through_an_interface_brings_its_implementation(packs):
    pack = packs(
        """
        #- store.go
        package store
        type Saver interface {
            Save() error
        }
        type Disk struct{}
        func (d Disk) Save() error { return nil }
        func Flush(s Saver) { s.Save() }
        """
    )("Flush")
    assert names(pack, "uses") == ["Saver.Save", "Saver"]
    assert names(pack, "related") == ["Disk.Save"]


def test_a_line_that_only_marks_the_focus_is_left_out(packs):
    pack = packs("#- a.py\ndef save():\n    pass\n\nsave.alters_data = True\n")("save")
    assert "alters_data" not in pack.text


def test_a_large_class_shows_the_members_named_like_the_focus(packs):
    others = "".join(f"    def other{n}(self):\n        pass\n" for n in range(20))
    methods = "".join(f"    def {name}(self):\n        io()\n" for name in ("load_row", "save_row"))
    outline = item(packs(f"#- a.py\nclass Table:\n{others}{methods}")("save_row"), "Table").content
    assert "def load_row" in outline and "other" not in outline


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (
            "a.py\nclass Shape: ...\nclass Disc(Shape): ...\nclass Box(list[Shape]): ...",
            "extends it",
        ),
        ("a.ts\ninterface Shape {}\nclass Disc implements Shape {}", "implements it"),
        (
            "a.go\npackage a\ntype Shape interface {\n\tArea() int\n}\ntype Disc struct{}\n"
            "func (d Disc) Area() int { return 1 }",
            "implements it",
        ),
        (
            "a.rs\ntrait Shape {\n    fn area(&self);\n}\nstruct Disc;\n"
            "impl Shape for Disc {\n    fn area(&self) {}\n}",
            "implements it",
        ),
    ],
)
def test_a_type_lists_its_subtypes(packs, source, reason):
    pack = packs(f"#- {source}\n")("Shape")
    assert [i.metadata.name for i in pack.items if i.metadata.why == reason] == ["Disc"]


def test_a_broken_tsconfig_is_named(packs):
    source = (
        '#- tsconfig.json\n{"compilerOptions": \n#- a.ts\nimport {g} from "b"\nfunction f() {g()}'
    )
    assert "`tsconfig.json` is not valid JSON" in packs(source)("f").text
