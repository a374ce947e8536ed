"""Explanations. docs/json-rpc-explain.md describes the shapes."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from ctxd.context import Branch, has_stack_trace
from ctxd.daemon.methods import Params, Request, Session, method
from ctxd.daemon.methods.anchors import followed
from ctxd.daemon.methods.context import ContextParams, pack_request, snapshot_for
from ctxd.errors import NotFound
from ctxd.explain import chat
from ctxd.explain.anchors import Anchor
from ctxd.explain.draft import Asker, Draft
from ctxd.explain.explanation import Ask, ClientModel, Explanation, ModelChoice, Partial

Language = Annotated[str, Meta(max_length=60, pattern=r"^[^\n]*$")]


class ExplainParams(ContextParams, kw_only=True):
    anchor: Anchor | None = None
    anchors: bool = False
    conversation: str | None = None
    language: Language = ""
    locale: Language = ""
    model: ModelChoice = "configured"
    preview: bool = False
    fresh: bool = False


@method("ctxd/explain", ExplainParams)
def explain(request: Request, params: ExplainParams) -> Explanation:
    def send(value: object) -> None:
        if params.partial_result_token is not None:
            request.send_partial(params.partial_result_token, value)

    begun = _begin(request, params)
    if not isinstance(begun, Draft):
        send(replace(begun, answer=begun.structure, source="structure", written="", citations=[]))
        if begun.written:
            send(Partial(begun.written, begun.citations))
        return begun.for_plain_clients()
    send(begun.explanation)
    if isinstance(params.model, ClientModel):
        asker_of(request).hold(begun)
        return replace(begun.explanation, awaits="client")
    return _stream(request, begun, params, send)


def _begin(request: Request, params: ExplainParams) -> Explanation | Draft:
    explainer = request.project.explainer
    ask = Ask(
        conversation=params.conversation,
        mode=params.mode or (None if params.base is None else "review"),
        depth=params.depth or "normal",
        language=params.language,
        locale=params.locale,
        model=params.model,
        preview=params.preview,
        fresh=params.fresh,
        anchors=params.anchors,
    )
    subject = params.anchor or _going_on(request, params)
    if isinstance(subject, Anchor):
        with followed(request, subject) as (snapshot, target):
            wanted = pack_request(request, snapshot, replace(params, focus=None), target)
            begun = explainer.begin(snapshot, wanted, ask, asker_of(request))
            told = begun.explanation if isinstance(begun, Draft) else begun
            told.notices += _moves(subject, told.anchor)
            return begun
    if subject:
        params = replace(params, base=subject.base or "")
    with snapshot_for(request, params) as snapshot:
        return explainer.begin(
            snapshot, pack_request(request, snapshot, params), ask, asker_of(request)
        )


def _going_on(request: Request, params: ExplainParams) -> Anchor | Branch | None:
    """A follow-up is about what the last turn was about."""
    if not params.conversation or params.target or params.text_document or params.base is not None:
        return None
    may_begin_here = params.mode == "review" or has_stack_trace(params.question or "")
    try:
        request.project.explainer.conversations.get(params.conversation)
    except NotFound:
        if may_begin_here:
            return None
        raise
    with request.snapshot() as snapshot:
        return request.project.explainer.last_subject(params.conversation, snapshot)


def _moves(was: Anchor, now: Anchor | None) -> list[str]:
    if now and was.name and was.name != now.name:
        return [f"{was.name} is now named {now.name}."]
    if now and was.path != now.path:
        return [f"{now.name} is no longer in {was.path}. This is the same code in {now.path}."]
    return []


def _stream(
    request: Request, draft: Draft, params: ExplainParams, send: Callable[[Partial], None]
) -> Explanation:
    def send_delta(delta: str) -> None:
        if delta:
            send(draft.partial(delta))

    model, sent = draft.server, draft.explanation.sent
    assert model and sent
    key = request.environment(model.api_key_env) if model.api_key_env else None
    pieces = chat.stream_chat(model, sent.messages, key, params.context_mode or "auto")
    failure = None
    try:
        chat.ask(pieces, lambda text: send_delta(draft.feed(text)), request.cancelled.is_set)
    except chat.ModelFailure as error:
        failure = error
    delta, explanation = draft.finish(failure)
    send_delta(delta)
    return explanation.for_plain_clients()


def asker_of(request: Request) -> Asker:
    return request.session.state(_new_asker)


def _new_asker(_: Session) -> Asker:
    return Asker()


class AnswerParams(Params, kw_only=True):
    id: str
    text: str = ""
    failure: Annotated[str, Meta(max_length=2000)] | None = None


@method("ctxd/explain/feed", AnswerParams)
def feed(request: Request, params: AnswerParams) -> Partial:
    draft = asker_of(request).draft(params.id)
    return draft.partial(draft.feed(params.text))


@method("ctxd/explain/finish", AnswerParams)
def finish(request: Request, params: AnswerParams) -> Explanation:
    draft = asker_of(request).draft(params.id, release=True)
    failure = None
    try:
        draft.feed(params.text)
    except chat.ModelFailure as too_long:
        failure = too_long
    if params.failure is not None:
        failure = (chat.cut_short if draft.has_text else chat.no_answer)(params.failure.rstrip("."))
    return draft.finish(failure)[1].for_plain_clients()


class ConsentParams(Params, kw_only=True):
    destination: Annotated[str, Meta(min_length=1, max_length=1000)]
    allow: bool = True


@method("ctxd/explain/consent", ConsentParams)
def consent(request: Request, params: ConsentParams) -> None:
    request.project.explainer.consent(params.destination, allow=params.allow)


class RateParams(Params, kw_only=True):
    id: str | None = None
    rating: Literal["up", "down"] | None = None


@method("ctxd/explain/rate", RateParams)
def rate(request: Request, params: RateParams) -> None:
    request.project.explainer.rate(params.id, params.rating)
