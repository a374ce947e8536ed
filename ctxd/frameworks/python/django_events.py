"""Django's commands, signals and class-based views."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.python.shared import PythonFramework
from ctxd.frameworks.statements import AnyStatement, Edge, Emit, Entry, Listen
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
# What the library's views, forms and serializers call on their subclasses.
_CALLED_BACK = names(
    "dispatch initial get_queryset get_object get_context_data get_form_kwargs get_form form_valid "
    "form_invalid get_success_url get_serializer_class get_serializer_context get_permissions "
    "perform_create perform_update perform_destroy filter_queryset"
)
_CALLING_BACK = {
    "list": "get_queryset filter_queryset get_serializer_class get_serializer_context",
    "retrieve": "get_object get_queryset get_serializer_class get_serializer_context",
    "get_object": "get_queryset filter_queryset",
    "get_serializer": "get_serializer_class get_serializer_context",
}
_POLICIES = {
    "permission_classes": ("has_permission", "has_object_permission"),
    "authentication_classes": ("authenticate",),
    "throttle_classes": ("allow_request",),
    "filter_backends": ("filter_queryset",),
}
_CHECKS = names("is_valid full_clean")
_VALIDATORS = ("clean", "validate")
_HANDLERS = names("get post put patch delete list create retrieve update partial_update destroy")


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


class DjangoViews(PythonFramework):
    """A class-based view runs the methods, policies, form and serializer that it is given."""

    NAME = "Django: views"
    MARKS = names("django rest_framework")
    WORDS = _CALLED_BACK | frozenset(_POLICIES) | _CHECKS | names("serializer_class form_class")

    def read(self, file: File) -> Iterator[Edge]:
        for view in (d for d in file.inside(file.top) if d.is_type and d.detail.bases):
            if any(base.name.endswith(("View", "ViewSet")) for base in self.bases(view)):
                handlers = [d for d in self.evaluator.members.all_own(view) if self._handles(d)]
                for source in (view, *handlers):
                    yield from self._hooks(view, source)
        for call in self.calls(file, _CHECKS):
            if kind := call.receiver.kind:
                for validator in self._validators(kind):
                    why = "validates its input"
                    yield Edge(file.path, call.line, "hook", call.holder, validator.key, why)
        for call in self.calls(file, {"save"}):
            kind = call.receiver.kind
            if kind and any(base.name.endswith("Serializer") for base in self.bases(kind)):
                for saver in self._savers(kind):
                    yield Edge(file.path, call.line, "hook", call.holder, saver.key, "saves by it")

    def _handles(self, method: Definition) -> bool:
        return method.symbol.name in _HANDLERS or any(
            d.name == "action" for d in self.decorators(method)
        )

    def _hooks(self, view: Definition, source: Definition) -> Iterator[Edge]:
        def edge(at: Definition, target: Definition, why: str) -> Edge:
            return Edge(at.path, at.symbol.line, "hook", source.key, target.key, why)

        called = _CALLED_BACK if source is view else self._called_back(source)
        for name in sorted(called):
            if method := self.find(view, name):
                yield edge(method, method, "the view calls it")
        for name, methods in _POLICIES.items():
            for field in filter(None, [self.find(view, name)]):
                for policy in filter(None, (item.kind for item in self.code(field).items)):
                    for method in filter(None, (self.find(policy, m) for m in methods)):
                        yield edge(field, method, f"one of its `{name}`")
        for field in filter(None, (self.find(view, n) for n in ("serializer_class", "form_class"))):
            if kind := self.code(field).kind:
                for target in [kind, *self._validators(kind)]:
                    yield edge(field, target, f"its `{field.symbol.name}`")
                for saver in self._savers(kind) if source is view else ():
                    yield edge(field, saver, f"its `{field.symbol.name}` saves")

    def _called_back(self, handler: Definition) -> set[str]:
        """What runs around a handler, and for the library's methods that it calls."""
        calls = (c for c in self.calls(handler.file, _CALLING_BACK) if c.holder == handler.key)
        own = (call.name for call in calls if call.receiver and not call.definitions)
        return {"dispatch", "initial"}.union(*(_CALLING_BACK[name].split() for name in own))

    def _savers(self, kind: Definition) -> list[Definition]:
        return [found for name in ("create", "update") if (found := self.find(kind, name))]

    def _validators(self, kind: Definition) -> list[Definition]:
        members = (
            d for holder in self.lineage(kind) for d in self.evaluator.members.all_own(holder)
        )
        return [
            d for d in members if d.is_callable and d.symbol.name.partition("_")[0] in _VALIDATORS
        ]


def _topic(signal: Code) -> str:
    return signal.definition.key if signal.definition else f"signal {signal.name}"
