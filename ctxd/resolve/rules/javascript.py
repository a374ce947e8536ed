"""JavaScript and TypeScript."""

from ctxd.languages import facts
from ctxd.resolve.core import mentions
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.links import Link
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.values import Foreign, Values, any_of, partly
from ctxd.resolve.modules.node import NodeModules
from ctxd.resolve.rules.javascript_added import AddedMembers
from ctxd.resolve.rules.library import Containers, is_map, names


class JavaScriptLibrary(Containers):
    TRANSPARENT = names("Partial Required Readonly NonNullable Awaited NoInfer Omit Pick")
    WRAPPERS = names("Promise PromiseLike")
    THE_ELEMENT = names("deref")
    A_LOOKUP = names("get pop shift at find findLast next")
    THE_SAME = names("filter slice splice concat sort toSorted reverse catch finally")
    MAPPED = names("map")
    FLAT_MAPPED = names("then flatMap")
    PAIRS = names("entries")
    A_COPY = names("from Set")
    THE_ARGUMENT = names("freeze assign structuredClone")
    AROUND_THE_ARGUMENT = names("resolve")

    def given(self, container: Foreign, method: str) -> list[Values]:
        if method == "catch":
            return []
        return container.arguments[::-1] if is_map(container) else super().given(container, method)

    def function(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        if callee.name == "values" and callee.of == Foreign("Object", is_type=True):
            held = self.evaluator.members.contents(self.argument(table, call), self.subscript)
            return [Foreign("list", [held])]
        return super().function(callee, table, call)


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
        if type(of) is not facts.Name or found != [Foreign(of.name, is_type=True)]:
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
