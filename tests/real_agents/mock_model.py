"""A model on loopback that speaks Anthropic's, OpenAI's and Google's streaming APIs.

It calls the given tools of ctxd, one each turn, and then says "done".
"""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Conversation:
    def __init__(self, calls):
        self.calls = calls  # of a tool's name and its arguments
        self.url = ""
        self.opening = ""  # the first request that offered ctxd's tools
        self.results = []  # of the calls, as the client passed them on

    def next_call(self, request, is_offered, results):
        """None ends the turn. Clients also ask for titles and the like, with no tools."""
        if not is_offered:
            return None
        self.opening = self.opening or strings_in(request)
        self.results = [strings_in(result) for result in results]
        return self.calls[len(results)] if len(results) < len(self.calls) else None


@contextmanager
def mock_model(calls):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.conversation = Conversation(calls)
        server.conversation.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.conversation
        finally:
            server.shutdown()


def strings_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(strings_in, value)) if isinstance(value, list) else str(value)


def _anthropic(request, conversation):
    blocks = [
        b for m in request["messages"] if isinstance(m["content"], list) for b in m["content"]
    ]
    results = [block["content"] for block in blocks if block["type"] == "tool_result"]
    is_offered = any(tool["name"].startswith("mcp__ctxd__") for tool in request.get("tools", []))
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    if call := conversation.next_call(request, is_offered, results):
        block = {"type": "tool_use", "id": f"call{len(results)}", "name": f"mcp__ctxd__{call[0]}"}
        block["input"] = {}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"turn{len(results)}", "type": "message", "role": "assistant", "content": []}
    ending = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"model": request["model"], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(request, conversation):
    results = [i["output"] for i in request["input"] if i.get("type") == "function_call_output"]
    is_offered = any(tool.get("name") == "mcp__ctxd" for tool in request.get("tools", []))
    text = {"type": "output_text", "text": "done"}
    item = {"type": "message", "role": "assistant", "id": "last", "content": [text]}
    if call := conversation.next_call(request, is_offered, results):
        item = {"type": "function_call", "call_id": f"call{len(results)}", "namespace": "mcp__ctxd"}
        item |= {"name": call[0], "arguments": json.dumps(call[1])}
    response = {"id": f"turn{len(results)}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def _google(request, conversation):
    parts = [part for content in request["contents"] for part in content["parts"]]
    results = [part["functionResponse"] for part in parts if "functionResponse" in part]
    tools = [f for group in request.get("tools", []) for f in group.get("functionDeclarations", [])]
    is_offered = any(tool["name"].startswith("mcp_ctxd_") for tool in tools)
    part = {"text": "done"}
    if call := conversation.next_call(request, is_offered, results):
        part = {"functionCall": {"name": f"mcp_ctxd_{call[0]}", "args": call[1]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 1, "totalTokenCount": 2}
    return [{"candidates": [candidate], "usageMetadata": usage}]


_APIS = {"/v1/messages": _anthropic, "/v1/responses": _openai, ":streamGenerateContent": _google}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = self.path.partition("?")[0]
        api = next((api for ending, api in _APIS.items() if path.endswith(ending)), None)
        if api is None:
            self.send_error(404)
            return
        events = api(json.loads(body), self.server.conversation)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
