"""Laravel's container: what is bound to an interface or a name, and the facades in front of it."""

from collections.abc import Iterator
from functools import cached_property

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.php.shared import LARAVEL, PhpFramework, entries
from ctxd.frameworks.statements import Edge
from ctxd.languages.facts import Ref
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.values import Declared, Object, Value, Values, instances

_BINDS = names("bind bindIf singleton singletonIf scoped instance")
_TABLES = names("bindings singletons")


class LaravelContainer(PhpFramework):
    NAME = "Laravel: container"
    MARKS = LARAVEL
    WORDS = _BINDS | _TABLES
    CALLS = names("app resolve make")

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        asked = code.argument(0)
        if code.name == "make" and code.receiver.name not in ("app", "App"):
            return []
        kind = self._by_name.get(asked.text) if asked.text else None
        return [Object(kind)] if kind else [v for v in instances(asked.values) if type(v) is Object]

    def member(self, of: Value, name: str) -> Values:
        """A facade passes calls on to what its accessor names."""
        if (
            not isinstance(of, Object)
            or not of.is_type
            or not self.inherits(of.definition, {"Facade"})
        ):
            return []
        accessor = self.held(of.definition, "getFacadeAccessor").source
        kind = accessor.kind or self._by_name.get(accessor.text)
        return [Declared([found])] if kind and (found := self.find(kind, name)) else []

    def read(self, file: File) -> Iterator[Edge]:
        for asked, wired in self._bindings(file) if not is_test(file.path) else ():
            place, interface = (file.path, asked.line), asked.kind
            if interface is None or interface is wired:
                continue
            yield Edge(
                *place, "injection", interface.key, wired.key, "bound to it in the container"
            )
            for method in self.evaluator.members.all_own(interface):
                if method.symbol.kind == "method" and (
                    runs := self.find(wired, method.symbol.name)
                ):
                    yield Edge(
                        *place,
                        "injection",
                        method.key,
                        runs.key,
                        "an implementation that is bound",
                    )

    def _bindings(self, file: File) -> Iterator[tuple[Code, Definition]]:
        pairs = [
            e for name in sorted(_TABLES) for d in file.named(name) for e in entries(self.code(d))
        ]
        pairs += [(call.argument(0), call.argument(1)) for call in self.calls(file, _BINDS)]
        for asked, bound in pairs:
            made = self.evaluator.calls.results(bound.values, bound.table) or bound.values
            yield from ((asked, v.definition) for v in made if isinstance(v, Object))

    @cached_property
    def _by_name(self) -> dict[str, Definition]:
        """It is empty while it is being made, as a binding may itself ask the container."""
        found = vars(self)["_by_name"] = {}
        files = self.mentioning(self.WORDS)
        return found | {
            asked.text: wired
            for file in files
            for asked, wired in self._bindings(file)
            if asked.text
        }
