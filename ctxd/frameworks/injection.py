"""Links a call through an interface to the implementation that a container wires in."""

from collections.abc import Iterator

from ctxd.frameworks.annotated import AnnotatedFramework
from ctxd.frameworks.code import Code
from ctxd.frameworks.statements import Edge
from ctxd.languages import facts
from ctxd.resolve import Definition
from ctxd.resolve.core import mentions

WIRED_IN = "the implementation that is wired in"


class InjectionFramework(AnnotatedFramework):
    def wired(self, site: Code, service: Definition, chosen: Definition) -> Iterator[Edge]:
        """Whoever asks for `service` is given `chosen`."""
        # Another program or module may choose another one.
        is_elsewhere = site.path != chosen.path
        where = site.path.rpartition("/")[2]
        why = f"the implementation that `{where}` wires in" if is_elsewhere else WIRED_IN
        overrides, bodies = self.evaluator.overrides, self.methods(chosen)
        for declared in self.methods(service) if service is not chosen else ():
            namesakes = [d for d in bodies if d.symbol.name == declared.symbol.name]
            fitting = [d for d in namesakes if overrides.same_signature(d, declared)]
            if len(fitting) > 1:
                fitting = [d for d in fitting if self._written(d) == self._written(declared)]
            for body in fitting or (namesakes if len(namesakes) == 1 else ()):
                if not body.detail.is_signature:
                    yield Edge(site.path, site.line, "injection", declared.key, body.key, why)

    def _written(self, method: Definition) -> list[str]:
        return [declared.name for declared in self.parameters(method).values()]

    def wired_field(self, consumer: Definition, field: str, chosen: Definition) -> Iterator[Edge]:
        """One field is given `chosen`, whatever others of its type are given."""
        symbol = consumer.symbol
        for table, ref, written in mentions.within(consumer, symbol.start_line, symbol.end_line):
            used = Code(self.evaluator, table, ref)
            if isinstance(written, facts.Member) and used.receiver.name == field:
                for body in self.methods_named(chosen, {written.name}):
                    yield Edge(used.path, used.line, "injection", used.holder, body.key, WIRED_IN)
