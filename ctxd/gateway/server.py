"""The endpoints."""

import logging
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from aiohttp import web

from ctxd.config import Model, Settings, load_project, load_user
from ctxd.errors import CtxdError
from ctxd.explain import chat
from ctxd.explain.answer import AnswerStream
from ctxd.gateway import asking
from ctxd.gateway.guard import guard
from ctxd.gateway.link import Link
from ctxd.gateway.replies import Events, Reply, Whole
from ctxd.redact import Redactor
from ctxd.wire import Json

MODEL_ID = "ctxd"
_MODEL = {"id": MODEL_ID, "object": "model", "created": 0, "owned_by": "ctxd"}


def serve(root: Path, listener: socket.socket, token: str, on_ready: Callable[[], None]) -> None:
    """Until the process is interrupted or told to end."""
    gateway = Gateway(root)
    app = web.Application(middlewares=[guard(token)], client_max_size=asking.LARGEST_BODY)
    for prefix in ("/v1", ""):  # clients disagree on whether a base URL includes it
        app.router.add_post(f"{prefix}/chat/completions", gateway.complete)
        app.router.add_get(f"{prefix}/models", gateway.list_models)
        app.router.add_get(f"{prefix}/models/{MODEL_ID}", gateway.describe_model)
    logging.getLogger("aiohttp.server").addFilter(_without_details)
    web.run_app(
        app,
        sock=listener,
        print=lambda _: on_ready(),
        access_log=None,
        handler_cancellation=True,
        shutdown_timeout=1,
    )


def _without_details(record: logging.LogRecord) -> bool:
    """aiohttp logs a malformed request with a traceback that quotes its headers, token and all."""
    if record.exc_info:
        record.msg = f"{record.msg}: {type(record.exc_info[1]).__name__}"
        record.exc_info = None
    return True


class Gateway:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._daemon = Link(root)

    async def list_models(self, _: web.Request) -> web.Response:
        return web.json_response({"object": "list", "data": [_MODEL]})

    async def describe_model(self, _: web.Request) -> web.Response:
        return web.json_response(_MODEL)

    async def complete(self, request: web.Request) -> web.StreamResponse:
        asked = await asking.read(request)
        params = {"messages": asked.messages, "contextMode": asked.context_mode}
        grounded = await self._daemon.request("ctxd/chat", params)
        model_name = grounded["model"]["name"] if grounded["model"] else MODEL_ID
        reply = (Events if asked.streamed else Whole)(request, asked.context_mode, model_name)
        try:
            await self._answer(asked, grounded, reply)
        except CtxdError as error:
            if not reply.response.prepared:
                raise
            with suppress(ConnectionError, TimeoutError):
                await reply.fail(error)
        except (ConnectionError, TimeoutError):  # the client has left, or stopped reading
            if request.transport:
                request.transport.abort()
        return reply.response

    async def _answer(self, asked: asking.Asked, grounded: Json, reply: Reply) -> None:
        reason = "stop"
        if grounded["model"]:
            reason = await _ask_model(asked, grounded, reply, _redactor(self._root))
        else:
            await reply.say(grounded["answer"])
        context = grounded["context"]
        if asked.context_mode == "stream":
            search = {"query": grounded["query"], "contextMode": "stream"}
            rest = await self._daemon.request(
                "ctxd/search", search, lambda chunk: reply.show(chunk["items"])
            )
            context = rest["items"]
        await reply.finish(reason, context, grounded["notices"])


def _redactor(root: Path) -> Redactor:
    return Redactor.of(Settings(load_project(root), load_user()))


async def _ask_model(asked: asking.Asked, grounded: Json, reply: Reply, redactor: Redactor) -> str:
    """Pass the model's answer on as it comes, redacted, and say why it ended."""
    model = msgspec.convert(grounded["model"], Model)
    messages = [chat.Message(**message) for message in grounded["messages"]]
    key = os.environ.get(model.api_key_env)
    answer, reason = AnswerStream(redactor.redact_text), None
    try:
        async for text in chat.stream_chat(model, messages, key, asked.context_mode, asked.options):
            if (safe := answer.feed(text)) and asked.streamed:
                await reply.say(safe)
    except chat.ModelFailure as failure:
        if (reason := failure.finish_reason) is None:
            message = redactor.redact_text(failure.message)
            raise chat.ModelFailure(failure.code, message, failure.hint) from None
    rest = answer.flush(complete=reason is None)
    await reply.say(rest if asked.streamed else answer.text())
    return reason or "stop"
