"""Settings, as they change under a running engine."""

import threading

import pytest

from ctxd.errors import BadConfig, Cancelled
from ctxd.project import Project

FILES = "#- open.py\nx = 1\n#- private/closed.py\ny = 2\n"


def indexed(project):
    project.wait_until_current()
    return [path for path in project.index.files() if path.endswith(".py")]


def test_a_change_of_scope_takes_effect(tree, open_project):
    project = open_project(FILES)
    assert indexed(project) == ["open.py", "private/closed.py"]
    tree.write(".mcpconfig", 'exclude = ["private/"]')
    assert indexed(project) == ["open.py"]


@pytest.mark.parametrize(
    "broken", ['exclude = ["private/"', "exclud = []", "redact.patterns = ['(']"]
)
def test_broken_settings_leave_the_last_valid_ones_in_force(tree, open_project, broken):
    project = open_project(FILES + '#- .mcpconfig\nexclude = ["private/"]')
    tree.write(".mcpconfig", broken)
    assert indexed(project) == ["open.py"]
    assert project.settings_problem
    tree.write(".mcpconfig", "")
    assert indexed(project) == ["open.py", "private/closed.py"]
    assert project.settings_problem is None


def test_without_valid_settings_nothing_is_indexed_until_they_are_mended(tree):
    tree.add(FILES + '#- .mcpconfig\nexclude = ["private/"')
    with Project(tree.root) as project:
        with pytest.raises(BadConfig, match="not valid TOML"):
            project.snapshot()
        assert list(project.cache_dir.iterdir()) == []
        tree.write(".mcpconfig", 'exclude = ["private/"]')
        assert indexed(project) == ["open.py"]


def test_a_snapshot_tells_long_work_of_its_cancellation(open_project):
    cancelled = threading.Event()
    with open_project().snapshot(cancelled=cancelled) as snapshot:
        snapshot.check_cancelled()
        cancelled.set()
        with pytest.raises(Cancelled):
            snapshot.check_cancelled()
