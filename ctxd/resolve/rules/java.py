"""Java."""

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.links import Link
from ctxd.resolve.core.values import Declared, Foreign, Object, Values, instances, union
from ctxd.resolve.modules.namespaces import property_name
from ctxd.resolve.modules.packages import JavaModules
from ctxd.resolve.rules.class_based import ClassBased
from ctxd.resolve.rules.extensible import is_function
from ctxd.resolve.rules.stubs import StubLibrary, converts

_UNBOXED = {"Integer": "int", "Character": "char"}  # the others differ only in case


class JavaLibrary(StubLibrary):
    STUB = "java.java"
    ANYTHING = frozenset({"Object"})
    MAPPING = "Map"

    def callback_parameter(self, function: Foreign, position: int) -> Values:
        declared = self.seen_as(function, "BiFunction") or self.seen_as(function, "BiConsumer")
        return super().callback_parameter(declared or function, position)

    def fits(self, declared: str, given: str) -> bool:
        unboxed = (_UNBOXED.get(name, name) for name in (declared, given))
        return super().fits(declared, given) or converts(*unboxed)

    def takes_function(self, declared: str, parameters: int) -> bool:
        kinds = filter(None, (self._type(base.name) for base in self._lineage(Foreign(declared))))
        methods = next(filter(None, (kind.file.rules.only_methods(kind) for kind in kinds)), [])
        return [self.evaluator.calls.parameter_count(m) for m in methods] == [parameters]

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        of = callee.of
        if (
            isinstance(of, Object) and of.is_type and callee.name in ("values", "valueOf")
        ):  # an enum
            made = instances([of])
            return [Foreign("list", [made])] if callee.name == "values" else made
        if isinstance(of, Object) and callee.name == "clone":
            return [of]
        return super().result(callee, table, call)


class Java(ClassBased):
    MODULES = JavaModules
    LIBRARY = JavaLibrary
    has_exact_arity = True
    has_methods_apart = True

    def receivers(self, table: Table, member: facts.Member) -> Values:
        """Calling a Kotlin property's getter reads the property."""
        call = table.expressions[member.of]
        if type(call) is facts.Call and not call.arguments:
            match self.evaluator.referents(table, call.callee):
                case [Declared([named])] if (
                    named.language == "kotlin" and not named.is_type and not is_function(named)
                ):
                    return self.evaluator.values(table, call.callee)
        return super().receivers(table, member)

    def other_names(self, definition: Definition) -> list[str]:
        """Kotlin reads a getter as a property."""
        name = property_name(definition.symbol.name) if definition.is_callable else ""
        paths = self.evaluator.files.sources.mentioning(name) if name else ()
        return [name] if any(path.endswith(".kt") for path in paths) else []

    def may_name(self, link: Link, target: Definition) -> bool:
        function = target.function if target.is_callable else None
        if function is None or link.arguments is None:
            return True
        wanted = function.required
        return link.arguments >= wanted if function.variadic else link.arguments == wanted

    def positional(self, value: Object, position: int) -> Values:
        """A record's component."""
        members = self.evaluator.members
        fields = [d for d in members.all_own(value.definition) if d.symbol.kind == "field"]
        found = (members.lookup(value, d.symbol.name, False) for d in fields[position:][:1])
        return self.evaluator.read(union(found))
