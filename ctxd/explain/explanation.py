"""What is asked of `Explainer`, and what it gives back. docs/json-rpc-explain.md describes both."""

from typing import Annotated, Literal, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from ctxd.context import Depth
from ctxd.context.markdown import prose
from ctxd.explain.anchors import Anchor
from ctxd.explain.answer import Citation
from ctxd.explain.chat import Message
from ctxd.explain.conversation import Switch
from ctxd.explain.conversations import ConversationView
from ctxd.model import Pack


class ClientModel(Struct, frozen=True):
    """A model that the client runs itself, such as one of VS Code's."""

    name: Annotated[str, Meta(min_length=1, max_length=200)]
    window: Annotated[int, Meta(ge=256)]
    local: bool = False


ModelChoice = Literal["configured", "none"] | ClientModel


class Ask(Struct, frozen=True, kw_only=True):
    """All of a request that is not about its pack."""

    conversation: str | None = None
    mode: str | None = None
    depth: Depth = "normal"
    language: str = ""
    locale: str = ""
    model: ModelChoice = "configured"
    preview: bool = False
    fresh: bool = False
    anchors: bool = False


class Sent(Struct, rename="camel"):
    model: str
    destination: str
    local: bool
    messages: list[Message]
    chars: int
    tokens: int
    max_tokens: int
    redactions: int


class Failure(Struct):
    code: str
    message: str
    hint: str


class Partial(Struct, omit_defaults=True):
    delta: str
    citations: list[Citation] = []


class Explanation(Struct, omit_defaults=True, kw_only=True):
    answer: str
    subject: str  # what it is about, for a title
    mode: str
    pack: Pack
    structure: str
    source: Literal["structure", "model", "cache"]
    id: str
    citations: list[Citation]
    notices: list[str]
    remarks: str | None = None  # `structure` without what the pack's items already say
    written: str = ""  # what a model wrote, whole or not
    reasoning: str = ""  # its <think> block, to be shown folded if at all
    unsaved: bool = False  # it quotes unsaved text, so it must not outlast its connection
    anchor: Anchor | None = None  # the subject's
    anchors: list[Anchor] = []  # of the definitions that the pack names, if they were asked for
    switch: Switch | None = None
    conversation: ConversationView | None = None
    sent: Sent | None = None
    failure: Failure | None = None
    awaits: Literal["consent", "resume", "client"] | None = None

    def page(self) -> str:
        """All that there is to tell, in one text."""
        notices = list(self.notices)
        if self.failure:
            notices.append(f"{self.failure.message} {self.failure.hint}")
        if self.awaits == "consent" and self.sent:
            notices.append(_how_to_consent(self.sent.destination))
        written = [self.written, "---"] if self.written else []
        return "\n\n".join([*(f"> {prose(text)}" for text in notices), *written, self.structure])

    def for_plain_clients(self) -> Self:
        """One that reads only `answer` must learn there why a model's is missing or cut."""
        fell_short = self.failure or self.awaits in ("consent", "resume")
        return replace(self, answer=self.page()) if fell_short else self


def _how_to_consent(destination: str) -> str:
    return (
        f"Nothing was sent to {destination}, which is off this machine. `ctxd explain TARGET"
        f" --show-prompt` shows what it would get; `ctxd consent {destination}` allows it."
    )
