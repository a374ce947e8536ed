"""One window for all the tests of a module, since VS Code takes far longer to start than they do.

Each test begins with the committed project, no model and only shop/cart.py open.
"""

import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ctxd.client.launch import stop_daemon_at
from tests.editors.shop import SHOP
from tests.editors.vscode import Window, launch
from tests.explain.mock_model import MockModel
from tests.support import Tree
from tests.support.git import Git

MORE = """
    #- shop/web.py
    from flask import Flask

    from shop.api import checkout

    app = Flask(__name__)


    @app.post("/pay")
    def pay():
        return checkout(None)
    #- shop/till.py
    from money import rounded


    class Till:
        def ring_up_the_whole_basket(self, amount):
            return rounded(amount)


    def serve_the_next_customer(anything):
        return anything.ring_up_the_whole_basket(1)
    #- .gitignore
    .venv
"""
INSTALLED = """
    #- .venv/pyvenv.cfg
    version = 3.12.0
    #- .venv/lib/python3.12/site-packages/money/__init__.py
    def rounded(amount):
        return round(amount, 2)
"""
TRACE = """Traceback (most recent call last):
  File "shop/tax.py", line 6, in rate
KeyError: 'fr'"""
KEEP_ARGUMENTS = "import sys, pathlib; pathlib.Path('ran.txt').write_text(*sys.argv[1:])"
SETTINGS = {
    "ctxd.testCommands": {"pytest": [sys.executable, "-c", KEEP_ARGUMENTS]},
    "git.enabled": True,
    "terminal.integrated.gpuAcceleration": "off",
}


class Shared(NamedTuple):
    window: Window
    tree: Tree
    home: Path
    proxy: MockModel  # stands in for every server off this machine


@contextmanager
def share(extensions, folder):
    home, tree = folder / "home", Tree(folder.resolve() / "project")
    home.mkdir()
    tree.add(SHOP).add(MORE).write("trace.txt", f"{TRACE}\n")
    git = Git(tree.root)
    git("init", "--initial-branch", "main")
    git.commit("Charge VAT")
    tree.add(INSTALLED)
    try:
        with MockModel() as proxy:
            env = {"CTXD_HOME": str(home), "VIRTUAL_ENV": "", "CONDA_PREFIX": ""}
            env |= {"http_proxy": proxy.url.removesuffix("/v1"), "no_proxy": "127.0.0.1"}
            cart = tree.root / "shop/cart.py"
            with launch(extensions, tree.root, cart, settings=SETTINGS, env=env) as window:
                window.expect_ready()
                yield Shared(window, tree, home, proxy)
    finally:
        for endpoint in home.rglob("daemon.json"):
            stop_daemon_at(endpoint.parent)


def start_over(shared):
    shared.window.close_everything()
    git = Git(shared.tree.root)
    git("checkout", "--force", "main")
    git("clean", "-d", "--force")
    (shared.home / "config.toml").unlink(missing_ok=True)
    shared.window.open("shop/cart.py:1")
    return shared.window
