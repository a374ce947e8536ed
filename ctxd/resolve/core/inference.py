"""What code does not declare, from how other code uses it.

An untyped parameter or field takes the types of what is passed or assigned to it, and a mixin has
the members of the types that it is mixed into.

Only the nearest files are read, and callers may lie outside the project, so the result always
includes `OTHERS`: it makes links, and rules none out.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxd.languages import facts
from ctxd.languages.catalog import TEMPLATES
from ctxd.languages.paths import is_test
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.matching import pairs
from ctxd.resolve.core.memo import Results
from ctxd.resolve.core.mentions import Mention
from ctxd.resolve.core.paths import nearest_first
from ctxd.resolve.core.values import Declared, Object, Values, partly, settled, union

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator

MOST_FILES = 6  # that are read for one parameter or field
MOST_SITES = 12


class Inference:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._assigned: Results = {}
        self._of_heirs: Results = {}
        self._mentions: dict[tuple[Definition, str], list[Mention]] = {}

    def passed(self, table: Table, parameter: facts.Parameter, ref: facts.Ref) -> Values:
        default = self._evaluator.values(table, parameter.default)
        definition = table.file.definition(parameter.scope)
        function = definition.function if definition.is_callable else None
        if function is None or ref not in function.parameters:  # a lambda's
            return partly(default)
        if table.file.is_library:
            return partly(default)
        name = function.names[function.parameters.index(ref)]
        for plugin in self._evaluator.plugins(table.file.family):
            if stated := plugin.parameter(definition, name):
                return stated
        with self._evaluator.memo.hop() as in_reach:
            arguments = self.arguments(definition, ref) if in_reach else ()
            given = union(self._evaluator.values(*argument) for argument in arguments)
        return partly(union([default, settled(given)]))

    def assigned(self, holder: Definition, name: str) -> Values:
        """What code outside a type writes to a field of it."""
        if holder.file.is_library:
            return []
        solve = self._evaluator.memo.solve
        return solve(self._assigned, (holder, name), self._find_assigned, holder, name)

    def of_heirs(self, holder: Definition, name: str) -> Values:
        """A member that a type uses but lacks, as its subtypes have it."""
        is_closed = holder.file.is_library or holder.file.rules.has_checked_members
        if is_closed or not self._evaluator.files.defining(name):
            return []
        solve = self._evaluator.memo.solve
        return solve(self._of_heirs, (holder, name), self._find_of_heirs, holder, name)

    def _find_of_heirs(self, holder: Definition, name: str) -> Values:
        hierarchy = self._evaluator.hierarchy
        bases = hierarchy.foreign_ancestors(Object(holder))
        if hierarchy.extends_library(holder) or not all(
            map(holder.file.rules.library.is_anything, bases)
        ):
            return []  # a library's base may have it
        with self._evaluator.memo.hop() as in_reach:
            heirs = self._heirs(holder) if in_reach else ()
            lookup = self._evaluator.members.lookup
            found = (lookup(Object(heir, is_this=True), name, called=None) for heir in heirs)
            declared = {
                v.definitions[0]: v for values in found for v in values if type(v) is Declared
            }
        return partly(union([list(declared.values())]))

    def _heirs(self, holder: Definition) -> Iterator[Definition]:
        for mention in self._nearby(holder, holder.symbol.name):
            table = mention.table
            is_base = table.roles.get(mention.ref) in ("base", "mixin")
            if is_base and table.host.is_type and holder in mention.targets(self._evaluator):
                yield table.host

    def _find_assigned(self, holder: Definition, name: str) -> Values:
        with self._evaluator.memo.hop() as in_reach:
            return partly(settled(union(self._writes(holder, name)))) if in_reach else []

    def _writes(self, holder: Definition, name: str) -> Iterator[Values]:
        values, inherits = self._evaluator.values, self._evaluator.hierarchy.inherits
        for table, _, written in self._nearby(holder, name):
            if type(written) is facts.Member and written.assigned:
                receivers = (v for v in values(table, written.of) if isinstance(v, Object))
                if any(inherits(receiver.definition, holder) for receiver in receivers):
                    yield values(table, written.assigned)

    def arguments(
        self, called: Definition, parameter: facts.Ref
    ) -> Iterator[tuple[Table, facts.Ref]]:
        """What the nearest calls of a function give to one of its parameters."""
        function = called.function
        assert function
        for table, call in self._calls(called):
            yield from ((table, given) for ref, given in pairs(function, call) if ref == parameter)

    def all_arguments(
        self, called: Definition, parameter: facts.Ref
    ) -> Iterator[tuple[Table, facts.Ref]]:
        """The same for every call in the project."""
        for table, given in self.all_calls(called):
            yield from ((table, argument) for ref, argument in given if ref == parameter)

    def all_calls(
        self, called: Definition
    ) -> Iterator[tuple[Table, list[tuple[facts.Ref, facts.Ref]]]]:
        """For every call of a function, each argument after the parameter that takes it."""
        function, files, name = called.function, self._evaluator.files, called.symbol.name
        assert function
        for file in files.each(files.sources.mentioning(name), called.file):
            for mention in mentions.of_name(file, name):
                table, call = mention.table, mention.table.construction_of(mention.ref)
                if call and self._runs(mention, called):
                    bound = self._evaluator.calls.without_receiver(table, call)
                    yield table, pairs(function, bound)

    def _calls(self, definition: Definition) -> Iterator[tuple[Table, facts.Call]]:
        evaluator, names = self._evaluator, [definition.symbol.name]
        if definition.symbol.kind == "constructor":
            names += [definition.symbol.owner, facts.CONSTRUCTOR]
        elif definition.is_exported_as(facts.DEFAULT_EXPORT):
            names.append(facts.DEFAULT_EXPORT)
        found = 0
        for name in dict.fromkeys(names):
            for mention in self._nearby(definition, name):
                table, call = mention.table, mention.table.construction_of(mention.ref)
                if call and self._runs(mention, definition):
                    yield table, evaluator.calls.without_receiver(table, call)
                    if (found := found + 1) == MOST_SITES:
                        return

    def _runs(self, mention: Mention, definition: Definition) -> bool:
        evaluator = self._evaluator
        if definition.symbol.kind == "constructor" and definition in mention.constructors(
            evaluator
        ):
            return True
        return any(
            target is definition or evaluator.overrides.implements(definition, target)
            for value in evaluator.referents(mention.table, mention.ref)
            if type(value) is Declared
            if (target := evaluator.calls.target(value, mention.table, mention.call))
        )

    def _nearby(self, definition: Definition, name: str) -> list[Mention]:
        """The mentions of a name in the files most likely to mean a definition."""
        if (definition, name) not in self._mentions:
            files = self._evaluator.files
            paths = self._likeliest(definition, name)[:MOST_FILES]
            self._mentions[definition, name] = [
                mention
                for file in files.each(paths, definition.file)
                # A template's variables are themselves inferred, from all code that renders it.
                if file is definition.file or file.facts.language not in TEMPLATES
                for found in mentions.of_name(file, name)
                for mention in _with_renamed(found)
            ]
        return self._mentions[definition, name]

    def _likeliest(self, definition: Definition, name: str) -> list[str]:
        if name == facts.CONSTRUCTOR or definition.file.rules.is_confined(definition):
            return [definition.path]
        mentioning, home = self._evaluator.files.sources.mentioning, definition.path
        if name == facts.DEFAULT_EXPORT:  # first the file that stands for its folder
            name_of = definition.file.rules.modules.name_of
            folder = definition.file.folder.rpartition("/")[2]
            importers = nearest_first(mentioning(name_of(home)), home)
            return sorted(importers, key=lambda path: name_of(path) != folder)
        paths = nearest_first({home, *mentioning(name)}, home)
        hint = definition.symbol.owner or definition.file.rules.modules.name_of(home)
        hinted = {home, *mentioning(name, hint)} if len(paths) > MOST_FILES else set()
        return sorted(paths, key=lambda path: (path != home and is_test(path), path not in hinted))


def _with_renamed(mention: Mention) -> Iterator[Mention]:
    """A mention and, if it is an import under another name, the mentions of that name."""
    yield mention
    for alias in mention.aliases if mention.written.usage == facts.IMPORT else ():
        if alias != mention.written.name:
            yield from mentions.of_name(mention.table.file, alias)
