"""The `<think>` block with which a reasoning model opens, kept apart from its answer."""

from ctxd.explain.answer import LONGEST_ANSWER
from ctxd.explain.chat import cut_short

_TAGS = {"<think>": "</think>", "<thinking>": "</thinking>", "<thought>": "</thought>"}


class Reasoning:
    """Only a block at the very start counts: later, the tag is something that the answer quotes."""

    def __init__(self) -> None:
        self.text = ""  # once its block has closed
        self._held = ""
        self._is_answering = False

    def skip(self, piece: str) -> str:
        """What of `piece`, and of those held back before it, belongs to the answer."""
        if self._is_answering:
            return piece
        self._held = (self._held + piece).lstrip()
        for opening, closing in _TAGS.items():
            if opening.startswith(self._held):
                return ""
            if self._held.startswith(opening):
                thought, closed, rest = self._held.removeprefix(opening).partition(closing)
                if closed:
                    self.text, self._held = self.text + thought, ""
                    return self.skip(rest)
                if len(thought) > LONGEST_ANSWER:
                    raise cut_short(f"the model's reasoning passed {LONGEST_ANSWER:,} characters")
                return ""
        self._is_answering = True
        answer, self._held = self._held, ""
        return answer

    @property
    def is_unfinished(self) -> bool:
        return self._held.startswith(tuple(_TAGS))
