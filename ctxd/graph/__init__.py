"""Links between definitions, in both directions."""

from ctxd.index.snapshot import Snapshot
from ctxd.resolve import Resolver

__all__ = ["resolver"]


def resolver(snapshot: Snapshot) -> Resolver:
    """The one way to make a request's resolver."""
    return Resolver(snapshot)
