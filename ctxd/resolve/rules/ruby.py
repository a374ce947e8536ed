"""Ruby."""

import functools
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.memo import Results
from ctxd.resolve.core.values import (
    Declared,
    Foreign,
    Object,
    Package,
    Value,
    Values,
    any_of,
    union,
)
from ctxd.resolve.modules.ruby import FEW_FILES, Address, RubyModules, addresses, nesting
from ctxd.resolve.rules.duck_typing import DuckTyped
from ctxd.resolve.rules.shared_methods import SharedMethodsLibrary
from ctxd.resolve.rules.stubs import names

_COLLECTIONS = names("Hash Array Set Queue Map")
_OF_OBJECT = names(
    "dup clone freeze tap itself presence "
    "! != == === =~ <=> nil? is_a? kind_of? instance_of? respond_to? frozen? eql? equal? hash "
    "to_s inspect object_id send public_send __send__ method methods then extend singleton_class "
    "instance_variable_get instance_variable_set instance_eval instance_exec to_enum enum_for "
    "blank? present? try in? to_json as_json to_param to_yaml"
)
_OF_CORE_TYPES = names(
    "each each_with_index each_with_object each_key each_value each_pair each_line each_char size "
    "length count empty? any? all? none? include? key? has_key? keys values merge merge! update "
    "delete clear push concat join split strip sub gsub match match? start_with? end_with? to_a "
    "to_h to_i to_f to_sym to_str to_ary to_hash to_proc call new name message read write close "
    "puts index insert replace sum inject reduce downcase upcase dig zero? id to_date to_time "
    "with_index group_by each_slice each_cons each_index each_byte delete_if delete_at keep_if "
    "find_all find_index key value? has_value? member? assoc rassoc values_at fetch_values slice "
    "except invert store default transform_keys transform_values select! reject! map! compact! "
    "uniq! sort! sort_by! flatten! reverse! partition zip tally take_while drop_while one? rotate "
    "append prepend unshift add cover? between? sub! gsub! strip! chomp chop lstrip rstrip chars "
    "bytes lines scan tr ljust rjust capitalize bytesize byteslice encode encoding force_encoding "
    "valid_encoding? delete_prefix delete_suffix positive? negative? round floor ceil abs times "
    "upto step strftime utc to_datetime to_path exist? rewind flush gets print closed? eof? "
    "backtrace cause set_backtrace synchronize arity const_get const_set const_defined? "
    "define_method class_eval module_eval instance_methods method_defined? superclass ancestors"
)


class RubyLibrary(SharedMethodsLibrary):
    STUB = "ruby.d.ts"
    ANYTHING = names("Object Concern Forwardable Comparable Enumerable")
    EVERYDAY = _OF_OBJECT | _OF_CORE_TYPES

    def declaration(self, callee: Foreign, table: Table, call: facts.Call) -> Value:
        if call.arguments and callee.name in ("first", "last", "sample"):  # several of them
            return super().declaration(replace(callee, name="take"), table, call)
        return super().declaration(callee, table, call)

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        match callee.of:
            case Foreign(name, held, is_type=False) if name in _COLLECTIONS or held:
                if not any(held):  # it is filled where that was not seen, with anything
                    return []
        return super().result(callee, table, call)


class Ruby(DuckTyped):
    MODULES = RubyModules
    LIBRARY = RubyLibrary
    UNIVERSAL = _OF_OBJECT
    CALL_METHOD = "call"
    INDEX_METHOD = "[]"

    modules: RubyModules

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        # With Rails installed, each lookup passes a hundred ancestors.
        self._addresses = functools.cache(addresses)
        self._extenders: Results = {}

    # Names

    def lookup(self, scope: Definition, name: facts.Name, called: bool) -> Values:
        if name.name[:1].isupper() and (constant := self.constant(scope, (name.name,))):
            return [Declared([constant])]
        plugins = self.evaluator.plugins(scope.file.family)
        stated = (plugin.unbound(scope.file, name.name) for plugin in plugins)
        return (
            self._on_self(scope, name.name)
            or self.modules.beside(scope, name.name)
            or next(filter(None, stated), [Foreign(name.name, is_type=True)])
        )

    def _on_self(self, scope: Definition, name: str) -> Values:
        """In a class's body `self` is the class, but in a block there it may be an instance."""
        for this in self.evaluator.hierarchy.this(scope) if not name[:1].isupper() else ():
            is_static = scope.detail.is_static or not scope.is_callable
            for is_type in (True, False) if not scope.is_callable else (is_static,):
                receiver = replace(this, is_type=is_type) if isinstance(this, Object) else this
                found = self.evaluator.member_of(receiver, name, scope.table, called=True)
                if not all(type(value) is Foreign and value.is_opaque for value in found):
                    return found
        return []

    def constant(self, scope: Definition, path: Address) -> Definition | None:
        """Sought in the modules around, then in the innermost one's ancestors, then at the top."""
        if not self.modules.may_define(path[-1], scope.file):
            return None
        find, around = self.modules.constant, list(nesting(scope))
        for holder in around:
            for address in addresses(holder):
                if found := find(address + path, scope.file):
                    return found
        inherited = self._inherited_constant(around[0], path) if around else None
        return inherited or find(path, scope.file)

    def _inherited_constant(self, holder: Definition, path: Address) -> Definition | None:
        for ancestor in self.evaluator.hierarchy.ancestors(holder):
            for address in self._addresses(ancestor.definition) if type(ancestor) is Object else ():
                if found := self.modules.constant(address + path, holder.file):
                    return found
        return None

    def exported_as(self, detail: facts.Detail) -> dict[str, facts.Ref]:
        return detail.exports

    def is_written_so(self, member: Definition, is_of_instance: bool) -> bool:
        return member.detail.is_static != is_of_instance

    # Members

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values | None:
        if member.name.startswith("@"):
            receivers = self.evaluator.values(table, member.of)
            return union(self._variable(v, member.name) for v in receivers if type(v) is Object)
        if member.name[:1].isupper():
            return self._inner_constant(table, member)
        if member.usage == facts.WRITE:  # only an accessor is written by its own name
            members = self.evaluator.members
            found = [
                d
                for of in self.receivers(table, member)
                for d in members.definitions(of, member.name)
            ]
            return [Declared([d]) for d in found if d.symbol.kind == "field"]
        return None

    def _variable(self, of: Object, name: str) -> Values:
        """All that a class and its ancestors put into an instance variable."""
        key = f"self.{name}" if of.is_type and not name.startswith("@@") else name
        evaluator, ancestors = self.evaluator, self.evaluator.hierarchy.ancestors(of.definition)
        holders = [of.definition, *(a.definition for a in ancestors if isinstance(a, Object))]
        found = any_of(
            evaluator.values(holder.file.definition(host).table, ref)
            for holder in holders
            for host, ref in holder.detail.fields.get(key, ())
        )
        has_accessor = any(holder.children(name[1:]) for holder in holders)
        return found or (
            evaluator.inference.assigned(of.definition, name[1:]) if has_accessor else []
        )

    def _inner_constant(self, table: Table, member: facts.Member) -> Values | None:
        found = None
        for holder in self.evaluator.values(table, member.of):
            if isinstance(holder, Package):
                found = self.modules.constant((member.name,), table.file)
            elif isinstance(holder, Object):
                inside = ((*address, member.name) for address in addresses(holder.definition))
                own = (self.modules.constant(address, table.file) for address in inside)
                found = next(filter(None, own), None) or self._inherited_constant(
                    holder.definition, (member.name,)
                )
            else:
                found = self._by_whole_path(table, member)
            if found:
                return [Declared([found])]
        of = next(iter(self.evaluator.values(table, member.of)), None)
        return [Foreign(member.name, is_type=True, of=of if type(of) is Foreign else None)]

    def _by_whole_path(self, table: Table, member: facts.Member) -> Definition | None:
        """An autoloader makes the modules that no file declares."""
        path, head = [member.name], table.expressions[member.of]
        while type(head) is facts.Member:
            path, head = [head.name, *path], table.expressions[head.of]
        if type(head) is facts.Name:
            return self.constant(table.file.definition(head.scope), (head.name, *path))
        return (
            self.modules.constant(tuple(path), table.file) if type(head) is facts.Import else None
        )

    def lineage(self, value: Object, holders: Iterable[Value]) -> Iterable[Value]:
        return self._static_lineage(holders) if value.is_type else holders

    def _static_lineage(self, holders: Iterable[Value]) -> Iterator[Value]:
        solve = self.evaluator.memo.solve
        for holder in holders:
            if isinstance(holder, Object):
                yield replace(holder, is_type=True)
                kind = holder.definition
                yield from solve(self._extenders, kind, self._find_extenders, kind)
            else:
                yield holder

    def _find_extenders(self, kind: Definition) -> Values:
        """By custom, a mixin gives its `ClassMethods` to the class that includes it."""
        evaluator = self.evaluator
        written = union(evaluator.values(kind.table, ref) for ref in kind.detail.static_bases)
        extending = [v.definition for v in written if isinstance(v, Object)]
        return [
            holder
            for module in (*extending, *kind.children("ClassMethods"))
            for holder in (Object(module), *evaluator.hierarchy.ancestors(module))
        ]

    def reachable(self, own: list[Definition], holder: Object) -> list[Definition]:
        found = [
            d for d in own if d.symbol.kind == "constructor" or d.detail.is_static == holder.is_type
        ]
        return [self._forwarded(d) for d in found[-1:]]  # a later definition replaces an earlier

    def _forwarded(self, method: Definition) -> Definition:
        """What an alias or a delegator leads to, if that is known."""
        for ref in method.detail.exports.values():
            for value in self.evaluator.referents(method.table, ref):
                if type(value) is Declared and value.definitions[0].is_callable:
                    return value.definitions[0]
        return method

    # Types

    def principal(self, definition: Definition) -> Definition:
        if definition.symbol.kind == "field":
            return self._forwarded(definition)
        if definition.is_type and definition.symbol.name[:1].isupper():
            return self.modules.constant(addresses(definition)[0], definition.file) or definition
        return definition

    def other_parts(self, definition: Definition) -> list[Definition]:
        if not definition.is_type or not definition.symbol.name[:1].isupper():
            return []
        found = self.modules.declarations(addresses(definition)[0], definition.file, FEW_FILES)
        return [
            part
            for position, part in enumerate(found)
            if part is not definition
            and not (is_test(part.path) and part.file is not definition.file)
            if position == 0 or part.detail.bases or part.detail.static_bases or part.detail.fields
        ]
