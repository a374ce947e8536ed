"""An MCP server whose definitions are short, and that refuses arguments which it does not know."""

from collections.abc import Sequence
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool

from ctxd.client import Json


class StrictServer(MCPServer):
    _tools: Sequence[Tool] = ()  # all are added before it runs

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        return [t.model_copy(update={"input_schema": _lean(t.input_schema)}) for t in tools]

    async def call_tool(self, name: str, arguments: Json, *others: Any, **named: Any) -> Any:
        """The SDK drops an unknown argument, and the answer is then to another question."""
        self._tools = self._tools or await super().list_tools()
        for tool in self._tools:
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := arguments.keys() - known.keys()):
                raise ToolError(
                    f"`{name}` has no argument {min(unknown)[:40]!r}. It takes {', '.join(known)}."
                )
        return await super().call_tool(name, arguments, *others, **named)


def _lean(schema: Json) -> Json:
    """Without titles, empty defaults and bounds, which an error names when they matter."""
    properties = {
        name: {
            key: value
            for key, value in described.items()
            if value and key not in ("title", "minimum", "maximum", "exclusiveMinimum")
        }
        for name, described in schema["properties"].items()
    }
    return {key: value for key, value in schema.items() if key != "title"} | {
        "properties": properties
    }
