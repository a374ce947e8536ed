"""A search for references lists all that it cannot rule out, and nothing that it can."""

import pytest

from ctxd.resolve import Resolver


@pytest.fixture
def check_references(ask):
    """Asserts each reference as "holder:link"."""

    def check(files, expect):
        def describe(resolver, focus):
            found = [r for r in resolver.references(focus) if r.how != "import"]
            return [f"{resolver.holder(r).symbol.name}:{r.link}" for r in found]

        assert sorted(ask(files, describe)) == sorted(expect.split())

    return check


def test_what_cannot_be_resolved_is_listed_by_name(check_references):
    check_references(
        """
        #- a.py
        from typing import Any
        import orm, json
        class Job(orm.Model):
            def lo$0ad(self): ...
        class Door:
            def load(self): ...
        def resolved(job: Job): job.load()
        def other(door: Door): door.load()
        def module(): json.load()
        def builtin(text: str): text.load()
        def untyped(thing): thing.load()
        def anything(thing: Any): thing.load()
        def through_library(): Job.objects.get().load()
        def in_part(thing, door: Door): (thing or door).load()
        """,
        "resolved:direct untyped:name anything:name through_library:name in_part:name",
    )


def test_an_inferred_type_rules_nothing_out(check_references):
    check_references(
        """
        #- a.py
        class Ledger:
            def clo$0se(self): ...
        class Door:
            def close(self): ...
        def shut(thing): thing.close()
        def main(): shut(Door())
        """,
        "shut:name",
    )


def test_a_call_may_be_dispatched_to_a_subclass_or_a_mixin(check_references):
    check_references(
        """
        #- a.py
        class View:
            def get(self): self.queryset()
            def queryset(self): ...
        class Sibling(View):
            def post(self): self.queryset()
        class Owned:
            def query$0set(self): ...
        class Orders(Owned, View): ...
        """,
        "get:dispatch",
    )


def test_a_mixin_has_the_members_of_what_it_is_mixed_into(check_references):
    check_references(
        """
        #- a.py
        class View:
            def seria$0lizer(self): ...
        class Creates:
            def create(self): self.serializer()
        class Orders(Creates, View): ...
        """,
        "create:direct",
    )


def test_a_variable_of_the_same_name_may_hold_it(check_references):
    check_references(
        """
        #- a.py
        def hand$0ler(): ...
        def run(settings):
            handler = settings.HANDLER
            handler()
        """,
        "run:name",
    )


def test_a_protocol_may_stand_for_it(check_references):
    check_references(
        """
        #- a.py
        from typing import Protocol
        class Closes(Protocol):
            def close(self): ...
        class Door:
            def clo$0se(self): ...
        def shut(thing: Closes): thing.close()
        """,
        "shut:name",
    )


def test_references_have_their_columns_and_what_they_do(ask):
    found = ask(
        """
        #- tax.py
        def ra$0te(): ...
        #- cart.py
        from tax import rate as vat
        def total(): return "é", vat(), vat
        """,
        Resolver.references,
    )
    assert [(r.line, r.column, r.how) for r in found] == [
        (1, 16, "import"),
        (2, 26, "call"),
        (2, 33, "value"),
    ]


def test_a_key_outlives_an_edit_above(open_project, tree):
    source = "class A:\n    def f(self): ...\n    def f(self): return 2\n"
    project = open_project(f"#- a.py\n{source}")
    with project.snapshot() as snapshot:
        key = Resolver(snapshot).enclosing("a.py", 3)[-1].key
    tree.write("a.py", f"def f(): ...\n\n{source}")
    with project.snapshot() as snapshot:
        assert Resolver(snapshot).definition(key).symbol.line == 5
    tree.write("a.py", "class A: ...\n")
    with project.snapshot() as snapshot:
        assert Resolver(snapshot).definition(key) is None
