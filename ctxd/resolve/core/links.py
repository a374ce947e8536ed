"""What a mention refers to, as plain data that outlives the request.

A link says all that a search for references needs to know, whatever is searched for. So a link can
be stored, and the answer is the same whether it was or not.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from ctxd.languages import facts
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Definition, Key
from ctxd.resolve.core.mentions import Mention
from ctxd.resolve.core.values import OTHERS, Foreign, Object, Package, Value, Values

How = Literal[
    "call",
    "decorator",
    "base",  # the only base of a type
    "mixin",  # one of several
    "type",
    "value",
    "write",
    "import",
]


class Link(Struct, array_like=True, omit_defaults=True, gc=False):
    name: str
    line: int  # UNWRITTEN for an import that is only implied
    column: int  # in UTF-8 bytes
    how: How
    holder: int  # the outermost function around it; failing that, the innermost symbol, or FILE
    targets: list[Key] = []  # what it names, and the constructors that it runs
    is_open: bool = False  # it may name something else of the project's
    # The types that it is a member of: keys, or a library's bare names. None for a plain name.
    receivers: list[str] | None = None
    aliases: list[str] = []  # what an import calls its target in this file
    exports: list[str] = []  # and what other files may then call it
    arguments: int | None = None  # how many it is called with, if that is known
    constructors: int = 0  # how many of the targets, at their end, it runs without naming them


class LinkCache(Protocol):
    def links(self, name: str, paths: Sequence[str]) -> Mapping[str, list[Link]]:
        """The links of a name in those of the files for which they are known and current."""


def link(evaluator: Evaluator, mention: Mention) -> Link | None:
    """None for a name that is only implied."""
    table, ref, written = mention
    aliases = mention.aliases
    exported = table.file.rules.exported_as(table.host.detail)
    exports = [name for name, export in exported.items() if export == ref]
    is_import = written.usage == facts.IMPORT or bool(aliases or exports)
    if written.line == facts.UNWRITTEN and not is_import:
        return None
    targets = mention.targets(evaluator)
    receivers = _receivers(evaluator, mention)
    made = mention.constructors(evaluator) if any(not d.is_callable for d in targets) else []
    return Link(
        written.name,
        written.line,
        written.column,
        "import" if written.usage == facts.IMPORT or not written.line else how(mention, targets),
        table.file.holder(written.line),
        [target.key for target in targets + made],
        is_open(evaluator, mention, targets),
        None if receivers is None else _names(evaluator, receivers),
        [name for name in aliases if name != written.name],
        [name for name in exports if name != written.name],
        len(call.arguments) if (call := mention.call) and call.counted else None,
        len(made),
    )


def how(mention: Mention, targets: list[Definition]) -> How:
    table, ref, written = mention
    if written.usage == facts.WRITE:
        return "write"
    if role := table.roles.get(ref):
        return role
    if table.construction_of(ref):
        return "call"
    return "type" if targets and targets[0].is_type else "value"


def is_open(evaluator: Evaluator, mention: Mention, targets: list[Definition]) -> bool:
    """Whether it may name a definition of the project that is not among its targets."""
    table, ref, written = mention
    rules = table.file.rules
    if rules.may_name_more(table, ref, targets) or any(
        (holder := d.parent) and holder.is_type and rules.is_open_to_any(holder)
        for d in targets
        if not d.file.is_library
    ):
        return True
    if type(written) is facts.Member:
        receivers = rules.receivers(table, written)
        is_found = bool(targets) or any(map(_is_own, evaluator.referents(table, ref)))
        return not receivers or any(_may_be_any(evaluator, mention, r, is_found) for r in receivers)
    referents = evaluator.referents(table, ref)
    if not referents or OTHERS in referents:
        return True
    is_unbound = referents == [Foreign(written.name, is_type=True)] and not _is_imported(mention)
    return is_unbound and not (rules.has_closed_scopes and not table.file.top.detail.wildcards)


def _is_own(value: Value) -> bool:
    return not isinstance(value, Foreign) or value.of is None


def _is_imported(mention: Mention) -> bool:
    scopes = mention.table.host.outward()
    return any(mention.written.name in scope.detail.aliases for scope in scopes)


def _may_be_any(evaluator: Evaluator, mention: Mention, receiver: Value, is_found: bool) -> bool:
    match receiver:
        case Foreign(name="super" | "type", of=Object() as held):
            return _may_be_any(evaluator, mention, held, is_found)
        case Foreign():
            return receiver.is_opaque or mention.table.file.rules.library.is_anything(receiver)
        case Package():
            return False
        case Object() if not is_found:  # so it is a library base's, or the type is not all there is
            if receiver.definition.file.is_library:
                return receiver.definition.is_type
            if evaluator.hierarchy.extends_library(receiver.definition):
                return False
            bases = evaluator.hierarchy.foreign_ancestors(receiver)
            return not bases or any(base.arguments for base in bases)
    return receiver is OTHERS or not is_found


def _receivers(evaluator: Evaluator, mention: Mention) -> Values | None:
    table, _, written = mention
    rules = table.file.rules
    if type(written) is facts.Member:
        return rules.receivers(table, written)
    assert type(written) is facts.Name
    if rules.has_implicit_this:
        this = evaluator.hierarchy.this(table.file.definition(written.scope))
        return evaluator.values(table, written.receivers) + this
    return None


def _names(evaluator: Evaluator, receivers: Values) -> list[str]:
    names = []
    for receiver in evaluator.members.with_bounds(receivers):
        match receiver:
            case Foreign(name="type", of=Object() as held):
                names.append(held.definition.key)
            case Foreign(name="super"):  # never dispatched downward
                pass
            case Foreign(is_opaque=False):
                names.append(receiver.name)
            case Object() if receiver.definition.symbol.kind != "namespace":
                names.append(receiver.definition.key)
    return names
