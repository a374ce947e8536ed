"""Where each agent reads a project's MCP servers and hooks, and in what form.

Each gets one hook, at the start of a session. Claude Code and Codex run it again after compacting.
The others' compaction hooks cannot add to the context, so there is nothing to wire to them.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ctxd.agent.shells import WindowsShell
from ctxd.errors import BadRequest

Json = dict[str, Any]

# Codex passes on hardly a variable unless it is named. These decide where ctxd's files and the
# user's settings are, which libraries are read, and how a model is reached.
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_VARIABLES = (
    *("CTXD_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "GIT_CONFIG_GLOBAL"),
    *("VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT", "WORKON_HOME", "PYENV_ROOT"),
    *("JAVA_HOME", "GOPATH", "GOROOT", "GOMODCACHE", "CARGO_HOME", "PNPM_HOME"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", *_PROXIES, *map(str.lower, _PROXIES)),
)


def _grouped(command: str) -> Json:
    return {"hooks": [{"type": "command", "command": command}]}


def _session_start_reply(text: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}


class AgentClient(NamedTuple):
    servers_file: str
    servers_key: str
    hooks_file: str
    next_step: str
    instructions_file: str = "AGENTS.md"
    server_extras: Mapping[str, Any] = {}
    hooks_extras: Mapping[str, Any] = {}  # what the file must also hold
    hook_event: str = "SessionStart"
    hook: Callable[[str], Json] = _grouped
    hook_reply: Callable[[str], Json] = _session_start_reply
    windows_shell: WindowsShell = "powershell"  # which runs its hooks there


CLIENTS = {
    "claude": AgentClient(
        ".mcp.json",
        "mcpServers",
        ".claude/settings.local.json",
        "Start Claude Code here, and approve the server when it asks.",
        "CLAUDE.md",
        windows_shell="bash",
    ),
    "cursor": AgentClient(
        ".cursor/mcp.json",
        "mcpServers",
        ".cursor/hooks.json",
        "Reload Cursor, and enable the server in its MCP settings.",
        server_extras={"type": "stdio"},
        hooks_extras={"version": 1},
        hook_event="sessionStart",
        hook=lambda command: {"command": command},
        hook_reply=lambda text: {"additional_context": text},
    ),
    "codex": AgentClient(
        ".codex/config.toml",
        "mcp_servers",
        ".codex/hooks.json",
        "Start Codex here, and trust the project and the hook when it asks.",
        server_extras={"env_vars": _VARIABLES},
    ),
    "gemini": AgentClient(
        ".gemini/settings.json",
        "mcpServers",
        ".gemini/settings.json",
        "Start Gemini CLI here, and trust the folder when it asks.",
        "GEMINI.md",
    ),
    "vscode": AgentClient(
        ".vscode/mcp.json",
        "servers",
        ".github/hooks/ctxd.json",
        "Open the folder in VS Code, and trust the server when it asks.",
        server_extras={"type": "stdio"},
        hook=lambda command: {"type": "command", "command": command},
    ),
}
_ALIASES = {"claude-code": "claude", "gemini-cli": "gemini", "code": "vscode", "vs-code": "vscode"}


def canonical_name(name: str) -> str:
    name = _ALIASES.get(name.lower(), name.lower())
    if name not in CLIENTS:
        raise BadRequest(
            f"ctxd does not know the client {name!r}.",
            f"Use one of: {', '.join(CLIENTS)}. Other agents run `ctxd mcp`, editors `ctxd lsp`.",
        )
    return name


def client_named(name: str) -> AgentClient:
    return CLIENTS[canonical_name(name)]
