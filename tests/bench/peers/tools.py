"""The two tools behind one interface, each driven as its users drive it, with default settings."""

import compileall
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import ctxd
from ctxd import paths
from ctxd.client import stop_daemon
from ctxd.wire.endpoint import Endpoint
from tests.bench import corpora
from tests.bench.startup import CTXD
from tests.support import LspClient, Tree

CODEGRAPH_VERSION = "1.6.1"
CODEGRAPH_SETTINGS = {
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DAEMON": "1",
    "CODEGRAPH_MCP_TOOLS": "explore,search",
}
HITS = 5


@contextmanager
def scratch():
    """A folder for copies, which also holds all that ctxd stores meanwhile."""
    # pip compiles what it installs. A checkout's dependencies get there on their first use.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(Path(ctxd.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory(prefix="ctxd-bench-") as name:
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

    def run(self, *words):
        done = subprocess.run(
            [self.program, *words], cwd=self.root, env=self.env, input=b"", capture_output=True
        )
        if done.returncode:
            raise SystemExit(f"{self.name} {words[0]} failed:\n{done.stderr.decode()}")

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
        super().run(*words, "--root", self.root)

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

    def session(self):
        return CodegraphSession(self)

    def daemon_pid(self):
        return None

    def stop(self):
        """Its server ends with its session."""


class CodegraphSession:
    """MCP by hand, so that no client library's time is counted against codegraph."""

    def __init__(self, tool):
        self._ids = itertools.count(1)
        self._server = subprocess.Popen(
            [tool.program, "serve", "--mcp"],
            cwd=tool.root,
            env=tool.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        client = {"name": "bench", "version": "1"}
        self._request(
            "initialize", protocolVersion="2024-11-05", capabilities={}, clientInfo=client
        )
        self._send(method="notifications/initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.communicate(timeout=60)

    def settle(self):
        """Its first answer waits until the index has caught up with the disk."""
        self.look_up("main")

    def pack(self, function):
        self._call("explore", query=function.qualified_name)

    def search(self, words):
        """`explore` is the tool that it offers for a question in words."""
        self._call("explore", query=words)

    def look_up(self, words):
        return self._call("search", query=words, limit=HITS)

    def search_in(self, folder, words):
        self.look_up(f"{words} path:{folder}")

    def finds(self, name):
        return f"**{name}**" in self.look_up(name)

    def _call(self, tool, **arguments):
        result = self._request("tools/call", name=f"codegraph_{tool}", arguments=arguments)
        assert not result.get("isError"), result
        return result["content"][0]["text"]

    def _request(self, method, **params):
        number = next(self._ids)
        self._send(id=number, method=method, params=params)
        for message in map(json.loads, self._server.stdout):
            if message.get("id") == number and "method" not in message:
                assert "result" in message, message
                return message["result"]
        raise SystemExit("codegraph's server ended before it answered.")

    def _send(self, **message):
        self._server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._server.stdin.flush()


def _install_codegraph():
    home = corpora.CACHE / f"codegraph-{CODEGRAPH_VERSION}"
    programs = home / "node_modules" / ".bin"
    if not programs.exists():
        package = f"@colbymchenry/codegraph@{CODEGRAPH_VERSION}"
        install = [shutil.which("npm") or "npm", "install", "--silent", "--ignore-scripts"]
        subprocess.run([*install, "--prefix", home, package], check=True, stdout=sys.stderr)
    return shutil.which("codegraph", path=programs)
