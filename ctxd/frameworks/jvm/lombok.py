"""The getters, setters and builders that Lombok generates. Each accessor stands for its field."""

from ctxd.frameworks.annotated import AnnotatedFramework, chain
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.languages import facts
from ctxd.resolve import Definition
from ctxd.resolve.core.files import Table
from ctxd.resolve.core.values import Declared, Object, Value, Values, instances, union

_GETTERS = names("Getter Data Value")
_GENERATED = {"get": _GETTERS, "is": _GETTERS, "set": names("Setter Data"), "with": names("With")}
_BUILDERS = names("Builder SuperBuilder")


class _GeneratedNames:
    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and (name == "build" or name.startswith(tuple(_GENERATED)))


class Lombok(AnnotatedFramework):
    NAME = "Lombok"
    PACKAGES = names("lombok")
    MARKS = names("Getter Setter RequiredArgsConstructor AllArgsConstructor Slf4j")
    CALLS = _GeneratedNames()

    def member(self, of: Value, name: str) -> Values:
        if not isinstance(of, Object) or of.is_type or name not in self.CALLS:
            return []
        field = self._field(of.definition, name)
        return self.evaluator.members.lookup(of, field.symbol.name, called=False) if field else []

    def other_names(self, target: Definition) -> list[str]:
        name, holder = target.symbol.name, target.parent
        if target.symbol.kind != "field" or holder is None:
            return []
        spelled = [name, *(verb + name[:1].upper() + name[1:] for verb in _GENERATED)]
        return [accessor for accessor in spelled if self._field(holder, accessor) is target]

    def result(self, table: Table, call: facts.Ref) -> Values:
        code = Code(self.evaluator, table, call)
        if code.name == "build":
            return self._built(code)
        return union(self._accessed(of, code) for of in self._receivers(code))

    def _receivers(self, call: Code) -> Values:
        head = call.head.expression
        if isinstance(head, facts.Name):
            return self.evaluator.hierarchy.this(call.table.file.definition(head.scope))
        return call.receiver.values

    def _accessed(self, of: Value, call: Code) -> Values:
        found = [value for value in self.member(of, call.name) if isinstance(value, Declared)]
        if not found or any(d.is_callable for d in call.definitions):
            return []
        # A setter has a result only where `@Accessors` lets calls be chained.
        return [of] if call.name.startswith(("set", "with")) else self.evaluator.read([*found])

    def _field(self, kind: Definition, accessor: str) -> Definition | None:
        verb = next((verb for verb in _GENERATED if accessor.startswith(verb)), "")
        rest = accessor[len(verb) :]
        if not verb or not rest[:1].isupper():
            return None
        spellings = (rest[0].lower() + rest[1:], rest, f"is{rest}")
        for holder in self.lineage(kind):
            for field in (d for name in spellings for d in holder.children(name)):
                written = {mark.name for d in (holder, field) for mark in self.decorators(d)}
                if field.symbol.kind == "field" and written & _GENERATED[verb]:
                    return field
        return None

    def _built(self, call: Code) -> Values:
        start = next((c for c in chain(call) if c.name in ("builder", "toBuilder")), None)
        kinds = [v for v in start.receiver.values if isinstance(v, Object)] if start else []
        return instances([kind for kind in kinds if self._has_builder(kind.definition)])

    def _has_builder(self, kind: Definition) -> bool:
        holders = (kind, *(d for d in self.own(kind) if d.symbol.kind == "constructor"))
        return any(mark.name in _BUILDERS for d in holders for mark in self.decorators(d))
