"""Which of some extensions a value is given."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, File, Table
from ctxd.resolve.core.library import Library
from ctxd.resolve.core.matching import Matcher
from ctxd.resolve.core.values import OTHERS, Declared, Foreign, Object, Value, Values, Variable

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator

# How well a value fits the type that is extended.
NOT_AT_ALL, PERHAPS, AS_ANYTHING, AS_SUBTYPE, EXACTLY = range(5)


class Extensions:
    def __init__(self, evaluator: Evaluator, library: Library, final_types: frozenset[str]) -> None:
        self._evaluator = evaluator
        self._library = library
        self._final_types = final_types
        self._matcher = Matcher(evaluator)
        self._named: dict[str, list[Definition]] = {}

    def named(self, name: str, origin: File) -> list[Definition]:
        """All of a name, whether or not they are in scope."""
        if name not in self._named:
            files = self._evaluator.files
            paths = set(files.defining(name))
            if paths:
                paths.intersection_update(files.sources.mentioning(name, facts.EXTENDS))
            found = (d for file in files.each(sorted(paths), origin) for d in file.named(name))
            self._named[name] = list(filter(is_extension, found))
        return self._named[name]

    def choose(self, candidates: list[Definition], receiver: Value | None, table: Table) -> Values:
        given = self._evaluator.members.with_bounds([receiver] if receiver else [])
        given = given or ([receiver] if receiver else [OTHERS])
        fits = {
            d: max(self._fit(wanted, value, d) for wanted in self._wanted(d) for value in given)
            for d in candidates
        }
        if not (best := max(fits.values())):
            return []
        chosen = [d for d in candidates if fits[d] == best]
        bindings = self._matcher.bind(self._extended(chosen[0]), given, table) if receiver else {}
        return [Declared(chosen, bindings)]

    def _extended(self, extension: Definition) -> Values:
        assert extension.function
        return self._evaluator.values(extension.table, extension.function.receiver)

    def _wanted(self, extension: Definition) -> Values:
        return self._evaluator.members.with_bounds(self._extended(extension)) or [OTHERS]

    def _fit(self, wanted: Value, given: Value, extension: Definition) -> int:
        hierarchy = self._evaluator.hierarchy
        if given is OTHERS or (isinstance(given, Foreign) and given.is_opaque):
            return PERHAPS if self._is_only_meaning(extension) else NOT_AT_ALL
        match wanted, given:
            case Object(), Object() if wanted.definition is given.definition:
                return EXACTLY if self._may_hold(wanted, given) else NOT_AT_ALL
            case Object(), Object() if hierarchy.inherits(given.definition, wanted.definition):
                return AS_SUBTYPE
            case Object(), _:
                return NOT_AT_ALL
            case Foreign(), _ if self._library.is_anything(wanted):
                return AS_ANYTHING
            case Foreign(), Foreign():
                return self._library_fit(wanted, given, extension)
            case Foreign(), Object():
                bases = hierarchy.foreign_ancestors(given)
                bases += [Foreign("Enum")] * (given.definition.symbol.kind == "enum")
                fits = (self._library_fit(wanted, base, extension) for base in bases)
                return min(max(fits, default=NOT_AT_ALL), AS_SUBTYPE)
            case Foreign(), Variable():
                return NOT_AT_ALL
        return AS_ANYTHING

    def _library_fit(self, wanted: Foreign, given: Foreign, extension: Definition) -> int:
        if not self._may_hold(wanted, given):
            return NOT_AT_ALL
        if wanted.name == given.name:
            return EXACTLY
        if wanted.name in self._final_types:
            return NOT_AT_ALL
        if self._library.fits(wanted.name, given.name):
            return AS_SUBTYPE
        # What a library's types inherit from is not known.
        is_unlikely = given.name in self._final_types or self._library.is_everyday(
            extension.symbol.name
        )
        return NOT_AT_ALL if is_unlikely else PERHAPS

    def _may_hold(self, wanted: Object | Foreign, given: Object | Foreign) -> bool:
        """False if the type arguments are known to differ."""
        inherits = self._evaluator.hierarchy.inherits
        for pair in zip(wanted.arguments, given.arguments, strict=False):
            match pair:
                case [Object(ours)], [Object(theirs)] if not inherits(theirs, ours):
                    return False
                case [Foreign(ours)], [Foreign(theirs, is_opaque=False)] if ours != theirs:
                    return ours not in self._final_types
                case [Foreign(ours)], [Object()] if ours in self._final_types:
                    return False
        return True

    def _is_only_meaning(self, extension: Definition) -> bool:
        """Whether no method, of the project or among a library's common ones, has its name."""
        name, files = extension.symbol.name, self._evaluator.files
        namesakes = (
            d for file in files.each(files.defining(name), extension.file) for d in file.named(name)
        )
        return not self._library.is_everyday(name) and not any(
            d.symbol.owner and not d.detail.is_static and not is_extension(d) for d in namesakes
        )


def is_extension(definition: Definition) -> bool:
    function = definition.function if definition.is_callable else None
    return function is not None and bool(function.receiver)
