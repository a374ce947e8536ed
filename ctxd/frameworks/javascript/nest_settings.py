"""The settings of NestJS: what `registerAs` defines and `ConfigService` reads."""

from collections.abc import Iterator

from ctxd.frameworks.annotated import lambda_result, type_names
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.statements import Edge
from ctxd.frameworks.wiring import ProgramFramework
from ctxd.languages import facts
from ctxd.resolve.core.files import File

_READS = names("get getOrThrow")


class NestFramework(ProgramFramework):
    MARKS = names("@nestjs")
    STARTS = names("NestFactory")

    def section(self, file: File, key: str) -> Code | None:
        """The function that defines the section that a key such as `app.port` lies in."""
        for other in self.in_program(file, {"registerAs"}):
            for call in self.calls(other, {"registerAs"}):
                if call.argument(0).text == key.partition(".")[0]:
                    return call.argument(1)
        return None

    def default_text(self, code: Code) -> str:
        """A string or, for one that is read from the settings, its default; else a HOLE."""
        read = code.source
        if read.call and read.name in _READS:
            key = read.argument(0).text
            section = self.section(code.table.file, key)
            code = read.argument(1)
            if section:
                code = lambda_result(section)
                for name in key.split(".")[1:]:
                    code = code.field(name)
        return next(iter(code.texts), facts.HOLE)


class NestSettings(NestFramework):
    NAME = "NestJS: settings"
    MARKS = names("registerAs")
    WORDS = names("ConfigService")

    def read(self, file: File) -> Iterator[Edge]:
        for call in self.calls(file, _READS):
            key = call.argument(0).text
            if key and "ConfigService" in type_names(call.receiver):
                section = self.section(file, key)
                if section:
                    why = f"sets `{key}`"
                    yield Edge(file.path, call.line, "setting", call.holder, section.function, why)
