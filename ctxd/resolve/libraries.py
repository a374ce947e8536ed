"""Libraries' definitions by their qualified names, and the packages that were not found."""

from collections.abc import Callable, Iterable

from ctxd.languages import facts
from ctxd.languages.catalog import CODE
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.mentions import Mention
from ctxd.resolve.core.values import Declared, Object, Values, union


def find(evaluator: Evaluator, name: str) -> list[Definition]:
    for rules in dict.fromkeys(map(evaluator.rules_of, CODE)):
        for module, steps in rules.modules.installed(name):
            found: Values = [Object(module)]
            for step in steps:
                holders = evaluator.read(found)
                found = union(evaluator.members.lookup(of, step, None) for of in holders)
            named = (value.definitions for value in found if isinstance(value, Declared))
            if definitions := next(named, None):
                return [] if definitions[0].file.is_stub else definitions
    return []


def qualified_name(definition: Definition) -> str:
    names = [around.symbol.name for around in definition.outward()][-2::-1]
    return ".".join([definition.file.rules.modules.module_name(definition.file), *names])


def missing(mentions: Iterable[Mention], is_resolved: Callable[[Mention], bool]) -> list[str]:
    found = set()
    names = {m.written.name: m for m in mentions if type(m.written) is facts.Name}
    for mention in names.values():
        table, _, written = mention
        if (
            type(written) is facts.Name
            and written.usage != facts.LOCAL
            and not is_resolved(mention)
        ):
            modules, (name, is_module) = table.file.rules.modules, _source(table, written)
            found.add((modules.missing if is_module else modules.missing_for)(table.file, name))
    return sorted(found - {""})


def _source(table: Table, written: facts.Name) -> tuple[str, bool]:
    """The module that a bare name is imported from, or else the first name of its path."""
    for scope in table.file.definition(written.scope).outward():
        if written.name in scope.detail.aliases:
            expressions = scope.table.expressions
            head = expressions[scope.detail.aliases[written.name]]
            while type(head) is facts.Member:
                head = expressions[head.of]
            if type(head) is facts.Import:
                return head.module, True
            return head.name if type(head) is facts.Name else "", False
    return written.name, False
