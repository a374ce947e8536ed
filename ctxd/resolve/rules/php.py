"""PHP."""

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.values import (
    Declared,
    Foreign,
    Object,
    Package,
    Value,
    Values,
    any_of,
    instances,
    substitute,
    union,
)
from ctxd.resolve.modules.php import PhpModules
from ctxd.resolve.rules.duck_typing import DuckTyped
from ctxd.resolve.rules.shared_methods import SharedMethodsLibrary


class PhpLibrary(SharedMethodsLibrary):
    STUB = "php.d.ts"
    ANYTHING = frozenset({"mixed", "object"})
    ITERABLE = "Traversable"

    def element(self, container: Foreign) -> Values:
        """A loop yields values, whose type comes after that of the keys."""
        return union(container.arguments[-1:])

    def arguments_as(self, wanted: Foreign, given: Values, table: Table) -> list[Values] | None:
        if wanted.name == "ClassName":
            return [instances(given)]
        return super().arguments_as(wanted, given, table)

    def declaration(self, callee: Foreign, table: Table, call: facts.Call) -> Value:
        first = table.expressions[call.arguments[0]] if call.arguments else None
        is_given_class = type(first) is facts.Member and first.name == "class"
        made = self.by_holder("ByClassName", callee.name) if is_given_class else None
        return made or super().declaration(callee, table, call)

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        if callee.name == "type":
            return union(callee.arguments)
        return super().result(callee, table, call)


class Php(DuckTyped):
    MODULES = PhpModules
    LIBRARY = PhpLibrary
    has_implicit_this = False
    has_methods_apart = True
    CALL_METHOD = "__invoke"
    INDEX_METHOD = "offsetGet"

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values | None:
        if member.name == "class" and call is None:
            return self.evaluator.values(table, member.of)
        receivers = self.receivers(table, member)
        if not any(type(of) is Object for of in receivers):
            return self._in_namespace(table, member, receivers)
        return any_of(self._of(of, member.name, table, call is not None) for of in receivers)

    def _of(self, of: Value, name: str, table: Table, called: bool) -> Values:
        found = self.evaluator.member_of(of, name, table, called=called)
        if type(of) is not Object or any(type(value) is Declared for value in found):
            return found
        hierarchy = self.evaluator.hierarchy
        for holder in (of, *substitute(hierarchy.ancestors(of.definition), hierarchy.bindings(of))):
            if type(holder) is Object:
                # A class may assign to a property that a base of it declares.
                fields = [
                    d for d in holder.definition.children(name) if not called and not d.is_callable
                ]
                if fields:
                    return [Declared(fields), *found]
                if _is_unknown(found) and (documented := self._documented(holder.definition, name)):
                    return substitute(documented, hierarchy.bindings(holder, of))
        return found

    def _documented(self, holder: Definition, name: str) -> Values:
        """What `@property` or `@method` says of a member that is served by magic."""
        given = holder.detail.fields.get(f"@{name}", ())
        return union(self.evaluator.values(holder.table, ref) for _, ref in given)

    def _in_namespace(self, table: Table, member: facts.Member, receivers: Values) -> Values | None:
        """`A\\B` where `A` is not imported lies below the file's own namespace."""
        first = table.expressions[member.of]
        if type(first) is not facts.Name or receivers != [Foreign(first.name, is_type=True)]:
            return None
        package = Package(f"{table.file.top.detail.package}.{first.name}".lstrip("."), table.file)
        is_part = member.name[:1].isupper() and not member.name.isupper()
        return self.modules.inside_package(package, member.name) if is_part else None

    def elements(self, value: Object) -> Values:
        members = self.evaluator.members
        iterator = members.result_of(value, "getIterator")
        listed = [v for v in iterator if not isinstance(v, Foreign) or v.arguments]
        return members.contents(listed or [value], self.library.element, "current")


def _is_unknown(found: Values) -> bool:
    return all(type(value) is Foreign and value.is_opaque for value in found)
