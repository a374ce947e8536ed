"""C and C++."""

from typing import ClassVar

from msgspec.structs import replace

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.library import Library
from ctxd.resolve.core.links import Link
from ctxd.resolve.core.modules import Modules
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.values import Declared, Foreign, Object, Value, Values, Variable, union
from ctxd.resolve.modules.c import SOURCES, CModules, qualifier
from ctxd.resolve.rules.class_based import ClassBased
from ctxd.resolve.rules.stubs import QualifiedStubLibrary, StubLibrary, converts


class CLibrary(StubLibrary):
    def fits(self, declared: str, given: str) -> bool:
        return converts(declared, given)


class C(Rules):
    MODULES: ClassVar[type[Modules]] = CModules
    LIBRARY: ClassVar[type[Library]] = CLibrary

    def spilled(self, scope: Definition, name: str) -> list[Definition]:
        """The constants of an enum; in C, also the types that a struct's body defines."""
        return [
            inner
            for inner in scope.file.named(name)
            if inner.symbol.kind != "field" and self._spills_into(inner.parent, scope)
        ]

    def may_name_more(self, table: Table, ref: facts.Ref, targets: list[Definition]) -> bool:
        """Which of a macro and a function, or of two platforms' functions, is up to the build."""
        return any(
            (target.detail.is_macro or not (target.detail.is_private or target.file is table.file))
            and not target.symbol.owner
            and len(self.evaluator.files.defining(target.symbol.name)) > 1
            for target in targets
            if target.is_callable
        )

    def may_name(self, link: Link, target: Definition) -> bool:
        """Of the functions that a link passes over, a `static` one is never meant."""
        return not (link.targets and target.detail.is_private and target.path.endswith(SOURCES))

    def _spills_into(self, holder: Definition | None, scope: Definition) -> bool:
        if holder is None or not holder.is_type or holder.detail.is_static:
            return False
        is_open = holder.symbol.kind == "enum" or not self.has_implicit_this
        return is_open and (holder.parent is scope or self._spills_into(holder.parent, scope))


class CppLibrary(QualifiedStubLibrary):
    STUB = "cpp.hpp"
    ANYTHING = frozenset({"any"})
    WRAPPER = "Wrapper"

    def unwrap(self, values: Values) -> Values:
        return union(map(self._pointee, values))

    def _pointee(self, value: Value) -> Values:
        if isinstance(value, Object):  # which may itself be behind a plain pointer
            return [*self.evaluator.members.result_of(value, "operator->"), value]
        if isinstance(value, Foreign) and value.name.endswith("iterator") and not value.arguments:
            return self.element(value.of) if isinstance(value.of, Foreign) else []
        return super().unwrap([value])

    def fits(self, declared: str, given: str) -> bool:
        is_text = given == "string" and declared in ("char", "string_view")
        is_integer = all(name == "int" or name.endswith("_t") for name in (declared, given))
        return is_text or is_integer or converts(declared, given)


class Cpp(C, ClassBased):
    LIBRARY = CppLibrary
    has_checked_members = True
    CALL_METHOD = "operator()"
    INDEX_METHOD = "operator[]"

    def lookup(self, scope: Definition, name: facts.Name, called: bool) -> Values:
        """What is defined outside its class sees all that is around the class, too."""
        found, passed = super().lookup(scope, name, called), {scope}
        while not _is_member(found):
            owner = next(filter(None, map(qualifier, scope.outward())), None)
            if owner is None or owner in passed:
                break
            passed.add(scope := owner)
            further = super().lookup(owner, replace(name, line=owner.symbol.head_end + 1), called)
            is_unknown = all(isinstance(value, Foreign) for value in found)
            is_variable = any(isinstance(value, Variable) for value in found)
            found = further if is_unknown or (_is_member(further) and not is_variable) else found
        return found

    def in_type(
        self, holder: Definition, innermost: Definition, name: facts.Name, called: bool
    ) -> Values:
        if name.name == holder.symbol.name:
            return [Declared([holder])]
        return super().in_type(holder, innermost, name, called)

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values | None:
        if member.name in ("first", "second"):
            pairs = [v for v in self.receivers(table, member) if isinstance(v, Foreign)]
            return union(self.library.part(p, member.name == "second") for p in pairs) or None
        return None

    def needs_body(self, members: list[Definition]) -> bool:
        return any(member.detail.is_signature for member in members)

    def elements(self, value: Object) -> Values:
        members = self.evaluator.members
        start = members.result_of(value, "begin")
        pointed = union(members.result_of(v, "operator*") for v in start if isinstance(v, Object))
        return pointed or self.library.unwrap(start) or super().elements(value)

    def principal(self, definition: Definition) -> Definition:
        holder = definition.parent
        if not definition.detail.is_signature or not holder or not holder.is_type:
            return definition
        return self.body_of(definition, self.evaluator.members.own(holder, self._name(definition)))

    def body_of(self, declared: Definition, candidates: list[Definition]) -> Definition:
        """Overloads that differ only in `const` or `*` are taken to be in the same order."""
        if not declared.detail.is_signature:
            return declared
        key, owner = self._signature(declared), declared.symbol.owner
        own = [d for d in candidates if d.is_callable and d.symbol.owner == owner]
        alike = [d for d in own if self._signature(d) == key]
        bodies = [d for d in alike if d.detail.receiver]
        bodies = bodies or [
            d for d in own if d.detail.receiver and len(self._signature(d)) == len(key)
        ]
        position = sum(d.detail.is_signature and d.index < declared.index for d in alike)
        return bodies[: position + 1][-1] if bodies else declared

    def _signature(self, function: Definition) -> list[str]:
        """The last name in each parameter's type."""
        expressions = function.table.expressions
        written = []
        for ref in function.function.parameters if function.function else ():
            while isinstance(expression := expressions[ref], facts.Instance | facts.Index):
                ref = expression.of
            written.append(getattr(expression, "name", ""))
        return written

    def _name(self, member: Definition) -> str:
        return facts.CONSTRUCTOR if member.symbol.kind == "constructor" else member.symbol.name


def _is_member(found: Values) -> bool:
    return any(isinstance(v, Declared) and v.definitions[0].symbol.owner for v in found)
