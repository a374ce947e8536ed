from contextlib import ExitStack

import pytest

from ctxd.index import store
from ctxd.workspace.watcher import Watcher
from tests.index.support import running


@pytest.fixture(autouse=True)
def one_edition(monkeypatch):
    """Saving a source file while the tests run must not look like an upgrade."""
    monkeypatch.setattr(store, "code_edition", list)


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def open_index(tree, cache):
    """`open_index(files, **project_settings)`: a current index of `tree`."""
    with ExitStack() as opened:

        def open_(files="", **project):
            index = opened.enter_context(running(tree.add(files).root, cache, **project))
            index.wait_until_current()
            return index

        yield open_


@pytest.fixture
def no_events(monkeypatch):
    """As on a mount that gives none."""
    monkeypatch.setattr(Watcher, "watch", lambda self, folder: None)
