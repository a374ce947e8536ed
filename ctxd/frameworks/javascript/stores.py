"""The state and actions of Zustand, Pinia and Redux Toolkit."""

from collections.abc import Iterator

from ctxd.frameworks.clients import method_of
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import AnyStatement, Emit, Listen, Request
from ctxd.languages.facts import UNKNOWN, Call, Ref
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.values import Foreign, Value, Values, union
from ctxd.resolve.rules.javascript import SELECTOR

_SLICE = "<slice>"
_ACTIONS = names("createAction createAsyncThunk")


class Zustand(Framework):
    NAME = "Zustand"
    MARKS = names("zustand")
    CALLS = names("create createStore createWithEqualityFn useShallow")

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        if not code.origin.startswith("zustand"):
            return []
        maker = code.argument(0)
        if code.name == "useShallow":
            return maker.values
        while maker.call:  # middleware, such as `persist`
            maker = maker.argument(0)
        state = self.evaluator.calls.results(maker.values, table)
        return [Foreign(SELECTOR, [state])] if state else []

    def member(self, of: Value, name: str) -> Values:
        is_store = name == "getState" and isinstance(of, Foreign) and of.name == SELECTOR
        return [of] if is_store else []


class Pinia(Framework):
    NAME = "Pinia"
    MARKS = CALLS = names("defineStore")

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        given = code.argument(1) or code.argument(0)
        made = self.evaluator.calls.results((given.field("state") or given).values, table)
        store = union([given.field("actions").values, given.field("getters").values, made])
        return [Foreign(SELECTOR, [store])] if store else []


class Redux(Framework):
    NAME = "Redux Toolkit"
    PACKAGES = names("@reduxjs")
    MARKS = names("createSlice createAsyncThunk createReducer")
    WORDS = names("dispatch useDispatch useAppDispatch addCase createSlice createAsyncThunk")
    CALLS = names("createSlice")

    def result(self, table: Table, call: Ref) -> Values:
        options = Code(self.evaluator, table, call).argument(0)
        return [Foreign(_SLICE, [options.field(n).values for n in ("reducers", "selectors")])]

    def member(self, of: Value, name: str) -> Values:
        if name in ("actions", "selectors") and isinstance(of, Foreign) and of.name == _SLICE:
            return of.arguments[name == "selectors"]
        return []

    def read(self, file: File) -> Iterator[AnyStatement]:
        for action in self._dispatched(file):
            creator = action.head.function or action.head.identity
            yield Emit(action.path, action.line, action.holder, creator)
        for call in self.calls(file, {"createSlice", "addCase"}):
            place, first = (call.path, call.line), call.argument(0)
            if call.name == "createSlice":
                for name, reducer in first.field("reducers").fields.items():
                    if key := reducer.function:
                        yield Listen(*place, key, key, f"the action `{name}`")
            else:
                action = first if first.source.name in _ACTIONS else first.receiver
                if action.source.name in _ACTIONS:
                    handler, what = call.argument(1).function, f"the action `{action.name}`"
                    yield Listen(*place, handler, action.identity, what)

    def _dispatched(self, file: File) -> Iterator[Code]:
        """`dispatch` is mostly a local variable, which has no name in the facts."""
        for table in dict.fromkeys(d.table for d in (file.top, *file.inside(file.top))):
            for ref, expression in enumerate(table.expressions):
                if isinstance(expression, Call) and len(expression.arguments) == 1:
                    call = Code(self.evaluator, table, ref)
                    if call.argument(0).call and (not call.name or "dispatch" in call.name.lower()):
                        yield call.argument(0)


class ReduxQueries(Framework):
    NAME = "Redux Toolkit: queries"
    MARKS = WORDS = names("createApi injectEndpoints")

    def read(self, file: File) -> Iterator[Request]:
        for call in self.calls(file, self.WORDS):
            for name, endpoint in _returned(call.argument(0).field("endpoints")).fields.items():
                query = endpoint.argument(0).field("query")
                asked = _returned(query)
                method = method_of(asked.field("method")) or "GET"
                hook = f"use{name[:1].upper()}{name[1:]}{endpoint.name.title()}"
                for source in filter(None, (query.definition, *file.top.children(hook))):
                    for url in (asked.field("url") or asked).texts:
                        yield Request(
                            file.path, source.symbol.line, source.key, method, _rooted(url)
                        )


def _returned(function: Code) -> Code:
    found = function.definition
    if found is None or found.function is None:
        return function.at(UNKNOWN)
    return Code(function.evaluator, found.table, found.function.returns)


def _rooted(url: str) -> str:
    """An endpoint's URL follows a base, with or without a slash."""
    return url if "/" in url else f"/{url}"
