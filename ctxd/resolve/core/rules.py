"""What a language may change about resolving.

Each language has a subclass in `resolve/rules/`. It sets the traits that it has, and overrides the
questions to which it has an answer of its own. docs/languages.md says how to add one.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.library import Library
from ctxd.resolve.core.modules import Modules
from ctxd.resolve.core.values import Closure, Declared, Object, Value, Values, Variable

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator
    from ctxd.resolve.core.links import Link


class Rules:
    MODULES: ClassVar[type[Modules]] = Modules
    LIBRARY: ClassVar[type[Library]] = Library

    has_implicit_this: ClassVar[bool] = False  # a bare name may be a member of the type around it
    has_overloads: ClassVar[bool] = False  # functions of one name are different functions
    has_exact_arity: ClassVar[bool] = False  # a call that fits no overload is of none of them
    has_methods_apart: ClassVar[bool] = False  # `x.size` and `x.size()` are different members
    has_extensions: ClassVar[bool] = False  # other files may add members to a type
    has_structural_types: ClassVar[bool] = False  # a type fits an interface without saying so
    has_subclasses: ClassVar[bool] = True  # types inherit from more than interfaces
    has_checked_members: ClassVar[bool] = False  # a type cannot use what only its subtypes have
    has_closed_scopes: ClassVar[bool] = False  # a name that no scope defines is the language's own

    # The methods through which a value is called and subscripted
    CALL_METHOD: ClassVar[str] = ""
    INDEX_METHOD: ClassVar[str] = ""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.modules: Modules = self.MODULES(evaluator.files)
        self.library: Library = self.LIBRARY(evaluator)

    # Scopes

    def name(self, table: Table, name: facts.Name, ref: facts.Ref) -> Values:
        """What a bare name refers to, given how it is used."""
        called = table.call_of(ref) is not None
        found = self.lookup(table.file.definition(name.scope), name, called)
        return [_suited(value, called) for value in found]

    def lookup(self, scope: Definition, name: facts.Name, called: bool) -> Values:
        """The step of `name` that searches the scopes."""
        return self.evaluator.scopes.lookup(scope, name, called)

    def other_names(self, definition: Definition) -> list[str]:
        """The names, besides its own, under which code can reach a definition."""
        return []

    def in_type(
        self, holder: Definition, innermost: Definition, name: facts.Name, called: bool
    ) -> Values:
        """What a bare name means as a member of a type around it."""
        names_a_base = holder is innermost and name.line <= holder.symbol.head_end
        if not self.has_implicit_this or names_a_base:
            return []
        return self.evaluator.scopes.through_this(holder, name.name, called)

    def spilled(self, scope: Definition, name: str) -> list[Definition]:
        """The members of a scope's types that belong to the scope as well."""
        return []

    def exported_as(self, detail: facts.Detail) -> dict[str, facts.Ref]:
        """The further names that a module gives to definitions, for others to import."""
        return detail.aliases

    def is_written_so(self, member: Definition, is_of_instance: bool) -> bool:
        """Whether docs write a member as `A#b` (if `is_of_instance`), or else as `A.b`."""
        return True

    def is_confined(self, definition: Definition) -> bool:
        """Whether only its own file can name it."""
        return definition.is_local

    def may_name(self, link: Link, target: Definition) -> bool:
        """False if the form of an unresolved mention shows that it is of something else."""
        return True

    def may_name_more(self, table: Table, ref: facts.Ref, targets: list[Definition]) -> bool:
        """Whether a mention may name more than its targets, for a reason of the language's own."""
        return False

    # Conditional compilation

    def holds(self, table: Table, condition: facts.Ref) -> bool:
        """Whether a condition is true in a default build."""
        return True

    def is_dormant(self, definition: Definition) -> bool:
        """Whether a default build leaves a definition out."""
        return definition.detail.is_dormant

    def needs_other_build(self, definition: Definition) -> bool:
        """Whether only another platform or a special flag builds it, whatever the features."""
        return False

    # Members

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values | None:
        """What `a.b` refers to, where the usual lookup would be wrong."""
        return None

    def receivers(self, table: Table, member: facts.Member) -> Values:
        """The values of `a` in `a.b`."""
        return self.evaluator.values(table, member.of)

    def lineage(self, value: Object, holders: Iterable[Value]) -> Iterable[Value]:
        """Where a value's members are sought, given its type and that one's ancestors."""
        return holders

    def reachable(self, own: list[Definition], holder: Object) -> list[Definition]:
        """Those of a type's members that are reached through it, or through an instance."""
        return own

    def has_members_apart(self, holder: Definition) -> bool:
        """Whether a variable or a function has been given members of its own."""
        return False

    def needs_body(self, members: list[Definition]) -> bool:
        """Whether members that a type's body declares are defined outside it."""
        return False

    def read_field(self, field: Definition, declared: Values) -> Values:
        """What reading a field gives, if its declaration has these values."""
        return declared

    def is_like_field(self, member: Definition) -> bool:
        return member.symbol.kind == "field"

    def positional(self, value: Object, position: int) -> Values:
        """One of the parts that a value is unpacked into."""
        return []

    def elements(self, value: Object) -> Values:
        """What a loop over a value yields."""
        return self.evaluator.members.contents([value], self.library.element)

    # Types

    def principal(self, definition: Definition) -> Definition:
        """What references lead to, of the parts of a type or the names of a method."""
        return definition

    def other_parts(self, definition: Definition) -> list[Definition]:
        """The further declarations of a type whose bases are its own as well."""
        return []

    def variables(self, definition: Definition) -> Iterable[Value]:
        """A generic type's parameters."""
        detail, values = definition.detail, self.evaluator.values
        refs = (detail.aliases[name] for name in detail.generics)
        return [value for ref in refs for value in values(definition.table, ref)]

    def bounded(self, variable: Variable, table: Table) -> Value:
        """A type's variable, with the bounds that hold where a table's code stands."""
        return variable

    def is_open_to_any(self, holder: Definition) -> bool:
        """Whether values that do not name a type as their base pass for it, unchecked by ctxd."""
        return False

    def implements(self, method: Definition, base: Definition) -> bool:
        """Whether a call of `base` may run `method`, which belongs to another type."""
        overrides, hierarchy = self.evaluator.overrides, self.evaluator.hierarchy
        owner, base_owner = hierarchy.owner(method), hierarchy.owner(base)
        inherits = owner and base_owner and hierarchy.inherits(owner, base_owner)
        return bool(inherits) and overrides.same_signature(method, base)

    # Calls

    def declares_result(self, function: Closure) -> bool:
        """Whether a result's type is written, rather than worked out from the body."""
        return True

    def body_of(self, declared: Definition, candidates: list[Definition]) -> Definition:
        """The definition outside a type of a method that is only declared in it."""
        return declared

    def is_constructor(self, function: Definition) -> bool:
        """Whether a plain function makes instances of itself."""
        return False

    def only_methods(self, holder: Definition) -> list[Definition] | None:
        """If a function may stand for a type, the methods that it may then be."""
        if holder.symbol.kind != "interface" or not self.has_implicit_this:
            return None
        members = self.evaluator.members.all_own(holder)
        return [member for member in members if member.is_callable and member.detail.is_signature]

    def passes_receiver(self, table: Table, call: facts.Call) -> bool:
        """Whether a call gives a method its receiver as the first argument."""
        return False


def _suited(referent: Value, called: bool) -> Value:
    """Of a type and a function that share a name, the one that is meant."""
    if type(referent) is not Declared or len(referent.definitions) == 1:
        return referent
    meant = [d for d in referent.definitions if d.is_callable == called]
    is_telling = any(definition.symbol.kind != "namespace" for definition in meant)
    return replace(referent, definitions=meant) if is_telling else referent
