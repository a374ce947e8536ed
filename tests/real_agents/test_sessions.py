"""Claude Code, Codex and Gemini CLI themselves, after `ctxd setup`. Run them with `.ci/agents`."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from mcp import Client, StdioServerParameters

from ctxd.agent.instructions import ADVICE
from tests.real_agents.clients import claude, codex, gemini
from tests.real_agents.mock_model import mock_model
from tests.support import Tree
from tests.support.git import Git
from tests.support.projects import SHOP

DECISION = "Prices are in cents"
LONG = "def long(x):\n" + "".join(f"    x += {n}  # step {n} of a long sum\n" for n in range(1100))
CALLS = [("context", {"target": "total"}), ("resume", {}), ("context", {"target": "long"})]


@pytest.fixture(autouse=True)
def no_network():
    up = [name for name, interface in psutil.net_if_stats().items() if interface.isup]
    if up != ["lo"]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the network of .ci/agents")


@pytest.fixture
def environment(ctxd_home):
    """No key of the user's, no ctxd on PATH, and ctxd's folders moved, which Codex must pass on."""
    own = Path(sys.executable).parent
    folders = [folder for folder in os.get_exec_path() if Path(folder) != own]
    moved = {f"XDG_{kind}_HOME": str(ctxd_home / kind) for kind in ("CONFIG", "DATA", "CACHE")}
    return {"HOME": str(ctxd_home), "PATH": os.pathsep.join(folders), "LANG": "C.UTF-8", **moved}


@pytest.mark.parametrize("client", [claude, codex, gemini])
def test_the_model_gets_the_hook_the_advice_and_whole_replies(client, environment, tmp_path):
    tree = Tree(tmp_path.resolve() / "Ada's shop").add(SHOP)
    tree.write("long.py", LONG)
    Git(tree.root).commit("Open the shop")

    def run(*command, **variables):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        env = environment | variables
        return subprocess.run(command, cwd=tree.root, env=env, check=True, **options).stdout

    ctxd = Path(sys.executable).with_name("ctxd")
    run(ctxd, "setup", client.__name__)
    run(ctxd, "remember", "--decision", DECISION)
    with mock_model(CALLS) as model:
        command, variables = client(tree.root, environment, model.url)
        assert run(*command, **variables).strip() == "done"

    assert DECISION in model.opening
    assert ADVICE in model.opening
    pack, digest, long_pack = model.results
    assert "return 0.2" in pack
    assert DECISION in digest
    whole = asyncio.run(reply_of(ctxd, tree.root, environment, *CALLS[-1]))
    assert len(whole) > 4000
    assert whole.strip() in long_pack


async def reply_of(ctxd, root, environment, tool, arguments):
    server = StdioServerParameters(command=str(ctxd), args=["mcp"], cwd=root, env=environment)
    async with Client(server) as client:
        return (await client.call_tool(tool, arguments)).content[0].text
