"""MCP by hand, so that no client library's time is counted against either tool."""

import itertools
import json
import subprocess


class McpClient:
    def __init__(self, command, folder, env=None, prefix=""):
        self._ids, self._prefix = itertools.count(1), prefix
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._server = subprocess.Popen(
            command, cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=nowhere
        )
        client = {"name": "bench", "version": "1"}
        self._request(
            "initialize", protocolVersion="2024-11-05", capabilities={}, clientInfo=client
        )
        self._send(method="notifications/initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._server.communicate(timeout=60)

    def call(self, tool, **arguments):
        result = self._request("tools/call", name=self._prefix + tool, arguments=arguments)
        assert not result.get("isError"), result
        return result["content"][0]["text"]

    def _request(self, method, **params):
        number = next(self._ids)
        self._send(id=number, method=method, params=params)
        for message in map(json.loads, self._server.stdout):
            if message.get("id") == number and "method" not in message:
                assert "result" in message, message
                return message["result"]
        raise SystemExit("The MCP server ended before it answered.")

    def _send(self, **message):
        self._server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._server.stdin.flush()
