"""Go."""

from ctxd.resolve.core.files import Definition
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

    def implements(self, method: Definition, base: Definition) -> bool:
        if base.detail.receiver or not method.detail.receiver:
            return False
        hierarchy, members = self.evaluator.hierarchy, self.evaluator.members
        owner, interface = hierarchy.owner(method), hierarchy.owner(base)
        if not owner or not interface or not self.evaluator.overrides.same_signature(method, base):
            return False
        required = (member.symbol.name for member in members.all_own(interface))
        return all(members.definitions(Object(owner), name) for name in required)
