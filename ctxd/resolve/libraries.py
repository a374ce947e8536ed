"""Libraries' definitions by their qualified names, and the packages that were not found."""

from collections.abc import Iterable, Iterator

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


def missing(mentions: Iterable[Mention]) -> list[str]:
    imports = dict.fromkeys((m.table.file, module) for m in mentions for module in _modules(m))
    packages = (file.rules.modules.missing(file, module) for file, module in imports)
    return sorted(set(filter(None, packages)))


def _modules(mention: Mention) -> Iterator[str]:
    """The module from which a bare name is imported."""
    table, _, written = mention
    if type(written) is facts.Name:
        for scope in table.file.definition(written.scope).outward():
            if written.name in scope.detail.aliases:
                yield from _imported(scope.table, scope.detail.aliases[written.name])
                return


def _imported(table: Table, ref: facts.Ref) -> Iterator[str]:
    expression = table.expressions[ref]
    if type(expression) is facts.Import:
        yield expression.module
    elif type(expression) is facts.Member:
        yield from _imported(table, expression.of)
