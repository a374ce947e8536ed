"""How a framework states types that no declaration gives. The core knows none of them by name."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from typing import TYPE_CHECKING, ClassVar

from ctxd.languages.facts import Ref
from ctxd.resolve.core.files import Definition, File, Table
from ctxd.resolve.core.values import Object, Value, Values, union

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator


class Plugin:
    """Each question has no answer by default. They are asked often, so test the name first."""

    CALLS: ClassVar[Container[str]] = frozenset()  # the names whose calls `result` is asked about

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator

    def result(self, table: Table, call: Ref) -> Values:
        """What a call gives. It is asked before the callee's own declaration."""
        return []

    def member(self, of: Value, name: str) -> Values:
        """A member that the project does not declare."""
        return []

    def stands_for(self, value: Value) -> str:
        """The qualified name of the library's type whose members a value has."""
        return ""

    def is_never(self, kind: Definition, foreign: str) -> bool:
        """Whether one of the project's types is surely not a library's type of this name."""
        return False

    def installed(self, qualified_name: str, near: File) -> Values:
        """An instance of a library's type, where the library is installed."""
        evaluator, (module, _, name) = self.evaluator, qualified_name.rpartition(".")
        modules = near.rules.modules.locate(near, module)
        kinds = evaluator.read(union(evaluator.members.lookup(m, name, None) for m in modules))
        return [Object(kind.definition) for kind in kinds if isinstance(kind, Object)]

    def unbound(self, file: File, name: str) -> Values:
        """A bare name that the file neither defines nor imports."""
        return []

    def passed(self, template: File, name: str) -> Values:
        """What a template is given under a name."""
        return []

    def other_names(self, definition: Definition) -> list[str]:
        """The further names that `member` or `unbound` knows a definition by."""
        return []

    def parameter(self, function: Definition, name: str) -> Values:
        """What a parameter with no declared type is given."""
        return []


Plugins = Callable[["Evaluator", str], Sequence[Plugin]]
"""Makes the plug-ins for a family of languages."""
