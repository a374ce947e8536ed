"""The explain command: an explanation, written to a Markdown file that the editor is asked to show.

The command returns at once and the answer follows, since editors give up on a slow command.
"""

import logging
import re
import threading
from pathlib import Path

from lsprotocol import types
from msgspec.structs import replace

from ctxd.daemon.editor.answer_files import AnswerFiles
from ctxd.daemon.methods import Request, Session, parse_params
from ctxd.daemon.methods.explain import ExplainParams, explain
from ctxd.errors import Cancelled, CtxdError
from ctxd.explain.explanation import Explanation

_CITATION = re.compile(r"\[((?:\\.|[^\]\\])+)\]\(file:[^)\s]*\)")

_log = logging.getLogger(__name__)


class Answers:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._files = AnswerFiles(session.project.cache_dir)
        self._call = Request(session)
        session.cleanup.callback(self._close)

    def begin(self, arguments: object) -> None:
        """A new question cancels the last, whose answer would only get in its way."""
        params = parse_params("ctxd.explain", arguments, ExplainParams)
        self._call.cancelled.set()
        self._call = Request(self._session)
        threading.Thread(target=self._answer, args=(self._call, params), daemon=True).start()

    def _answer(self, call: Request, params: ExplainParams) -> None:
        try:
            if model := self._session.project.settings.user.model:
                self._tell(f"ctxd is preparing an answer with {model.name}.")
            explanation = explain(call, replace(params, wait_for_history=True))
            call.check_cancelled()
            name = explanation.pack.items[0].metadata.name
            self._show(self._files.write(f"{explanation.mode} {name}", _page(explanation)))
        except Cancelled:
            pass
        except CtxdError as error:
            self._session.warn(str(error))
        except Exception:
            _log.exception("ctxd.explain failed.")
            self._session.warn("The explanation failed inside ctxd. Run `ctxd doctor`.")

    def _show(self, file: Path) -> None:
        # Asked whatever the editor advertised: Helix obeys without saying so, old eglot is silent.
        reply = self._session.ask("window/showDocument", {"uri": file.as_uri(), "takeFocus": True})
        if not (isinstance(reply, dict) and reply.get("success")):
            self._tell(f"The explanation is in {file}")

    def _tell(self, message: str) -> None:
        kind = types.MessageType.Info.value
        self._session.notify("window/showMessage", {"type": kind, "message": message})

    def _close(self) -> None:
        self._call.cancelled.set()
        self._files.close()


def _page(explanation: Explanation) -> str:
    """Editors show it as source, where `path:line` reads better than a link and `gF` follows it."""
    return replace(explanation, written=_CITATION.sub(_as_code, explanation.written)).page()


def _as_code(link: re.Match[str]) -> str:
    return "`{}`".format(re.sub(r"\\(.)", r"\1", link[1]))
