"""React's contexts and hooks, and the functions that TanStack Query calls."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.javascript.environment import package_of
from ctxd.frameworks.statements import AnyStatement, Edge, Emit, Listen
from ctxd.languages.facts import HOLE, UNKNOWN, Call, Ref
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.values import Foreign, Value, Values, instances, union

_QUERY, _MUTATION = "<query>", "<mutation>"
_ANY_CALL = Call(UNKNOWN, [], counted=False)
_QUERIES = names("useQuery useSuspenseQuery")
_REFRESHING = names("invalidateQueries refetchQueries resetQueries")


class React(Framework):
    NAME = "React"
    PACKAGES = names("react")
    MARKS = names("createContext")
    WORDS = names("useContext")
    CALLS = WORDS | names("use useMemo useCallback")

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        first = code.argument(0)
        if code.name == "useCallback":
            return first.values
        if code.name == "useMemo":
            return self.evaluator.calls.results(first.values, table)
        if not (context := _context(first)):
            return []
        declared = instances(union(given.values for given in first.source.type_arguments))
        provided = union(p.argument(None, "value").values for p in self._providers(context))
        return union([provided, declared])

    def read(self, file: File) -> Iterator[Edge]:
        for call in self.calls(file, names("useContext use")):
            if context := _context(call.argument(0)):
                why = f"provides `{context.symbol.name}`"
                for provider in self._providers(context):
                    yield Edge(call.path, call.line, "injection", call.holder, provider.holder, why)

    def _providers(self, context: Definition) -> Iterator[Code]:
        """`<Context.Provider value>`, or `<Context value>`."""
        files, name = self.evaluator.files, context.symbol.name
        paths = [path for path in files.sources.mentioning(name) if not is_test(path)]
        for file in files.each(paths, context.file):
            for table, ref, _ in mentions.of_name(file, name):
                for callee in (ref, ref + 1):
                    element = Code(
                        self.evaluator, table, callee + 1 if table.call_of(callee) else 0
                    )
                    named = element.receiver if element.name == "Provider" else element
                    if element.argument(None, "value") and named.definition is context:
                        yield element


class Query(Framework):
    NAME = "TanStack Query"
    PACKAGES = names("@tanstack react-query")
    MARKS = WORDS = _REFRESHING
    CALLS = _QUERIES | {"useMutation"}

    def paths(self) -> Iterator[str]:
        for name in sorted(_QUERIES | {"useInfiniteQuery", "queryOptions"}):
            yield from self.evaluator.files.sources.mentioning(name)

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        sort, key = (_QUERY, "queryFn") if code.name in _QUERIES else (_MUTATION, "mutationFn")
        function = code.argument(0).field(key).values
        return [Foreign(sort, [function])] if function else []

    def member(self, of: Value, name: str) -> Values:
        if not isinstance(of, Foreign) or of.name not in (_QUERY, _MUTATION):
            return []
        if name == "data":
            calls, rules = self.evaluator.calls, self.evaluator.rules_of("typescript")
            functions = (calls.signature(f, None, _ANY_CALL) for f in of.arguments[0])
            results = (self.evaluator.values(f.table, f.function.returns) for f in functions if f)
            return rules.library.unwrap(union(results))
        return of.arguments[0] if name in ("mutate", "mutateAsync", "refetch") else []

    def read(self, file: File) -> Iterator[AnyStatement]:
        package = package_of(self, file.path)
        for call in self.calls(file, _REFRESHING | _QUERIES | {"useInfiniteQuery", "queryOptions"}):
            first = call.argument(0)
            key = [part.text or HOLE for part in (first.field("queryKey") or first).items]
            if not key or HOLE in key[0]:
                continue
            if call.name in _REFRESHING:
                yield Emit(call.path, call.line, call.holder, f"{package} query {key}")
                continue
            # A key refreshes every query whose own key begins with it.
            for length in range(1, len(key) + 1):
                topic, what = (
                    f"{package} query {key[:length]}",
                    f"a refresh of the query `{key[0]}`",
                )
                yield Listen(call.path, call.line, call.holder, topic, what)


def _context(named: Code) -> Definition | None:
    return named.definition if named.source.name == "createContext" and not named.call else None
