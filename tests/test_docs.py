"""The reference pages cover what exists, and their example runs."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from ctxd.cli.commands import MODULE_OF
from ctxd.daemon import methods
from tests.support.projects import SHOP

DOCS = Path(__file__).parents[1] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", MODULE_OF)
def test_every_command_is_documented(name):
    assert re.search(rf"^\| `{name}[ `]", page("cli.md"), re.MULTILINE)


def test_every_method_is_documented():
    methods.find_method("ctxd/none-so-that-all-are-loaded")
    reference = page("json-rpc.md") + page("json-rpc-explain.md")
    assert "ctxd/context" in methods._methods
    public = [name for name in methods._methods if not name.startswith("ctxd/editor/")]
    assert [name for name in public if f"`{name}`" not in reference] == []


def test_the_small_client_runs(tree, tmp_path):
    client = tmp_path / "client.py"
    client.write_text(re.search(r"```python\n(.*?)```", page("json-rpc.md"), re.DOTALL)[1])
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    printed = subprocess.check_output(
        [sys.executable, client, "cart.py", "4"],
        cwd=tree.add(SHOP).root,
        env=os.environ | {"PATH": path},
        text=True,
    )
    assert printed.splitlines() == ["focus cart.py:3 total", "uses tax.py:1 rate"]
