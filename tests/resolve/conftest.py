import pytest

from ctxd.resolve import Resolver


def place(definition):
    return f"{definition.path}:{definition.symbol.qualified_name}"


def callers(resolver, focus):
    """The surest resolved reference in each other definition, by that one's place."""
    found = {}
    for reference in sorted(resolver.references(focus), key=lambda r: r.link != "direct"):
        holder = resolver.holder(reference)
        if reference.how != "import" and reference.link != "name" and holder is not focus:
            found.setdefault(place(holder) if holder else reference.path, reference)
    return found


@pytest.fixture
def ask(open_project, tree):
    """`ask(files, question)` puts a question to the resolver about the function at the cursor."""

    def ask_(files, question):
        with open_project(files).index.snapshot() as snapshot:
            resolver = Resolver(snapshot)
            focus = resolver.enclosing(tree.cursor.path, tree.cursor.line)[-1]
            return question(resolver, focus)

    return ask_


@pytest.fixture
def check_uses(ask):
    """Asserts all that the function uses, but for fields, as "path:Owner.name"."""

    def check(files, expect):
        uses = ask(files, Resolver.uses)
        assert {place(use.definition) for use in uses if use.how != "member"} == set(expect.split())

    return check


@pytest.fixture
def check_callers(ask):
    def check(files, expect, through_base=""):
        found = ask(files, callers)
        assert {name for name, r in found.items() if r.link == "direct"} == set(expect.split())
        assert {name for name, r in found.items() if r.link != "direct"} == set(
            through_base.split()
        )

    return check


@pytest.fixture
def check_references(ask):
    """Asserts every reference but imports, as "path:line", and a "?" if it is only by name."""

    def check(files, expect):
        found = [r for r in ask(files, Resolver.references) if r.how != "import"]
        shown = [f"{r.path}:{r.line}{'?' * (r.link == 'name')}" for r in found]
        assert sorted(shown) == sorted(expect.split())

    return check
