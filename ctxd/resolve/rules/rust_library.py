"""Follows values through Rust's standard library."""

from msgspec.structs import replace

from ctxd.languages import facts
from ctxd.resolve.core.files import Table
from ctxd.resolve.core.values import Foreign, Object, Values, instances, union
from ctxd.resolve.rules.library import Containers, is_map, names, pairs

GUARD = "LockResult"  # what `lock()` gives: in some libraries a result, in others the value itself

_THE_RECEIVER = names(
    "clone to_owned as_ref as_mut get_mut get_ref borrow borrow_mut deref project"
)


class RustLibrary(Containers):
    TRANSPARENT = names(
        "Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard "
        "ManuallyDrop Lazy LazyLock NonNull"
    )
    WRAPPERS = names(f"Future Option Result Poll list {GUARD}")
    THE_ELEMENT = names(
        "unwrap expect unwrap_or unwrap_or_else unwrap_or_default unwrap_unchecked borrow "
        "borrow_mut into_inner or_insert or_insert_with or_default get_or_insert "
        "get_or_insert_with swap_remove join cast deref"
    )
    A_LOOKUP = names(
        "get get_mut pop pop_front pop_back peek first first_mut last last_mut front front_mut "
        "back back_mut remove find next nth take lock try_lock read write upgrade recv try_recv "
        "min max min_by_key max_by_key poll"
    )
    THE_SAME = names(
        "iter iter_mut into_iter filter clone cloned copied to_owned to_vec rev skip chain drain "
        "peekable by_ref collect as_ref as_mut as_deref as_deref_mut as_slice as_pin_mut map_err "
        "ok ok_or ok_or_else or or_else context with_context entry take_while skip_while"
    )
    MAPPED = names("map")
    FLAT_MAPPED = names("flat_map filter_map find_map and_then")
    VALUES = names("values values_mut into_values")
    PAIRS = names("iter iter_mut into_iter drain")
    A_COPY = names("from")
    THE_ARGUMENT = names("new replace take clone new_unchecked pin")
    AROUND_THE_ARGUMENT = names("Some Ok Ready")

    def apply(self, generic: Foreign, arguments: list[Values]) -> Values:
        has_hasher = generic.name.endswith("Map") and len(arguments) == 3
        return super().apply(generic, arguments[:2] if has_hasher else arguments)

    def element(self, container: Foreign) -> Values:
        if is_map(container):
            return [Foreign("tuple", container.arguments)]
        return super().element(container)

    def part(self, container: Foreign, position: int) -> Values:
        if container.name == "Result":
            return union(container.arguments[position : position + 1])
        return super().part(container, position)

    def given(self, container: Foreign, method: str) -> list[Values]:
        if method in ("map_err", "or_else", "unwrap_or_else"):
            return container.arguments[1:2]
        return super().given(container, method)

    def on_project_value(self, receiver: Object, method: str) -> Values:
        """A method that is derived, or is one of a wrapper that ctxd sees through."""
        if receiver.is_type and method in ("default", "from"):
            return instances([receiver])
        return [receiver] if method in _THE_RECEIVER else []

    def callback(self, method: Foreign) -> Values:
        return super().callback(self._as_adapter(method))

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        return super().result(self._as_adapter(callee), table, call)

    def _as_adapter(self, method: Foreign) -> Foreign:
        """One of the project's iterators has the methods of any other."""
        of, evaluator = method.of, self.evaluator
        if not isinstance(of, Object) or of.is_type or method.name in _THE_RECEIVER:
            return method
        if all(base.name != "Iterator" for base in evaluator.hierarchy.foreign_ancestors(of)):
            return method
        return replace(method, of=Foreign("list", [of.definition.file.rules.elements(of)]))

    def on_container(
        self, container: Foreign, method: str, table: Table, call: facts.Call
    ) -> Values | None:
        if method == "take" and container.name == "Option":
            return [container]
        if container.name.endswith(("Mutex", "Lock")) and method in ("lock", "read", "write"):
            return [Foreign(GUARD, container.arguments[-1:])]
        if method == facts.SUBSCRIPT:
            return self.subscript(container)
        if method == "flatten":
            inner = self.evaluator.members.elements(self.element(container), table.file.rules)
            return [Foreign(container.name, [inner])]
        if method == "zip":
            return [pairs(self.element(container), self.elements(table, call))]
        if method in self.A_LOOKUP:
            return [Foreign("Option", [self.subscript(container)])]
        return super().on_container(container, method, table, call)

    def function(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        owner = callee.of.name if isinstance(callee.of, Foreign) else ""
        if callee.name == "new" and owner and owner not in self.TRANSPARENT:
            return [Foreign(owner, [self.argument(table, call)])]
        return super().function(callee, table, call)
