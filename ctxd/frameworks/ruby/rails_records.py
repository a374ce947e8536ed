"""What saving a record runs and rests on: its callbacks, validations and table."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.inflection import plural, snake
from ctxd.frameworks.ruby.shared import RAILS, RubyFramework, block_of, lines_of, option
from ctxd.frameworks.statements import AnyStatement, Edge, Emit, Listen
from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import nearest_first

_WRITTEN = ("creation", "update")
# For each method, the occasions that it may be.
OCCASIONS = {
    f"{method}{bang}": occasions
    for methods, occasions in [
        ("save", _WRITTEN),
        ("create find_or_create_by create_or_find_by first_or_create", ("creation",)),
        ("update update_attribute", ("update",)),
        ("destroy destroy_all destroy_by", ("destruction",)),
        ("valid? invalid?", ("validation",)),
    ]
    for method in methods.split()
    for bang in ("", "!")
}
_ON = {"create": ("creation",), "update": ("update",), "destroy": ("destruction",)}
_CHECKED = ("validation", *_WRITTEN)
_CALLBACKS = {
    f"{when}_{event}{commit}": occasions
    for when in ("before", "around", "after")
    for event, occasions in (_ON | {"save": _WRITTEN, "validation": _CHECKED}).items()
    for commit in ("", "_commit")
} | {"validate": _CHECKED, "after_commit": (*_WRITTEN, "destruction")}
_VALIDATIONS = names(
    "validates validates_with validates_each validates_associated validates_presence_of "
    "validates_uniqueness_of validates_length_of validates_format_of validates_inclusion_of "
    "validates_numericality_of"
)


def topic(occasion: str, model: Definition) -> str:
    return f"{occasion} {model.key}"


class RailsRecords(RubyFramework):
    NAME = "Rails: records"
    MARKS = RAILS
    WORDS = frozenset({*OCCASIONS, *_CALLBACKS, "ApplicationRecord", "ActiveRecord"})

    def read(self, file: File) -> Iterator[AnyStatement]:
        for model in filter(self.is_model, self.classes(file)):
            yield from self._callbacks(model)
            yield from self._columns(model)
        for call in self.calls(file, OCCASIONS):
            scope = call.table.host
            receivers = (
                call.receiver.values if call.receiver else self.evaluator.hierarchy.this(scope)
            )
            for model in self.models(receivers):
                for occasion in OCCASIONS[call.name]:
                    yield Emit(file.path, call.line, call.holder, topic(occasion, model))
                if "destruction" not in OCCASIONS[call.name] and not is_test(file.path):
                    yield from self._constraints(model, call)

    def _callbacks(self, model: Definition) -> Iterator[Listen]:
        for macro in self.all_macros(model, frozenset(_CALLBACKS)):
            limited = [occasion for on in option(macro, "on") for occasion in _ON.get(on, ())]
            what = f"`{macro.name}` of `{model.symbol.name}`"
            for callback in self.callbacks(model, macro):
                for occasion in limited or _CALLBACKS[macro.name]:
                    yield Listen(
                        macro.path, macro.line, callback, topic(occasion, model), what, "hook"
                    )

    def _constraints(self, model: Definition, call: Code) -> Iterator[Edge]:
        place, name = (call.path, call.line), model.symbol.name
        for holder in self.lineage(model):
            if rules := self.macros(holder, _VALIDATIONS):
                lines = lines_of(rules[0], rules[-1])
                yield Edge(*place, "schema", call.holder, lines, f"the validations of `{name}`")
        if table := self._table(model):
            yield Edge(
                *place,
                "schema",
                call.holder,
                lines_of(table, table),
                f"the table of `{name}`",
                True,
            )

    def _columns(self, model: Definition) -> Iterator[Edge]:
        """A model's method names its columns as if they were methods."""
        table = self._table(model)
        block = table and block_of(table)
        inside = map(table.at, range(table.ref + 1, block.ref)) if table and block else ()
        columns = {c.argument(0).text: c for c in inside if c.call and c.name != "index"}
        for within, _, written in mentions.of_names(model.file, frozenset(columns)):
            is_own = (
                isinstance(written, facts.Name)
                or type(within.expressions[written.of]) is facts.This
            )
            if is_own and within.host.parent is model and not self.find(model, written.name):
                line, why = (
                    lines_of(columns[written.name], columns[written.name]),
                    f"the column `{written.name}`",
                )
                yield Edge(model.path, written.line, "schema", within.host.key, line, why, True)

    def _table(self, model: Definition) -> Code | None:
        """Its `create_table` in `db/schema.rb`. An heir shares the table of its base."""
        files, wanted = self.evaluator.files, []
        for kind in self.lineage(model):
            written = (self.code(kind, ref + 1) for ref in kind.table.named("table_name="))
            wanted += [
                *(call.argument(0).text for call in written),
                plural(snake(kind.symbol.name)),
            ]
        schema = files.first(nearest_first(files.sources.named("schema.rb"), model.path))
        tables = (
            {call.argument(0).text: call for call in self.calls(schema, {"create_table"})}
            if schema
            else {}
        )
        return next(filter(None, map(tables.get, wanted)), None)
