"""Injection in NestJS and Angular, which both list `{provide, useClass}` among `providers`."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.injection import InjectionFramework
from ctxd.frameworks.statements import Edge
from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File


class Providers(InjectionFramework):
    NAME = "NestJS or Angular: providers"
    IS_SHARED = True
    MARKS = names("@nestjs @angular")
    WORDS = names("Module NgModule ApplicationConfig Provider bootstrapApplication")

    def read(self, file: File) -> Iterator[Edge]:
        for provider in providers(self, file):
            token, site = provider.field("provide"), provided(provider)
            chosen, service = site.kind, token.definition
            if chosen and service and service.is_type:
                yield from self.wired(site, service, chosen)
            elif chosen:
                for consumer, field in self._consumers(token):
                    yield from self.wired_field(consumer, field, chosen)

    def _consumers(self, token: Code) -> Iterator[tuple[Definition, str]]:
        """The classes that ask for a token that is not a class, each with the field that has it."""

        def is_meant(given: Code) -> bool:
            if token.definition:
                return given.definition is token.definition
            return bool(token.text) and given.text == token.text

        file, words = token.table.file, [token.name] if token.definition else []
        for other in self.mentioning(file, "Inject", *words):
            for constructor in other.named("constructor"):
                for name, _, marks in self.annotated_parameters(constructor):
                    asked = (mark.argument(0) for mark in marks if mark.name == "Inject")
                    if constructor.parent and any(map(is_meant, asked)):
                        yield constructor.parent, name
        for other in self.mentioning(file, "inject", *words) if words else ():
            for call in self.calls(other, {"inject"}):
                field = call.table.host
                if field.symbol.kind == "field" and field.parent and is_meant(call.argument(0)):
                    yield field.parent, field.symbol.name


def providers(reader: Framework, file: File) -> Iterator[Code]:
    """The objects that have a `provide`, wherever they stand. Tests have their own."""
    if is_test(file.path):
        return
    for table in dict.fromkeys(mention.table for mention in mentions.every(file)):
        for ref, expression in enumerate(table.expressions):
            if type(expression) is facts.Record and "provide" in expression.fields:
                yield Code(reader.evaluator, table, ref)


def provided(provider: Code) -> Code:
    return provider.field("useClass") or provider.field("useExisting")
