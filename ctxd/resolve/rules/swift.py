"""Swift."""

from typing import ClassVar

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.values import Values
from ctxd.resolve.rules.extending import ExtendedLibrary, Labelled


class SwiftLibrary(ExtendedLibrary):
    FAMILY = "swift"
    SPELLED: ClassVar[dict[str, str]] = {"list": "Array", "dict": "Dictionary"}
    STUB = "swift.swift"
    ANYTHING = frozenset({"Any", "AnyObject"})


class Swift(Labelled):
    LIBRARY = SwiftLibrary
    INDEX_METHOD = "subscript"
    CALL_METHOD = "callAsFunction"

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values | None:
        if member.name == "self":  # as in `User.self`
            return self.receivers(table, member)
        return super().member(table, member, call)

    def only_methods(self, holder: Definition) -> None:
        """A closure never stands for a protocol."""
