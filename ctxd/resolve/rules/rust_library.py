"""Follows values through Rust's standard library, where its stub cannot say how."""

from ctxd.languages import facts
from ctxd.resolve.core.files import Table
from ctxd.resolve.core.values import Foreign, Object, Value, Values, instances, union
from ctxd.resolve.rules.stubs import QualifiedStubLibrary, names

GUARD = "LockResult"  # what `lock()` gives: in some libraries a result, in others the value itself

# Derived, or those of a wrapper that ctxd sees through
_THE_RECEIVER = names(
    "clone to_owned as_ref as_mut get_mut get_ref borrow borrow_mut deref project"
)


class RustLibrary(QualifiedStubLibrary):
    STUB = "rust.rs"
    ANYTHING = frozenset({"Any"})
    WRAPPER = "Wrapper"

    def member(self, of: Foreign, name: str, receiver: Value) -> Values:
        if type(receiver) is Object:  # one of the project's iterators has the methods of any other
            if of.name != "Iterator" or name == "next":
                return []
            of = Foreign(of.name, [receiver.definition.file.rules.elements(receiver)])
        return super().member(of, name, receiver)

    def part(self, container: Foreign, position: int) -> Values:
        if container.name == "Result":
            return union(container.arguments[position : position + 1])
        return super().part(container, position)

    def is_map(self, value: Foreign) -> bool:
        return self._is_a(value, self.MAPPING)

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        of, name = callee.of, callee.name
        if isinstance(of, Object) and of.is_type and name in ("default", "from"):
            return instances([of])
        if isinstance(of, Object) or (isinstance(of, Foreign) and of.arguments and not of.is_type):
            if name in _THE_RECEIVER:
                return [of]
            if name == facts.SUBSCRIPT and isinstance(of, Foreign):
                return self.subscript(of)
            if name == "flatten" and isinstance(of, Foreign):
                inner = self.evaluator.members.elements(self.element(of), table.file.rules)
                return [Foreign(of.name, [inner])]
        elif name == "new" and isinstance(of, Foreign) and of.is_type:
            given = [self.evaluator.values(table, ref) for ref in call.arguments[:1]]
            return [Foreign(of.name, given or [[]])]
        return super().result(callee, table, call)
