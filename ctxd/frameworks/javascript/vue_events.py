"""The events that a Vue component emits, and the handlers that its users' templates give them."""

from collections.abc import Iterator

from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import AnyStatement, Emit, Listen
from ctxd.languages.facts import LISTENS
from ctxd.languages.templates.scanning import pascal_case
from ctxd.resolve.core.files import File

_EMITTING = names("emit emits $emit")


class VueEvents(Framework):
    NAME = "Vue"
    MARKS = names("defineEmits $emit")
    WORDS = _EMITTING | {LISTENS}

    def read(self, file: File) -> Iterator[AnyStatement]:
        if file.facts.language != "vue":
            return
        for call in self.calls(file, _EMITTING):
            is_own = not call.receiver or (call.name == "$emit" and not call.receiver.name)
            for event in call.argument(0).texts if is_own else ():
                yield Emit(file.path, call.line, call.holder, _topic(file.path, event))
        for call in self.calls(file, {LISTENS}):
            component, event = call.argument(0).definition, call.argument(1).text
            if component and (handler := call.argument(2)).function:
                what = f"the event `{event[:1].lower()}{event[1:]}` of `{component.symbol.name}`"
                topic = _topic(component.path, event)
                yield Listen(file.path, handler.line, handler.function, topic, what)


def _topic(component: str, event: str) -> str:
    """`save-all` and `saveAll` are one event."""
    return f"{component}\n{pascal_case(event)}"
