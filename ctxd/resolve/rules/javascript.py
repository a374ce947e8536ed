"""JavaScript and TypeScript."""

from ctxd.languages import facts
from ctxd.resolve.core import mentions
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.links import Link
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.values import Closure, Foreign, Value, Values, any_of, partly
from ctxd.resolve.modules.node import NodeModules
from ctxd.resolve.rules.javascript_added import AddedMembers
from ctxd.resolve.rules.stubs import StubLibrary

# A function that gives its one type argument or, given a callback, what that picks from it.
SELECTOR = "<selector>"


class JavaScriptLibrary(StubLibrary):
    STUB = "javascript.d.ts"
    ANYTHING = frozenset({"Object", "object", "any", "unknown"})
    MAPPING = "Record"
    WRAPPER = "PromiseLike"

    def member(self, of: Foreign, name: str, receiver: Value) -> Values:
        return super().member(Foreign("String") if of == Foreign("string") else of, name, receiver)

    def callback(self, method: Foreign) -> Values:
        return [method] if method.name == SELECTOR else super().callback(method)

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        if callee.name != SELECTOR:
            return super().result(callee, table, call)
        if not call.arguments:
            return callee.arguments[0]
        return self.evaluator.calls.results(self.evaluator.values(table, call.arguments[0]), table)

    def callback_parameter(self, function: Foreign, position: int) -> Values:
        if function.name == SELECTOR and position == 0:
            return function.arguments[0]
        return super().callback_parameter(function, position)

    def arguments_as(self, wanted: Foreign, given: Values, table: Table) -> list[Values] | None:
        if wanted.name == "Awaitable":  # the stub's name for a value, or a promise of it
            return [self.unwrap(given)]
        if wanted.name == self.MAPPING:
            return [[], self.evaluator.members.contents(given, self.subscript)]
        if wanted.name in ("list", "Array", "ReadonlyArray"):
            wanted = Foreign(self.ITERABLE)
        return super().arguments_as(wanted, given, table)


class JavaScript(Rules):
    MODULES = NodeModules
    LIBRARY = JavaScriptLibrary

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._added = AddedMembers(evaluator)

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values | None:
        receivers = self.receivers(table, member)
        if type(table.expressions[member.of]) is facts.Import:
            match receivers:
                case [Foreign() as library]:  # what it exports is none of the project's values
                    return [Foreign(member.name, is_type=True, of=library)]
        added = [self._added.find(receiver, member.name) for receiver in receivers]
        if not any(added):
            return None
        lookup = self.evaluator.members.lookup
        return any_of(
            found or lookup(receiver, member.name, called=call is not None)
            for receiver, found in zip(receivers, added, strict=True)
        )

    def receivers(self, table: Table, member: facts.Member) -> Values:
        """A name that nothing declares may be a global or an auto-import of the project's."""
        found, of = super().receivers(table, member), table.expressions[member.of]
        if (
            table.file.is_library
            or type(of) is not facts.Name
            or found != [Foreign(of.name, is_type=True)]
        ):
            return found
        is_imported = any(of.name in scope.detail.aliases for scope in table.host.outward())
        return (
            partly(found) if not is_imported and self.evaluator.files.defining(of.name) else found
        )

    def exported_as(self, detail: facts.Detail) -> dict[str, facts.Ref]:
        return detail.exports

    def is_confined(self, definition: Definition) -> bool:
        file = definition.file
        is_unexported = definition.detail.is_private and file.top.detail.is_private
        if not (definition.is_local or is_unexported):
            return False
        return not any(map(_is_handed_out, mentions.of_name(file, definition.symbol.name)))

    def may_name(self, link: Link, target: Definition) -> bool:
        return target.symbol.name != "exports"  # a stand-in for the name that it lacks

    def has_members_apart(self, holder: Definition) -> bool:
        return holder.symbol.name in holder.file.owners

    def is_open_to_any(self, holder: Definition) -> bool:
        return holder.symbol.kind in ("interface", "type")

    def declares_result(self, function: Closure) -> bool:
        return function.table.file.facts.language != "javascript"

    def is_constructor(self, function: Definition) -> bool:
        return function.symbol.name[:1].isupper() and (
            bool(function.detail.fields) or self.has_members_apart(function)
        )


def _is_handed_out(mention: mentions.Mention) -> bool:
    """Whether it is exported, or becomes a property of an object that other files may get."""
    table, ref, written = mention
    if mention.call:
        return False
    return written.usage == facts.IMPORT or any(
        ref in other.fields.values()
        if type(other) is facts.Record
        else type(other) is facts.Member and other.assigned == ref
        for other in table.expressions
    )
