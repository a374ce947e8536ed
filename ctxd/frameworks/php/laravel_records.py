"""What saving an Eloquent record runs and rests on, and scopes that are named by a string."""

from collections.abc import Iterator
from functools import cached_property

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.inflection import camel, plural, snake
from ctxd.frameworks.php.shared import LARAVEL, PhpFramework
from ctxd.frameworks.statements import AnyStatement, Edge, Emit, Listen
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Object

_CREATED = ("creating", "created", "saving", "saved")
_UPDATED = ("updating", "updated", "saving", "saved")
_DELETED = ("deleting", "deleted")
_ON_RECORD = {"update": _UPDATED, "delete": _DELETED, "forceDelete": _DELETED}  # not on a query
_FIRES = (
    _ON_RECORD
    | {"destroy": _DELETED}
    | dict.fromkeys(("save", "updateOrCreate"), _CREATED + _UPDATED)
    | dict.fromkeys(("create", "forceCreate", "firstOrCreate"), _CREATED)
)
_EVENTS = frozenset(_CREATED + _UPDATED + _DELETED)
_SHAPE = ("fillable", "casts")


class LaravelRecords(PhpFramework):
    NAME = "Laravel: records"
    MARKS = LARAVEL
    WORDS = frozenset(_FIRES) | _EVENTS | names("observe ObservedBy scopes")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for model, attribute in self.decorated(file, {"ObservedBy"}):
            yield from self._observers(model, attribute)
        for call in self.calls(file, self.WORDS):
            place, receivers = (file.path, call.line), call.receiver.values
            for model in self.models(receivers):
                if call.name == "observe":
                    yield from self._observers(model, call)
                elif call.name in _EVENTS and (handler := call.argument(0).function):
                    yield _listen(call, model, call.name, handler)
                elif call.name == "scopes":
                    named = (f"scope{camel(item.text)}" for item in call.argument(0).items)
                    for scope in filter(None, (self.find(model, name) for name in named)):
                        yield Edge(
                            *place, "hook", call.holder, scope.key, "a scope that it applies"
                        )
                elif call.name not in _ON_RECORD or any(
                    isinstance(v, Object) and v.definition is model for v in receivers
                ):
                    yield from self._written(call, model)

    def _observers(self, model: Definition, call: Code) -> Iterator[Listen]:
        for observer in filter(None, (item.kind for item in call.argument(0).items)):
            for method in filter(None, (self.find(observer, event) for event in sorted(_EVENTS))):
                yield _listen(call, model, method.symbol.name, method.key)

    def _written(self, call: Code, model: Definition) -> Iterator[Emit | Edge]:
        place, events, name = (call.path, call.line), _FIRES.get(call.name, ()), model.symbol.name
        for kind in self.lineage(model):
            yield from (Emit(*place, call.holder, f"{event} {kind.key}") for event in events)
        if "saved" in events and not is_test(call.path):
            for member in filter(None, (self.find(model, member) for member in _SHAPE)):
                yield Edge(
                    *place, "schema", call.holder, member.key, f"`{member.symbol.name}` of `{name}`"
                )
            if table := self._tables.get(self.held(model, "table").text or plural(snake(name))):
                yield Edge(
                    *place, "schema", call.holder, table, f"creates the table of `{name}`", True
                )

    @cached_property
    def _tables(self) -> dict[str, Key]:
        """The closures with which migrations create them."""
        calls = (c for file in self.mentioning({"Blueprint"}) for c in self.calls(file, {"create"}))
        return {
            c.argument(0).text: c.argument(1).function for c in calls if c.receiver.name == "Schema"
        }


def _listen(call: Code, model: Definition, event: str, handler: Key) -> Listen:
    what = f"`{event}` of `{model.symbol.name}`"
    return Listen(call.path, call.line, handler, f"{event} {model.key}", what, "hook")
