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

from msgspec import Struct

from ctxd.daemon.session import Request, Session
from ctxd.wire.params import Params, parse_params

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
MODULES = (
    "admin",
    "context",
    "references",
    "impact",
    "search",
    "maps",
    "navigation",
    "anchors",
    "explain",
    "modes",
    "memory",
    "chat",
    "answers",
    "servers",
)

Token = int | str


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
