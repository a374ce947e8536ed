"""Go."""

from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.links import Link
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.values import Foreign, Object
from ctxd.resolve.modules.go import GoModules
from ctxd.resolve.rules.library import Containers, names


class GoLibrary(Containers):
    THE_ARGUMENT = names("append make new")

    def constructs(self, callee: Foreign) -> bool:
        return False


class Go(Rules):
    MODULES = GoModules
    LIBRARY = GoLibrary
    has_structural_types = True
    has_closed_scopes = True

    def may_name(self, link: Link, target: Definition) -> bool:
        if not target.symbol.owner:  # only its package selects it, and a package is always known
            return link.receivers is None
        function = target.function if target.is_callable else None
        if function is None:
            return True
        if link.arguments is None:  # a method as a value, unless it is a library type's field
            return link.how != "write" and not link.receivers
        wanted = len(function.parameters)
        if link.arguments == 1 < wanted:  # one call may give several results
            return True
        return link.arguments >= wanted - 1 if function.variadic else link.arguments == wanted

    def implements(self, method: Definition, base: Definition) -> bool:
        if base.detail.receiver or not method.detail.receiver:
            return False
        hierarchy, members = self.evaluator.hierarchy, self.evaluator.members
        owner, interface = hierarchy.owner(method), hierarchy.owner(base)
        if not owner or not interface or not self.evaluator.overrides.same_signature(method, base):
            return False
        required = (member.symbol.name for member in members.all_own(interface))
        return all(members.definitions(Object(owner), name) for name in required)
