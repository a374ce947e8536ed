"""With the official SDK's client, over a real pipe."""

import asyncio
import json
import os
import shlex
import subprocess
import sys
from contextlib import asynccontextmanager

import psutil
import pytest
from mcp import Client, StdioServerParameters

from tests.support import eventually
from tests.support.cli import CTXD
from tests.support.git import Git
from tests.support.processes import command_of

SHOP = """
#- cart.py
from tax import rate
def total(net):
    return net * (1 + rate())
#- tax.py
def rate():
    return 0.2
#- .gitignore
ignored.log
#- ignored.log
hidden
#- .env
hidden
"""
SPAWNS_A_CHILD = (
    "import subprocess, sys, time; "
    "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(200)']); "
    "open('draft', 'w').write(str(child.pid)); __import__('os').rename('draft', 'pid'); "
    "print('started', flush=True); time.sleep(200)"
)


class Agent:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, fails=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        (content,) = result.content
        assert result.is_error == fails, content.text
        assert result.structured_content is None
        return content.text

    async def tools(self):
        return {tool.name: tool for tool in (await self.client.list_tools()).tools}


@pytest.fixture
def anyio_backend():
    return "asyncio"


pytestmark = pytest.mark.anyio


@pytest.fixture
def connect(tree):
    @asynccontextmanager
    async def connect_(*options):
        env = os.environ | {"SHOP_DB": "a credential by no telling name"}
        server = StdioServerParameters(
            command=CTXD[0], args=[*CTXD[1:], "mcp", *options], cwd=tree.root, env=env
        )
        async with Client(server) as client:
            yield Agent(client)

    tree.add(SHOP)
    return connect_


def python(program):
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join([sys.executable, "-c", program])


def assert_child_ends(root):
    def has_ended():
        try:
            return psutil.Process(int((root / "pid").read_text())).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(has_ended)


async def test_the_handshake_needs_no_daemon_and_nothing_runs_by_default(connect, ctxd_home):
    async with connect() as agent:
        tools = await agent.tools()
        assert not list(ctxd_home.rglob("daemon.json"))
        await agent("run", fails=True, command="echo hi")
    assert {name: tool.annotations.read_only_hint for name, tool in tools.items()} == {
        "context": True,
        "refs": True,
        "path": True,
        "impact": True,
        "search": True,
        "capture": False,
        "query": True,
        "remember": False,
        "resume": True,
    }
    sent = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()]
    assert len(json.dumps(sent, separators=(",", ":"))) <= 5120


async def test_the_questions_around_a_function(connect, tree):
    tree.write("till.py", "from cart import total\nclass Till:\n    def ring(self): total(1)\n")
    Git(tree.root).commit("Open the shop")
    tree.write("tax.py", "def rate(region):\n    return 0.2\n")
    async with connect() as agent:
        assert "## Parts" in await agent("context")
        outline = await agent("context", target="tax.py")
        assert "`def rate(region)`" in outline and "return 0.2" not in outline
        assert "`cart.py:3` in `total`" in await agent("context", mode="review")
        trace = 'File "/srv/cart.py", line 3, in total'
        assert (await agent("context", trace=trace)).startswith("# `total`")
        assert "No frame" in await agent("context", target="total", trace="it broke")
        narrowed = await agent("context", target="total", paths=["*.rb"], depth="brief")
        assert "Till" not in narrowed and "matches no indexed file" in narrowed
        assert "till.py:3" in await agent("path", start="Till.ring", to="rate")
        assert "Till.ring" in await agent("impact")
        assert "till.py:3 Till.ring 2 direct" in await agent("impact", target="rate", all=True)
        assert "2 more are outside" in await agent("refs", target="rate", paths=["till.py"])
        assert "till.py:3 Till.ring" in await agent("search", query="ring")
        assert "It takes query," in await agent("search", fails=True, query="rate", path="a")
        assert "ctxd search" not in await agent("context", fails=True, target="zzzzzz")


async def test_context_and_search_and_then_resume_in_a_new_session(connect):
    async with connect() as agent:
        assert "return 0.2" in await agent("context", target="total")
        assert "def total" in await agent(
            "context", target="total", mode="test", context_mode="full"
        )
        assert "review" in await agent("context", fails=True, target="total", mode="poetry")
        assert "nowhere" in await agent("context", fails=True, target="nowhere")
        assert "3:return net * (1 + rate())" in await agent("refs", target="rate")
        assert "tax.py:1 rate" in await agent("search", query="rate", paths=["tax.*"])
        assert "2:     return 0.2" in await agent("search", query=r"0\.\d", exact="regex")
        assert "*.rb" in await agent("search", query="rate", paths=["*.rb"])
        await agent("remember", text="VAT is flat", kind="decision")
    async with connect() as agent:
        digest = await agent("resume")
    assert "VAT is flat" in digest
    assert "cart.py:2 total" in digest


async def test_a_reply_is_no_longer_than_clients_pass_on(connect, tree):
    tree.write("long.py", "def long(x):\n" + "    x = long(x) + 1000\n" * 2000)
    async with connect() as agent:
        for tool in ("context", "refs"):
            assert len(await agent(tool, target="long")) <= 10_000


async def test_capture_reads_only_the_projects_scope(connect, tree):
    (tree.root / "big.csv").write_text("n,square\n" + "".join(f"{n},{n * n}\n" for n in range(999)))
    (tree.root.parent / "outside.txt").write_text("hidden")
    refused = ["../outside.txt", str(tree.root.parent / "outside.txt"), ".env", "ignored.log", "."]
    if sys.platform != "win32":
        (tree.root / "link.txt").symlink_to("../outside.txt")
        (tree.root / "up").symlink_to("..")
        os.mkfifo(tree.root / "pipe")
        refused += ["link.txt", "up/outside.txt", "pipe"]
    async with connect() as agent:
        assert (await agent("capture", path="big.csv")).startswith("[c1] big.csv")
        assert "\n998\n" in await agent("query", capture="c1", sql="SELECT max(n) FROM records")
        assert "30,900" in await agent("search", capture="c1", query="900")
        assert await agent("capture", path="tax.py") == "def rate():\n    return 0.2\n[c2]"
        for path in refused:
            assert "out of scope" in await agent("capture", fails=True, path=path)


async def test_a_run_has_no_credentials_and_no_input_and_its_output_is_capped(connect):
    async with connect("--allow-run") as agent:
        assert (await agent.tools())["run"].annotations.destructive_hint
        program = "import os, sys; print('SHOP_DB' in os.environ, len(sys.stdin.read())); exit(4)"
        assert (await agent("run", command=python(program))).split() == [
            "False",
            "0",
            "[c1,",
            "exit",
            "4]",
        ]
        flood = await agent("run", command=python("while True: print('.' * 99999)"))
        assert "stopped at the output cap" in flood
        counted = await agent("script", path="tax.py", program="print(len(open(0).readlines()))")
        assert counted.startswith("2\n# From")
        await agent("script", fails=True, path=".env", program="print(open(0).read())")


async def test_the_time_limit_ends_the_whole_group(connect, tree):
    async with connect("--allow-run") as agent:
        reply = await agent("run", command=python(SPAWNS_A_CHILD), timeout=3)
        assert reply.split()[0] == "started"
        assert "stopped at the time limit" in reply
        assert_child_ends(tree.root)


@pytest.mark.parametrize("ending", ["cancel", "terminate"])
async def test_a_run_does_not_outlive_its_request_or_its_server(connect, tree, ending):
    async with connect("--allow-run") as agent:
        call = asyncio.create_task(agent("run", command=python(SPAWNS_A_CHILD)))
        await asyncio.to_thread(eventually, (tree.root / "pid").exists)
        if ending == "cancel":
            call.cancel()
        else:
            (server,) = (p for p in psutil.Process().children() if "--allow-run" in command_of(p))
            server.terminate()
        await asyncio.gather(call, return_exceptions=True)
        await asyncio.to_thread(assert_child_ends, tree.root)
