"""Events and jobs whose topic is certain: a fixed name, on an emitter or a queue that is known."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.handlers import HandlerFramework
from ctxd.frameworks.statements import AnyStatement, Emit, Entry, Listen
from ctxd.languages.facts import HOLE
from ctxd.resolve.core.files import File

_EMITTERS = names("EventEmitter EventEmitter2 Emittery TinyEmitter mitt createNanoEvents")
_SENDING = names("emit emitAsync callHook")
_LISTENING = names("on once addListener prependListener hook hookOnce")


class Emitters(HandlerFramework):
    NAME = "event emitters"
    IS_SHARED = True
    MARKS = _EMITTERS | {"callHook"}
    WORDS = _SENDING | _LISTENING

    def read(self, file: File) -> Iterator[AnyStatement]:
        for call in self.calls(file, self.WORDS):
            name = _fixed(call.argument(0)) if not call.receiver.is_from_caller else ""
            place = call.path, call.line
            emitters = self._emitters(call) if name else []
            if call.name in _SENDING:
                yield from (Emit(*place, call.holder, f"{own} {name}") for own in emitters[:1])
            elif emitters and (handler := self.served(call.argument(1), []).handler):
                for emitter in emitters:
                    yield Listen(*place, handler, f"{emitter} {name}", f"the event `{name}`")

    def _emitters(self, call: Code) -> list[str]:
        """The receiver, and then the classes that it inherits from, which also emit for it."""
        source = call.receiver.source
        if "hook" in call.name.lower():
            application = source.receiver.source if source.name == "hooks" else source
            is_nuxt = application.name == "useNuxtApp" or call.table.named("defineNuxtPlugin")
            return ["Nuxt"] if is_nuxt else []
        if source.call and source.name in _EMITTERS:
            return [source.identity]
        kind = call.receiver.kind
        is_emitter = kind and kind.is_type and self.inherits(kind, _EMITTERS)
        lineage = self.lineage(kind) if kind and is_emitter else []
        return [d.key for d in lineage if not d.file.is_library]


class Queues(HandlerFramework):
    NAME = "Bull"
    PACKAGES = names("bull bullmq @nestjs/bull")
    MARKS = names("bull bullmq")
    WORDS = names("add addBulk process Worker")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for call in self.calls(file, self.WORDS):
            queue = call if call.name == "Worker" else call.receiver.source
            if queue.origin.split(".")[0] in self.MARKS and (name := _fixed(queue.argument(0))):
                yield from self._on_queue(call, name)

    def _on_queue(self, call: Code, queue: str) -> Iterator[AnyStatement]:
        place, topic = (call.path, call.line), f"queue {queue}"
        job = _fixed(call.argument(0)) if call.name != "Worker" else ""
        if call.name.startswith("add"):
            yield from (Emit(*place, call.holder, t) for t in (topic, f"{topic} {job}"))
            return
        handlers = (self.served(given, []).handler for given in call.arguments)
        if handler := next(filter(None, handlers), ""):
            label = f"{queue} {job}".strip()
            yield Listen(*place, handler, f"queue {label}", f"the jobs of `{label}`")
            yield Entry(*place, "job", label, handler)


def _fixed(name: Code) -> str:
    texts = name.texts
    return texts[0] if len(texts) == 1 and HOLE not in texts[0] else ""
