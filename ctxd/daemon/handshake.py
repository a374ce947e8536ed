"""What `ctxd lsp` tells of its editor, and what the editor is then told unasked."""

import itertools
import threading

from msgspec import Struct, field

from ctxd.config import Settings
from ctxd.daemon.methods import Params, parse_params
from ctxd.daemon.session import Session
from ctxd.wire.positions import choose_encoding

_REPORT_SECONDS = 0.25
_WORTH_SHOWING = 20  # files; a save or two is done before anyone could read about it


class _General(Params):
    position_encodings: list[str] | None = None


class _Window(Params):
    work_done_progress: bool | None = None


class _CodeLens(Params):
    refresh_support: bool | None = None


class _Workspace(Params):
    code_lens: _CodeLens | None = None


class _Capabilities(Struct):
    workspace: _Workspace | None = None
    general: _General | None = None
    window: _Window | None = None


class _Initialize(Struct):
    capabilities: _Capabilities = field(default_factory=_Capabilities)


def initialize(session: Session, params: object) -> None:
    general = parse_params("initialize", params, _Initialize).capabilities.general
    session.encoding = choose_encoding((general and general.position_encodings) or ())
    session.initialize_params = {"capabilities": {}} | (params if isinstance(params, dict) else {})


def begin_reporting(session: Session) -> None:
    editor = parse_params("initialize", session.initialize_params, _Initialize).capabilities
    session.warn_of_broken_settings()
    if editor.window and editor.window.work_done_progress:
        threading.Thread(target=_report_indexing, args=[session]).start()
    lenses = editor.workspace and editor.workspace.code_lens
    if lenses and lenses.refresh_support:
        threading.Thread(target=_renew_lenses, args=[session, session.project.settings]).start()


def _renew_lenses(session: Session, settings: Settings) -> None:
    """New settings may bring an open file into scope, or end a time without any."""
    project = session.project
    while not session.ended.wait(4 * _REPORT_SECONDS):
        if not project.has_settings:
            project.refresh()  # there is no watcher yet
        if project.settings is not settings:
            settings = project.settings
            session.ask("workspace/codeLens/refresh", None)


def _report_indexing(session: Session) -> None:
    """The first indexing, then any large batch, such as a switch of branches."""
    for batch in itertools.count():
        _report_batch(session, f"ctxd/indexing/{batch}")
        while _files_left(session) < _WORTH_SHOWING:
            if session.ended.wait(4 * _REPORT_SECONDS):
                return


def _report_batch(session: Session, token: str) -> None:
    def report(**value: object) -> None:
        session.notify("$/progress", {"token": token, "value": value})

    session.ask("window/workDoneProgress/create", {"token": token})
    report(kind="begin", title="ctxd: indexing", percentage=0)
    shown = None
    while progress := session.project.progress():
        if progress != shown:
            done, total = shown = progress
            share = 100 * done // max(total, done, 1)
            report(kind="report", message=f"{done:,}/{total:,} files", percentage=share)
        if session.ended.wait(_REPORT_SECONDS):
            break
    report(kind="end")


def _files_left(session: Session) -> int:
    done, total = session.project.progress() or (0, 0)
    return 0 if session.ended.is_set() else total - done
