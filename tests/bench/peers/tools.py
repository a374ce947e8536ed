"""The two tools behind one interface, each driven as its users drive it, with default settings."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import ctxd
from ctxd import paths
from ctxd.client import stop_daemon
from ctxd.wire.endpoint import Endpoint
from tests.bench import corpora
from tests.bench.peers.mcp import McpClient
from tests.bench.peers.workload import CALLER
from tests.bench.startup import CTXD
from tests.support import LspClient, Tree

CODEGRAPH_VERSION = "1.6.1"
CODEGRAPH_SETTINGS = {
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DAEMON": "1",
    "CODEGRAPH_MCP_TOOLS": "explore,search,callers,impact",
}
HITS = 5


@contextmanager
def scratch():
    """A folder for copies, which also holds all that ctxd stores meanwhile."""
    # pip compiles what it installs. A checkout's dependencies get there on their first use.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(Path(ctxd.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory(prefix="bench-", dir=corpora.CACHE) as name:
        folder = Path(name).resolve()
        os.environ["CTXD_HOME"] = str(folder / "home")
        yield folder


class Tool:
    """Leaving its `with` block ends whatever it left running."""

    def __init__(self, root):
        self.root = root

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def finish(self):
        """Wait for whatever it does in the background after indexing."""

    def run(self, *words):
        done = subprocess.run(
            [self.program, *words], cwd=self.root, env=self.env, input=b"", capture_output=True
        )
        if done.returncode:
            raise SystemExit(f"{self.name} {words[0]} failed:\n{done.stderr.decode()}")
        return done.stdout

    def forget(self):
        self.stop()
        shutil.rmtree(self.store, ignore_errors=True)

    def disk_bytes(self):
        return sum(file.stat().st_size for file in self.store.rglob("*") if file.is_file())


class Ctxd(Tool):
    name, program, env = "ctxd", CTXD, None

    def __init__(self, root):
        super().__init__(root)
        self.store = paths.cache_dir(root)

    def run(self, *words):
        return super().run(*words, "--root", self.root)

    def finish(self):
        self.run("index", "--graph")
        while not json.loads(self.run("status", "--json"))["historyRead"]:
            time.sleep(0.5)

    def survey(self, command, path):
        self.run(*{"impact": ["impact", "--tests"]}.get(command, [command]))

    def index(self):
        self.run("index")

    def command(self, name):
        self.run("search", name)

    def session(self):
        return CtxdSession(self.root)

    def daemon_pid(self):
        endpoint = Endpoint.read(self.store)
        return endpoint and endpoint.pid

    def stop(self):
        stop_daemon(self.root)


class CtxdSession(LspClient):
    _agent = None

    def connect_agent(self):
        if self._agent is None:
            self._agent = McpClient([CTXD, "mcp", "--root", self.root], self.root)
            self._agent.call("search", query="main")

    def close(self):
        if self._agent:
            self._agent.close()
        super().close()

    def pack_for_agent(self, function):
        self._agent.call("context", target=f"{function.path}:{function.line}")

    def references(self, function):
        self._agent.call("refs", target=f"{function.path}:{function.line}")

    def pack(self, function):
        pack = self.request("ctxd/context", Tree(self.root).at(function.path, function.line))
        assert any(item["role"] == "focus" for item in pack["items"]), function

    def search(self, words, **params):
        return self.request("ctxd/search", {"query": words, "limit": HITS, **params})["items"]

    look_up = search

    def search_in(self, folder, words):
        self.search(words, paths=[str(folder / "**")])

    def finds(self, name):
        return any(name in item["content"] for item in self.search(name))

    def finds_caller(self, name):
        return name + CALLER in str(self.request("ctxd/references", {"target": name}))

    def finds_affected(self, name):
        return name + CALLER in str(self.request("ctxd/impact", {"target": name}))


class Codegraph(Tool):
    name = "codegraph"

    def __init__(self, root):
        super().__init__(root)
        self.store = root / ".codegraph"
        self.program = _install_codegraph()
        self.env = os.environ | CODEGRAPH_SETTINGS

    def index(self):
        self.run("init", "--yes")

    def command(self, name):
        self.run("query", name)

    def survey(self, command, path):
        self.run("affected", path)

    def session(self):
        return CodegraphSession(self)

    def daemon_pid(self):
        return None

    def stop(self):
        """Its server ends with its session."""


class CodegraphSession(McpClient):
    def __init__(self, tool):
        super().__init__([tool.program, "serve", "--mcp"], tool.root, tool.env, "codegraph_")

    def connect_agent(self):
        """It is one already."""

    def settle(self):
        """Its first answer waits until the index has caught up with the disk."""
        self.look_up("main")

    def pack(self, function):
        self.call("explore", query=function.qualified_name)

    pack_for_agent = pack

    def references(self, function):
        self.call("callers", symbol=function.qualified_name)

    def search(self, words):
        """`explore` is the tool that it offers for a question in words."""
        self.call("explore", query=words)

    def look_up(self, words):
        return self.call("search", query=words, limit=HITS)

    def search_in(self, folder, words):
        self.look_up(f"{words} path:{folder}")

    def finds(self, name):
        return f"**{name}**" in self.look_up(name)

    def finds_caller(self, name):
        return name + CALLER in self.call("callers", symbol=name)

    def finds_affected(self, name):
        return name + CALLER in self.call("impact", symbol=name)


def _install_codegraph():
    home = corpora.CACHE / f"codegraph-{CODEGRAPH_VERSION}"
    programs = home / "node_modules" / ".bin"
    if not programs.exists():
        package = f"@colbymchenry/codegraph@{CODEGRAPH_VERSION}"
        install = [shutil.which("npm") or "npm", "install", "--silent", "--ignore-scripts"]
        subprocess.run([*install, "--prefix", home, package], check=True, stdout=sys.stderr)
    return shutil.which("codegraph", path=programs)
