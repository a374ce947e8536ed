"""The replies of OpenAI-compatible servers, in the shapes that each of them documents."""

from typing import Any

import msgspec

# Together says "eos", Hugging Face's TGI "eos_token" or "stop_sequence", and gateways pass on
# Anthropic's "end_turn" and Cohere's "complete".
_GOOD_ENDINGS = {"stop", "eos", "eos_token", "stop_sequence", "end_turn", "complete"}
_SYNONYMS = {"model_length": "length", "max_tokens": "length", "safety": "content_filter"}


class _Part(msgspec.Struct):
    type: str = "text"  # Mistral also sends "thinking" and "reference"
    text: str = ""


class Delta(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class Choice(msgspec.Struct):
    delta: Delta | None = None
    message: Delta | None = None
    finish_reason: str | None = None

    @property
    def ending(self) -> str | None:
        """Why the answer ends here, by OpenAI's name for it where there is one."""
        if not self.finish_reason:
            return "stop" if self.message and not self.delta else None
        reason = self.finish_reason.lower()
        return "stop" if reason in _GOOD_ENDINGS else _SYNONYMS.get(reason, reason)


class Chunk(msgspec.Struct):
    choices: list[Choice] | None = None
    error: Any = None
    # Mistral and vLLM put an error's words at the top.
    message: Any = None
    detail: Any = None

    @property
    def complaint(self) -> str:
        said = self.error or (None if self.choices is not None else self.message or self.detail)
        return str((said.get("message") or said if isinstance(said, dict) else said) or "")


_decode = msgspec.json.Decoder(Chunk | list[Chunk]).decode


def parse(data: bytes) -> Chunk | None:
    """None if it is no reply of a chat server."""
    try:
        found: Chunk | list[Chunk] = _decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
    return next(iter(found), None) if isinstance(found, list) else found  # Gemini lists its errors
