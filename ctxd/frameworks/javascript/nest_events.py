"""What NestJS calls on its own: listeners, queues' processors, cron jobs and CQRS handlers."""

from collections.abc import Iterator

from ctxd.frameworks.annotated import strings, type_names
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.messages import MessageFramework
from ctxd.frameworks.statements import AnyStatement, Entry
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

_LISTENERS = {
    "OnEvent": "event",
    "EventPattern": "message",
    "MessagePattern": "message",
    "SubscribeMessage": "socket message",
    "Process": "job",
}
_EMITTERS = {"EventEmitter2": "event", "ClientProxy": "message", "ClientKafka": "message"}
_SCHEDULES = {"Cron": "schedule", "Interval": "schedule at an interval", "Timeout": "delay"}
_BY_TYPE = {"CommandHandler": "command", "QueryHandler": "query", "EventsHandler": "event"}
_GRAPHQL = names("Query Mutation Subscription")
_LIFE_CYCLE = {
    "onModuleInit": "start-up",
    "onApplicationBootstrap": "start-up",
    "onModuleDestroy": "shutdown",
    "onApplicationShutdown": "shutdown",
}


class NestEvents(MessageFramework):
    NAME = "NestJS: events"
    MARKS = names("@nestjs")
    WORDS = frozenset(_LISTENERS | _EMITTERS | _SCHEDULES | _BY_TYPE | _LIFE_CYCLE) | names(
        "Resolver Processor InjectQueue"
    )
    SENDS = names("execute publish apply")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for definition, site in self.decorated(file, self.WORDS | _GRAPHQL):
            if site.origin.startswith("@nestjs/"):
                yield from self._decorated(definition, site)
        for method in (d for name in _LIFE_CYCLE for d in file.named(name) if d.is_callable):
            label = _LIFE_CYCLE[method.symbol.name]
            yield Entry(file.path, method.symbol.line, "event", label, method.key)
        for call in self.calls(file, names("emit emitAsync send")):
            for emitter in type_names(call.receiver) & _EMITTERS.keys():
                for topic in _topics(call.argument(0)):
                    yield self.emitting(call, _EMITTERS[emitter], topic)
        for call in self.calls(file, {"add"}):
            for queue in self._queues(call.receiver):
                yield self.emitting(call, "job", queue)
                yield self.emitting(call, "job", f"{queue} {call.argument(0).text}")

    def _decorated(self, definition: Definition, site: Code) -> Iterator[AnyStatement]:
        name, place = site.name, (site.path, site.line)
        if name == "Process" and definition.parent:
            job = site.argument(0).field("name") or site.argument(0)
            topic = f"{self._queue_of(definition.parent)} {job.text}".strip()
            yield from self.listening(site, definition, "job", topic)
        elif name == "Processor":
            for method in self.methods_named(definition, {"process"}):
                if not self.annotation(method, {"Process"}):
                    yield from self.listening(site, method, "job", self._queue_of(definition))
        elif name in _LISTENERS:
            for topic in _topics(site.argument(0)):
                yield from self.listening(site, definition, _LISTENERS[name], topic)
        elif name in _SCHEDULES:
            when = site.argument(0).text or site.argument(0).name if name == "Cron" else ""
            yield self.scheduled(site, definition, f"{_SCHEDULES[name]} {when}")
        elif name in _GRAPHQL:
            named = (a.field("name").text or a.text for a in site.arguments)
            field = next(filter(None, named), definition.symbol.name)
            yield Entry(*place, "command", f"GraphQL {name.lower()} {field}", definition.key)
        elif name in _BY_TYPE:
            for method in self.methods_named(definition, {"execute", "handle"}):
                for message in filter(None, (given.kind for given in site.arguments)):
                    yield from self.senders(message, method, _BY_TYPE[name])

    def _queue_of(self, processor: Definition) -> str:
        given = self.annotation(processor, {"Processor"}).argument(0)
        return next(iter(_topics(given.field("name") or given)), "")

    def _queues(self, receiver: Code) -> Iterator[str]:
        """The queue that `@InjectQueue` gives to a field."""
        owner = receiver.receiver.kind
        for constructor in owner.children("constructor") if owner else ():
            for name, _, marks in self.annotated_parameters(constructor):
                for mark in marks if name == receiver.name else ():
                    if mark.name == "InjectQueue":
                        yield from _topics(mark.argument(0))


def _topics(given: Code) -> list[str]:
    """A topic is a string or an object. One that cannot be read goes by its constant's name."""
    if fields := given.fields:
        return [" ".join(f"{name}={fields[name].text}" for name in sorted(fields))]
    if not given.texts and (named := given.definition):
        return [named.symbol.qualified_name]
    return strings(given)
