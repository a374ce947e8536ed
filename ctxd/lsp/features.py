"""Which function takes which LSP method.

These features sit beside the language's own server, so they stay quiet: a file that ctxd does not
know gets an empty answer, not an error.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from lsprotocol import types
from msgspec import Struct

from ctxd import paths
from ctxd.errors import CtxdError, NotFound, OutOfScope
from ctxd.lsp import actions, answers, navigation
from ctxd.lsp.documents import DocumentEvent, OpenDocuments
from ctxd.lsp.link import DaemonLink
from ctxd.lsp.protocol import DOCUMENT_EVENTS
from ctxd.lsp.server import CtxdServer, Handler
from ctxd.lsp.stdio import EditorWriter, FindRoot
from ctxd.wire.params import Params, parse_params
from ctxd.wire.positions import choose_encoding

_HANDLERS: dict[str, Handler] = {
    types.TEXT_DOCUMENT_CODE_ACTION: actions.code_actions,
    types.TEXT_DOCUMENT_REFERENCES: navigation.references,
    types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: navigation.prepare_call_hierarchy,
    types.CALL_HIERARCHY_INCOMING_CALLS: navigation.incoming_calls,
    types.CALL_HIERARCHY_OUTGOING_CALLS: navigation.outgoing_calls,
    types.WORKSPACE_SYMBOL: navigation.workspace_symbols,
}


class _Options(Struct, frozen=True):
    lens: bool = True
    hover: bool = False
    python: str | None = None


class _Python(Params):
    path: str


class _Initialize(Params):
    initialization_options: _Options = _Options()


def create_server(writer: EditorWriter, find_root: FindRoot) -> CtxdServer:
    server = CtxdServer(writer, find_root)
    server.answer(types.INITIALIZE, _initialize)
    server.feature(types.INITIALIZED)(lambda _: server.daemon.initialized())
    server.feature("ctxd/selectPython")(lambda params: _select_python(server, params))
    for event in DOCUMENT_EVENTS:
        server.feature(event)(_on_document_event(server, event))
    for method, handler in _HANDLERS.items():
        server.answer(method, _quiet(handler))
    for command in answers.METHODS:
        server.command(command)(server.as_request(command, partial(answers.run, command)))
    return server


async def _initialize(server: CtxdServer, params: types.InitializeParams) -> None:
    given = {"initializationOptions": params.initialization_options}
    options = parse_params(types.INITIALIZE, given, _Initialize).initialization_options
    encoding = choose_encoding([server.workspace.position_encoding or ""])
    window, workspace = params.capabilities.window, params.capabilities.workspace
    lenses = workspace.code_lens if workspace and options.lens else None
    capabilities = {
        "general": {"positionEncodings": [encoding]},
        "window": {"workDoneProgress": bool(window and window.work_done_progress)},
        "workspace": {"codeLens": {"refreshSupport": bool(lenses and lenses.refresh_support)}},
    }
    server.documents = OpenDocuments(server.root, encoding)
    server.daemon = DaemonLink(server.root, server, capabilities, server.documents.texts)
    if options.python is not None:
        _select_python(server, {"path": options.python})
    await server.daemon.connect()
    if options.lens:
        server.answer(types.TEXT_DOCUMENT_CODE_LENS, _quiet(actions.code_lenses))
    if options.hover:
        server.answer(types.TEXT_DOCUMENT_HOVER, _quiet(navigation.hover))
    server.is_initialized = True


def _select_python(server: CtxdServer, params: Any) -> None:
    """Kept in a file, so that the command line and agents read the same packages."""
    selected = parse_params("ctxd/selectPython", params, _Python).path
    file = paths.selected_python_file(server.root)
    paths.private_dir(file.parent)
    file.write_text(selected, encoding="utf-8", errors="replace")


def _on_document_event(server: CtxdServer, method: str) -> Callable[[object], None]:
    def apply(params: Any) -> None:
        try:
            event = parse_params(method, params, DocumentEvent)
        except CtxdError as error:
            server.show(str(error))
            return
        if method == types.TEXT_DOCUMENT_DID_CLOSE:
            server.documents.close(event.text_document.uri)
        else:
            server.documents.change(event)

    return apply


def _quiet(handler: Handler) -> Handler:
    """Editors ask these unbidden, of every file. One that is out of scope is no error."""

    async def answer(server: CtxdServer, params: Any) -> object:
        try:
            return await handler(server, params)
        except CtxdError as error:
            if error.code in (NotFound.code, OutOfScope.code):
                return None
            raise

    return answer
