"""Each agent as a user has it after trusting the project, but with a mock for its model.

Each function writes the agent's own settings, and gives the command and the variables for one
prompt. Telemetry and update checks are off, and the agent waits for ctxd however busy the machine.
"""

import json
import subprocess
from pathlib import Path

import tomlkit

from tests.editors.tools import ROOT, require


def claude(root, environment, url):
    trusted = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["ctxd"]}
    settings = {"hasCompletedOnboarding": True, "projects": {str(root): trusted}}
    _write(environment, ".claude.json", json.dumps(settings))
    return [_pinned("claude"), "--print", "Hello", "--allowedTools", "mcp__ctxd"], {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "mock",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
        "ENABLE_TOOL_SEARCH": "false",
        "MCP_CONNECTION_NONBLOCKING": "false",
        "MCP_CONNECT_TIMEOUT_MS": "200000",
        "MCP_TIMEOUT": "200000",
    }


def codex(root, environment, url):
    settings = {
        "model": "mock",
        "model_provider": "mock",
        "check_for_update_on_startup": False,
        "analytics": {"enabled": False},
        "feedback": {"enabled": False},
        "features": {"plugins": False},  # their catalogue is fetched at start-up
        "model_providers": {"mock": {"name": "mock", "base_url": f"{url}/v1"}},
        "projects": {str(root): {"trust_level": "trusted"}},
    }
    _write(environment, ".codex/config.toml", tomlkit.dumps(settings))
    hashes = {h["key"]: {"trusted_hash": h["currentHash"]} for h in _codex_hooks(root, environment)}
    _write(
        environment, ".codex/config.toml", tomlkit.dumps(settings | {"hooks": {"state": hashes}})
    )
    server = ("required=true", "startup_timeout_sec=200", "tool_timeout_sec=200")
    patience = [f"--config=mcp_servers.ctxd.{setting}" for setting in server]
    return [_pinned("codex"), "exec", "--sandbox", "workspace-write", *patience, "Hello"], {}


def gemini(root, environment, url):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    _write(environment, ".gemini/settings.json", json.dumps(settings))
    _write(environment, ".gemini/trustedFolders.json", json.dumps({str(root): "TRUST_FOLDER"}))
    options = ["--model", "gemini-2.5-flash", "--allowed-tools", "mcp_ctxd_*"]
    variables = {"GEMINI_API_KEY": "mock", "GOOGLE_GEMINI_BASE_URL": url}
    return [_pinned("gemini"), *options, "--prompt", "Hello"], variables


def _codex_hooks(root, environment):
    """Codex runs a hook only once its hash is trusted. Its /hooks screen lists them this way."""
    command = [_pinned("codex"), "app-server"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=root, env=environment, **pipes) as server:

        def ask(method, **params):
            message = {"id": method, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            return next(m for m in map(json.loads, server.stdout) if m.get("id") == method)

        ask("initialize", clientInfo={"name": "tests", "version": "1"})
        listed = ask("hooks/list", cwds=[str(root)])
        server.communicate()
    return listed["result"]["data"][0]["hooks"]


def _pinned(name):
    """Never the one on PATH, whose version may read other settings."""
    program = ROOT / ".tools" / name / "bin" / name
    require(program.exists(), name)
    return program


def _write(environment, path, text):
    file = Path(environment["HOME"], path)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
