"""The settings that `@Value`, `@ConfigurationProperties` and the environment read."""

from collections.abc import Iterator

from ctxd.frameworks.annotated import strings, type_names
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.jvm.shared import PLACEHOLDER, SpringFramework
from ctxd.frameworks.settings import bound_fields
from ctxd.frameworks.statements import Edge
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.files import File

_WITH_PLACEHOLDERS = names("Value Scheduled KafkaListener RabbitListener JmsListener FeignClient")
_READS = names("getProperty getRequiredProperty")


class SpringSettings(SpringFramework):
    NAME = "Spring: settings"
    WORDS = _WITH_PLACEHOLDERS | _READS | {"ConfigurationProperties"}

    def read(self, file: File) -> Iterator[Edge]:
        for definition, site in self.decorated(file, _WITH_PLACEHOLDERS):
            yield from self._placeholders(site, definition)
        for kind in self.types(file):
            for function in (d for d in self.own(kind) if d.is_callable):
                for name, _, marks in self.annotated_parameters(function):
                    for site in (mark for mark in marks if mark.name == "Value"):
                        yield from self._placeholders(site, function, *kind.children(name))
        for definition, site in self.decorated(file, {"ConfigurationProperties"}):
            made = definition.function and self.code(definition, definition.function.returns).kind
            for prefix in self.texts(site, "prefix") or [""]:
                if bound := definition if definition.is_type else made:
                    yield from bound_fields(self, self.settings(file), bound, prefix)
        for call in self.calls(file, _READS):
            if any(name.endswith("Environment") for name in type_names(call.receiver)):
                yield from self._edges(call, call.holder, call.argument(0).text)

    def _placeholders(self, site: Code, *readers: Definition) -> Iterator[Edge]:
        for text in strings(*site.arguments, *site.fields.values()):
            for key, _ in PLACEHOLDER.findall(text):
                for reader in readers:
                    yield from self._edges(site, reader.key, key)

    def _edges(self, site: Code, reader: Key, key: str) -> Iterator[Edge]:
        for setting in self.settings(site.table.file).find(key):
            yield setting.read_by(reader, site.path, site.line)
