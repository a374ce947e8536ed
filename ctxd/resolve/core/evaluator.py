"""Works out what an expression refers to, on demand and once."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from typing import Any

from ctxd.languages import facts
from ctxd.languages.catalog import CODE
from ctxd.languages.facts import Ref
from ctxd.model import Sources
from ctxd.resolve.core.calls import Calls
from ctxd.resolve.core.files import Definition, Files, Table
from ctxd.resolve.core.hierarchy import Hierarchy
from ctxd.resolve.core.inference import Inference
from ctxd.resolve.core.members import Members
from ctxd.resolve.core.memo import Memo, Results
from ctxd.resolve.core.overrides import Overrides
from ctxd.resolve.core.plugins import Plugin, Plugins
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.scopes import Scopes
from ctxd.resolve.core.values import (
    Closure,
    Declared,
    Fields,
    Foreign,
    Object,
    Value,
    Values,
    Variable,
    any_of,
    instances,
    substitute,
    types,
    union,
)


class Evaluator:
    def __init__(self, sources: Sources, plugins: Plugins | None = None) -> None:
        self.files = Files(sources, self.rules_of)
        self.memo = Memo(lambda: self.files.sources.check_cancelled(), self.files.stop)
        self.scopes = Scopes(self)
        self.hierarchy = Hierarchy(self)
        self.members = Members(self)
        self.calls = Calls(self)
        self.overrides = Overrides(self)
        self.inference = Inference(self)
        self._rules: dict[str, Rules] = {"": Rules(self)}
        self._held: Results = {}
        self._make_plugins = plugins
        self._plugins: dict[str, Sequence[Plugin]] = {}

    def plugins(self, family: str) -> Sequence[Plugin]:
        if family not in self._plugins:
            self._plugins[family] = self._make_plugins(self, family) if self._make_plugins else ()
        return self._plugins[family]

    def release(self) -> None:
        for file in self.files.opened():
            file.release()
        for part in vars(self).values():
            getattr(part, "__dict__", {}).clear()

    def rules_of(self, language: str) -> Rules:
        name = CODE[language].rules if language in CODE else ""
        if name not in self._rules:
            module, _, rules = name.partition(":")
            loaded = importlib.import_module(f"ctxd.resolve.rules.{module}")
            self._rules[name] = getattr(loaded, rules)(self)
        return self._rules[name]

    def referents(self, table: Table, ref: Ref) -> Values:
        """An expression's values, with the definitions it names left as `Declared`."""
        known = table.referents.get(ref)
        if known is not None:
            return known
        expression = table.expressions[ref]
        rule = _RULES[type(expression)]
        return self.memo.solve(table.referents, ref, rule, self, table, expression, ref)

    def values(self, table: Table, ref: Ref) -> Values:
        return self.read(self.referents(table, ref))

    def read(self, referents: Values) -> Values:
        """Replace each definition by what it holds. Functions stay, to be chosen at a call."""
        if len(referents) == 1:
            return self._read(referents[0])
        return union(map(self._read, referents))

    def held_by(self, definition: Definition) -> Values:
        detail, kind = definition.detail, definition.symbol.kind
        if kind == "namespace":
            return [Object(definition)]
        if kind in ("class", "interface", "enum") or detail.bases:
            return [Object(definition, is_type=not (detail.is_static and definition.is_type))]
        if detail.is_property:
            return self.memo.solve(self._held, definition, self.calls.result_of, definition)
        return self.memo.solve(self._held, definition, self._find_held, definition)

    def _find_held(self, definition: Definition) -> Values:
        kind, holder = definition.symbol.kind, definition.parent
        held = self.values(definition.table, definition.detail.value)
        if self.members.has_own(definition):
            return [Object(definition, is_type=kind == "type"), *held]
        is_untyped_field = kind == "field" and not definition.detail.value
        if is_untyped_field and holder and definition.symbol.name not in holder.detail.fields:
            return self.inference.assigned(holder, definition.symbol.name)
        return definition.file.rules.read_field(definition, held) if kind == "field" else held

    def _read(self, referent: Value) -> Values:
        if type(referent) is not Declared:
            return [referent]
        first = referent.definitions[0]
        if first.is_callable and not first.detail.is_property:
            # A function may have the members of a namespace of its name.
            merged = (d for d in referent.definitions if d.symbol.kind == "namespace")
            return [referent, *map(Object, merged)] if len(referent.definitions) > 1 else [referent]
        held = (self.held_by(d) for d in referent.definitions if d is first or not d.is_callable)
        return substitute(union(held), referent.bindings)

    # One rule for each kind of expression

    def _name(self, table: Table, name: facts.Name, ref: Ref) -> Values:
        if name.usage == facts.LOCAL:
            return []
        if not name.line and name.name.startswith(facts.PASSED):
            variable, file = name.name.removeprefix(facts.PASSED), table.file
            return union(plugin.passed(file, variable) for plugin in self.plugins(file.family))
        return table.file.rules.name(table, name, ref)

    def _member(self, table: Table, member: facts.Member, ref: Ref) -> Values:
        rules, call = table.file.rules, table.call_of(ref)
        if (special := rules.member(table, member, call)) is not None:
            return special
        found = [
            self.member_of(
                rules.bounded(of, table) if type(of) is Variable else of,
                member.name,
                table,
                called=call is not None,
            )
            for of in rules.receivers(table, member)
        ]
        values = found[0] if len(found) == 1 else any_of(found)
        if call and values and type(values[0]) is Foreign and self._is_stated(table, member.of):
            return self._as_declared(table, member) or values
        return values

    def _is_stated(self, table: Table, ref: Ref) -> bool:
        """Whether it is a call of which a framework may know the result."""
        name = getattr(table.expressions[table.head(ref)], "name", "")
        is_call = type(table.expressions[ref]) is facts.Call and not table.file.is_library
        return is_call and any(name in plugin.CALLS for plugin in self.plugins(table.file.family))

    def _as_declared(self, table: Table, member: facts.Member) -> Values:
        """A framework states only the type of a result. The library still declares its methods."""
        call = table.expressions[member.of]
        assert type(call) is facts.Call
        results = (value for value in self.calls.result(table, call) if type(value) is Object)
        found = union(self.members.lookup(result, member.name, True) for result in results)
        return [v for v in found if type(v) is Declared and v.definitions[0].file.is_library]

    def member_of(self, of: Value, name: str, table: Table, *, called: bool) -> Values:
        """The project's declaration, else a framework's word, else a library's declaration."""
        file = table.file
        found = file.rules.library.member(of, name, of) if type(of) is Foreign else []
        found = found or self.members.lookup(of, name, called)
        is_declared = (
            found and type(found[0]) is Declared and not found[0].definitions[0].file.is_library
        )
        for plugin in () if is_declared or file.is_library else self.plugins(file.family):
            if stated := plugin.member(of, name):
                return stated
            for kind in plugin.installed(named, file) if (named := plugin.stands_for(of)) else ():
                theirs = self.members.lookup(kind, name, called)
                if theirs and type(theirs[0]) is Declared:
                    return theirs
        return found

    def _call(self, table: Table, call: facts.Call, ref: Ref) -> Values:
        name = getattr(table.expressions[table.head(call.callee)], "name", "")
        for plugin in () if table.file.is_library else self.plugins(table.file.family):
            if name in plugin.CALLS and (stated := plugin.result(table, ref)):
                return stated
        return self.calls.result(table, call)

    def _index(self, table: Table, index: facts.Index, ref: Ref) -> Values:
        def keys() -> list[Values]:
            return [instances(self.values(table, key)) for key in index.keys]

        found = []
        for referent in self.referents(table, index.of):
            if isinstance(referent, Declared) and self._is_generic_alias(referent.definitions[0]):
                alias = referent.definitions[0]
                given = dict(zip(alias.detail.generics, keys(), strict=False))
                found.append(substitute(self._applied_alias(alias, keys()), given))
            else:
                found += [self._subscript(table, of, keys) for of in self._read(referent)]
        return union(found)

    def _is_generic_alias(self, definition: Definition) -> bool:
        detail = definition.detail
        return definition.symbol.kind == "type" and bool(detail.generics) and not detail.bases

    def _applied_alias(self, alias: Definition, arguments: list[Values]) -> Values:
        held = self.held_by(alias)
        return [Object(alias, arguments) if v == Object(alias, is_type=True) else v for v in held]

    def _subscript(self, table: Table, of: Value, keys: Callable[[], list[Values]]) -> Values:
        match of:
            case Object(is_type=True):
                return [Object(of.definition, keys(), is_type=True)]
            case Foreign(is_type=True):
                return table.file.rules.library.apply(of, keys())
            case Declared():  # a generic function given its type arguments
                return [of]
        rules = table.file.rules
        return self.members.contents([of], rules.library.subscript, rules.INDEX_METHOD)

    def _element(self, table: Table, element: facts.Element, ref: Ref) -> Values:
        return self.members.elements(self.values(table, element.of), table.file.rules)

    def _part(self, table: Table, part: facts.Part, ref: Ref) -> Values:
        rules, whole = table.file.rules, self.values(table, part.of)
        named = union(rules.positional(v, part.position) for v in whole if isinstance(v, Object))
        return named or self.members.contents(
            whole,
            lambda container: rules.library.part(container, part.position),
            rules.INDEX_METHOD,
        )

    def _narrowed(self, table: Table, narrowed: facts.Narrowed, ref: Ref) -> Values:
        tested = self.values(table, narrowed.test)
        if type(table.expressions[narrowed.test]) is facts.Call:
            guards = (v for v in tested if isinstance(v, Foreign) and v.name == facts.GUARD)
            tested = union(guard.arguments[0] for guard in guards)
        # A library type, such as `list`, tells less than the declaration does.
        found: Values = [value for value in instances(tested) if isinstance(value, Object)]
        return found or self.values(table, narrowed.value)

    def _conditional(self, table: Table, choice: facts.Conditional, ref: Ref) -> Values:
        holds = table.file.rules.holds(table, choice.condition)
        return self.referents(table, choice.value if holds else choice.otherwise)

    def _refined(self, table: Table, refined: facts.Refined, ref: Ref) -> Values:
        declared = self.values(table, refined.declared)
        if any(isinstance(v, Object | Variable | Closure) or _is_filled(v) for v in declared):
            return declared
        found = self.values(table, refined.value)
        return found if any(isinstance(v, Object) or _is_filled(v) for v in found) else declared

    def _import(self, table: Table, imported: facts.Import, ref: Ref) -> Values:
        found = table.file.rules.modules.locate(table.file, imported.module)
        return [value for module in found for value in self.scopes.with_whole_export(module)]

    def _type_parameter(self, table: Table, parameter: facts.TypeParameter, ref: Ref) -> Values:
        return [Variable(table, parameter)]

    def _builtin(self, table: Table, builtin: facts.Builtin, ref: Ref) -> Values:
        return [Foreign(builtin.name, [self.values(table, a) for a in builtin.arguments])]

    def _instance(self, table: Table, instance: facts.Instance, ref: Ref) -> Values:
        return instances(self.values(table, instance.of))


def _is_filled(value: Value) -> bool:
    return isinstance(value, Foreign) and any(value.arguments)


_RULES: dict[type, Callable[[Evaluator, Table, Any, Ref], Values]] = {
    facts.Name: Evaluator._name,
    facts.Member: Evaluator._member,
    facts.Index: Evaluator._index,
    facts.Element: Evaluator._element,
    facts.Part: Evaluator._part,
    facts.Narrowed: Evaluator._narrowed,
    facts.Conditional: Evaluator._conditional,
    facts.Refined: Evaluator._refined,
    facts.Import: Evaluator._import,
    facts.Builtin: Evaluator._builtin,
    facts.Instance: Evaluator._instance,
    facts.TypeParameter: Evaluator._type_parameter,
    facts.Call: Evaluator._call,
    facts.Expected: lambda e, table, expected, _: e.calls.expected(table, expected),
    facts.ParameterOf: lambda e, table, x, _: e.calls.given(table, x),
    facts.Parameter: lambda e, table, x, ref: e.inference.passed(table, x, ref),
    facts.Literal: lambda _, table, x, __: [Foreign(x.type_name)],
    facts.Defined: lambda _, table, x, __: [Declared([table.file.definition(x.symbol)])],
    facts.This: lambda e, table, x, _: e.hierarchy.this(table.file.definition(x.scope)),
    facts.Super: lambda e, table, x, _: [Foreign("super", of=v) for v in e.values(table, x.of)],
    facts.TypeOf: lambda e, table, x, _: types(e.values(table, x.of)),
    facts.Either: lambda e, table, x, _: any_of(e.values(table, option) for option in x.options),
    facts.Unwrap: lambda e, table, x, _: table.file.rules.library.unwrap(e.values(table, x.of)),
    facts.Function: lambda _, table, function, __: [Closure(table, function)],
    facts.Record: lambda _, table, record, __: [Fields(table, record)],
}
