"""Setting up a model's server: what it offers, whether it answers, and writing it to the config."""

import os
import shutil
from collections.abc import Callable

import httpx
import msgspec
import tomlkit
from socksio import SOCKSError

from ctxd import config, paths
from ctxd.errors import BadConfig
from ctxd.explain import chat, network

LISTING_SECONDS = 15


class _Offer(msgspec.Struct):
    id: str


class _Listing(msgspec.Struct):
    data: list[_Offer] | None  # null from an Ollama that has none


async def offered(url: str, key: str) -> list[str]:
    server = chat.destination(url)
    address = chat.endpoint(config.Model(url, "")).replace("/chat/completions", "/models")
    try:
        async with network.client(url, LISTING_SECONDS, direct=chat.is_local(url)) as client:
            response = await client.get(address, headers=chat.headers(key, "auto"))
    except (httpx.HTTPError, httpx.InvalidURL, SOCKSError, network.BadSetting) as error:
        raise chat.ModelFailure(
            "model_unreachable",
            f"Could not connect to {server} ({str(error) or 'it took too long'}).",
            "Start the server, or correct its address.",
        ) from None
    if response.status_code in (401, 403):
        raise chat.ModelFailure(
            "model_unauthorized", f"{server} wants a valid key.", "Give one for that server."
        )
    try:
        return sorted(m.id for m in msgspec.json.decode(response.content, type=_Listing).data or ())
    except msgspec.DecodeError:
        raise chat.ModelFailure(
            "model_failed",
            f"{server} answered {response.status_code}, with no list of models.",
            "Give the base URL of an OpenAI-compatible server, which often ends in /v1.",
        ) from None


def check(model: config.Model, key: str, cancelled: Callable[[], bool]) -> None:
    """Nothing of a project is sent."""
    greeting = [chat.Message("user", "Reply with OK.")]
    chat.ask(chat.stream_chat(model, greeting, key), lambda _: None, cancelled)


def save(model: config.Model) -> None:
    """All else in the file stays, but for settings that were made for another server."""
    file = paths.user_config_file().resolve()
    earlier = config.load_user().model  # refuses a broken file, which is then left alone
    document = tomlkit.parse(config.read_text(file) if file.exists() else "")
    if not earlier or earlier.url != model.url:
        document["model"] = {}
    table = document.setdefault("model", {})
    table.update(url=model.url, name=model.name)
    if model.api_key_env:
        table["api_key_env"] = model.api_key_env
    draft = file.with_name(f"{file.name}.{os.getpid()}.tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(mode=0o600)
        draft.write_text(tomlkit.dumps(document), "utf-8")
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    except OSError as error:
        raise BadConfig(
            f"{file} cannot be written: {error.strerror}.", "Edit it by hand."
        ) from None
