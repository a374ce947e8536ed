"""Lua."""

from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.modules.packages import LuaModules


class Lua(Rules):
    MODULES = LuaModules

    def has_members_apart(self, holder: Definition) -> bool:
        return holder.symbol.name in holder.file.owners
