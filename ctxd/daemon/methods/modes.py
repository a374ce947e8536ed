"""Modes and conversations. docs/json-rpc-explain.md describes the shapes."""

from ctxd.daemon.methods import Params, Request, method
from ctxd.daemon.methods.explain import asker_of
from ctxd.explain.conversations import ConversationView
from ctxd.explain.registry import ModeList
from ctxd.explain.statistics import Statistics


@method("ctxd/modes", Params)
def modes(request: Request, _: Params) -> ModeList:
    return request.project.explainer.registry.describe()


class ApproveParams(Params, kw_only=True):
    digest: str | None = None


@method("ctxd/modes/approve", ApproveParams)
def approve(request: Request, params: ApproveParams) -> ModeList:
    request.project.explainer.registry.approve(params.digest)
    return modes(request, params)


@method("ctxd/modes/stats", Params)
def statistics(request: Request, _: Params) -> Statistics:
    return request.project.explainer.statistics()


class ConversationParams(Params, kw_only=True):
    conversation: str


@method("ctxd/conversation", ConversationParams)
def show_conversation(request: Request, params: ConversationParams) -> ConversationView:
    with request.snapshot() as snapshot:
        return request.project.explainer.transcript(
            params.conversation, snapshot, asker_of(request)
        )


class SetParams(ConversationParams, kw_only=True):
    mode: str | None = None
    locked: bool | None = None


@method("ctxd/conversation/set", SetParams)
def set_conversation(request: Request, params: SetParams) -> ConversationView:
    return request.project.explainer.conversations.set(
        params.conversation, params.mode, params.locked
    )


@method("ctxd/conversation/list", Params)
def list_conversations(request: Request, _: Params) -> dict[str, list[ConversationView]]:
    return {"conversations": request.project.explainer.conversations.all()}


@method("ctxd/conversation/delete", ConversationParams)
def delete_conversation(request: Request, params: ConversationParams) -> None:
    request.project.explainer.forget(params.conversation)
