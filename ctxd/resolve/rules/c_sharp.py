"""C#."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.values import Declared, Foreign, Object, Value, Values
from ctxd.resolve.modules.namespaces import DotNetModules, outward, package_of
from ctxd.resolve.rules.extensible import Extensible, PropertyLibrary, Written
from ctxd.resolve.rules.extensions import is_extension
from ctxd.resolve.rules.stubs import names

_KEYWORDS = {"String": "string", "Int32": "int", "Int64": "long", "Boolean": "bool"}
_BY_TYPE = "ByTypeArgument"  # in the stub


class DotNetLibrary(PropertyLibrary):
    STUB = "c_sharp.cs"
    ANYTHING = names("object Object dynamic")
    ITERABLE = "IEnumerable"
    MAPPING = "IReadOnlyDictionary"
    WRAPPER = "Task"
    FUNCTION = "Func"
    EVERYDAY = names("Add Remove Contains Equals ToString Count Any All Dispose Write Read")

    def declaration(self, callee: Foreign, table: Table, call: facts.Call) -> Value:
        # `await` leaves what is not a task as it is, so `FirstAsync` can pass for `First`.
        name = callee.name.removesuffix("Async")
        if call.types and callee.of is not None and (made := self.by_holder(_BY_TYPE, name)):
            return made
        found = super().declaration(replace(callee, name=name), table, call)
        return found if isinstance(found, Declared) else callee

    def takes_function(self, declared: str, parameters: int) -> bool:
        return declared in ("Func", "Action", "Predicate")

    def is_everyday(self, method: str) -> bool:
        return super().is_everyday(method) and not self.by_holder(_BY_TYPE, method)

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        if callee.name == "Invoke" and callee.of is not None:
            return self.evaluator.calls.results([callee.of], table)
        if callee.arguments or isinstance(callee.of, Object):
            return super().result(callee, table, call)
        # Methods are capitalized too, so only `new` gives a value of the type that it names.
        is_new = getattr(table.expressions[call.callee], "arity", None) is not None
        return [Foreign(callee.name, of=callee.of, is_opaque=not is_new)]


class CSharp(Extensible):
    MODULES = DotNetModules
    LIBRARY = DotNetLibrary
    FINAL_TYPES = names(
        "string bool char byte short int uint long ulong float double decimal Guid DateTime "
        "TimeSpan IntPtr list"
    )
    INDEX_METHOD = "this"
    modules: DotNetModules

    def name(self, table: Table, name: facts.Name, ref: facts.Ref) -> Values:
        found = super().name(table, name, ref)
        match found:
            case [Foreign(of=None) as outer] if outer.name in _KEYWORDS:
                return [replace(outer, name=_KEYWORDS[outer.name])]
            case [Declared([member])] if name.arity is None and not member.is_type:
                return self._type_of_same_name(table, ref, found, member) or found
        return found

    def _type_of_same_name(
        self, table: Table, ref: facts.Ref, found: Values, member: Definition
    ) -> Values:
        """In `Color.Red`, `Color` is the type even where a property of that type has its name."""
        match table.expressions[ref + 1 : ref + 2]:
            case [facts.Member(of, name)] if of == ref:
                for held in self.evaluator.read(found):
                    if (
                        isinstance(held, Object)
                        and held.definition.symbol.name == member.symbol.name
                    ):
                        named = self.evaluator.members.definitions(held, name)
                        if named and (named[0].detail.is_static or named[0].is_type):
                            return [Declared([held.definition])]
        return []

    def meanings(
        self, innermost: Definition, written: Written, receivers: Values, call: facts.Call | None
    ) -> Iterator[Values]:
        yield from super().meanings(innermost, written, receivers, call)
        name, origin = written.name, innermost.file
        files, namespaces = self.modules.global_usings(origin)
        for top in (file.top for file in files):
            if name in top.detail.exports:
                yield self.evaluator.referents(top.table, top.detail.exports[name])
            elif self.evaluator.files.defining(name):
                yield from self.imported(top, top.detail.reexports, written)
        for namespace in namespaces:
            if found := self.modules.declared(namespace, name, origin):
                yield [Declared(found)]

    def visible_extensions(self, scope: Definition, written: Written) -> Iterable[Definition]:
        found = self.extensions.named(written.name, scope.file)
        if not found:
            return []
        files, namespaces = self.modules.global_usings(scope.file)
        imports = [(s.table, ref) for s in scope.outward() for ref in s.detail.wildcards]
        imports += [(file.top.table, ref) for file in files for ref in file.top.detail.reexports]
        around = list(outward(package_of(scope)))
        used = [self.dotted(table, ref) for table, ref in imports]
        visible = {*around, *namespaces, *(f"{a}.{u}".strip(".") for a in around for u in used)}
        return [
            d
            for d in found
            if package_of(d) in visible or f"{package_of(d)}.{d.symbol.owner}" in visible
        ]

    def meant(
        self, namesakes: list[Definition], table: Table, written: Written, call: facts.Call | None
    ) -> list[Definition]:
        """Types of one name differ by how many type parameters they have."""
        arity = written.arity or 0
        if call and written.arity is None:
            namesakes = [d for d in namesakes if not d.is_type]
            # Called by its own name, an extension is given its receiver first.
            rest = replace(call, arguments=call.arguments[1:])
            if static := [d for d in namesakes if is_extension(d) and self.takes(d, table, rest)]:
                plain = [d for d in namesakes if not is_extension(d)]
                first = self.evaluator.values(table, call.arguments[0]) if call.arguments else []
                match self.extensions.choose(static, next(iter(first), None), table):
                    case [Declared(chosen)]:
                        return [
                            self.evaluator.calls.target(Declared(chosen), table, rest) or chosen[0]
                        ]
                return super().meant(plain, table, written, call) or static[:1]
        namesakes = [
            d
            for d in namesakes
            if (not d.is_type or len(d.detail.generics) == arity)
            and not (d.symbol.owner and d.detail.is_private)
        ]
        if written.arity:
            generic = [d for d in namesakes if d.is_callable and d.detail.generics]
            if generic and not call and not any(d.is_type for d in namesakes):
                return generic  # a method that is passed on
        return [self._main_part(d) for d in super().meant(namesakes, table, written, call)]

    def outside(self, receiver: Value, name: str, call: facts.Call | None) -> Values:
        if call is None and isinstance(receiver, Object) and name == "Value":
            return [receiver]  # of a nullable struct
        return super().outside(receiver, name, call)

    # Partial types

    def other_parts(self, definition: Definition) -> list[Definition]:
        holder, name = definition.parent, definition.symbol.name
        if not definition.is_type or not definition.detail.is_partial or holder is None:
            return []
        if holder.is_type:
            found = [d for part in (holder, *self.other_parts(holder)) for d in part.children(name)]
        else:
            found = self.modules.declared(package_of(definition), name, definition.file)
        project, arity = self.modules.project_of, len(definition.detail.generics)
        return [
            d
            for d in found
            if d is not definition
            and d.detail.is_partial
            and len(d.detail.generics) == arity
            and project(d.path) == project(definition.path)
        ]

    def _main_part(self, definition: Definition) -> Definition:
        """The part in a file named after the type, where there is one."""
        if not definition.is_type:
            return definition
        ending = f"/{definition.symbol.name}.cs"
        found = [definition, *self.other_parts(definition)]
        return next((part for part in found if f"/{part.path}".endswith(ending)), definition)
