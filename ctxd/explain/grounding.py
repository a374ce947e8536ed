"""Grounds any chat in the project: finds the context for its last question and builds the prompt.

Nothing that the client sent goes further, or comes back, without being redacted.
"""

from typing import Any, Literal, cast

import msgspec
from msgspec import Struct

from ctxd.config import Model, Settings
from ctxd.context.markdown import fenced
from ctxd.errors import BadRequest, TooLarge
from ctxd.explain.chat import Message
from ctxd.explain.prompt import RULES, estimate_tokens, with_context
from ctxd.index.snapshot import Snapshot
from ctxd.model import ContextMode, Item
from ctxd.redact import Redactor
from ctxd.redact.json_values import redact_objects
from ctxd.search import search
from ctxd.search.query import MAX_CHARS
from ctxd.search.request import SearchRequest

_NO_MODEL = "No model is set, so here is the context for the question."
_NO_MATCH = "Nothing in the project matches the question. Try a name or other words."
_TOKENS_PER_MESSAGE = 10
_DEEPEST_METADATA = 16


class Quote(Struct):
    """One item of context, whether the client's or ctxd's own."""

    content: str
    type: str = "text"
    metadata: dict[str, Any] = {}


class ChatMessage(Struct):
    role: Literal["system", "user", "assistant"]
    content: str
    context: list[Quote] = []


class Grounded(Struct):
    query: str
    context: list[Quote]
    notices: list[str]
    answer: str = ""  # without a model
    model: Model | None = None
    messages: list[Message] = []  # for the model


def ground(
    snapshot: Snapshot, settings: Settings, messages: list[ChatMessage], mode: ContextMode
) -> Grounded:
    asked_at = max((n for n, m in enumerate(messages) if m.role == "user"), default=None)
    if asked_at is None:
        raise BadRequest("The chat has no message from the user.", "Add one with the role user.")
    redactor, asked = snapshot.redactor, messages[asked_at]
    question = redactor.redact_text(asked.content)
    grounded = Grounded(_query(question), [], [])
    if mode == "auto" and asked.context:
        grounded.context = [_redacted(quote, redactor) for quote in asked.context]
    else:
        request = SearchRequest(grounded.query, context_mode="full" if mode == "full" else "auto")
        found = search(snapshot, settings, request)
        grounded.context = msgspec.convert(msgspec.to_builtins(found.items), list[Quote])
        grounded.notices += found.warnings
    if settings.user.model:
        chat = [Message(m.role, redactor.redact_text(m.content)) for m in messages]
        _address(grounded, settings.user.model, chat, asked_at, may_trim=mode != "full")
    else:
        quoted = _rendered(grounded.context)
        grounded.answer = f"{_NO_MODEL}\n\n{quoted}" if quoted else _NO_MATCH
    return grounded


def _query(question: str) -> str:
    """What a long message asks is at one of its ends, around whatever was pasted."""
    end = MAX_CHARS // 2 - 1
    return question if len(question) <= MAX_CHARS else f"{question[:end]} {question[-end:]}"


def _redacted(quote: Quote, redactor: Redactor) -> Quote:
    path = str(quote.metadata.get("path", ""))
    content = redactor.redact(quote.content.encode(), path).data.decode(errors="replace")
    _check_depth(quote.metadata)
    [metadata] = redact_objects([quote.metadata], redactor)
    return Quote(content, redactor.redact_text(quote.type), metadata)


def _check_depth(value: object, depth: int = 0) -> None:
    if depth > _DEEPEST_METADATA:
        raise BadRequest(
            f"A context item's metadata is over {_DEEPEST_METADATA} levels deep.", "Flatten it."
        )
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth + 1)


def _address(
    grounded: Grounded, model: Model, chat: list[Message], asked_at: int, *, may_trim: bool
) -> None:
    """Put the context into the question, with as much of it as the model's window holds."""
    asked = chat[asked_at]
    if chat[0].role == "system":  # some chat templates allow only one
        chat[0].content = f"{RULES}\n\n{chat[0].content}"
    else:
        chat.insert(0, Message("system", RULES))
    spent = sum(estimate_tokens(message.content) + _TOKENS_PER_MESSAGE for message in chat)
    room = model.window * 7 // 8 - spent  # the rest is for the answer
    fitting = _fitting(grounded.context, room)
    left_out = len(grounded.context) - len(fitting)
    if room < 0 or (left_out and not may_trim):
        remedy = "Start a new chat" if room < 0 else "Use the context mode auto"
        raise TooLarge(
            f"The prompt does not fit the model's window of {model.window:,} tokens.",
            f"{remedy}, or raise model.window if the model takes more.",
        )
    if left_out:
        grounded.notices.append(
            f"The model's window has no room for {left_out} of {len(grounded.context)} items."
        )
    if fitting and model.context_array:
        asked.context = cast(list[Item], fitting)  # alike on the wire
    elif fitting:
        asked.content = with_context(asked.content, _rendered(fitting))
    grounded.model, grounded.messages, grounded.context = model, chat, fitting


def _fitting(quotes: list[Quote], tokens: int) -> list[Quote]:
    fitting = []
    for quote in quotes:
        if (needed := estimate_tokens(_rendered([quote])) + _TOKENS_PER_MESSAGE) <= tokens:
            fitting.append(quote)
            tokens -= needed
    return fitting


def _rendered(quotes: list[Quote]) -> str:
    return "\n\n".join(f"{_heading(q)}\n{fenced(q.content, _language(q))}" for q in quotes)


def _heading(quote: Quote) -> str:
    about = quote.metadata
    place = ":".join(str(about[key]) for key in ("path", "line") if about.get(key))
    name = ".".join(str(about[key]) for key in ("owner", "name") if about.get(key))
    title = " ".join(f"{place or quote.type} {name}".replace("`", "'").split())
    return f"`{title}`" + (" (an excerpt)" if about.get("truncated") else "")


def _language(quote: Quote) -> str:
    language = str(quote.metadata.get("language", ""))
    return language if language.isalnum() else ""
