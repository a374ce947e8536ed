"""A message's params, checked against the shape that its method declares."""

from typing import TypeVar

import msgspec
from msgspec import Struct

from ctxd.errors import BadRequest

P = TypeVar("P", bound=Struct)


class Params(Struct, rename="camel", kw_only=True):
    """Unknown fields are ignored, as LSP asks."""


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
