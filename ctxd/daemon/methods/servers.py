"""For an editor's guided choice of a model. The key is used for these requests, and not kept."""

import asyncio
from typing import Annotated

from msgspec import Meta

from ctxd.config import Model
from ctxd.daemon.methods import Params, Request, method
from ctxd.explain import servers


class ServerParams(Params, kw_only=True):
    url: Annotated[str, Meta(pattern=r"^https?://(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d{1,5})?(/\S*)?$")]
    key: Annotated[str, Meta(pattern="^[!-~]*$")] = ""


class ChoiceParams(ServerParams, kw_only=True):
    name: Annotated[str, Meta(pattern=r"^[^\n]+$", max_length=200)]
    api_key_env: Annotated[str, Meta(pattern=r"^\w*$")] = ""


@method("ctxd/editor/models", ServerParams)
def models(request: Request, params: ServerParams) -> list[str]:
    return asyncio.run(servers.offered(params.url, params.key))


@method("ctxd/editor/useModel", ChoiceParams)
def use_model(request: Request, params: ChoiceParams) -> None:
    model = Model(params.url, params.name, params.api_key_env)
    servers.check(model, params.key, request.cancelled.is_set)
    servers.save(model)
