"""Types through Eloquent's relations, scopes, accessors, builders and factories."""

import re

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.inflection import camel, snake
from ctxd.frameworks.php.shared import LARAVEL, QUERIES, PhpFramework, chain
from ctxd.languages.facts import Ref
from ctxd.resolve import Definition
from ctxd.resolve.core.files import Table
from ctxd.resolve.core.values import Declared, Foreign, Object, Value, Values, instances, union

# For each way to declare a relation, whether it leads to many.
_RELATIONS = dict.fromkeys(names("hasOne belongsTo morphOne hasOneThrough"), False) | dict.fromkeys(
    names("hasMany belongsToMany morphMany morphToMany morphedByMany hasManyThrough"), True
)
_ONE = names(
    "find findOrFail findOrNew first firstOrFail firstOrNew firstOrCreate firstWhere sole create "
    "createOrFirst forceCreate updateOrCreate make"
)
_ALL = names("get all cursor lazy findMany paginate simplePaginate cursorPaginate createMany")
_STARTS = names("query newQuery newModelQuery on")
_NARROWS = _STARTS | names(
    "where orWhere whereIn whereNotIn whereNull whereNotNull whereHas orWhereHas whereDoesntHave "
    "whereBetween whereDate whereRaw whereKey whereNot whereLike whereColumn whereBelongsTo "
    "whereRelation whereExists has doesntHave with without withCount withTrashed onlyTrashed "
    "select addSelect selectRaw distinct join leftJoin orderBy orderByDesc orderByRaw latest "
    "oldest inRandomOrder groupBy having limit take skip offset when unless tap scopes clone "
    "lockForUpdate withoutGlobalScope withoutGlobalScopes withPivot withTimestamps wherePivot "
    "withDefault using"
)
_THE_RECORD = names("fill forceFill load loadMissing fresh refresh replicate newInstance")
_MAGIC = re.compile(r"scope([A-Z]\w*)|[gs]et([A-Z]\w*)Attribute")


class LaravelModels(PhpFramework):
    NAME = "Laravel: models"
    MARKS = LARAVEL
    CALLS = frozenset(_RELATIONS) | _ONE | _ALL | _NARROWS | _THE_RECORD | {"createOne"}

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        name, start = code.name, code
        if name in _RELATIONS:
            related = self.named_class(code.argument(0))
            return [_query([Object(related)])] if related else []
        while start.receiver.call and start.name != "factory":
            start = start.receiver
        if start.name == "factory":
            return self._from_factory(start, name)
        if not code.receiver or any(d.is_callable for d in code.definitions):
            return []
        return union(self._result(receiver, name) for receiver in code.receiver.values)

    def _from_factory(self, factory: Code, name: str) -> Values:
        one: Values = [Object(model) for model in self.models(factory.receiver.values)]
        if not one or name not in ("create", "createOne", "make"):
            return []
        is_many = factory.arguments or any(
            step.name in ("count", "times") for step in chain(factory)
        )
        return [_collection(one)] if is_many and name != "createOne" else one

    def _result(self, receiver: Value, name: str) -> Values:
        models = self.models([receiver])
        is_model = isinstance(receiver, Object) and receiver.definition in models
        records: Values = instances([receiver]) if is_model else [Object(model) for model in models]
        if not records:  # a builder of the project's own stays that builder
            is_builder = isinstance(receiver, Object) and self.inherits(
                receiver.definition, {"Builder"}
            )
            return [receiver] if is_builder and name in _NARROWS else []
        if name in _ONE or name in _THE_RECORD:
            return records
        if name in _ALL:
            return [_collection(records)]
        return [self._builder(models[0], records) if is_model else receiver]

    def _builder(self, model: Definition, records: Values) -> Value:
        declared = (d.argument(0) for d in self.decorators(model) if d.name == "UseEloquentBuilder")
        own = next(declared, self.held(model, "newEloquentBuilder")).kind
        return Object(own) if own else _query(records)

    def member(self, of: Value, name: str) -> Values:
        is_query = isinstance(of, Foreign) and of.name in QUERIES
        for model in self.models([of]) if is_query or isinstance(of, Object) else ():
            is_record = isinstance(of, Object) and of.definition is model
            method = self.find(model, name)
            is_scope = method and any(d.name == "Scope" for d in self.decorators(method))
            if scope := method if is_scope else self.find(model, f"scope{camel(name)}"):
                return [Declared([scope]), _query([Object(model)])]  # calling it gives the query
            if is_record:
                return self._attribute(model, name, method)
            own = self._builder(model, [])
            if isinstance(own, Object) and (method := self.find(own.definition, name)):
                return [Declared([method])]
        return []

    def _attribute(self, model: Definition, name: str, method: Definition | None) -> Values:
        """A property that a relation or an accessor stands behind."""
        if getter := self.find(model, f"get{camel(name)}Attribute"):
            return [Declared([getter]), *self.evaluator.calls.result_of(getter)]
        method = method or self.find(model, name[:1] + camel(name)[1:])
        if method is None or not method.is_callable:
            return []
        related: Values = [Object(d) for d in self.models(self.evaluator.calls.result_of(method))]
        written = {getattr(expression, "name", "") for expression in method.table.expressions}
        is_many = any(_RELATIONS.get(word) for word in written) or not written & _RELATIONS.keys()
        return [Declared([method]), *([_collection(related)] if related and is_many else related)]

    def other_names(self, member: Definition) -> list[str]:
        name = member.symbol.name
        if magic := _MAGIC.fullmatch(name):
            return [magic[1][0].lower() + magic[1][1:] if magic[1] else snake(magic[2])]
        return [snake(name)] if member.is_callable and member.table.named("Attribute") else []


def _query(records: Values) -> Foreign:
    return Foreign("Builder", [records])


def _collection(records: Values) -> Foreign:
    return Foreign("Collection", [records])
