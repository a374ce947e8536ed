"""Which requests may be sent again when the daemon died with them in hand."""

from ctxd.wire.failures import Unavailable

MAX_ATTEMPTS = 3  # a request that itself ends the daemon must not do so for ever

_READ_ONLY = frozenset(
    f"ctxd/{name}"
    for names in (
        ("context", "explain", "references", "search", "chat", "modes"),
        ("impact", "path", "map", "locate"),
        ("status", "ready", "files", "doctor"),
        ("query", "searchCapture", "resume", "memory", "stats"),
    )
    for name in names
)


def is_repeatable(method: str) -> bool:
    return method in _READ_ONLY or method.startswith("ctxd/editor/")


def interrupted(method: str) -> Unavailable:
    return Unavailable(
        f"The daemon ended in the middle of {method}.",
        "Try again; if it keeps happening, run `ctxd doctor`.",
    )
