"""The code that a request is about, and the explanations that can be made of it."""

import uuid
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from ctxd import graph
from ctxd.config import Model
from ctxd.context import (
    DEFAULT_MAX_CHARS,
    Area,
    Branch,
    Depth,
    PackRequest,
    Recipe,
    Target,
    build_pack,
    find_focus,
)
from ctxd.errors import TooLarge
from ctxd.explain import chat
from ctxd.explain.anchors import Anchor, anchor_of, anchors_around
from ctxd.explain.conversation import Conversation, Turn
from ctxd.explain.draft import Asker
from ctxd.explain.explanation import ClientModel, Explanation, Failure, ModelChoice, Sent
from ctxd.explain.modes import Mode
from ctxd.explain.prompt import (
    BYTES_PER_TOKEN,
    Prompt,
    Style,
    context_of,
    estimate_tokens,
    items_for_model,
)
from ctxd.explain.structure import Account
from ctxd.index.snapshot import Snapshot
from ctxd.model import Metadata, Omitted, Pack, is_library
from ctxd.redact import PLACEHOLDER
from ctxd.resolve import Definition

SMALLEST_USEFUL_PACK = 200  # characters


class Recipient(NamedTuple):
    name: str
    destination: str
    local: bool
    window: int
    context_array: bool = False


def recipient_of(choice: ModelChoice, configured: Model | None) -> Recipient | None:
    if isinstance(choice, ClientModel):
        return Recipient(choice.name, choice.name, choice.local, choice.window)
    if choice == "none" or configured is None:
        return None
    url, window = configured.url, configured.window
    return Recipient(
        configured.name, chat.destination(url), chat.is_local(url), window, configured.context_array
    )


class Subject:
    def __init__(self, snapshot: Snapshot, request: PackRequest) -> None:
        self._snapshot = snapshot
        self._resolver = graph.resolver(snapshot)
        self._focus: Definition | None = None
        self._anchor: Anchor | None = None
        self.request = replace(request, target=self._meant(request))
        self.name = self._lasting_name = ""
        match self.request.target:
            case Area(path):
                self._place, self._anchor = (path or ".", 0), Anchor("area", path)
                self._title = path or snapshot.root.name
            case Branch(base):
                self._place, self._lasting_name = ("", 0), base or ""
                self._title = f"The change since {base}" if base else "The branch's change"
            case target:
                self._focus = focus = find_focus(self._resolver, target, request.focus)
                self._anchor = anchor_of(snapshot, focus, target)
                self._place = self._anchor.path, focus.symbol.line
                self._title = _title(focus, self._anchor)
                self.name = focus.symbol.name
                # Even a name is unsaved text, and turns are written to disk.
                if focus.path not in snapshot.unsaved:
                    self._lasting_name = focus.symbol.qualified_name

    def from_structure(self, mode: Mode, depth: Depth) -> Explanation:
        pack = build_pack(self._snapshot, self.request, Recipe(mode.shares, depth))
        return self._explanation(mode, depth, pack)

    def for_model(
        self, mode: Mode, variant: str, style: Style, history: list[Turn], recipient: Recipient
    ) -> Explanation:
        """The same, with what the model is to be sent or why it cannot be."""
        question = self.request.question
        prompt = Prompt(mode, variant, style, question, history, recipient.window)
        pack = self._fitted(Recipe(mode.shares, style.depth), prompt.context_tokens, recipient)
        if pack is None:
            failure = Failure(
                "model_too_large",
                f"The prompt does not fit the model's window of {recipient.window:,} tokens.",
                "Use the context mode auto, or a model with a larger window (model.window).",
            )
            return replace(self.from_structure(mode, style.depth), failure=failure)
        explanation = self._explanation(mode, style.depth, pack)
        explanation.notices += prompt.notices
        explanation.unsaved |= any(turn.unsaved for turn in history)
        messages = prompt.messages(pack, context_array=recipient.context_array)
        text = "".join(message.content for message in messages)
        text += _context_of(pack, recipient) if recipient.context_array else ""
        explanation.sent = Sent(
            recipient.name,
            recipient.destination,
            recipient.local,
            messages,
            chars=len(text),
            tokens=estimate_tokens(text),
            max_tokens=prompt.answer_tokens,
            redactions=pack.redactions + question.count(PLACEHOLDER),
        )
        return explanation

    def history(self, conversation: Conversation, asker: Asker) -> list[Turn]:
        """The answered turns. A repeated question replaces the last, so the cache can answer."""
        recalled = (asker.recall(turn, self._snapshot) for turn in conversation.turns)
        turns = [turn for turn in recalled if turn.answer]
        while turns and self._repeats(turns[-1], conversation.mode):
            turns.pop()
        return turns

    def turn(self, explanation: Explanation, time: float) -> Turn:
        return Turn(
            explanation.id,
            self.request.question,
            explanation.mode,
            *self._place,
            self._lasting_name,
            time,
            quoted=sorted(_paths(explanation.pack)),
            unsaved=explanation.unsaved,
            had_diff=_shows_diff(explanation.pack),
            anchor=self._anchor if self._lasting_name else _nameless(self._anchor),
        )

    def anchors(self, pack: Pack) -> list[Anchor]:
        """For each definition of the project that the pack quotes or lists."""
        places: list[Metadata | Omitted] = [*pack.omitted]
        places += (item.metadata for item in pack.items if item.type in ("code", "place", "diff"))
        return anchors_around(self._snapshot, ((place.path, place.line) for place in places))

    def has_diff(self) -> bool:
        if isinstance(self.request.target, Area):
            return True  # a map cannot tell, and so ends no review
        unlimited = PackRequest(self.request.target, self.request.focus)
        return _shows_diff(build_pack(self._snapshot, unlimited, Recipe({"diff": 1})))

    def _meant(self, request: PackRequest) -> Target | Area | Branch:
        """A line that holds nothing, outside any definition, stands for its file."""
        target = request.target
        if not isinstance(target, Target) or target.end_line or request.focus != "function":
            return target
        is_loose = find_focus(self._resolver, target).symbol.kind == "block"
        text = "".join(self._snapshot.lines(target.path)[target.line - 1 : target.line])
        is_empty = is_loose and not text.strip(" \t{[") and not is_library(target.path)
        return Area(target.path) if is_empty else target

    def _repeats(self, turn: Turn, mode: str) -> bool:
        was, now = turn.anchor, self._anchor
        has_moved = bool(was and now and now.key and (was.path, was.key) == (now.path, now.key))
        is_same = has_moved or (turn.path, turn.line) == self._place
        return is_same and (turn.mode, turn.question) == (mode, self.request.question)

    def _fitted(self, recipe: Recipe, tokens: int, recipient: Recipient) -> Pack | None:
        # A pack that gains its history a moment later would miss the cache.
        request = replace(self.request, wait_for_history=True)
        if request.context_mode == "full":
            pack = build_pack(self._snapshot, request, recipe)
            return pack if estimate_tokens(_context_of(pack, recipient)) <= tokens else None
        chars = tokens * BYTES_PER_TOKEN
        while chars >= SMALLEST_USEFUL_PACK:
            chars = min(chars, request.max_chars or DEFAULT_MAX_CHARS)
            try:
                pack = build_pack(self._snapshot, replace(request, max_chars=chars), recipe)
            except TooLarge:  # not even the first line fits
                break
            if (needed := estimate_tokens(_context_of(pack, recipient))) <= tokens:
                return pack
            chars = int(len(pack.text) * tokens / needed * 0.95)
        return None

    def _explanation(self, mode: Mode, depth: Depth, pack: Pack) -> Explanation:
        recipe = Recipe(mode.shares, depth)
        remarks, notices = None, []
        if focus := self._focus:
            account = Account(self._snapshot, self._resolver, focus, pack, recipe)
            structure, remarks = account.markdown()
            if account.shows_only_other_changes():
                notices.append(f"{self._title} has not changed. The changes shown are elsewhere.")
        else:
            structure = pack.items[0].content if pack.items[0].type == "map" else pack.text
        return Explanation(
            answer=structure,
            subject=self._title,
            anchor=self._anchor,
            mode=mode.name,
            pack=pack,
            structure=structure,
            source="structure",
            id=uuid.uuid4().hex,
            citations=[],
            notices=notices,
            remarks=remarks,
            unsaved=not _paths(pack).isdisjoint(self._snapshot.unsaved),
        )


def _nameless(anchor: Anchor | None) -> Anchor | None:
    return anchor and replace(anchor, name="")


def _title(focus: Definition, anchor: Anchor) -> str:
    if anchor.name:
        return focus.symbol.qualified_name
    first, last = anchor.start_line, anchor.end_line
    return f"Line {first}" if first == last else f"Lines {first}-{last}"


def _context_of(pack: Pack, recipient: Recipient) -> str:
    return (
        msgspec.json.encode(items_for_model(pack)).decode()
        if recipient.context_array
        else context_of(pack)
    )


def _paths(pack: Pack) -> set[str]:
    quoted = {item.metadata.path for item in pack.items if item.type != "library"}
    paths = quoted | {other.path for other in pack.omitted if other.role != "library"}
    return {path for path in paths - {"", "."} if not path.endswith("/")}


def _shows_diff(pack: Pack) -> bool:
    return any(item.type == "diff" for item in pack.items)
