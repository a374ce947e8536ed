"""Laravel's events, jobs, notifications, mails, commands and schedules."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.php.shared import LARAVEL, PhpFramework, chain, entries
from ctxd.frameworks.statements import AnyStatement, Emit, Entry, EntryKind, Listen
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Object

_DISPATCHES = names(
    "dispatch dispatchSync dispatchNow dispatchIf dispatchUnless dispatchAfterResponse"
)
_SENDS = _DISPATCHES | names(
    "event broadcast dispatch_sync chain batch notify notifyNow send queue job"
)
_RUNS_COMMAND = names("artisan call callSilently queue command")
# For a library's base, what it is called and the methods that run when one is sent.
_MESSAGES = {
    "Notification": ("notification", ("via", "toMail", "toArray", "toDatabase", "toBroadcast")),
    "Mailable": ("mail", ("build", "envelope", "content")),
}
_JOB_BASES = names("ShouldQueue Dispatchable Queueable")


class LaravelEvents(PhpFramework):
    NAME = "Laravel: events and jobs"
    MARKS = LARAVEL
    WORDS = _SENDS | names("listen handle __invoke via toMail Mailable")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for kind in self.classes(file):
            yield from self._class(kind)
        for event, listeners in (e for d in file.named("listen") for e in entries(self.code(d))):
            for listener in listeners.items:
                yield from self._listen(
                    listener, event, self.handler(listener, "handle", "__invoke")
                )
        for call in self.calls(file, {"listen"}):
            handler = (
                self.handler(call.arguments[-1], "handle", "__invoke") if call.arguments else ""
            )
            for event in call.argument(0).items if len(call.arguments) > 1 else ():
                yield from self._listen(call, event, handler)
        for call in self.calls(file, _SENDS):
            is_static = (
                call.name in _DISPATCHES
                and any(isinstance(v, Object) and v.is_type for v in call.receiver.values)
                and not call.definitions
            )
            sent = [call.receiver] if is_static else []
            sent += [item for argument in call.arguments[:2] for item in argument.items]
            for topic in filter(None, map(_topic, sent)):
                if "\n" in topic or call.name in ("event", "dispatch"):
                    yield Emit(file.path, call.line, call.holder, topic)

    def _class(self, kind: Definition) -> Iterator[AnyStatement]:
        place, name = (kind.path, kind.symbol.line), kind.symbol.name
        for base, (noun, methods) in _MESSAGES.items():
            found = (self.find(kind, method) for method in methods if self.inherits(kind, {base}))
            for method in filter(None, found):
                yield Listen(*place, method.key, kind.key, f"the {noun} `{name}`")
        handle = self.find(kind, "handle") or self.find(kind, "__invoke")
        if handle and "/Listeners/" in kind.path:  # these are found by their parameter's type
            for declared in list(self.parameters(handle).values())[:1]:
                events = (v.definition for v in declared.values if isinstance(v, Object))
                for event in events:
                    yield from _handling(place, handle.key, event.key, "event", event.symbol.name)
        elif handle and (self.inherits(kind, _JOB_BASES) or "/Jobs/" in kind.path):
            yield from _handling(place, handle.key, kind.key, "job", name)

    def _listen(self, at: Code, event: Code, handler: Key) -> Iterator[AnyStatement]:
        if handler and (topic := _topic(event)):
            yield from _handling(
                (at.path, at.line), handler, topic, "event", event.text or event.receiver.name
            )


class LaravelCommands(PhpFramework):
    NAME = "Laravel: commands"
    MARKS = LARAVEL
    WORDS = names("signature AsCommand Artisan artisan Schedule Command")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for kind in self.classes(file):
            declared = [self.held(kind, "signature"), self.held(kind, "name")]
            declared += [d.argument(0, "name") for d in self.decorators(kind)]
            name = next(filter(None, map(_command, declared)), "")
            if name and self.inherits(kind, {"Command"}) and (handle := self.find(kind, "handle")):
                yield from self._commanded((file.path, kind.symbol.line), name, handle.key)
                yield Listen(
                    file.path, kind.symbol.line, handle.key, kind.key, f"the command `{name}`"
                )
        for call in self.calls(file, _RUNS_COMMAND | {"job"}):
            first, place = call.argument(0), (file.path, call.line)
            if call.receiver.name == "Artisan" and (closure := call.argument(1).function):
                yield from self._commanded(place, _command(first), closure)
            elif call.receiver.name == "Schedule":
                yield from self._scheduled(call)
            elif first.kind or _command(first):
                yield Emit(
                    *place,
                    call.holder,
                    first.kind.key if first.kind else f"artisan {_command(first)}",
                )

    def _commanded(self, place: tuple[str, int], name: str, handler: Key) -> Iterator[AnyStatement]:
        yield Entry(*place, "command", f"artisan {name}", handler)
        yield Listen(*place, handler, f"artisan {name}", f"the command `{name}`")

    def _scheduled(self, call: Code) -> Iterator[Entry]:
        first, (_, *when) = call.argument(0), chain(call)
        label = " ".join(
            ["scheduled", *(f"{step.name} {step.argument(0).text}".strip() for step in when[:1])]
        )
        handler = (
            self._by_signature(_command(first))
            if first.text
            else self.handler(first, "handle", "__invoke")
        )
        if handler:
            yield Entry(call.path, call.line, "job", label, handler)

    def _by_signature(self, name: str) -> Key:
        commands = (d for file in self.mentioning({"signature"}) for d in self.classes(file))
        found = (
            self.find(d, "handle") for d in commands if _command(self.held(d, "signature")) == name
        )
        return next((handle.key for handle in found if handle), "")


def _handling(
    place: tuple[str, int], handler: Key, topic: str, kind: EntryKind, name: str
) -> Iterator[AnyStatement]:
    yield Listen(*place, handler, topic, f"the {kind} `{name}`")
    yield Entry(*place, kind, name, handler)


def _topic(message: Code) -> str:
    return message.kind.key if message.kind else message.text and f"laravel event {message.text}"


def _command(signature: Code) -> str:
    return next(iter(signature.text.split()), "")
