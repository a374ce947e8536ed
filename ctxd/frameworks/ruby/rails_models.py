"""Types through Active Record's associations, scopes and finders."""

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.inflection import singular
from ctxd.frameworks.ruby.shared import RAILS, RELATION, RubyFramework
from ctxd.languages.facts import Ref
from ctxd.resolve import Definition
from ctxd.resolve.core.files import Table
from ctxd.resolve.core.values import Declared, Foreign, Object, Value, Values, instances, union

_TO_ONE = names("belongs_to has_one composed_of")
_TO_MANY = names("has_many has_and_belongs_to_many")
_ONE = names(
    "find find_by find_by! first first! last last! second take take! sole find_sole_by new build "
    "create create! find_or_create_by find_or_create_by! find_or_initialize_by create_or_find_by "
    "create_or_find_by! first_or_create first_or_create! first_or_initialize find_signed "
    "find_signed!"
)
_MANY = names(
    "all where not missing associated or and order reorder reverse_order limit offset includes "
    "preload eager_load joins left_joins left_outer_joins references select distinct group having "
    "merge none unscoped unscope rewhere readonly lock from with load reload excluding without "
    "in_order_of strict_loading find_by_sql find_each page per paginate with_deleted"
)
_THE_RECORD = names("reload lock!")


class RailsModels(RubyFramework):
    NAME = "Rails: models"
    MARKS = RAILS
    CALLS = _TO_ONE | _TO_MANY | _ONE | _MANY | _THE_RECORD | {"scope", "current_user"}

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        name, host = code.name, table.host
        if call in host.detail.decorators:
            return self._declared(code)
        if name == "current_user":  # as authentication libraries define it
            user = None if code.definitions else self.constant("/user", host)
            return [Object(user)] if user and self.is_model(user) else []
        receivers = [v.of for v in code.head.values if isinstance(v, Foreign) and v.of]
        if name in _THE_RECORD and not receivers and not code.definitions:  # the gem declares it
            receivers = code.receiver.values
        return union(self._result(receiver, name) for receiver in receivers)

    def member(self, of: Value, name: str) -> Values:
        """A relation has its model's scopes and class methods, and a model starts relations."""
        if isinstance(of, Foreign) and of.name == RELATION:
            models = (Object(model, is_type=True) for model in self.models([of]))
            found = union(self.evaluator.members.lookup(m, name, called=True) for m in models)
            return [value for value in found if isinstance(value, Declared)]
        if isinstance(of, Object) and of.is_type and name in _ONE | _MANY and self.models([of]):
            return [Foreign(name, is_type=True, of=_relation(instances([of])))]
        return []

    def _declared(self, macro: Code) -> Values:
        """What an association or a scope gives."""
        host = macro.table.host
        if macro.name == "scope":
            return [_relation(self.evaluator.hierarchy.this(host))]
        if macro.name not in _TO_ONE | _TO_MANY or macro.argument(None, "polymorphic"):
            return []
        written = macro.argument(None, "class_name", "source_type").text
        model = self.constant(written, host) if written else self._through(macro)
        model = model or self.constant(
            singular(_source(macro)) if macro.name in _TO_MANY else _source(macro), host
        )
        if model is None:
            return []
        return [Object(model) if macro.name in _TO_ONE else _relation([Object(model)])]

    def _through(self, macro: Code) -> Definition | None:
        """The model of the association that `through:` goes on to."""
        kind, source = macro.table.host.parent, _source(macro)
        for step in ([macro.argument(None, "through").text], [source, singular(source)]):
            found = (self.find(kind, name) for name in step if kind and name)
            association = next(filter(None, found), None)
            given = self.evaluator.calls.result_of(association) if association else []
            kind = next(iter(self.models(given)), None)
        return kind

    def _result(self, receiver: Value, name: str) -> Values:
        if isinstance(receiver, Foreign) and receiver.name == RELATION:
            return receiver.arguments[0] if name in _ONE else [receiver] if name in _MANY else []
        return [receiver] if name in _THE_RECORD and isinstance(receiver, Object) else []


def _source(association: Code) -> str:
    return association.argument(0, "source").text


def _relation(records: Values) -> Foreign:
    return Foreign(RELATION, [records])
