"""Go."""

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.links import Link
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.values import Foreign, Object, Value, Values
from ctxd.resolve.modules.go import GoModules
from ctxd.resolve.rules.stubs import QualifiedStubLibrary


class GoLibrary(QualifiedStubLibrary):
    STUB = "go.go"
    ANYTHING = frozenset({"any"})

    def constructs(self, callee: Foreign) -> bool:
        return False


class Go(Rules):
    MODULES = GoModules
    LIBRARY = GoLibrary
    has_structural_types = True
    has_closed_scopes = True

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values | None:
        """In `T{Key: 1}` only the type tells a field from a constant that is a map's key."""
        literal = table.expressions[member.of]
        is_key = type(literal) is facts.Instance and member.name in (literal.fields or ())
        if not is_key or not any(map(self._is_collection, self.receivers(table, member))):
            return None
        name = facts.Name(member.name, member.line, member.column, table.host.index)
        return self.evaluator.scopes.lookup(table.host, name, called=False)

    def _is_collection(self, value: Value) -> bool:
        bases = self.evaluator.hierarchy.foreign_ancestors(value) if type(value) is Object else []
        return any(type(v) is Foreign and v.name in ("dict", "list") for v in [value, *bases])

    def may_name(self, link: Link, target: Definition) -> bool:
        if not target.symbol.owner:  # only its package selects it, and a package is always known
            return link.receivers is None
        function = target.function if target.is_callable else None
        if function is None:
            return True
        if link.arguments is None:  # a method as a value, unless it is a library type's field
            return link.how != "write" and not link.receivers
        wanted = len(function.parameters)
        if link.arguments == 1 < wanted:  # one call may give several results
            return True
        return link.arguments >= wanted - 1 if function.variadic else link.arguments == wanted

    def implements(self, method: Definition, base: Definition) -> bool:
        if base.detail.receiver or not method.detail.receiver:
            return False
        hierarchy, members = self.evaluator.hierarchy, self.evaluator.members
        owner, interface = hierarchy.owner(method), hierarchy.owner(base)
        if not owner or not interface or not self.evaluator.overrides.same_signature(method, base):
            return False
        required = (member.symbol.name for member in members.all_own(interface))
        return all(members.definitions(Object(owner), name) for name in required)
