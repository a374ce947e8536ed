"""Real Neovim, set up with the snippets that the docs give."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.editors.shop import SHOP
from tests.editors.tools import ROOT, program
from tests.support import eventually


def test_a_session_in_neovim(tree, tmp_path):
    nvim = program("nvim")
    tree.add(SHOP).write(".mcpconfig", "")
    manual = (ROOT / "docs/editors.md").read_text(encoding="utf-8")
    init = tmp_path / "init.lua"
    init.write_text("".join(re.findall(r"```lua\n(.*?)```", manual, re.DOTALL)), encoding="utf-8")
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    session = subprocess.run(
        [nvim, "--headless", "-n", "-u", init, "-l", Path(__file__).with_name("neovim.lua")],
        cwd=tree.root,
        env=os.environ | homes | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )

    assert session.returncode == 0, session.stderr
    seen = json.loads(session.stdout)
    assert "The VAT rate of a region." in seen["hover"]
    assert seen["actions"][0].startswith("ctxd: Explain label")
    assert seen["action"].startswith("# `label`")
    assert seen["followed"] == "tax.py:4"
    assert seen["lens"].startswith("# `total`")
    assert "# `total`" in seen["asked"]
    assert seen["asked_file"].endswith("test-total.md")
    assert sorted(seen["callers"]) == ["cart.py:6:31", "cart.py:7:43"]
    assert {"tax.py:4:5", "cart.py:6:31", "cart.py:7:43"} <= set(seen["references"])
    assert seen["symbols"][0] == "api.py:4:5"
    eventually(lambda: not Path(seen["file"]).exists())
