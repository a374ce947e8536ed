"""Java."""

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.links import Link
from ctxd.resolve.core.values import Declared, Foreign, Object, Values, instances, union
from ctxd.resolve.modules.namespaces import property_name
from ctxd.resolve.modules.packages import JavaModules
from ctxd.resolve.rules.class_based import ClassBased
from ctxd.resolve.rules.extensible import is_function
from ctxd.resolve.rules.library import Containers, names

_UNBOXED = {"Integer": "int", "Character": "char"}  # the others differ only in case


class JavaLibrary(Containers):
    THE_ELEMENT = names(
        "orElse orElseGet orElseThrow join computeIfAbsent getOrDefault getAndSet put putIfAbsent "
        "cast"
    )
    A_LOOKUP = names(
        "get pop peek peekFirst peekLast poll pollFirst pollLast first last getFirst getLast "
        "remove removeFirst removeLast element next previous take min max"
    )
    THE_SAME = names(
        "iterator listIterator descendingIterator stream parallelStream filter copy clone subList "
        "sorted reversed skip limit distinct collect toList toArray findFirst findAny or "
        "whenComplete whenCompleteAsync exceptionally toCompletableFuture"
    )
    MAPPED = names("map thenApply thenApplyAsync handle handleAsync supplyAsync")
    FLAT_MAPPED = names("flatMap thenCompose thenComposeAsync")
    KEYS = names("keySet")
    PAIRS = names("entrySet")
    A_COPY = names(
        "copyOf unmodifiableList unmodifiableSet unmodifiableCollection ArrayList LinkedList "
        "HashSet stream"
    )
    THE_ARGUMENT = names("requireNonNull unmodifiableMap")
    AROUND_THE_ARGUMENT = names("of ofNullable asList singletonList completedFuture")

    def given(self, container: Foreign, method: str) -> list[Values]:
        return [] if method == "exceptionally" else super().given(container, method)

    def callback_parameter(self, function: Foreign, position: int) -> Values:
        if function.name == "Comparator":
            return union(function.arguments)
        return super().callback_parameter(function, position)

    def fits(self, declared: str, given: str) -> bool:
        return super().fits(_UNBOXED.get(declared, declared), _UNBOXED.get(given, given))

    def takes_function(self, declared: str, parameters: int) -> bool:
        if declared.endswith(("Supplier", "Runnable", "Callable")):
            return parameters == 0
        if declared.endswith(("Function", "Consumer", "Predicate", "Comparator", "Operator")):
            return parameters == (2 if declared.startswith(("Bi", "Comparator")) else 1)
        return False

    def on_project_value(self, receiver: Object, method: str) -> Values:
        if receiver.is_type and method in ("values", "valueOf"):  # of an enum
            made = instances([receiver])
            return [Foreign("list", [made])] if method == "values" else made
        return [receiver] if method == "clone" else []

    def on_container(
        self, container: Foreign, method: str, table: Table, call: facts.Call
    ) -> Values | None:
        if method in ("getKey", "getValue"):
            return self.part(container, method == "getValue")
        if method == "apply":
            return container.arguments[-1]
        return super().on_container(container, method, table, call)


class Java(ClassBased):
    MODULES = JavaModules
    LIBRARY = JavaLibrary
    has_exact_arity = True
    has_methods_apart = True

    def receivers(self, table: Table, member: facts.Member) -> Values:
        """Calling a Kotlin property's getter reads the property."""
        call = table.expressions[member.of]
        if type(call) is facts.Call and not call.arguments:
            match self.evaluator.referents(table, call.callee):
                case [Declared([named])] if (
                    named.language == "kotlin" and not named.is_type and not is_function(named)
                ):
                    return self.evaluator.values(table, call.callee)
        return super().receivers(table, member)

    def other_names(self, definition: Definition) -> list[str]:
        """Kotlin reads a getter as a property."""
        name = property_name(definition.symbol.name) if definition.is_callable else ""
        paths = self.evaluator.files.sources.mentioning(name) if name else ()
        return [name] if any(path.endswith(".kt") for path in paths) else []

    def may_name(self, link: Link, target: Definition) -> bool:
        function = target.function if target.is_callable else None
        if function is None or link.arguments is None:
            return True
        wanted = function.required
        return link.arguments >= wanted if function.variadic else link.arguments == wanted

    def positional(self, value: Object, position: int) -> Values:
        """A record's component."""
        members = self.evaluator.members
        fields = [d for d in members.all_own(value.definition) if d.symbol.kind == "field"]
        found = (members.lookup(value, d.symbol.name, False) for d in fields[position:][:1])
        return self.evaluator.read(union(found))
