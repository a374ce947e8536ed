"""What a pack spends its budget on."""

import pytest

from tests.context.reading import item, names, section

PADDING = "    x = 'some padding that takes up room'\n"


def test_no_callee_is_cut_while_the_budget_would_hold_it(packs):
    sizes = {f"h{n}": 10 * n for n in range(1, 7)}
    helpers = "".join(f"def {name}():\n{PADDING * size}" for name, size in sizes.items())
    calls = "".join(f"    {name}()\n" for name in sizes)
    ask = packs(f"#- a.py\ndef main():\n{calls}{helpers}")
    for budget in range(1000, 11_000, 700):
        pack = ask("main", max_chars=budget)
        for name, size in sizes.items():
            if (found := item(pack, name)).metadata.truncated:
                assert len(PADDING) * size - len(found.content) > budget - len(pack.text) - 200
    assert not any(found.metadata.truncated for found in ask("main").items)


def test_the_callee_that_decides_the_result_comes_first_and_whole(packs):
    helpers = "".join(f"def {name}():\n{PADDING * 40}" for name in ("log", "allowed", "count"))
    main = "def main():\n    log()\n    if not allowed():\n        return 1\n    count()\n"
    pack = packs(f"#- a.py\n{main}    return 0\n{helpers}")("main", max_chars=3600)
    assert names(pack, "uses") == ["allowed", "log", "count"]
    assert [found.metadata.truncated for found in pack.items[1:]] == [False, True, True]


def test_a_cut_callee_never_shows_only_some_of_its_last_exits(packs):
    checks = "".join(f"  if (user.role{n}) return true;\n" for n in range(90))
    pack = packs(
        f"#- a.ts\nfunction can(user) {{\n{checks}  return false;\n}}\n"
        "function main(user) { return can(user) }\n"
    )("main", max_chars=1200)
    shown = item(pack, "can").content
    assert "role0) return true" in shown and "return false" not in shown


def test_a_cut_focus_counts_the_exits_that_it_hides(packs):
    checks = "".join(f"    if a == {n}:\n        return True\n" for n in range(90))
    pack = packs(f"#- a.py\ndef can(a):\n{checks}    return False\n")("can", max_chars=900)
    hidden = 91 - pack.items[0].content.count("return")
    assert f"cut to fit, hiding {hidden} of its exits" in pack.text


@pytest.mark.parametrize(
    ("source", "heads"),
    [
        (
            "a.py\ndef work(): pass\ndef long(a):\n    if a.one:\n{0}    elif a.two:\n{0}"
            "    else:\n{0}        work()\n",
            ["if a.one:", "elif a.two:", "else:"],
        ),
        (
            "A.java\nclass A {{ void work() {{}}\nvoid run(int a) {{\nif (a > 1\n&& a < 5) {{\n{0}"
            "}} else {{\n{0}work();\n}}\n}}}}\n",
            ["if (a > 1\n&& a < 5) {", "} else {"],
        ),
        (
            "a.go\npackage a\nfunc work() {{}}\nfunc run(a int) {{\nswitch a {{\ncase 1:\n{0}"
            "default:\n{0}work()\n}}\n}}\n",
            ["switch a {", "case 1:", "default:"],
        ),
    ],
    ids=["python", "java", "go"],
)
def test_a_call_keeps_its_conditions_however_the_code_is_indented(packs, source, heads):
    pack = packs("#- " + source.format("        other();\n" * 60))("work")
    caller = pack.items[1]
    assert caller.metadata.truncated and all(head in caller.content for head in heads)


def entity(name, base, fields):
    declared = "".join(f"  @NotBlank\n  private String {field};\n" for field in fields)
    getters = "".join(f"  public String get{f}() {{\n    return {f};\n  }}\n" for f in fields)
    work = "  public void renew() {\n    System.gc();\n  }\n"
    return f"#- {name}.java\nclass {name} extends {base} {{\n{declared}{getters}{work}}}\n"


def test_a_class_shows_its_fields_those_it_inherits_and_the_methods_that_work(packs):
    pack = packs(
        entity("Person", "Object", ["name"])
        + entity("Owner", "Person", [f"f{n}" for n in range(8)])
        + "#- Form.java\nclass Form { void submit(Owner owner) { save(owner); } }\n"
    )("submit")
    owner = item(pack, "Owner").content
    assert owner.count("@NotBlank") == 8 and "renew()" in owner and "getf" not in owner
    assert "@NotBlank\n  private String name;" in item(pack, "Person").content


def test_of_many_fields_those_read_through_a_getter_are_shown(packs):
    pack = packs(
        entity("Owner", "Object", [f"f{n}" for n in range(20)])
        + "#- Form.java\nclass Form { String show(Owner owner) { return owner.getf7(); } }\n"
    )("show")
    owner = item(pack, "Owner").content
    assert "@NotBlank\n  private String f7;" in owner and owner.count("String") == 1


def test_a_long_constructor_shows_how_the_fields_that_are_read_were_set(packs):
    sets = "".join(f"        self.f{n} = {n}\n" for n in range(40))
    source = f"class A:\n    def __init__(self):\n{sets}    def f(self):\n        return self.f20\n"
    shown = item(packs(f"#- a.py\n{source}")("A.f"), "A").content
    assert "self.f20 = 20" in shown and "self.f30" not in shown


def test_the_work_behind_a_thin_wrapper_is_shown(packs):
    pack = packs(
        "#- a.py\ndef main():\n    return stats()\ndef stats():\n    return query(1)\n"
        "def query(n):\n    return 'select 1'\n"
    )("main")
    assert "select 1" in section(pack, "Related") and names(pack, "uses") == ["stats"]


def test_one_line_items_are_rows_under_their_file(packs):
    pack = packs("#- a.py\nLOW = 1\nHIGH = 2\ndef f():\n    return LOW, HIGH\n")("f")
    assert section(pack, "What it uses") == "\n- `a.py`\n  - 1: `LOW = 1`\n  - 2: `HIGH = 2`\n"


def test_of_tests_that_are_much_alike_one_is_shown(packs):
    steps = "    cart = make_cart(items, owner)\n    cart.add(item, count=2)\n"
    alike = "".join(f"def test_{n}():\n{steps}    assert work(cart) == {n}\n" for n in range(3))
    pack = packs(
        "#- a.py\ndef work(cart):\n    pass\n#- test_a.py\nfrom a import work\n"
        f"{alike}def test_refusal():\n    with raises(TypeError):\n        work()\n"
    )("work")
    assert names(pack, "test") == ["test_0", "test_refusal", "test_1", "test_2"]
    assert pack.text.count("make_cart") == 1 and "much like `test_0`" in pack.text


def test_calls_by_name_are_counted_and_marked_as_guesses(packs):
    ask = packs(
        "#- a.py\nclass Cart:\n    def settle(self):\n        pass\n"
        "    def unused(self):\n        self.unused()\n"
        "#- b.py\ndef pay(thing):\n    thing.settle()\n    thing.settle()\n"
    )
    pack = ask("settle")
    guess = item(pack, "pay")
    assert (guess.role, guess.metadata.link) == ("related", "name")
    assert "a guess by name" in section(pack, "Callers") and "No caller" not in pack.text
    assert "0 resolved, and 2 by name alone" in pack.text
    assert "References to it: 1, none shown here" in ask("unused").text


def test_many_calls_of_an_everyday_name_are_counted_but_not_quoted(packs):
    users = "".join(f"def use{n}(options):\n    options.get({n})\n" for n in range(12))
    pack = packs(f"#- a.py\nclass View:\n    def get(self, key): ...\n#- b.py\n{users}")("View.get")
    assert "options.get(" not in pack.text and "12 by name alone" in pack.text


def test_full_mode_shows_every_caller(packs):
    callers = "".join(f"def c{n}():\n    work()\n" for n in range(60))
    ask = packs(f"#- a.py\ndef work():\n    pass\n{callers}")
    assert len(names(ask("work", context_mode="full"), "caller")) == 60
    assert "60 resolved, and none by name" in ask("work").text


@pytest.mark.parametrize(("count", "role"), [(3, "uses"), (4, "related")])
def test_a_call_that_may_mean_many_methods_asserts_none_of_them(packs, count, role):
    kinds = [f"C{n}" for n in range(count)]
    classes = "".join(f"class {kind}:\n    def go(self): ...\n" for kind in kinds)
    pack = packs(f"#- a.py\n{classes}def f(x: {' | '.join(kinds)}):\n    x.go()\n")("f")
    assert [found.role for found in pack.items if found.metadata.name == "go"] == [role] * count
