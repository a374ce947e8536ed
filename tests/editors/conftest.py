import shutil
import subprocess
from pathlib import Path

import pytest

from tests.editors.shared_window import share, start_over
from tests.editors.tools import ROOT, program, require
from tests.editors.vscode import code_server
from tests.support import Cli

EXTENSION = ROOT / "vscode-extension"


@pytest.fixture(scope="session")
def extensions(tmp_path_factory):
    """A folder with the .vsix installed as a user would, beside a scripted chat model."""
    folder = tmp_path_factory.mktemp("vscode")
    command, environment = code_server(folder, folder / "extensions")
    program("chromium")
    vsce = require(shutil.which("vsce", path=EXTENSION / "node_modules/.bin"), "vsce")
    subprocess.run(["npm", "run", "package"], cwd=EXTENSION, check=True)
    lenient = ["--no-dependencies", "--allow-missing-repository", "--skip-license"]
    package = [vsce, "package", *lenient, "--out", folder / "model.vsix"]
    subprocess.run(package, cwd=Path(__file__).parent / "chat_model", check=True)
    for vsix in EXTENSION / "ctxd.vsix", folder / "model.vsix":
        subprocess.run([*command, "--install-extension", vsix], env=environment, check=True)
    return folder / "extensions"


@pytest.fixture(scope="module")
def shared(extensions, tmp_path_factory):
    with share(extensions, tmp_path_factory.mktemp("shared")) as opened:
        yield opened


@pytest.fixture
def window(shared):
    return start_over(shared)


@pytest.fixture
def shop(shared, window):
    """The files that `window` is open on."""
    return shared.tree


@pytest.fixture
def shop_cli(shared, shop, ctxd_home, monkeypatch):
    """Runs commands on the daemon of `window`."""
    monkeypatch.setenv("CTXD_HOME", str(shared.home))
    return Cli(shop.root)
