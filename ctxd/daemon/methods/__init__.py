"""The `ctxd/*` methods: how one is declared, and how it is found.

    class GreetParams(Params):
        first_name: str                      # "firstName" on the wire

    @method("ctxd/greet", GreetParams)
    def greet(request: Request, params: GreetParams) -> Greeting: ...

A handler converts, calls the engine and returns anything that msgspec can encode. It runs in a
thread of its own and may block. A CtxdError becomes the reply; any other failure costs that one
request.
"""

import threading
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from ctxd.daemon.session import Request, Session
from ctxd.errors import BadRequest

__all__ = [
    "Method",
    "Params",
    "Request",
    "Session",
    "Token",
    "find_method",
    "method",
    "parse_params",
]

# Imported in this order, and only until the method that was asked for is found.
MODULES = ("admin", "context", "search", "explain", "modes", "memory", "chat")

Token = int | str


class Params(Struct, rename="camel", kw_only=True):
    """Unknown fields are ignored, as LSP asks."""


class Method(NamedTuple):
    params_type: type[Struct]
    handler: Callable[[Request, Any], object]


P = TypeVar("P", bound=Struct)
R = TypeVar("R")
_methods: dict[str, Method] = {}
_loading = threading.Lock()


def method(
    name: str, params_type: type[P]
) -> Callable[[Callable[[Request, P], R]], Callable[[Request, P], R]]:
    def declare(handler: Callable[[Request, P], R]) -> Callable[[Request, P], R]:
        _methods[name] = Method(params_type, handler)
        return handler

    return declare


def find_method(name: str) -> Method | None:
    for module in MODULES:
        if name in _methods:
            break
        with _loading:
            import_module(f"{__name__}.{module}")
    return _methods.get(name)


def parse_params(name: str, params: object, params_type: type[P]) -> P:
    """A param that is null counts as left out."""
    if isinstance(params, dict):
        params = {key: value for key, value in params.items() if value is not None}
    try:
        return msgspec.convert({} if params is None else params, params_type)
    except msgspec.ValidationError as error:
        problem = str(error)[:300].replace("`$.", "`").replace(" - at ", " at ")
        raise BadRequest(
            f"The params of {name} are not valid: {problem}.",
            "See docs/json-rpc.md for their shape.",
        ) from None
