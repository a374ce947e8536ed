"""The handlers of MediatR, with their behaviours and validators, and those of message buses."""

from collections.abc import Iterator

from ctxd.frameworks.dotnet.shared import DotNetFramework
from ctxd.frameworks.framework import names
from ctxd.frameworks.messages import MessageFramework
from ctxd.frameworks.statements import AnyStatement, Edge, Entry
from ctxd.frameworks.wiring import Attached
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Object

_REQUESTS = names("IRequestHandler IStreamRequestHandler ICommandHandler IQueryHandler")
_EVENTS = names("INotificationHandler IDomainEventHandler IEventHandler")
# Their messages travel between services, each of which may have its own copy of the type.
_BUSES = names("IConsumer IHandleMessages IIntegrationEventHandler")
_HANDLING = names("Handle HandleAsync Consume")
_ADDS = names("AddOpenBehavior AddBehavior AddTransient AddScoped RegisterGeneric")
_STAGES = names("IPipelineBehavior IRequestPreProcessor IRequestPostProcessor")


class MediatR(DotNetFramework, MessageFramework):
    NAME = "MediatR and message buses"
    MARKS = WORDS = _REQUESTS | _EVENTS | _BUSES
    SENDS = names("Send SendAsync Publish PublishAsync CreateStream Dispatch DispatchAsync")
    SHARED = names("AddOpenBehavior AddBehavior AddOpenRequestPreProcessor IPipelineBehavior")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for kind in self.types(file) if not is_test(file.path) else ():
            handled = {m: name for name, m in self.instantiated(Object(kind), self.WORDS)}
            methods = [d for d in self.methods_named(kind, _HANDLING) if d.file is file]
            for message, interface in handled.items():
                for method in methods:
                    if len(methods) == 1 or self._first_parameter(method) is message:
                        yield from self._handler(method, message, interface)

    def _first_parameter(self, method: Definition) -> Definition | None:
        return next(iter(self.inputs(method)), None)

    def _handler(
        self, method: Definition, message: Definition, interface: str
    ) -> Iterator[AnyStatement]:
        if interface not in _REQUESTS:
            yield Entry(method.path, method.symbol.line, "event", message.symbol.name, method.key)
            yield from self.senders(message, method, "event", by_name=interface in _BUSES)
            return
        yield from self.senders(message, method, "request")
        for rules in self.validators(message):
            why = "validates its request"
            yield Edge(rules.path, rules.symbol.line, "hook", method.key, rules.key, why, True)
        for behaviour in self.shared_hooks(method.file):
            if self._applies(behaviour.hook, message):
                yield behaviour.to(method.key)

    def _applies(self, behaviour: Definition, message: Definition) -> bool:
        """A behaviour may be for one type of request, or constrain the types that it takes."""
        declared = list(self.parameters(behaviour).values())[:1]
        taken = self.evaluator.members.with_bounds([v for code in declared for v in code.values])
        return all(v.definition in self.lineage(message) for v in taken if isinstance(v, Object))

    def attached_in(self, file: File) -> Iterator[Attached]:
        for call in self.calls(file, _ADDS | {"AddOpenRequestPreProcessor"}):
            for kind in filter(None, map(self.class_of, self.types_given(call))):
                if self.inherits(kind, _STAGES):
                    why = "a behaviour that runs around it"
                    yield from self.attach(call, kind, {"Handle", "Process"}, why)
