"""Reading classes that declare their roles by annotations, attributes or decorators."""

from collections.abc import Collection, Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework
from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Foreign, Object, Value, Values, substitute

_CLASS_LITERALS = ("Class", "KClass", "Type")


class AnnotatedFramework(Framework):
    # Types and their members

    def types(self, file: File) -> list[Definition]:
        return [definition for definition in file.inside(file.top) if definition.is_type]

    def own(self, kind: Definition) -> list[Definition]:
        return [] if kind.file.is_library else list(self.evaluator.members.all_own(kind))

    def fields(self, kind: Definition) -> list[Definition]:
        """Its own and those that it inherits."""
        return [d for holder in self.lineage(kind) for d in self.own(holder) if _is_field(d)]

    def methods(self, kind: Definition) -> list[Definition]:
        """Its own, and the inherited ones that it does not override."""
        found: list[Definition] = []
        for holder in self.lineage(kind):
            hidden = set(map(self._signature, found))
            own = (d for d in self.own(holder) if d.symbol.kind == "method")
            found += [method for method in own if self._signature(method) not in hidden]
        return found

    def _signature(self, method: Definition) -> tuple[str, int]:
        return method.symbol.name, self.evaluator.calls.parameter_count(method)

    def methods_named(self, kind: Definition | None, wanted: Collection[str]) -> list[Definition]:
        found = self.methods(kind) if kind else []
        return [d for d in found if d.symbol.name in wanted and not d.detail.is_signature]

    def subtypes(self, kind: Definition) -> list[Definition]:
        """At any depth, outside tests."""
        found = [kind]
        for base in found:
            name = base.symbol.name
            for file in self.mentioning(kind.file, name):
                for other in self.types(file):
                    written = (self.code(other, ref).name for ref in other.detail.bases)
                    if name in written and other not in found and base in self.lineage(other):
                        found.append(other)
        return found[1:]

    def mentioning(self, like: File, *words: str, with_tests: bool = False) -> list[File]:
        """The files of a family that mention all of some words."""
        paths = sorted(self.evaluator.files.sources.mentioning(*words))
        wanted = (path for path in paths if with_tests or not is_test(path))
        return list(self.evaluator.files.each(wanted, like))

    # Annotations

    def annotations(self, definition: Definition, wanted: Collection[str]) -> list[Code]:
        """Those of some names, also where one of the project's own annotations stands for them."""
        return [part for mark in self.decorators(definition) for part in self.meant(mark, wanted)]

    def meant(self, written: Code, wanted: Collection[str]) -> list[Code]:
        """Those that one annotation is, or stands for."""
        parts = [written] if written.name in wanted else self._composed(written)
        return [part for part in parts if part.name in wanted]

    def annotation(self, definition: Definition, wanted: Collection[str]) -> Code:
        """The first of them; empty if there is none."""
        return next(iter(self.annotations(definition, wanted)), self.nothing(definition))

    def inherited(self, definition: Definition, wanted: Collection[str]) -> list[Code]:
        """The same, from the nearest ancestor or overridden method that has any."""
        if own := self.annotations(definition, wanted):
            return own
        overrides = self.evaluator.overrides
        above = self.lineage(definition) if definition.is_type else overrides.overridden(definition)
        return next(filter(None, (self.annotations(d, wanted) for d in above)), [])

    def _composed(self, written: Code) -> list[Code]:
        declared = written.definition if self.evaluator.files.defining(written.name) else None
        if declared is None:
            return []
        if declared.is_type:
            return self.decorators(declared)
        return self.calls_in(declared)

    def calls_in(self, definition: Definition) -> list[Code]:
        numbered = enumerate(definition.table.expressions)
        return [self.code(definition, ref) for ref, x in numbered if type(x) is facts.Call]

    def annotated_parameters(self, function: Definition) -> Iterator[tuple[str, Code, list[Code]]]:
        """Each one's name, declared type and annotations."""
        by_position = (function.function and function.function.decorators) or {}
        for position, (name, declared) in enumerate(self.parameters(function).items()):
            yield name, declared, [declared.at(ref) for ref in by_position.get(position, ())]

    def nothing(self, near: Definition) -> Code:
        return self.code(near, facts.UNKNOWN)

    # Types as values

    def class_of(self, code: Code) -> Definition | None:
        """`X` of `X`, `new X()`, `X.class`, `typeof(X)` and `() => X`."""
        code = lambda_result(code) or code
        literals = (v for v in code.values if isinstance(v, Foreign) and v.name in _CLASS_LITERALS)
        held = [value for literal in literals for given in literal.arguments for value in given]
        return code.kind or first_type(held)

    def held_type(self, code: Code) -> Definition | None:
        """`X` of `X`, and of a list, an option or another container of it."""
        containers = (value for value in code.values if isinstance(value, Foreign))
        return code.kind or first_type([v for c in containers for a in c.arguments[:1] for v in a])

    def type_given_to(self, kind: Definition, bases: Collection[str]) -> Definition | None:
        """The first type argument with which it inherits one of a library's generic types."""
        return next((given for _, given in self.instantiated(Object(kind), bases)), None)

    def instantiated(self, value: Value, generics: Collection[str]) -> list[tuple[str, Definition]]:
        """Those of some generic types that a value has, each with its first type argument."""
        hierarchy, above = self.evaluator.hierarchy, []
        if isinstance(value, Object):
            above = substitute(hierarchy.ancestors(value.definition), hierarchy.bindings(value))
        return [
            (name, given)
            for base in (value, *above)
            if isinstance(base, Object | Foreign) and base.arguments
            if (name := _type_name(base)) in generics and (given := first_type(base.arguments[0]))
        ]

    def chains(self, file: File, called: Collection[str]) -> list[list[Code]]:
        """The chains such as `a.b().c()` that end in one of some names, innermost call first."""
        ends = [chain(call) for call in self.calls(file, called)]
        inner = {(link.table, link.ref) for links in ends for link in links[:-1]}
        return [links for links in ends if (links[-1].table, links[-1].ref) not in inner]


def chain(call: Code) -> list[Code]:
    links: list[Code] = []
    while call.call:
        links.append(call)
        call = call.receiver
    return links[::-1]


def calling_back(parameter: Code) -> Code:
    """For a lambda's parameter, the call that the lambda is given to."""
    if isinstance(given := parameter.expression, facts.ParameterOf):
        expected = parameter.at(given.function).expression
        if isinstance(expected, facts.Expected):
            return parameter.at(expected.call)
    return parameter.at(facts.UNKNOWN)


def lambda_result(code: Code) -> Code:
    """`b` of `a => b`."""
    function = code.expression
    return code.at(function.returns if isinstance(function, facts.Function) else facts.UNKNOWN)


def first_type(values: Values) -> Definition | None:
    """The first of the project's own."""
    kinds = (value.definition for value in values if isinstance(value, Object))
    return next((kind for kind in kinds if not kind.file.is_library), None)


def type_names(code: Code) -> set[str]:
    """The names of the types that it may have, the project's or a library's."""
    return {
        _type_name(value)
        for value in code.values
        if isinstance(value, Object) or (isinstance(value, Foreign) and not value.is_opaque)
    }


def written_name(code: Code) -> str:
    """`X` of `X`, `X[]` and `X.class`."""
    match code.expression:
        case facts.Builtin(arguments=[inner, *_]) | facts.Instance(of=inner):
            return code.name or written_name(code.at(inner))
    return code.name


def strings(*given: Code) -> list[str]:
    """The texts of some values or lists, with a HOLE for one that is not known."""
    return [text for code in given for item in code.items for text in item.texts or [facts.HOLE]]


def _type_name(value: Object | Foreign) -> str:
    return value.name if isinstance(value, Foreign) else value.definition.symbol.name


def _is_field(member: Definition) -> bool:
    return member.symbol.kind == "field"
