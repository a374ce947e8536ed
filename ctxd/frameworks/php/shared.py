"""What PHP's frameworks have in common: chains of calls, arrays, and classes named by strings."""

from collections.abc import Iterable, Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Foreign, Object, Value, Values, substitute, union

LARAVEL = names("Illuminate")
_MODEL_BASES = names("Model Pivot MorphPivot User")
QUERIES = names(
    "Builder Relation HasMany HasOne BelongsTo BelongsToMany HasManyThrough HasOneThrough "
    "MorphMany MorphOne MorphToMany"
)


class PhpFramework(Framework):
    def classes(self, file: File) -> list[Definition]:
        return [d for d in file.inside(file.top) if d.is_type]

    def mentioning(self, words: Iterable[str]) -> list[File]:
        """The application's own PHP files that mention one of some words."""
        files = self.evaluator.files
        paths = sorted({path for word in words for path in files.sources.mentioning(word)})
        return [f for p in paths if p.endswith(".php") and not is_test(p) and (f := files.get(p))]

    def named_class(self, code: Code, namespace: str = "") -> Definition | None:
        """A class that is given as `A::class`, as an instance, or by the end of its whole name."""
        written = code.text.partition("@")[0]
        if not written:
            kinds = {value.definition for value in code.values if isinstance(value, Object)}
            return kinds.pop() if len(kinds) == 1 else None
        *package, name = written.split("\\")
        found = self.types_named(name, code.table.file)
        for ending in (f"{namespace}\\{written}".split("\\")[:-1], package):
            suffix = ".".join(part for part in ending if part.isidentifier())
            if len(inside := [d for d in found if d.file.top.detail.package.endswith(suffix)]) == 1:
                return inside[0]
        return None

    def handler(self, code: Code, *methods: str, namespace: str = "") -> Key:
        """A closure, `[A::class, "m"]`, `"A@m"`, or the first of some methods of a class."""
        if type(code.source.expression) is facts.Function:
            return code.function
        first, *named = code.items or [code]
        kind = self.named_class(first, namespace)
        written = [
            name for name in (first.text.partition("@")[2], *(n.text for n in named)) if name
        ]
        found = (self.find(kind, name) for name in written or methods if kind)
        return next((method.key for method in found if method), "")

    def held(self, kind: Definition, name: str) -> Code:
        """The first value of a property, or what a method returns."""
        member = self.find(kind, name)
        if member is None:
            return self.code(kind, facts.UNKNOWN)
        return self.code(
            member, member.function.returns if member.is_callable and member.function else None
        )

    def is_model(self, kind: Definition) -> bool:
        origins = (base.origin.rpartition(".") for base in self.bases(kind))
        return any(name in _MODEL_BASES and "Illuminate" in package for package, _, name in origins)

    def models(self, values: Values) -> list[Definition]:
        """The models of which some values are records, classes or queries."""
        found = union(map(self._held_by_query, values))
        return [
            v.definition for v in found if isinstance(v, Object) and self.is_model(v.definition)
        ]

    def _held_by_query(self, value: Value) -> Values:
        hierarchy, above = self.evaluator.hierarchy, []
        if isinstance(value, Object):
            above = substitute(hierarchy.ancestors(value.definition), hierarchy.bindings(value))
        queries = (
            base
            for base in (value, *above)
            if isinstance(base, Object | Foreign) and _is_query(base)
        )
        return next((query.arguments[0] for query in queries if query.arguments), [value])


def chain(call: Code) -> list[Code]:
    """All the calls of `a()->b()->c()`, from any one of them."""
    found, expressions = [call], call.table.expressions
    while found[0].receiver.call:
        found.insert(0, found[0].receiver)
    for ref in range(call.ref + 1, len(expressions)):
        member = expressions[ref]
        if type(member) is facts.Member and member.of == found[-1].ref and call.table.call_of(ref):
            found.append(call.at(ref + 1))
    return found


def given(calls: list[Code], *called: str) -> list[Code]:
    """The arguments of some of a chain's calls, whether they are listed in an array or not."""
    return [item for c in calls if c.name in called for a in c.arguments for item in a.items]


def entries(array: Code) -> Iterator[tuple[Code, Code]]:
    """An array's keys and values. The keys need not be strings."""
    for source in array.sources:
        if type(found := source.expression) is facts.Builtin and found.name == "dict":
            keys, values = (source.table.expressions[side] for side in found.arguments)
            if type(keys) is facts.Either and type(values) is facts.Either:
                yield from zip(
                    map(source.at, keys.options), map(source.at, values.options), strict=True
                )


def _is_query(kind: Object | Foreign) -> bool:
    """Whether Laravel is installed or not."""
    if isinstance(kind, Foreign):
        return kind.name in QUERIES
    return kind.definition.file.is_library and kind.definition.symbol.name in QUERIES
