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

_LIFETIMES = ("Scoped", "Transient", "Singleton")
_ADDS = frozenset(verb + life for verb in ("Add", "TryAdd") for life in _LIFETIMES)
_KEYED = frozenset(f"AddKeyed{life}" for life in _LIFETIMES)


class Container(DotNetFramework, InjectionFramework):
    NAME = "ASP.NET Core: services"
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
            if call.name not in _KEYED:
                yield from self.wired(call, kinds[0], kinds[1])
                continue
            for other in self.mentioning(file, "FromKeyedServices", kinds[0].symbol.name):
                for taker in (d for d in other.inside(other.top) if d.symbol.kind == "constructor"):
                    for name, declared, marks in self.annotated_parameters(taker):
                        is_asked = any(_has_same_key(mark, call) for mark in marks)
                        if is_asked and declared.kind is kinds[0] and taker.parent:
                            for field in (name, f"_{name}"):
                                yield from self.wired_field(taker.parent, field, kinds[1])


class HostedServices(DotNetFramework):
    NAME = "ASP.NET Core: hosted services"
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
