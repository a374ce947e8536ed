"""Rust."""

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.values import (
    Declared,
    Foreign,
    Object,
    Value,
    Values,
    Variable,
    instances,
    union,
)
from ctxd.resolve.modules.rust import RustModules
from ctxd.resolve.rules.library import Containers, names

_THE_RECEIVER = names(
    "clone to_owned as_ref as_mut get_mut get_ref borrow borrow_mut deref project"
)


class RustLibrary(Containers):
    TRANSPARENT = names(
        "Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard "
        "ManuallyDrop Lazy LazyLock NonNull"
    )
    WRAPPERS = names("Future Option Result Poll list")
    THE_ELEMENT = names(
        "unwrap expect unwrap_or unwrap_or_else unwrap_or_default unwrap_unchecked borrow "
        "borrow_mut into_inner or_insert or_insert_with or_default get_or_insert "
        "get_or_insert_with swap_remove join cast deref"
    )
    A_LOOKUP = names(
        "get get_mut pop pop_front pop_back peek first first_mut last last_mut front front_mut "
        "back back_mut remove find next nth take lock try_lock read write upgrade recv try_recv "
        "min max min_by_key max_by_key poll"
    )
    THE_SAME = names(
        "iter iter_mut into_iter filter clone cloned copied to_owned to_vec rev skip chain drain "
        "peekable by_ref collect as_ref as_mut as_deref as_deref_mut as_slice as_pin_mut map_err "
        "ok ok_or ok_or_else or or_else context with_context entry take_while skip_while"
    )
    MAPPED = names("map")
    FLAT_MAPPED = names("flat_map filter_map and_then")
    VALUES = names("values values_mut into_values")
    PAIRS = names("iter iter_mut into_iter drain")
    A_COPY = names("from")
    THE_ARGUMENT = names("new replace take clone new_unchecked pin")
    AROUND_THE_ARGUMENT = names("Some Ok Ready")

    def part(self, container: Foreign, position: int) -> Values:
        if container.name == "Result":
            return union(container.arguments[position : position + 1])
        return super().part(container, position)

    def given(self, container: Foreign, method: str) -> list[Values]:
        if method in ("map_err", "or_else", "unwrap_or_else"):
            return container.arguments[1:2]
        return super().given(container, method)

    def on_project_value(self, receiver: Object, method: str) -> Values:
        """A method that is derived, or is one of a wrapper that ctxd sees through."""
        if receiver.is_type and method in ("default", "from"):
            return instances([receiver])
        return [receiver] if method in _THE_RECEIVER else []

    def on_container(
        self, container: Foreign, method: str, table: Table, call: facts.Call
    ) -> Values | None:
        if method == "take" and container.name == "Option":
            return [container]
        if method in self.A_LOOKUP:
            return [Foreign("Option", [self.subscript(container)])]
        return super().on_container(container, method, table, call)

    def function(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        owner = callee.of.name if isinstance(callee.of, Foreign) else ""
        if callee.name == "new" and owner and owner not in self.TRANSPARENT:
            return [Foreign(owner, [self.argument(table, call)])]
        return super().function(callee, table, call)


class Rust(Rules):
    MODULES = RustModules
    LIBRARY = RustLibrary
    has_overloads = True  # one type may implement `From` many times
    has_extensions = True
    has_methods_apart = True

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values | None:
        if call and call.arguments:
            return self._of_trait(table, member, call.arguments[0]) or None
        if not member.name.isdecimal():
            return None
        receivers = self.evaluator.values(table, member.of)
        tuples = (v for v in receivers if isinstance(v, Foreign) and v.name == "tuple")
        return union(self.library.part(value, int(member.name)) for value in tuples) or None

    def _of_trait(self, table: Table, member: facts.Member, argument: facts.Ref) -> Values:
        """For `Display::fmt(value, ...)`, the method with which `value` implements that trait."""
        values, hierarchy = self.evaluator.values, self.evaluator.hierarchy
        traits = {v.name for v in values(table, member.of) if isinstance(v, Foreign) and v.is_type}
        return [
            Declared(found)
            for value in (values(table, argument) if traits else ())
            if isinstance(value, Object)
            for block in hierarchy.ancestors(value.definition)
            if isinstance(block, Object) and (found := block.definition.children(member.name))
            if traits & {base.name for base in hierarchy.foreign_ancestors(block)}
        ]

    def is_like_field(self, member: Definition) -> bool:
        is_associated_type = member.symbol.kind == "type" and bool(member.symbol.owner)
        return is_associated_type or super().is_like_field(member)

    def elements(self, value: Object) -> Values:
        step = self.library.unwrap(self.evaluator.members.result_of(value, "next"))
        return step or super().elements(value)

    def bounded(self, variable: Variable, table: Table) -> Value:
        """A type's variable is often given its bounds only by the `impl` block that uses it."""
        for scope in () if any(variable.parameter.bounds) else table.host.outward():
            ref = scope.detail.aliases.get(variable.parameter.name, facts.UNKNOWN)
            if type(parameter := scope.table.expressions[ref]) is facts.TypeParameter:
                return Variable(scope.table, parameter)
        return variable
