import pytest

from ctxd import graph


def name_of(resolver, key):
    """As "Owner.name" of a definition, or "path:line" of some lines or of a whole file."""
    found = resolver.definition(key)
    is_named = found.index >= 0
    return found.symbol.qualified_name if is_named else f"{found.path}:{found.symbol.line}"


@pytest.fixture
def check_entries(open_project):
    """Asserts all of a project's entry points, as lines of "label -> handler"."""

    def check(files, expect):
        with open_project(files).snapshot() as snapshot:
            resolver, entries = graph.resolver(snapshot), graph.application(snapshot).entries
            found = [f"{entry.label} -> {name_of(resolver, entry.handler)}" for entry in entries]
        assert sorted(found) == sorted(line.strip() for line in expect.strip().splitlines())

    return check


@pytest.fixture
def check_edges(open_project):
    """Asserts all edges of one kind, as "source>target"."""

    def check(files, kind, expect):
        with open_project(files).snapshot() as snapshot:
            resolver, edges = graph.resolver(snapshot), graph.application(snapshot).edges
            found = {
                f"{name_of(resolver, edge.source)}>{name_of(resolver, edge.target)}"
                for edge in edges
                if edge.kind == kind
            }
        assert found == set(expect.split())

    return check


@pytest.fixture
def check_calls(open_project, tree):
    """Asserts the functions that the one at the cursor uses, as "Owner.name"."""

    def check(files, expect):
        with open_project(files).snapshot() as snapshot:
            resolver = graph.resolver(snapshot)
            uses = resolver.uses(resolver.enclosing(tree.cursor.path, tree.cursor.line)[-1])
            found = {u.definition.symbol.qualified_name for u in uses if u.definition.is_callable}
        assert found == set(expect.split())

    return check
