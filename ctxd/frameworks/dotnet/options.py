"""The keys of appsettings.json that .NET's configuration and options read."""

import re
from collections.abc import Iterator

from ctxd.frameworks.annotated import chain, type_names
from ctxd.frameworks.code import Code
from ctxd.frameworks.dotnet.shared import DotNetFramework
from ctxd.frameworks.framework import names
from ctxd.frameworks.settings import Settings, bound_fields
from ctxd.frameworks.statements import Edge
from ctxd.languages import facts
from ctxd.resolve import Definition
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Foreign, Value, Values, union

_SECTIONS = names("GetSection GetRequiredSection")
_BINDS = names("Configure Bind BindConfiguration Get")
_SETTINGS_FILE = re.compile(r"appsettings(\.\w+)?\.json", re.IGNORECASE)


class Options(DotNetFramework):
    NAME = "ASP.NET Core: options"
    IS_SHARED = True
    MARKS = WORDS = _SECTIONS | names("IConfiguration Configuration BindConfiguration")

    def member(self, of: Value, name: str) -> Values:
        if name == "CurrentValue" and isinstance(of, Foreign) and of.name == "IOptionsMonitor":
            return union(of.arguments)
        return []

    def read(self, file: File) -> Iterator[Edge]:
        settings = self._settings(file)
        if not settings:
            return
        for read, key in self._reads(file):
            for setting in settings.find(key):
                yield setting.read_by(read.holder, file.path, read.line)
        for call in self.calls(file, _BINDS):
            if call.name == "BindConfiguration":
                section: str | None = call.argument(0).text
            else:
                found = map(_section, (call.receiver, *call.arguments))
                section = next((key for key in found if key is not None), None)
            if section is not None and (kind := _bound(call)):
                yield from bound_fields(self, settings, kind, section)

    def _settings(self, file: File) -> Settings:
        sources = self.evaluator.files.sources
        paths = sources.folder(self.program(file))
        found = (path for path in paths if _SETTINGS_FILE.fullmatch(path.rpartition("/")[2]))
        paths = sorted(found, key=len)
        return Settings(sources, paths[:1], paths[1:])

    def _reads(self, file: File) -> Iterator[tuple[Code, str]]:
        for call in self.calls(file, _SECTIONS | {"GetValue", "GetConnectionString"}):
            outer = _section(call.receiver)
            if outer is not None:
                inner = "ConnectionStrings" if call.name == "GetConnectionString" else ""
                yield call, _joined(outer, inner, call.argument(0).text or facts.HOLE)
        for table in dict.fromkeys(mention.table for mention in mentions.every(file)):
            for expression in table.expressions:
                if type(expression) is facts.Index and len(expression.keys) == 1:
                    key = Code(self.evaluator, table, expression.keys[0])
                    is_text = isinstance(key.expression, facts.Literal)
                    if is_text and (outer := _section(key.at(expression.of))) is not None:
                        yield key, _joined(outer, key.text)


def _bound(call: Code) -> Definition | None:
    typed = [given for link in chain(call) for given in link.type_arguments]
    return next(filter(None, (code.kind for code in (*typed, *call.arguments))), None)


def _section(code: Code) -> str | None:
    """The key of a section, "" for the whole configuration, and None for anything else."""
    source = code.source
    if source.call and source.name in _SECTIONS:
        return _joined(_section(source.receiver) or "", source.argument(0).text or facts.HOLE)
    is_whole = "Configuration" in (code.name, source.name) or type_names(code) & {
        "IConfiguration",
        "IConfigurationRoot",
        "ConfigurationManager",
    }
    return "" if is_whole else None


def _joined(*parts: str) -> str:
    return ":".join(filter(None, parts))
