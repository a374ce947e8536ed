"""Where ctxd departs from pygls's built-in methods, by the overrides that pygls provides for."""

from collections.abc import Generator
from typing import Any, get_args

from lsprotocol import types
from lsprotocol.converters import get_converter
from pygls.exceptions import JsonRpcException
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
    lsp_method,
)

from ctxd.model import ContextMode
from ctxd.wire import Json

DOCUMENT_EVENTS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)
_PLAIN_JSON = ("ctxd/", types.INITIALIZED, types.SHUTDOWN, *DOCUMENT_EVENTS)


class CtxdProtocol(LanguageServerProtocol):
    def structure_message(self, data: Json) -> Any:
        """The params of `ctxd/*` stay JSON: it is for the daemon to read them."""
        method, params = data.get("method", ""), data.get("params")
        if not method.startswith(_PLAIN_JSON):
            return super().structure_message(data)
        if "id" in data:
            return JsonRPCRequestMessage(data["id"], method, self.VERSION, params)
        return JsonRPCNotification(method, self.VERSION, params)

    def structure_initialize(self, data: Json) -> Any:
        """Capabilities that are missing, or that LSP does not define, count as none."""
        given = data["params"] if isinstance(data.get("params"), dict) else {}
        try:
            return self.structure_message(data | {"params": given})
        except JsonRpcException:
            options = given.get("initializationOptions")
            bare = types.InitializeParams(
                types.ClientCapabilities(), initialization_options=options
            )
            return types.InitializeRequest(data["id"], bare)

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(
        self, params: types.InitializeParams
    ) -> Generator[Any, Any, types.InitializeResult]:
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        result.capabilities.experimental = {"contextModes": get_args(ContextMode)}
        result.capabilities.workspace = None  # or an editor would add its other roots to this one
        return result

    @lsp_method(types.SHUTDOWN)
    def lsp_shutdown(self, *args: object) -> Any:
        """pygls would cancel the requests under way, and leave later ones without a reply."""

    # These three leave pygls's workspace out; documents.py says why.

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: object) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_OPEN](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: object) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: object) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_CLOSE](params)


def create_converter() -> Any:
    """By default every result is copied, value by value, before it is encoded."""
    converter = get_converter()
    converter.register_unstructure_hook(
        JsonRPCResponseMessage,
        lambda reply: {"jsonrpc": reply.jsonrpc, "id": reply.id, "result": reply.result},
    )
    return converter
