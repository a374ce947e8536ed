"""Types through the sessions, queries and relationships of SQLAlchemy and SQLModel."""

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.python.shared import PythonFramework
from ctxd.languages.facts import Ref
from ctxd.resolve import Definition
from ctxd.resolve.core.files import Table
from ctxd.resolve.core.values import Foreign, Object, Value, Values, union

QUERY = "Query"
_STARTS = names("query select")
_RUNS = names("execute exec scalars scalar stream_scalars first_or_404 one_or_404 paginate")
_LOADS = names("get get_one get_or_404")
_MANY = names(
    "filter filter_by where order_by limit offset join outerjoin options distinct group_by having "
    "select_from with_for_update unique all fetchall union"
)
_ONE = names("first one one_or_none scalar scalar_one scalar_one_or_none first_or_404 one_or_404")


class SqlAlchemy(PythonFramework):
    NAME = "SQLAlchemy"
    PACKAGES = names("sqlalchemy sqlmodel")
    MARKS = names("sqlalchemy sqlmodel SQLAlchemy mapped_column")
    CALLS = _STARTS | _RUNS | _LOADS | _MANY | _ONE | {"relationship"}

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        name, first = code.name, code.argument(0)
        if name == "relationship":
            related = self.named_type(first)
            is_one = code.argument(None, "uselist").text == "false" or self._has_key(code, related)
            return ([Object(related)] if is_one else _query([Object(related)])) if related else []
        if name in _STARTS or (name in _LOADS and len(code.arguments) > 1):
            model = first.definition if not first.call else None
            found: Values = [Object(model)] if model and self._is_model(model) else []
        else:
            found = _rows(code.receiver) or (_rows(first) if name in _RUNS else [])
        return found if name in _ONE | _LOADS or not found else _query(found)

    def member(self, of: Value, name: str) -> Values:
        if (
            name == "query"
            and isinstance(of, Object)
            and of.is_type
            and self._is_model(of.definition)
        ):
            return _query([Object(of.definition)])
        return []

    def _is_model(self, kind: Definition) -> bool:
        return kind.is_type and (
            any(
                base.name in ("SQLModel", "DeclarativeBase") or base.origin.endswith("db.Model")
                for base in self.bases(kind)
            )
            or self.find(kind, "__tablename__") is not None
        )

    def _has_key(self, relationship: Code, related: Definition | None) -> bool:
        """The side that holds the foreign key has one of the other."""
        field = relationship.table.host
        keys = (f"{field.symbol.name}_id", f"{related.symbol.name.lower()}_id" if related else "")
        return any(field.parent and self.find(field.parent, key) for key in keys)


def _query(rows: Values) -> Values:
    return [Foreign(QUERY, [rows])]


def _rows(code: Code) -> Values:
    queries = (v for v in code.values if isinstance(v, Foreign) and v.name == QUERY)
    return union(argument for query in queries for argument in query.arguments)
