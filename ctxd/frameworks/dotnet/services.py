"""The service container of .NET, and the services that a host runs."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.dotnet.shared import DotNetFramework
from ctxd.frameworks.framework import names
from ctxd.frameworks.injection import InjectionFramework
from ctxd.frameworks.programs import MainFunctions
from ctxd.frameworks.statements import Edge, Entry
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import instances

_LIFETIMES = ("Scoped", "Transient", "Singleton")
_ADDS = frozenset(verb + life for verb in ("Add", "TryAdd") for life in _LIFETIMES)
_KEYED = frozenset(f"AddKeyed{life}" for life in _LIFETIMES)


class Container(DotNetFramework, InjectionFramework):
    NAME = "ASP.NET Core: services"
    IS_SHARED = True
    MARKS = WORDS = _ADDS | _KEYED | names("AddHttpClient AddDbContext RegisterType")

    def read(self, file: File) -> Iterator[Edge]:
        for call in self.calls(file, self.WORDS | {"As"}) if not is_test(file.path) else ():
            given = self.types_given(call)
            if call.name == "As":  # Autofac's `RegisterType<T>().As<I>()`
                given += (
                    call.receiver.type_arguments if call.receiver.name == "RegisterType" else []
                )
            kinds = list(filter(None, map(self.class_of, given)))
            if len(kinds) < 2 or kinds[0] not in self.lineage(kinds[1]):
                continue
            if call.name in _KEYED:
                takers = self._by_key(call, kinds[0])
            elif given[0].type_arguments:
                takers = self._by_type_arguments(given[0], kinds[0])
            else:
                yield from self.wired(call, kinds[0], kinds[1])
                continue
            for consumer, field in takers:
                yield from self.wired_field(consumer, field, kinds[1])

    def _by_key(self, call: Code, service: Definition) -> Iterator[tuple[Definition, str]]:
        for file in self.mentioning(service.file, "FromKeyedServices", service.symbol.name):
            for taker in (d for d in file.inside(file.top) if d.symbol.kind == "constructor"):
                for name, declared, marks in self.annotated_parameters(taker):
                    is_asked = any(_has_same_key(mark, call) for mark in marks)
                    if is_asked and declared.kind is service and taker.parent:
                        yield from ((taker.parent, field) for field in (name, f"_{name}"))

    def _by_type_arguments(
        self, closed: Code, service: Definition
    ) -> Iterator[tuple[Definition, str]]:
        """`IStore<Order>` says nothing of `IStore<Item>`."""
        words = filter(None, (given.name for given in closed.type_arguments))
        for file in self.mentioning(service.file, service.symbol.name, *words):
            for consumer in self.types(file):
                for field in (d for d in self.own(consumer) if d.symbol.kind == "field"):
                    declared = self.code(field)
                    if declared.name == closed.name and declared.values == instances(closed.values):
                        yield consumer, field.symbol.name


class HostedServices(DotNetFramework):
    NAME = "ASP.NET Core: hosted services"
    IS_SHARED = True
    MARKS = WORDS = names("BackgroundService IHostedService MapGrpcService MapHub")

    def read(self, file: File) -> Iterator[Entry]:
        for kind in self.types(file):
            if self.inherits(kind, {"BackgroundService", "IHostedService"}):
                for method in self.methods_named(kind, {"ExecuteAsync", "StartAsync"}):
                    label = f"hosted service {kind.symbol.name}"
                    yield Entry(method.path, method.symbol.line, "job", label, method.key)
        for call in self.calls(file, {"MapGrpcService", "MapHub"}):
            served = self.class_given(call)
            for method in self.own(served) if served else ():
                given = {declared.name for declared in self.parameters(method).values()}
                if call.name == "MapGrpcService" and "ServerCallContext" in given:
                    label = f"gRPC {method.symbol.qualified_name}"
                else:
                    is_in_hub = call.name == "MapHub" and method.symbol.kind == "method"
                    label = f"hub {call.argument(0).text} {method.symbol.name}" * is_in_hub
                if label and method.detail.is_public:
                    yield Entry(method.path, method.symbol.line, "event", label, method.key)


class Main(MainFunctions):
    NAME = "Main"
    SUFFIX = ".cs"
    FUNCTION = "Main"

    def starts(self, file: File) -> list[Definition]:
        return [d for d in file.named(self.FUNCTION) if d.is_callable and d.detail.is_static]


def _has_same_key(mark: Code, registration: Code) -> bool:
    asked, given = mark.argument(0), registration.argument(0)
    key = asked.text or asked.name
    return mark.name == "FromKeyedServices" and bool(key) and key == (given.text or given.name)
