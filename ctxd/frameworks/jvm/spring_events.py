"""What Spring calls on its own: listeners, scheduled tasks, runners and exception handlers."""

from collections.abc import Iterator

from ctxd.frameworks.annotated import strings, type_names, written_name
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.jvm.shared import ADVICE, SpringFramework
from ctxd.frameworks.messages import MessageFramework
from ctxd.frameworks.statements import AnyStatement, Edge, Entry
from ctxd.languages.facts import HOLE
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

_LISTENERS = names("EventListener TransactionalEventListener ApplicationModuleListener")
# The sort of topic, and the keyword that names it.
_BROKERS = {
    "KafkaListener": ("Kafka topic", "topics"),
    "RabbitListener": ("RabbitMQ queue", "queues"),
    "JmsListener": ("JMS destination", "destination"),
    "SqsListener": ("SQS queue", "queueNames"),
    "MessageMapping": ("message", "value"),
}
_TEMPLATES = {
    "KafkaTemplate": "Kafka topic",
    "RabbitTemplate": "RabbitMQ queue",
    "AmqpTemplate": "RabbitMQ queue",
    "JmsTemplate": "JMS destination",
}
_RUNNERS = names("CommandLineRunner ApplicationRunner")
_LIFE_CYCLE = {"PostConstruct": "start-up", "PreDestroy": "shutdown"}


class SpringEvents(SpringFramework, MessageFramework):
    NAME = "Spring: events"
    WORDS = (
        _LISTENERS
        | _RUNNERS
        | frozenset(_BROKERS | _LIFE_CYCLE)
        | frozenset(_TEMPLATES)
        | names("Scheduled ApplicationListener ExceptionHandler")
    )
    SENDS = names("publishEvent registerEvent andEvent")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for method, site in self.decorated(file, self.WORDS):
            yield from self._annotated(method, site)
        for kind in self.types(file):
            for method in self.methods_named(kind, {"onApplicationEvent"}):
                yield from self._listener(method, self.nothing(method))
            for method in self.methods_named(
                kind, {"run"} if self.inherits(kind, _RUNNERS) else ()
            ):
                yield Entry(method.path, method.symbol.line, "job", "start-up", method.key)
        for call in self.calls(file, {"send", "convertAndSend"}):
            for template in type_names(call.receiver) & _TEMPLATES.keys():
                # With three arguments the first is an exchange, whose queues are not known.
                if _TEMPLATES[template] != "RabbitMQ queue" or len(call.arguments) == 2:
                    for topic in self._topics(call.argument(0)):
                        yield self.emitting(call, _TEMPLATES[template], topic)

    def _annotated(self, method: Definition, site: Code) -> Iterator[AnyStatement]:
        if site.name in _LISTENERS:
            yield from self._listener(method, site)
        elif site.name in _BROKERS:
            channel, keyword = _BROKERS[site.name]
            own = self.own(method) if method.is_type else []
            marked = [d for d in own if self.annotation(d, {"RabbitHandler", "KafkaHandler"})]
            for handler in marked or [method]:
                for topic in self.texts(site, keyword) or [HOLE]:
                    yield from self.listening(site, handler, channel, topic)
        elif site.name == "Scheduled":
            cron = self.filled(site.argument(None, "cron").text, method.file)
            yield self.scheduled(site, method, f"schedule {cron or 'at an interval'}")
        elif site.name in _LIFE_CYCLE:
            yield Entry(site.path, site.line, "event", _LIFE_CYCLE[site.name], method.key)
        elif site.name == "ExceptionHandler":
            yield from self._exception_handler(method, site)

    def _handled(self, method: Definition, site: Code) -> list[tuple[str, Definition | None]]:
        """The types that an annotation lists, or else that of the first parameter."""
        named = site.argument(None, "value", "classes")
        listed = [item for given in ([named] if named else site.arguments) for item in given.listed]
        first = list(self.parameters(method).values())[:1]
        return [(written_name(code), self.class_of(code)) for code in listed or first]

    def _listener(self, method: Definition, site: Code) -> Iterator[AnyStatement]:
        for name, event in self._handled(method, site):
            line = site.line if site else method.symbol.line
            yield Entry(method.path, line, "event", name, method.key)
            if event:
                yield from self.senders(event, method, "event")

    def _exception_handler(self, method: Definition, site: Code) -> Iterator[AnyStatement]:
        holder = method.parent
        is_global = holder is not None and bool(self.annotation(holder, ADVICE))
        for name, error in self._handled(method, site):
            yield Entry(site.path, site.line, "event", f"exception {name}", method.key)
            for edge in self.senders(error, method, "exception") if error else ():
                if self._reaches(edge, method, is_global=is_global):
                    yield edge

    def _reaches(self, thrown: Edge, handler: Definition, *, is_global: bool) -> bool:
        file = self.evaluator.files.get(thrown.path)
        if not is_global or file is None:
            return file is handler.file
        return self.program(file) == self.program(handler.file)

    def _topics(self, given: Code) -> list[str]:
        """A field may be given its topic by `@Value`."""
        field = given.definition
        value = self.annotation(field, {"Value"}) if field else None
        return self.texts(value) if value else strings(given)
