import pytest

from ctxd.resolve import Resolver


def place(definition):
    return f"{definition.path}:{definition.symbol.qualified_name}"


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
        found = ask(files, Resolver.callers).found
        assert {place(c.definition) for c in found if not c.via} == set(expect.split())
        assert {place(c.definition) for c in found if c.via} == set(through_base.split())

    return check


@pytest.fixture
def check_references(ask):
    """Asserts every reference but imports, as "path:line", and a "?" if it is only by name."""

    def check(files, expect):
        found = [r for r in ask(files, Resolver.references) if r.how != "import"]
        shown = [f"{r.path}:{r.line}{'?' * (r.link == 'name')}" for r in found]
        assert sorted(shown) == sorted(expect.split())

    return check
