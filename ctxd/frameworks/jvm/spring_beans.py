"""Which bean Spring gives to whoever asks for an interface, and the aspects around its methods."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxd.frameworks.annotated import strings
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.injection import InjectionFramework
from ctxd.frameworks.jvm.shared import COMPONENTS, SpringFramework
from ctxd.frameworks.statements import Edge
from ctxd.languages.facts import Member
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

_QUALIFIERS = names("Qualifier Named Resource")
_ADVICE = names("Around Before After AfterReturning AfterThrowing")
_ON_ANNOTATION = re.compile(r"\s*@annotation\(([\w.]+)\)\s*")


class Bean(NamedTuple):
    kind: Definition
    site: Code
    names: list[str]
    is_primary: bool


class SpringBeans(InjectionFramework):
    NAME = "Spring: beans"
    MARKS = SpringFramework.MARKS
    WORDS = names("Component Service Repository Named Bean")

    def read(self, file: File) -> Iterator[Edge]:
        for bean in self._declared(file) if not is_test(file.path) else ():
            for service in self.lineage(bean.kind)[1:]:
                rivals = self._beans_of(service)
                if [rival.kind for rival in rivals] == [bean.kind]:
                    yield from self.wired(bean.site, service, bean.kind)
                else:
                    yield from self._among(rivals, bean, service)

    def _declared(self, file: File) -> Iterator[Bean]:
        for kind in (kind for kind in self.types(file) if kind.symbol.kind == "class"):
            if site := self.annotation(kind, COMPONENTS):
                yield self._bean(kind, kind, site)
            for method in self.own(kind) if site or kind.detail.decorators else ():
                site = self.annotation(method, {"Bean"})
                if site and (made := self._made_by(method)):
                    yield self._bean(made, method, site)

    def _bean(self, kind: Definition, declared: Definition, site: Code) -> Bean:
        name = declared.symbol.name
        marks = [site, *self.annotations(declared, _QUALIFIERS)]
        given = [text for mark in marks for text in strings(mark.argument(0, "value", "name"))]
        is_primary = bool(self.annotation(declared, {"Primary"}))
        return Bean(kind, site, [*given, name[0].lower() + name[1:]], is_primary)

    def _made_by(self, method: Definition) -> Definition | None:
        """The one class of its declared type that a factory method constructs."""
        function = method.function
        declared = self.code(method, function.returns).kind if function else None
        if declared is None:
            return None
        kinds = {call.definition for call in self.calls_in(method) if call.name[:1].isupper()}
        made = [kind for kind in kinds if kind and declared in self.lineage(kind)]
        return made[0] if len(made) == 1 else declared

    def _beans_of(self, service: Definition) -> list[Bean]:
        kinds = [service, *self.subtypes(service)]
        factories = (f for k in kinds for f in self.mentioning(k.file, k.symbol.name, "Bean"))
        files = dict.fromkeys([*(kind.file for kind in kinds), *factories])
        return [bean for file in files for bean in self._declared(file) if bean.kind in kinds]

    def _among(self, rivals: list[Bean], bean: Bean, service: Definition) -> Iterator[Edge]:
        """Where several beans fit, each field chooses: by qualifier, `@Primary`, or its name."""
        for file in self.mentioning(service.file, service.symbol.name):
            for consumer in self.types(file):
                for field in (d for d in self.own(consumer) if d.symbol.kind == "field"):
                    if self.code(field).kind is service:
                        chosen = self._chosen(rivals, consumer, field)
                        if [rival.kind for rival in chosen] == [bean.kind]:
                            yield from self.wired_field(consumer, field.symbol.name, bean.kind)

    def _chosen(self, rivals: list[Bean], consumer: Definition, field: Definition) -> list[Bean]:
        name, marks = field.symbol.name, self.decorators(field)
        for setter in (d for d in self.own(consumer) if d.is_callable):
            written = (setter.table.expressions[ref] for ref in setter.table.named(name))
            assigned = {member.assigned for member in written if isinstance(member, Member)}
            for parameter, declared, given in self.annotated_parameters(setter):
                marks += given if parameter == name or declared.ref in assigned else ()
        qualifiers = (m.argument(0, "value", "name") for m in marks if m.name in _QUALIFIERS)
        if wanted := strings(*qualifiers):
            return [rival for rival in rivals if wanted[0] in rival.names]
        by_name = [rival for rival in rivals if name in rival.names]
        if any(mark.name == "Resource" for mark in marks) and by_name:
            return by_name
        return [rival for rival in rivals if rival.is_primary] or by_name


class SpringAspects(InjectionFramework):
    """Advice on the methods that have some annotation. Other pointcuts are left out."""

    NAME = "AspectJ"
    PACKAGES = names("org.aspectj")
    MARKS = WORDS = names("Aspect")

    def read(self, file: File) -> Iterator[Edge]:
        for advice, site in self.decorated(file, _ADVICE):
            name = self._annotation_meant(advice, site)
            for other in self.mentioning(file, name) if name else ():
                for method, mark in self.decorated(other, {name}):
                    why = "an aspect that runs for it"
                    yield Edge(other.path, mark.line, "hook", method.key, advice.key, why)

    def _annotation_meant(self, advice: Definition, site: Code) -> str:
        pointcut = site.argument(0, "pointcut", "value").text
        named = advice.parent and self.find(advice.parent, pointcut.removesuffix("()"))
        if named:
            pointcut = self.annotation(named, {"Pointcut"}).argument(0, "value").text
        found = _ON_ANNOTATION.fullmatch(pointcut)
        name = found[1].rpartition(".")[2] if found else ""
        parameter = self.parameters(advice).get(name)
        return parameter.name if parameter else name
