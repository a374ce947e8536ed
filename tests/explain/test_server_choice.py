"""The guided choice of a model."""

import tomllib

import pytest

from tests.explain.shop import SHOP
from tests.support import RpcError

KEY = "open" + "-sesame"


def test_a_server_is_written_to_the_config_only_once_it_answers(tree, lsp, model, ctxd_home):
    tree.add(SHOP)
    file = ctxd_home / "config.toml"
    before = '# Mine\n[model]\nurl = "http://old.invalid"\nname = "old"\napi_key_env = "OLD"\n'
    file.write_text(before)
    editor, choice = lsp(), {"url": model.url, "name": "mock", "key": KEY}
    assert editor.request("ctxd/editor/models", choice) == ["mock"]
    assert model.listings == [f"Bearer {KEY}"]
    with pytest.raises(RpcError, match="often ends in /v1"):
        editor.request("ctxd/editor/models", {"url": model.url.removesuffix("/v1")})

    model.fail(500)
    with pytest.raises(RpcError, match="answered 500"):
        editor.request("ctxd/editor/useModel", choice)
    assert file.read_text() == before

    model.reply("OK")
    editor.request("ctxd/editor/useModel", choice)
    assert file.read_text().startswith("# Mine\n")
    assert tomllib.loads(file.read_text()) == {"model": {"url": model.url, "name": "mock"}}
    assert editor.request("ctxd/explain", {"target": "rate"})["answer"] == "OK"
