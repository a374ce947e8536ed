"""Expressions as a framework reads them.

Each question has an answer for any expression. Where there is none, it is an empty `Code`, text
or list, so that a chain of questions needs no test between its steps.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product

from ctxd.frameworks.syntax import Syntax
from ctxd.languages import facts
from ctxd.languages.facts import HOLE, UNKNOWN, Ref
from ctxd.resolve import Definition, Key, span_key
from ctxd.resolve.core.mentions import Mention
from ctxd.resolve.core.values import Declared, Fields, Object, Values

MOST_STEPS = 8  # from a name to the expression that it stands for
MOST_TEXTS = 8  # that one expression may have

_MAKES_URL = re.compile(r"^(?!..code).*(?:[uU]r[li]|UR[LI]|[eE]ndpoint)(?![a-z])")
_CONVERSION = re.compile(r"%[sd]|\{\d\}")


class Code(Syntax):
    __slots__ = ()

    @property
    def values(self) -> Values:
        return self.evaluator.values(self.table, self.ref)

    @property
    def definitions(self) -> list[Definition]:
        """What its head names in the project. A library's things are known by `origin`."""
        return [definition for definition in self._named() if not definition.file.is_library]

    def _named(self) -> list[Definition]:
        head = self.head
        if isinstance(head.expression, facts.Name | facts.Member):
            return Mention(head.table, head.ref, head.expression).targets(self.evaluator)
        found = self.evaluator.referents(head.table, head.ref)
        return [value.definitions[0] for value in found if isinstance(value, Declared)]

    @property
    def definition(self) -> Definition | None:
        """None unless its head names just one."""
        found = self.definitions
        return found[0] if len(found) == 1 else None

    @property
    def kind(self) -> Definition | None:
        """The project's type, or module, that it is or is an instance of."""
        found = [value.definition for value in self.values if isinstance(value, Object)]
        return next((kind for kind in found if not kind.file.is_library), None)

    @property
    def function(self) -> Key:
        """The function that it is: a definition, or the lines of a lambda."""
        for source in self.sources:
            if isinstance(expression := source.expression, facts.Function):
                return span_key(source.path, *expression.lines)
            if not source.call and (found := source.definition) and found.is_callable:
                return found.key
        return ""

    @property
    def sources(self) -> list[Code]:
        """The expressions that give it its value, through variables, fields and choices."""
        return list({(s.table, s.ref): s for s in self._sources(MOST_STEPS)}.values())

    @property
    def source(self) -> Code:
        """Empty unless there is just one."""
        found = self.sources
        return found[0] if len(found) == 1 else self.at(UNKNOWN)

    def _sources(self, steps: int) -> Iterator[Code]:
        earlier = [code for code in self._earlier() if code] if steps else []
        for code in earlier:
            yield from code._sources(steps - 1)
        if self and not earlier:
            yield self

    def _earlier(self) -> Iterator[Code]:
        evaluator, expression = self.evaluator, self.expression
        if self.known and self.ref in self.known:
            yield self.known[self.ref]
        elif isinstance(expression, facts.Either):
            yield from map(self.at, expression.options)
        elif isinstance(expression, facts.Instance):
            yield self.at(expression.given)
        elif isinstance(expression, facts.Narrowed | facts.Refined):
            yield self.at(expression.value)
        elif isinstance(expression, facts.Import):
            yield from filter(None, [self._exported()])
        elif isinstance(expression, facts.Name | facts.Member | facts.Defined):
            if isinstance(expression, facts.Member) and (assigned := list(self._assigned())):
                yield from assigned
                return
            definitions = self.definitions
            if not definitions and (exported := self._exported()):
                yield exported
            for held in definitions:
                if held.symbol.kind in ("constant", "variable", "field"):
                    yield Code(evaluator, held.table, held.detail.value)
            for value in self.receiver.values:
                if isinstance(value, Fields):
                    yield Code(evaluator, value.table, value.record.fields.get(self.name, UNKNOWN))

    def _exported(self) -> Code | None:
        """For an imported name, what is exported without being defined: `export default f()`."""
        expression, imported, name = self.expression, self, facts.DEFAULT_EXPORT
        if isinstance(expression, facts.Name):
            scopes = self.table.file.definition(expression.scope).outward()
            scope = next((s for s in scopes if expression.name in s.detail.aliases), None)
            if scope is None or expression.usage == facts.IMPORT:
                return None
            imported = Code(self.evaluator, scope.table, scope.detail.aliases[expression.name])
        if isinstance(imported.expression, facts.Member):
            imported, name = imported.receiver, imported.name
        for value in imported.values:
            module = value.definition if isinstance(value, Object) else None
            if module and (ref := module.detail.exports.get(name)):
                return Code(self.evaluator, module.table, ref)
        return None

    def _assigned(self) -> Iterator[Code]:
        """What methods assign to a field of their own type."""
        for value in self.receiver.values:
            if isinstance(value, Object) and value.definition.is_type:
                for holder in self.evaluator.hierarchy.lineage(value.definition):
                    if given := holder.detail.fields.get(self.name):
                        for host, ref in given:
                            yield Code(self.evaluator, holder.file.definition(host).table, ref)
                        return

    @property
    def identity(self) -> str:
        """The same for all expressions that stand for one object, such as a router."""
        source = self.source
        return f"{source.table.host.key}#{source.ref}" if source else ""

    @property
    def taker(self) -> Definition | None:
        """For a parameter, its function."""
        file, host = self.table.file, self.table.host
        for definition in (host, *(file.inside(host) if host.is_callable else ())):
            function = definition.function if definition.is_callable else None
            if function and definition.table is self.table and self.ref in function.parameters:
                return definition
        return None

    @property
    def passed(self) -> list[Code]:
        """For a parameter, the arguments that the nearest callers give it."""
        given = self.evaluator.inference.arguments(taker, self.ref) if (taker := self.taker) else ()
        return [Code(self.evaluator, table, ref) for table, ref in given]

    @property
    def returned(self) -> Code:
        """For a call of one of the project's functions, what that returns."""
        called = self.definition if self.call else None
        if called is None or (function := called.function) is None:
            return self.at(UNKNOWN)
        result = Code(self.evaluator, called.table, function.returns)
        match result.expression:
            case facts.Builtin(name="Promise", arguments=[awaited]):
                return result.at(awaited)
        return result

    @property
    def items(self) -> list[Code]:
        """The elements of a list or a tuple. Anything else is its own only item."""
        return [item for source in self.sources for item in source.listed]

    @property
    def listed(self) -> list[Code]:
        """The same, but each as it is written: a name is not followed to its value."""
        expression = self.expression
        if isinstance(expression, facts.Builtin) and expression.name in ("list", "tuple"):
            return [item for ref in expression.arguments for item in self._options(ref)]
        return [self] if self else []

    def _options(self, ref: Ref) -> list[Code]:
        expression = self.table.expressions[ref]
        if isinstance(expression, facts.Either):
            return [item for option in expression.options for item in self._options(option)]
        if isinstance(expression, facts.Element):  # a spread
            return self.at(expression.of).items
        return [self.at(ref)] if ref else []

    @property
    def fields(self) -> dict[str, Code]:
        """The entries of an object, a dictionary or a struct, or a call's keyword arguments."""
        found: dict[str, Code] = {}
        for source in self.sources:
            found = {name: source.at(ref) for name, ref in source._entries().items()} | found
        return found

    def field(self, name: str) -> Code:
        return self.fields.get(name, self.at(UNKNOWN))

    def _entries(self) -> dict[str, Ref]:
        match expression := self.expression:
            case facts.Record() | facts.Instance() if expression.fields:
                return expression.fields
            case facts.Builtin(name="dict", arguments=[keys, values]):
                sides = self.table.expressions[keys], self.table.expressions[values]
                if isinstance(sides[0], facts.Either) and isinstance(sides[1], facts.Either):
                    entries = zip(sides[0].options, sides[1].options, strict=False)
                    return {self.at(key).text: value for key, value in entries}
        return (self.call.keywords or {}) if self.call else {}

    @property
    def texts(self) -> list[str]:
        """The strings that it may be, with a HOLE for each part that is not known."""
        return list(dict.fromkeys(islice(self._texts(MOST_STEPS // 2), MOST_TEXTS)))

    @property
    def text(self) -> str:
        """The first of them, as a variable's first value is its default; "" if there is none."""
        return next(self._texts(MOST_STEPS // 2), "")

    @property
    def is_true(self) -> bool:
        return self.text == "true"

    def _texts(self, depth: int) -> Iterator[str]:
        for source in () if self.is_from_caller else self.sources:
            if isinstance(literal := source.expression, facts.Literal):
                first, *rest = literal.text.split(HOLE)
                fillings = [
                    list(islice(source.at(hole)._texts(depth - 1), MOST_TEXTS) if depth else ())
                    or [HOLE]
                    for hole in literal.holes or ()
                ]
                for filled in islice(product(*fillings), MOST_TEXTS):
                    yield first + "".join(a + b for a, b in zip(filled, rest, strict=False))
            elif depth and source.call:
                yield from source._built_texts(depth - 1)

    def _built_texts(self, depth: int) -> Iterator[str]:
        """The paths that `String.format`, `URI.create` or a helper such as `apiUrl` is given."""
        name = self.name
        if name == "replace" and self.argument(0).text.startswith("{"):  # fills in a placeholder
            yield from self.receiver._texts(depth)
        is_format = name in ("format", "Format", "formatted")
        if is_format or _MAKES_URL.search(self.receiver.name if name == "create" else name):
            first = self.receiver if name == "formatted" else self.argument(0)
            for text in (text for text in first._texts(depth) if "/" in text):
                is_whole = is_format or "//" in text
                yield ("" if is_whole else HOLE) + _CONVERSION.sub(HOLE, text)
