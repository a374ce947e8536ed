"""Django's commands and signals."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.python.shared import PythonFramework
from ctxd.frameworks.statements import AnyStatement, Emit, Entry, Listen
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Foreign, Object

_COMMANDS = "/management/commands/"
_MODEL_SIGNALS = {
    "save": ("pre_save", "post_save"),
    "create": ("pre_save", "post_save"),
    "get_or_create": ("pre_save", "post_save"),
    "update_or_create": ("pre_save", "post_save"),
    "delete": ("pre_delete", "post_delete"),
}
_SENDS = names("send send_robust asend")


class DjangoCommands(PythonFramework):
    NAME = "Django: commands"
    MARKS = WORDS = names("BaseCommand call_command")

    def paths(self) -> list[str]:
        return [path for path in self.evaluator.files.defining("Command") if _COMMANDS in path]

    def read(self, file: File) -> Iterator[AnyStatement]:
        for command in file.top.children("Command") if _COMMANDS in file.path else ():
            name, handler = (
                file.rules.modules.name_of(file.path),
                self.find(command, "handle") or command,
            )
            place = file.path, command.symbol.line
            yield Entry(*place, "command", f"manage.py {name}", handler.key)
            yield Listen(*place, handler.key, f"django command {name}", f"the command `{name}`")
        for call in self.calls(file, {"call_command"}):
            yield Emit(file.path, call.line, call.holder, f"django command {call.argument(0).text}")


class DjangoSignals(PythonFramework):
    NAME = "Django: signals"
    MARKS = names("django")
    WORDS = names("receiver connect") | _SENDS

    def read(self, file: File) -> Iterator[AnyStatement]:
        for function, receiver in self.decorated(file, {"receiver"}):
            for signal in receiver.argument(0, "signal").listed:
                yield from self._listen(signal, receiver.argument(None, "sender"), function.key)
        for call in self.calls(file, self.WORDS):
            place = file.path, call.line, call.holder
            if call.name == "connect" and self._is_signal(call.receiver):
                handler = call.argument(0, "receiver").function
                yield from self._listen(call.receiver, call.argument(1, "sender"), handler)
            elif call.name in _SENDS and self._is_signal(call.receiver):
                yield Emit(*place, _topic(call.receiver))

    def _is_signal(self, code: Code) -> bool:
        return code.source.name.endswith("Signal") or "signals." in code.origin

    def _listen(self, signal: Code, sender: Code, handler: Key) -> Iterator[AnyStatement]:
        topic, what = _topic(signal), f"the signal `{signal.name}`"
        if any(signal.name in sent for sent in _MODEL_SIGNALS.values()):
            model = self.named_type(sender)
            topic, what = (
                f"{signal.name} {model.key if model else ''}",
                f"{what} of `{sender.name or sender.text}`",
            )
        if handler:
            yield Listen(signal.path, signal.line, handler, topic, what)
            yield Entry(
                signal.path,
                signal.line,
                "event",
                what.replace("`", "").removeprefix("the "),
                handler,
            )


class DjangoModelSignals(PythonFramework):
    NAME = "Django: model signals"
    MARKS = names("pre_save post_save pre_delete post_delete")
    WORDS = frozenset(_MODEL_SIGNALS)

    def read(self, file: File) -> Iterator[Emit]:
        for call in self.calls(file, self.WORDS):
            for model in self._models(call.receiver):
                for signal in _MODEL_SIGNALS[call.name]:
                    yield Emit(file.path, call.line, call.holder, f"{signal} {model.key}")

    def _models(self, receiver: Code) -> list[Definition]:
        values = receiver.values
        held = [
            v for of in values if isinstance(of, Foreign) for given in of.arguments for v in given
        ]
        return [value.definition for value in [*values, *held] if isinstance(value, Object)]


def _topic(signal: Code) -> str:
    return signal.definition.key if signal.definition else f"signal {signal.name}"
