"""Rust."""

from functools import cached_property

from msgspec.structs import replace

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.links import Link
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.values import (
    THIS,
    Declared,
    Foreign,
    Object,
    Value,
    Values,
    Variable,
    any_of,
    instances,
    substitute,
    union,
)
from ctxd.resolve.modules.rust import RustModules
from ctxd.resolve.rules import rust_cfg
from ctxd.resolve.rules.rust_library import GUARD, RustLibrary
from ctxd.resolve.rules.stubs import names

# Other names under which a library type's methods are found
_SEEN_AS = {"String": "str", "PathBuf": "Path", "list": "Vec"}
_OF_A_RESULT = names("unwrap expect unwrap_or_else map_err ok")
_CLOSED = names("Option Result Vec VecDeque HashSet BTreeSet list tuple")  # lend no methods


class Rust(Rules):
    MODULES = RustModules
    LIBRARY = RustLibrary
    has_overloads = True  # one type may implement `From` many times
    has_extensions = True
    has_methods_apart = True
    has_subclasses = False
    modules: RustModules
    library: RustLibrary

    # Members

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values | None:
        if call and call.arguments and (found := self._of_trait(table, member, call.arguments[0])):
            return found
        receivers = self.receivers(table, member)
        if call:
            return any_of(self._methods(of, member.name, table) for of in receivers)
        if type(pattern := table.expressions[member.of]) is facts.Narrowed:
            return self._destructured(table, pattern, member.name)
        if type(table.expressions[member.of]) is facts.TypeOf and (block := table.host.parent):
            own = block.children(member.name) if block.symbol.kind == "extension" else []
            if own and own[0].symbol.kind == "type":  # of all `Self::Output`s, this block's
                return [Declared(own)]
        if len(receivers) == 1 and _is_library_path(of := receivers[0]):
            return [Foreign(member.name, is_type=True, of=of)]
        if not member.name.isdecimal():
            return None
        tuples = (v for v in receivers if isinstance(v, Foreign) and v.name == "tuple")
        return union(self.library.part(value, int(member.name)) for value in tuples) or None

    def receivers(self, table: Table, member: facts.Member) -> Values:
        found = self.evaluator.values(table, member.of)
        if member.name in _OF_A_RESULT or not any(map(_is_guard, found)):
            return found
        return any_of(self.library.unwrap([of]) if _is_guard(of) else [of] for of in found)

    def _destructured(self, table: Table, pattern: facts.Narrowed, name: str) -> Values:
        """A field that a pattern binds, given the type arguments of the value that it matches."""
        values, members = self.evaluator.values, self.evaluator.members
        named = {v.name for v in values(table, pattern.test) if isinstance(v, Foreign)}
        for value in values(table, pattern.value) if named and name == "0" else ():
            if isinstance(value, Foreign) and value.name in named:  # `Json(user): Json<User>`
                return union(value.arguments[:1])
        matched = next((v for v in values(table, pattern.value) if isinstance(v, Object)), None)
        bindings = self.evaluator.hierarchy.bindings(matched) if matched else {}
        variants = (v for v in instances(values(table, pattern.test)) if isinstance(v, Object))
        found = substitute(union(members.lookup(v, name, called=False) for v in variants), bindings)
        return [replace(v, bindings=bindings) if isinstance(v, Declared) else v for v in found]

    def _methods(self, of: Value, name: str, table: Table) -> Values:
        if isinstance(of, Foreign) and not of.is_opaque and (added := self._added(of, name, table)):
            return added
        of = self.bounded(of, table) if isinstance(of, Variable) else of
        members = self.evaluator.members
        defined = "index" if name == facts.SUBSCRIPT and isinstance(of, Object) else name
        found = self._lookup(of, defined)
        if not isinstance(of, Object) or of.definition.symbol.kind not in ("class", "enum"):
            return found
        declared = [value for value in found if isinstance(value, Declared)]
        own: Values = [
            replace(value, definitions=kept)
            for value in declared
            if (kept := [d for d in value.definitions if self._belongs_to(d, of.definition)])
        ]
        if own:
            return own
        # `Deref` lends only methods, and only those that the type lacks.
        if not of.is_type and not (name == "clone" and _derives(of.definition, "Clone")):
            target = self.evaluator.read(members.lookup(of, "Target", called=False))
            containers = (v for v in instances(target) if isinstance(v, Foreign) and v.arguments)
            if declared:
                return [*declared]
            if lent := union(self._lookup(v, name) for v in containers):
                return lent
        return [Foreign(name, is_type=True, of=of, is_opaque=True)]

    def _lookup(self, of: Value, method: str) -> Values:
        stubbed = self.library.member(of, method, of) if isinstance(of, Foreign) else []
        return stubbed or self.evaluator.members.lookup(of, method, called=True)

    def _belongs_to(self, method: Definition, holder: Definition) -> bool:
        owner = self.evaluator.hierarchy.owner(method)
        return owner is None or owner is holder or owner.symbol.kind == "interface"

    def _added(self, of: Foreign, name: str, table: Table) -> Values:
        """A method that one of the project's traits gives to a library's type."""
        files, hierarchy = self.evaluator.files, self.evaluator.hierarchy
        for block in (
            block
            for written in dict.fromkeys([of.name, _SEEN_AS.get(of.name, of.name)])
            for file in files.each(sorted(files.defining(written)), table.file)
            for block in file.named(written)
            if block.symbol.kind == "extension"
        ):
            traits = [b.definition for b in hierarchy.bases(block) if isinstance(b, Object)]
            for trait in traits if self._extends_library(block) else ():
                if (declared := trait.children(name)) and self._is_in_scope(trait, table):
                    return [Declared(block.children(name) or declared, {THIS: instances([of])})]
        return []

    def _is_in_scope(self, trait: Definition, table: Table) -> bool:
        name = facts.Name(trait.symbol.name, facts.UNWRITTEN, 0, table.host.index)
        return Declared([trait]) in self.evaluator.scopes.lookup(table.host, name, called=False)

    def may_name(self, link: Link, target: Definition) -> bool:
        function = target.function if target.is_callable else None
        if function is None or link.arguments is None:
            return True
        extra = link.arguments - len(function.parameters)
        return extra == 0 or (extra == 1 and bool(target.symbol.owner))  # `Type::method(value)`

    def may_name_more(self, table: Table, ref: facts.Ref, targets: list[Definition]) -> bool:
        if targets:
            return any(map(self._has_twin, targets))
        member = table.expressions[ref]
        if type(member) is not facts.Member:
            return False
        lookup = self.evaluator.members.definitions
        return self._is_for_library_types(member.name, table) or any(
            lookup(held, member.name)  # a library's wrapper may lend it, through `Deref`
            for of in self.receivers(table, member)
            if isinstance(of, Foreign) and of.name not in _CLOSED and not self.library.is_map(of)
            for held in union(of.arguments)
        )

    def _is_for_library_types(self, name: str, table: Table) -> bool:
        """Whether the project gives a method to types from outside it, or to all types."""
        if name not in self._for_library_types:
            files = self.evaluator.files
            self._for_library_types[name] = any(
                holder.symbol.kind == "interface"
                or (holder.symbol.kind == "extension" and self._extends_library(holder))
                for file in files.each(files.defining(name), table.file)
                for method in file.named(name)
                if method.is_callable and (holder := method.parent)
            )
        return self._for_library_types[name]

    def _extends_library(self, block: Definition) -> bool:
        return not any(
            isinstance(target, Object) for target in self.evaluator.hierarchy.this(block)
        )

    @cached_property
    def _for_library_types(self) -> dict[str, bool]:
        return {}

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

    # Types

    def elements(self, value: Object) -> Values:
        result_of = self.evaluator.members.result_of
        step = result_of(value, "next") or union(
            result_of(made, "next")
            for made in result_of(value, "into_iter")
            if type(made) is Object
        )
        step = self.library.unwrap(step)
        return step or super().elements(value)

    def bounded(self, variable: Variable, table: Table) -> Value:
        """A type's variable is often given its bounds only by the `impl` block that uses it."""
        for scope in () if any(variable.parameter.bounds) else table.host.outward():
            ref = scope.detail.aliases.get(variable.parameter.name, facts.UNKNOWN)
            if type(parameter := scope.table.expressions[ref]) is facts.TypeParameter:
                return Variable(scope.table, parameter)
        return variable

    def implements(self, method: Definition, base: Definition) -> bool:
        is_of_trait = base.parent is not None and base.parent.symbol.kind == "interface"
        return is_of_trait and super().implements(method, base)

    # Conditional compilation

    def holds(self, table: Table, condition: facts.Ref) -> bool:
        return bool(rust_cfg.holds(table, condition, self.modules.features(table.file)))

    def is_dormant(self, definition: Definition) -> bool:
        return not all(self.holds(*cfg) for cfg in rust_cfg.conditions(definition, self.modules))

    def needs_other_build(self, definition: Definition) -> bool:
        conditions = rust_cfg.conditions(definition, self.modules)
        return any(rust_cfg.holds(table, ref, None) is False for table, ref in conditions)

    def _has_twin(self, definition: Definition) -> bool:
        """Whether another build has a namesake in its place."""
        if not any(rust_cfg.conditions(definition, self.modules)):
            return False
        files, symbol = self.evaluator.files, definition.symbol
        return any(
            other.symbol.owner == symbol.owner
            and other.symbol.kind == symbol.kind
            and self.is_dormant(other) != self.is_dormant(definition)
            for file in files.each(files.defining(symbol.name), definition.file)
            for other in file.named(symbol.name)
        )


def _is_guard(value: Value) -> bool:
    return isinstance(value, Foreign) and value.name == GUARD


def _is_library_path(value: Value) -> bool:
    """Whether it is a module from outside the project, all of whose names are the library's too."""
    return (
        isinstance(value, Foreign)
        and value.is_type
        and value.name.islower()
        and not value.is_opaque
    )


def _derives(definition: Definition, trait: str) -> bool:
    return bool(definition.detail.decorators and definition.table.named(trait))
