"""A client for any OpenAI-compatible chat server.

Every way to fail ends in a `ModelFailure`, and none of them quotes the key. httpx and asyncio
are imported only when a model is asked.
"""

import ipaddress
import re
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

import msgspec

from ctxd.config import Model
from ctxd.errors import Cancelled, CtxdError
from ctxd.explain import completions
from ctxd.model import ContextMode, Item

if TYPE_CHECKING:
    import httpx

CONTEXT_VERSION = "20240615"
LONGEST_EVENT = 1 << 20
LONGEST_QUOTE = 300
CANCEL_POLL_SECONDS = 0.05

_RESTART = "then run `ctxd stop`"  # a daemon keeps the variables that it started with

# The cause and the remedy, by finish reason.
_EARLY_ENDS = {
    "length": (
        "it reached the server's limit on length",
        "Ask at depth brief, or raise the server's context size or its limit on output tokens.",
    ),
    "content_filter": ("the server's content filter stopped it", "Reword the question."),
}
_ABOUT_THE_KEY = re.compile(r"api[ _]?key", re.IGNORECASE)
_ABOUT_THE_WINDOW = re.compile(r"context|too (long|large)|token count", re.IGNORECASE)


class Message(msgspec.Struct, omit_defaults=True):
    role: Literal["system", "user", "assistant"]
    content: str
    context: list[Item] | None = None


class ModelFailure(CtxdError):
    def __init__(
        self, code: str, message: str, hint: str, finish_reason: str | None = None
    ) -> None:
        super().__init__(message, hint)
        self.code = code
        self.finish_reason = finish_reason  # where the server itself ended the answer early


def cut_short(why: str, hint: str = "Ask again.", finish_reason: str | None = None) -> ModelFailure:
    return ModelFailure("model_cut", f"The answer is incomplete: {why}.", hint, finish_reason)


def no_answer(why: str) -> ModelFailure:
    hint = "Ask again, or choose another model."
    return ModelFailure("model_failed", f"The model gave no answer: {why}.", hint)


def endpoint(model: Model) -> str:
    url = urlsplit(model.url)
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return url._replace(path=f"{path}/chat/completions").geturl()


def destination(url: str) -> str:
    """Where a request goes, without any credentials that the URL holds."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def headers(key: str | None, context_mode: ContextMode) -> dict[str, str]:
    authorization = {"Authorization": f"Bearer {key}"} if key else {}
    return {
        "Content-Type": "application/json",
        "X-MCP-Context-Mode": context_mode,
        "X-MCP-Context-Version": CONTEXT_VERSION,
        **authorization,
    }


def ask(
    pieces: AsyncIterator[str], on_text: Callable[[str], None], cancelled: Callable[[], bool]
) -> None:
    """Drain `stream_chat` in this thread. Cancelling hangs up even on a silent server."""
    import asyncio

    async def drain() -> None:
        async for text in pieces:
            on_text(text)

    async def supervise() -> None:
        draining = asyncio.create_task(drain())
        while not draining.done():
            if cancelled():
                raise Cancelled
            await asyncio.wait([draining], timeout=CANCEL_POLL_SECONDS)
        draining.result()

    asyncio.run(supervise())


async def stream_chat(
    model: Model,
    messages: Sequence[Message],
    key: str | None,
    context_mode: ContextMode = "auto",
    options: Mapping[str, Any] | None = None,
) -> AsyncIterator[str]:
    """The answer's text as it arrives. `options` are more fields for the request, as they are."""
    import httpx
    from socksio import SOCKSError

    from ctxd.explain import network

    key = (key or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise _unauthorized(model, "holds characters that no key has")
    request = {"model": model.name, "messages": messages, "stream": True}
    body = msgspec.json.encode({**(options or {}), **request})
    server, direct = destination(model.url), is_local(model.url)
    try:
        # A proxy from the environment would carry code meant for this machine off it.
        async with (
            network.client(model.url, model.timeout, direct=direct) as client,
            client.stream(
                "POST", endpoint(model), content=body, headers=headers(key, context_mode)
            ) as response,
        ):
            if not response.is_success:
                raise _refusal(model, key, response.status_code, await _complaint(response))
            async for text in _answer(model, key, response):
                yield text
    except (httpx.TimeoutException, TimeoutError):
        raise ModelFailure(
            "model_timeout",
            f"{server} sent nothing for {model.timeout:g} seconds.",
            "Ask again, or raise model.timeout in your config.",
        ) from None
    except network.BadSetting as error:
        raise _unreachable(server, str(error), f"Correct it, {_RESTART}.") from None
    except (httpx.ConnectError, httpx.ProxyError, httpx.InvalidURL, SOCKSError) as error:
        if network.is_untrusted(error):
            hint = f"Add its authority to the system's certificates or SSL_CERT_FILE, {_RESTART}."
        elif not direct and (proxy := network.proxy_for(model.url)):
            server += f" through the proxy {destination(proxy)}"
            hint = f"Check model.url and the proxy, or list the host in NO_PROXY, {_RESTART}."
        else:
            hint = "Start the server, or correct model.url in your config."
        raise _unreachable(server, _quote(str(error), key), hint) from None
    except httpx.HTTPError:
        raise cut_short(f"{server} closed the connection") from None


async def _answer(model: Model, key: str, response: "httpx.Response") -> AsyncIterator[str]:
    import asyncio

    events, refusal, ending = _events(response), "", None
    # Waiting per event, and not per read, keeps keep-alive comments from passing for progress.
    while not ending and (event := await asyncio.wait_for(anext(events, None), model.timeout)):
        if event == b"[DONE]":
            ending = "stop"
        elif (chunk := completions.parse(event)) is None:
            raise _not_a_chat_server(model)
        elif chunk.complaint:
            raise _refusal(model, key, response.status_code, chunk.complaint)
        elif chunk.choices:
            choice = chunk.choices[0]
            if said := choice.delta or choice.message:
                refusal = (refusal + (said.refusal or ""))[:LONGEST_QUOTE]
                if said.text:
                    yield said.text
            ending = choice.ending
    if refusal:
        message = f"The model declined to answer: {_quote(refusal, key)}."
        raise ModelFailure("model_refused", message, "Reword the question.")
    if ending in _EARLY_ENDS:
        raise cut_short(*_EARLY_ENDS[ending], ending)
    if ending is None:
        raise cut_short("the stream ended early")
    if ending != "stop":
        raise cut_short(f"the server ended it with the reason {_quote(ending, key)}")


async def _events(response: "httpx.Response") -> AsyncIterator[bytes]:
    """The data of each server-sent event, or the whole body of a reply that is not streamed."""
    streamed = not any(t in response.headers.get("content-type", "") for t in ("/json", "/html"))
    rest = b""
    async for received in response.aiter_bytes():  # aiter_lines would also split at U+2028
        rest += received
        if streamed:
            *lines, rest = rest.split(b"\n")
            for line in lines:
                if line.startswith(b"data:") and (data := line[5:].strip()):
                    yield data
        if len(rest) > LONGEST_EVENT:
            raise cut_short("the server sent over 1 MiB in one piece")
    if not streamed:
        yield rest


async def _complaint(response: "httpx.Response") -> str:
    body = b""
    async for received in response.aiter_bytes():
        body += received
        if len(body) > LONGEST_EVENT:
            break
    chunk = completions.parse(body)
    return chunk.complaint if chunk else ""


def _refusal(model: Model, key: str, status: int, said: str) -> ModelFailure:
    # Gemini and xAI answer a bad key with 400. What is said then may echo part of the key.
    if status in (401, 403) or (status == 400 and _ABOUT_THE_KEY.search(said)):
        return _unauthorized(model, f"was refused ({status})" if key else "is not set")
    said = _quote(said, key)
    message = f"{destination(model.url)} answered {status}" + (f": {said}." if said else ".")
    if status == 413 or (
        status == 400 and _ABOUT_THE_WINDOW.search(said) and not model.context_array
    ):
        hint = f"Set model.window (now {model.window}) to the tokens that the server takes."
        return ModelFailure("model_too_large", message, hint)
    if status == 402:
        return ModelFailure("model_failed", message, "Check the balance of your account there.")
    if status in (429, 503, 529):
        return ModelFailure("model_busy", message, "It is busy or rate-limited; ask again later.")
    if not 300 <= status < 500:  # with 200, it failed in the middle of the stream
        return ModelFailure("model_failed", message, "Ask again, or look at the server's own log.")
    return ModelFailure("model_failed", message, "Check model.url and model.name in your config.")


def _unreachable(server: str, cause: str, hint: str) -> ModelFailure:
    return ModelFailure("model_unreachable", f"Could not connect to {server} ({cause}).", hint)


def _quote(text: str, key: str) -> str:
    return " ".join((text.replace(key, "[REDACTED]") if key else text).split())[
        :LONGEST_QUOTE
    ].rstrip(".")


def _unauthorized(model: Model, problem: str) -> ModelFailure:
    if variable := model.api_key_env:
        message = f"The key in {variable} {problem}."
        hint = f"Set {variable} to a key for {destination(model.url)} where you run ctxd."
    else:
        message = f"{destination(model.url)} wants a key."
        hint = "Name the variable that holds it as model.api_key_env in your config."
    return ModelFailure("model_unauthorized", message, hint)


def _not_a_chat_server(model: Model) -> ModelFailure:
    return ModelFailure(
        "model_failed",
        f"{destination(model.url)} did not answer as an OpenAI-compatible server does.",
        "Check model.url in your config; it usually ends in /v1.",
    )
