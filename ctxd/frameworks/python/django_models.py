"""Types through Django's managers, querysets, relations and settings."""

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.python.shared import PythonFramework
from ctxd.languages.facts import Literal, Ref
from ctxd.resolve import Definition
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.paths import nearest_first
from ctxd.resolve.core.values import Declared, Foreign, Object, Package, Value, Values, union

QUERYSET = "QuerySet"
MODEL_BASES = names("Model AbstractUser AbstractBaseUser")
_MANAGER_BASES = names("Manager BaseUserManager UserManager QuerySet")
_TO_ONE = names("ForeignKey OneToOneField")
_RELATIONS = _TO_ONE | {"ManyToManyField"}
_MANAGERS = names("objects _default_manager _base_manager")
_ONE = names("get create first last earliest latest aget acreate afirst alast")
_MANY = names(
    "all filter exclude order_by reverse distinct annotate alias select_related prefetch_related "
    "select_for_update only defer using none union intersection difference extra iterator raw "
    "bulk_create get_queryset db_manager"
)
_ONE_AND_FLAG = names("get_or_create update_or_create aget_or_create aupdate_or_create")
_SHORTCUTS = names("get_object_or_404 aget_object_or_404 get_list_or_404")
_MAKERS = names("get_user_model as_manager Manager")


class DjangoModels(PythonFramework):
    NAME = "Django: models"
    MARKS = names("django")
    CALLS = _RELATIONS | _ONE | _MANY | _ONE_AND_FLAG | _SHORTCUTS | _MAKERS

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._reverses: dict[str, list[tuple[Definition, Code]]] | None = None

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        name = code.name
        if name in _RELATIONS:
            related = self.related(code)
            return (
                (self._one(related) if name in _TO_ONE else self._many(related)) if related else []
            )
        if name == "get_user_model":
            user = self._user_model(table.file)
            return [Object(user, is_type=True)] if user else []
        if name == "as_manager":
            return [Object(kind)] if (kind := code.receiver.kind) else []
        if name == "Manager":
            model = table.host.parent if table.host.symbol.kind == "field" else None
            return self._many(model) if model and code.origin.startswith("django.") else []
        if name in _SHORTCUTS:
            models = self._models(code.argument(0, "klass").values, of_types=True)
        else:
            models = self._models(code.receiver.values) if code.receiver else []
            if models and any(d.is_callable and self._is_custom(d) for d in code.definitions):
                return []
        if name in _MANY or name == "get_list_or_404":
            return union(map(self._many, models))
        found = union(map(self._one, models))
        return (
            [Foreign("tuple", [found, [Foreign("bool")]])]
            if found and name in _ONE_AND_FLAG
            else found
        )

    def member(self, of: Value, name: str) -> Values:
        match of:
            case Package(name="django.conf.settings"):
                return self.setting(name, of.origin)
            case Object() if of.definition.symbol.name == "LazySettings":  # the same, installed
                return self.setting(name, of.definition.file)
            case Object() if of.definition.is_type and self.inherits(of.definition, MODEL_BASES):
                if name in _MANAGERS:
                    return self._many(of.definition)
                return [] if of.is_type else self._reverse(of.definition, name)
            case Object() if name == "model" and (models := self._models([of])):
                return [Object(model, is_type=True) for model in models]
            case Foreign(name="QuerySet"):
                return self._custom(self._models([of]), name)
        return []

    def stands_for(self, value: Value) -> str:
        """A manager is given its queryset's methods as Django starts."""
        if isinstance(value, Object) and value.definition.is_type:
            is_rows = self.inherits(value.definition, _MANAGER_BASES)
        else:
            is_rows = isinstance(value, Foreign) and value.name == QUERYSET
        return "django.db.models.QuerySet" if is_rows else ""

    def is_never(self, kind: Definition, foreign: str) -> bool:
        return foreign == QUERYSET and not any(
            "Manager" in base.name or QUERYSET in base.name for base in self.bases(kind)
        )

    def related(self, relation: Code) -> Definition | None:
        """The model that a relation leads to."""
        target = relation.argument(0, "to")
        if target.text == "self":
            return relation.table.host.parent
        if target.name == "AUTH_USER_MODEL":
            return self._user_model(relation.table.file)
        return self.named_type(target)

    def setting(self, name: str, near: File) -> Values:
        files = self.evaluator.files
        paths = [path for path in files.defining(name) if "settings" in path or "conf" in path]
        for file in files.each(nearest_first(paths, near.path) if name.isupper() else (), near):
            if found := file.top.children(name):
                return [Declared(found)]
        return []

    def _user_model(self, near: File) -> Definition | None:
        for value in self.setting("AUTH_USER_MODEL", near):
            if isinstance(value, Declared):
                return self.named_type(self.code(value.definitions[0]))
        return None

    def _one(self, model: Definition) -> Values:
        return [Object(model)]

    def _many(self, model: Definition) -> Values:
        return [Foreign(QUERYSET, [[Object(model)]])]

    def _models(self, values: Values, *, of_types: bool = False) -> list[Definition]:
        """The models that some querysets and managers are of."""
        found = []
        for value in values:
            if isinstance(value, Foreign | Object) and _is_queryset(value):
                found += [v.definition for v in union(value.arguments[:1]) if isinstance(v, Object)]
            elif isinstance(value, Object) and value.definition.is_type:
                if self.inherits(value.definition, _MANAGER_BASES):
                    found += self._managed_by(value.definition)
                elif of_types:
                    found.append(value.definition)
        return found

    def _is_custom(self, method: Definition) -> bool:
        """Whether the project's own manager says what a method returns."""
        return bool(self.evaluator.calls.result_of(method))

    def _managed_by(self, manager: Definition) -> list[Definition]:
        files, name = self.evaluator.files, manager.symbol.name
        return [
            field.parent
            for file in files.each(files.sources.mentioning(name, "models"), manager.file)
            for made in self.calls(file, {name, "as_manager"})
            if (field := made.table.host).symbol.kind == "field" and field.parent
            if manager in (made.kind, made.receiver.kind)
        ]

    def _custom(self, models: list[Definition], name: str) -> Values:
        """A method of a model's own manager, or of the queryset that it is made from."""
        managers = (self.find(model, "objects") for model in models)
        kinds = (self.code(manager).kind for manager in managers if manager)
        return [Declared([found]) for kind in kinds if kind and (found := self.find(kind, name))]

    def _reverse(self, model: Definition, name: str) -> Values:
        """The other end of a relation that leads to a model."""
        for owner, relation in self._by_reverse_name(model.file).get(name, ()):
            if self.related(relation) in self.lineage(model):
                return self._one(owner) if relation.name == "OneToOneField" else self._many(owner)
        return []

    def _by_reverse_name(self, like: File) -> dict[str, list[tuple[Definition, Code]]]:
        if self._reverses is None:
            files, self._reverses = self.evaluator.files, {}
            paths = {path for word in _RELATIONS for path in files.sources.mentioning(word)}
            for file in files.each(sorted(p for p in paths if "/migrations/" not in p), like):
                for relation in self.calls(file, _RELATIONS):
                    field = relation.table.host
                    if field.symbol.kind == "field" and (owner := field.parent):
                        self._reverses.setdefault(_reverse_name(relation, owner), []).append(
                            (owner, relation)
                        )
        return self._reverses


def _is_queryset(value: Foreign | Object) -> bool:
    """As ctxd states it, or as an annotation names the installed class."""
    if isinstance(value, Foreign):
        return value.name == QUERYSET
    return value.definition.symbol.name == QUERYSET and bool(value.arguments)


def _reverse_name(relation: Code, owner: Definition) -> str:
    written = relation.argument(None, "related_name").expression
    if isinstance(written, Literal):
        return written.text
    return owner.symbol.name.lower() + "_set" * (relation.name != "OneToOneField")
