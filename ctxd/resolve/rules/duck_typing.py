"""The class of a value that nothing else gives a type, from what the value is asked for.

A class is taken only if it answers every call that the function makes on the value, with those
numbers of arguments, and if either the variable is named after it or no other class does so.
The result includes `OTHERS`, so it rules nothing out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import ClassVar

from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.memo import Results
from ctxd.resolve.core.paths import nearest_first
from ctxd.resolve.core.values import OTHERS, Declared, Foreign, Object, Value, Values, partly
from ctxd.resolve.rules.class_based import ClassBased

MOST_FILES = 16  # a member that more files define is too common to start from
LEAST_WORDS = 2  # in the names asked for, before they alone point to a class

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z\d]*")
_Asked = dict[str, facts.Ref]  # for each name, a mention of it


class DuckTyped(ClassBased):
    UNIVERSAL: ClassVar[frozenset[str]] = frozenset()  # the members that every value has
    has_overloads = False

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._asked: dict[Table, dict[object, _Asked]] = {}
        self._ducks: Results = {}

    def receivers(self, table: Table, member: facts.Member) -> Values:
        known = self.evaluator.values(table, member.of)
        if not member.of or not member.line or not _may_be_any_class(known):
            return known
        definitions = self.evaluator.members.definitions
        if any(definitions(value, member.name) for value in known if type(value) is Object):
            return known
        key = table, _variable(table, member.of)
        ducks = self.evaluator.memo.solve(self._ducks, key, self._duck, table, member.of)
        return partly([*ducks, *(v for v in known if v not in ducks)]) if ducks else known

    def _duck(self, table: Table, ref: facts.Ref) -> Values:
        asked = self._asked_of(table)[_variable(table, ref)]
        words = _words(_label(table, ref))
        telling = [name for name in asked if self._is_telling(name)]
        for dropped in range(len(words)):  # `new_order` may hold an `Order`
            named = self._types_named(table, words[dropped:]) if telling or not dropped else ()
            if found := self._answering(named, table, asked, is_named=True):
                return found[:1]
        found = self._answering(self._owners(table, telling), table, asked, is_named=False)
        alike = [v for v in found if words and words[-1] in _words(_class(v).symbol.name)[-1:]]
        if len(alike := self._roots(alike)) == 1:  # `body` may hold a `BlockBody`
            return alike
        is_told = sum(len(_words(name)) + name.endswith("?") for name in telling) >= LEAST_WORDS
        return found if len(found := self._roots(found)) == 1 and is_told else []

    def _is_telling(self, name: str) -> bool:
        is_word = name[:1].isalpha() or name.startswith("_")
        return is_word and name not in self.UNIVERSAL and not self.library.is_everyday(name)

    def _asked_of(self, table: Table) -> dict[object, _Asked]:
        if table not in self._asked:
            found = self._asked[table] = defaultdict(dict)
            for ref, member in enumerate(table.expressions):
                if type(member) is facts.Member and member.line and not member.name.endswith("="):
                    found[_variable(table, member.of)].setdefault(member.name, ref)
        return self._asked[table]

    def _types_named(self, table: Table, words: list[str]) -> Iterator[Definition]:
        name = "".join(word.title() for word in words)
        found = [d for d in self._defined(table, name) if d.is_type and self.principal(d) is d]
        # Of several, only the one that the name would mean here.
        meant = facts.Name(name, facts.UNWRITTEN, 0, table.host.index)
        visible = self.lookup(table.host, meant, called=False) if len(found) > 1 else ()
        in_scope = [v.definitions[0] for v in visible if type(v) is Declared]
        return iter(found if len(found) == 1 else [d for d in in_scope if d.is_type])

    def _owners(self, table: Table, names: list[str]) -> Iterator[Definition]:
        """The classes that define the rarest of some members."""
        defining = self.evaluator.files.defining
        rarest = min(names, key=lambda name: len(defining(name)), default=None)
        members = self._defined(table, rarest) if rarest else ()
        owners = filter(None, map(self.evaluator.hierarchy.owner, members))
        return iter(dict.fromkeys(map(self.principal, owners)))

    def _defined(self, table: Table, name: str) -> list[Definition]:
        files, origin = self.evaluator.files, table.file
        paths = [p for p in files.defining(name) if p == origin.path or not is_test(p)]
        nearest = nearest_first(paths, origin.path) if len(paths) <= MOST_FILES else ()
        return [d for file in files.each(nearest, origin) for d in file.named(name)]

    def _answering(
        self, classes: Iterator[Definition] | tuple[()], table: Table, asked: _Asked, is_named: bool
    ) -> Values:
        found: Values = []
        for kind in classes:
            # A library's base may answer anything, so a name has to vouch for the class.
            is_open = is_named and self._has_library_base(kind)
            for value in (Object(kind), Object(kind, is_type=True)):
                answers = [self._answers(value, table, *mention) for mention in asked.items()]
                if False not in answers and (
                    is_open or (True in answers and self._is_whole(asked, answers))
                ):
                    found.append(value)
                    break
        return found

    def _has_library_base(self, kind: Definition) -> bool:
        hierarchy = self.evaluator.hierarchy
        return bool(hierarchy.foreign_ancestors(Object(kind))) or hierarchy.extends_library(kind)

    def _is_whole(self, asked: _Asked, answers: list[bool | None]) -> bool:
        return all(a or name in self.UNIVERSAL for name, a in zip(asked, answers, strict=True))

    def _answers(self, value: Object, table: Table, name: str, ref: facts.Ref) -> bool | None:
        """None if the class has no such member; False if it has one that the call does not fit."""
        definitions, call = self.evaluator.members.definitions, table.call_of(ref)
        found = definitions(value, name) or ([] if call else definitions(value, f"{name}="))
        if not found:
            return True if name in value.definition.detail.fields else None
        function = found[0].function if found[0].is_callable else None
        return not call or not function or _takes(function, table, call)

    def _roots(self, values: Values) -> Values:
        """Without the classes that inherit from another of them."""
        inherits, classes = self.evaluator.hierarchy.inherits, list(map(_class, values))
        return [
            value
            for value, kind in zip(values, classes, strict=True)
            if not any(other is not kind and inherits(kind, other) for other in classes)
        ]


def _may_be_any_class(values: Values) -> bool:
    """What a library gives is taken to be the library's own."""
    return not values or OTHERS in values or any(map(_is_from_project, values))


def _is_from_project(value: Value) -> bool:
    if type(value) is not Foreign or not value.is_opaque:
        return False
    return type(value.of) is Object or (value.of is not None and _is_from_project(value.of))


def _class(value: Value) -> Definition:
    assert type(value) is Object
    return value.definition


def _takes(function: facts.Function, table: Table, call: facts.Call) -> bool:
    most = len(call.arguments) + len(call.keywords or ())
    least = sum(type(table.expressions[ref]) is not facts.Function for ref in call.arguments)
    fits = function.required <= most and (function.variadic or least <= len(function.parameters))
    return fits or not call.counted


def _variable(table: Table, ref: facts.Ref) -> object:
    """The same for each reading of one variable, field or getter."""
    expression = table.expressions[ref]
    if type(expression) is facts.Call and not expression.arguments:
        expression = table.expressions[expression.callee]
    if type(expression) is facts.Name:
        return expression.name
    is_own = (
        type(expression) is facts.Member and type(table.expressions[expression.of]) is facts.This
    )
    return expression.name if is_own and type(expression) is facts.Member else ref


def _label(table: Table, ref: facts.Ref) -> str:
    head = table.expressions[table.head(ref)]
    called = head.name if isinstance(head, facts.Name | facts.Member) else ""
    return table.host.detail.labels.get(ref, called)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
