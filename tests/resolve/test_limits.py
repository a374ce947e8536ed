"""Each bound of the resolver, from just past it: the answer is whole, or says that it is not."""

import random
from threading import Event

import pytest

from ctxd.errors import Cancelled
from ctxd.resolve import Resolver
from ctxd.resolve.core import inference, memo, values

DOOR = "#- door.py\nclass Door:\n    def clo$0se(self): ...\n    def swing(self): return self\n"


def links(resolver, focus):
    return [reference.link for reference in resolver.references(focus)], resolver.stops


def relays(count):
    steps = [f"def f{n}(x): f{n - 1}(x)" for n in range(1, count)]
    rows = ["from door import Door", "def f0(x): x.close()", *steps, f"f{count - 1}(Door())"]
    return DOOR + "#- a.py\n" + "\n".join(rows)


def test_a_type_is_followed_through_so_many_calls(ask):
    assert ask(relays(memo.MOST_HOPS), links) == (["direct"], [])


def test_past_that_the_call_is_listed_by_name(ask):
    assert ask(relays(memo.MOST_HOPS + 1), links) == (["name"], [])


def test_a_caller_past_the_nearest_files_leaves_the_call_listed_by_name(ask, tree):
    for number in range(inference.MOST_FILES):
        tree.write(f"m{number}.py", "from a import shut\nshut(1)\n")
    tree.write("z/far.py", "from a import shut\nfrom door import Door\nshut(Door())\n")
    assert ask(DOOR + "#- a.py\ndef shut(x): x.close()\n", links) == (["name"], [])


def test_a_caller_past_the_first_sites_leaves_the_call_listed_by_name(ask):
    calls = "shut('text')\n" * inference.MOST_SITES
    source = f"#- a.py\nfrom door import Door\ndef shut(x): x.close()\n{calls}shut(Door())\n"
    assert ask(DOOR + source, links) == (["name"], [])


@pytest.mark.parametrize(("others", "link"), [(-1, "direct"), (1, "name")])
def test_a_wide_union_drops_no_reference(ask, others, link):
    names = [f"C{n}" for n in range(values.WIDEST_UNION + others)]
    classes = "".join(f"class {name}:\n    def close(self): ...\n" for name in names)
    use = f"def shut(x: Union[{', '.join(names)}, Door]): x.close()\n"
    assert ask(f"{DOOR}#- a.py\nfrom door import Door\n{classes}{use}", links) == ([link], [])


def test_a_chain_too_deep_for_the_stack_is_still_followed(ask):
    chain = "Door()" + ".swing()" * memo.DEEPEST * 2
    source = f"#- a.py\nfrom door import Door\ndef shut(): {chain}.close()\n"
    assert ask(DOOR + source, links) == (["direct"], [])


def test_a_chain_past_all_bounds_says_so(ask):
    count = memo.DEEPEST * (memo.MOST_RESTARTS + 1)
    steps = "".join(f"d{n + 1} = d{n}\n" for n in range(count))
    source = f"#- a.py\nfrom door import Door\nd0 = Door()\n{steps}d{count}.close()\n"
    found, stops = ask(DOOR + source, links)
    assert found == ["name"]
    assert "too long a chain" in stops[0]


def test_a_thousand_base_classes(ask):
    heirs = "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(1000))
    source = f"#- a.py\nfrom door import Door as C0\n{heirs}def shut(): C1000().close()\n"
    assert ask(DOOR + source, links) == (["direct"], [])


def test_a_cancelled_search_stops(open_project):
    cancelled = Event()
    with open_project(relays(2)).index.snapshot(cancelled=cancelled) as snapshot:
        resolver = Resolver(snapshot)
        (close,) = resolver.find("Door.close")
        cancelled.set()
        with pytest.raises(Cancelled):
            resolver.references(close)


def tangle(rng):
    """Functions, fields and parameters whose types depend on each other in circles."""
    count = 6

    def value():
        n = rng.randrange(count)
        forms = [f"C{n}()", f"f{n}(x)", f"f{n}(C{n}())", f"f{n}(x).next", f"f{n}(x).step(x)", "x"]
        return rng.choice(forms)

    rows = []
    for n in range(count):
        rows += [
            f"class C{n}:",
            f"    def __init__(self, x=None): self.next = {value()} or {value()}",
            f"    def step(self, x): return self.next or {value()}",
            f"def f{n}(x): return {value()} or {value()}",
            f"def use{n}(x): ({value()}).step({value()}).step(x)",
        ]
    return "\n".join(rows)


@pytest.mark.parametrize("seed", range(6))
def test_answers_do_not_depend_on_the_order_of_asking(open_project, seed):
    rng = random.Random(seed)
    source = tangle(rng)
    lines = list(range(1, source.count("\n") + 2))

    def uses(resolver, line):
        return [use.definition.key for use in resolver.uses(resolver.enclosing("a.py", line)[-1])]

    with open_project(f"#- a.py\n{source}").snapshot() as snapshot:
        alone = {line: uses(Resolver(snapshot), line) for line in lines}
        assert any("step" in key for keys in alone.values() for key in keys)
        for _ in range(3):
            rng.shuffle(lines)
            shared = Resolver(snapshot)
            assert {line: uses(shared, line) for line in lines} == alone


def test_a_property_may_return_itself(ask):
    source = """#- a.py
class Room:
    outer: "Room"
    @property
    def exit(self): return self.outer.exit
Room().exit.close()
"""
    assert ask(DOOR + source, links) == (["name"], [])
