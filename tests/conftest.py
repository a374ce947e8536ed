"""Every test gets a CTXD_HOME of its own, and leaves no daemon behind."""

from contextlib import ExitStack

import pytest

from ctxd.client.launch import stop_daemon_at
from tests.support import Cli, LspClient, Tree


@pytest.fixture(autouse=True)
def ctxd_home(tmp_path_factory, monkeypatch):
    """The user's settings go in `ctxd_home / "config.toml"`."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CTXD_HOME", str(home))
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT"):
        monkeypatch.delenv(variable, raising=False)  # the tests' own packages are no project's
    for variable in ("GOROOT", "GOPATH", "GOMODCACHE", "CARGO_HOME", "JAVA_HOME", "GEM_HOME"):
        monkeypatch.delenv(variable, raising=False)
    yield home
    for endpoint in home.rglob("daemon.json"):
        stop_daemon_at(endpoint.parent)


@pytest.fixture
def tree(tmp_path):
    """An empty project; fill it with `tree.add(files)`."""
    root = tmp_path.resolve() / "project"
    root.mkdir()
    return Tree(root)


@pytest.fixture
def open_project(tree):
    """`open_project(files)`: the engine on `tree`, in this process and fully indexed."""
    from ctxd.project import Project

    with ExitStack() as opened:

        def open_(files=""):
            project = opened.enter_context(Project(tree.add(files).root))
            project.wait_until_current()
            return project

        yield open_


@pytest.fixture
def lsp(tree):
    """`lsp(capabilities)`: one more editor on `tree`, initialized."""
    with ExitStack() as opened:
        yield lambda *args, **options: opened.enter_context(LspClient(tree.root, *args, **options))


@pytest.fixture
def cli(tree):
    """`cli("status")` runs a command in `tree`; `cli.json("status")` gives its result."""
    return Cli(tree.root)
