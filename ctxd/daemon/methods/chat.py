"""`ctxd/chat`, which the HTTP gateway is built on."""

import threading

from ctxd.daemon.methods import Params, Request, method
from ctxd.errors import CtxdError
from ctxd.explain import chat
from ctxd.explain.grounding import ChatMessage, Grounded, ground
from ctxd.model import ContextMode

# Searches at once only fight over the interpreter, and each then costs more.
_turns = threading.Lock()


class ChatParams(Params, kw_only=True):
    messages: list[ChatMessage]
    context_mode: ContextMode = "auto"


class NoConsent(CtxdError):
    code = "no_consent"


@method("ctxd/chat", ChatParams)
def prepare_chat(request: Request, params: ChatParams) -> Grounded:
    request.wait_for_index()
    with _turns, request.snapshot() as snapshot:
        grounded = ground(snapshot, request.project.settings, params.messages, params.context_mode)
    if grounded.model and not chat.is_local(grounded.model.url):
        destination = chat.destination(grounded.model.url)
        if not request.project.explainer.has_consent(destination):
            raise NoConsent(
                f"Nothing was sent: {destination} is off this machine, and has no consent yet.",
                f"Run `ctxd consent {destination}` in the project.",
            )
    return grounded
