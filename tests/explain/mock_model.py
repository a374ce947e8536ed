"""An OpenAI-compatible server on loopback that answers, fails or stalls as a test tells it to.

    with MockModel() as model:
        model.reply("Adds tax, ", "see shop/tax.py:1.")
        ...  # talk to model.url
        assert model.requests[0].body["stream"]

The latest instruction holds for every later request.
"""

import json
import select
import threading
from contextlib import suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    headers: Message
    body: dict

    @property
    def prompt(self):
        return "\n".join(str(message["content"]) for message in self.body["messages"])


class MockModel:
    def __init__(self, tls=None):
        self.requests = []
        self.listings = []  # the key of each request for the list of models
        self.asked = threading.Event()
        self.hung_up = threading.Event()  # a client left while the server stalled
        self.closing = threading.Event()
        self.reply("It works.")
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def config(self, **more):
        """The `[model]` table of a user's config that names this server."""
        settings = {"url": self.url, "name": "mock", **more}
        return "[model]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items())

    def reply(self, *pieces, finish_reason="stop"):
        self.script = lambda handler: handler.reply(pieces, finish_reason)

    def fail(self, status, message="no"):
        self.raw(json.dumps({"error": {"message": message}}), "application/json", status)

    def raw(self, body, content_type, status=200):
        self.script = lambda handler: handler.send_whole(status, content_type, body)

    def cut(self, *pieces):
        """Send these pieces, then drop the connection."""
        self.script = lambda handler: handler.start_stream(pieces)

    def stall(self, *pieces):
        """Send these pieces, then only keep-alive comments. With no pieces, not even headers."""
        self.script = lambda handler: handler.stall(pieces)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.model.listings.append(self.headers["Authorization"])
        self.close_connection = True
        listing = {"data": [{"id": "mock"}]} if self.path == "/v1/models" else {}
        self.send_whole(200 if listing else 404, "application/json", json.dumps(listing))

    def do_POST(self):
        model = self.server.model
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        model.requests.append(Request(self.path, self.headers, self.body))
        model.asked.set()
        self.close_connection = True
        with suppress(ConnectionError):
            model.script(self)

    def reply(self, pieces, finish_reason):
        if not self.body.get("stream"):
            message = {"role": "assistant", "content": "".join(pieces)}
            choice = {"index": 0, "message": message, "finish_reason": finish_reason}
            self.send_whole(200, "application/json", _completion("chat.completion", [choice]))
            return
        self.start_stream(pieces)
        self.send_delta({}, finish_reason)
        self.send_event(_completion("chat.completion.chunk", []))  # as a usage chunk has
        self.send_event("[DONE]")
        self.send_chunk("")

    def stall(self, pieces):
        model = self.server.model
        if pieces:
            self.start_stream(pieces)
        with suppress(ConnectionError):
            while not (model.closing.is_set() or select.select([self.connection], [], [], 0.02)[0]):
                if pieces:
                    self.send_chunk(": keep-alive\n\n")
        model.hung_up.set()

    def send_whole(self, status, content_type, body):
        self.send_head(status, content_type, "Content-Length", str(len(body.encode())))
        self.wfile.write(body.encode())

    def start_stream(self, pieces):
        self.send_head(200, "text/event-stream", "Transfer-Encoding", "chunked")
        self.send_delta({"role": "assistant", "content": None})
        for piece in pieces:
            self.send_delta({"content": piece})

    def send_head(self, status, content_type, *framing):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Connection", "close")
        self.send_header(*framing)
        self.end_headers()

    def send_delta(self, delta, finish_reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        self.send_event(_completion("chat.completion.chunk", [choice]))

    def send_event(self, data):
        self.send_chunk(f"data: {data}\n\n")

    def send_chunk(self, text):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))

    def log_message(self, *_):
        pass


def _completion(kind, choices):
    completion = {"id": "mock", "object": kind, "created": 0, "model": "mock", "choices": choices}
    return json.dumps(completion, ensure_ascii=False)
