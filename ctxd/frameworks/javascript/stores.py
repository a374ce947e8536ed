"""The state and actions of Zustand, Pinia and Redux Toolkit."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import AnyStatement, Emit, Listen
from ctxd.languages.facts import Ref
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
    MARKS = names("createSlice createAsyncThunk createReducer")
    WORDS = names("dispatch addCase createSlice")
    CALLS = names("createSlice")

    def result(self, table: Table, call: Ref) -> Values:
        options = Code(self.evaluator, table, call).argument(0)
        return [Foreign(_SLICE, [options.field(n).values for n in ("reducers", "selectors")])]

    def member(self, of: Value, name: str) -> Values:
        if name in ("actions", "selectors") and isinstance(of, Foreign) and of.name == _SLICE:
            return of.arguments[name == "selectors"]
        return []

    def read(self, file: File) -> Iterator[AnyStatement]:
        for call in self.calls(file, self.WORDS):
            place, first = (call.path, call.line), call.argument(0)
            if call.name == "createSlice":
                for name, reducer in first.field("reducers").fields.items():
                    if key := reducer.function:
                        yield Listen(*place, key, key, f"the action `{name}`")
            elif call.name == "addCase":
                action = first if first.source.name in _ACTIONS else first.receiver
                if action.source.name in _ACTIONS:
                    handler, what = call.argument(1).function, f"the action `{action.name}`"
                    yield Listen(*place, handler, action.identity, what)
            elif (creator := first.source.head) and first.source.call:
                yield Emit(*place, call.holder, creator.function or creator.identity)
