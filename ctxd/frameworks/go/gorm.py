"""The models that GORM reads and writes, and their hooks."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import Edge
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Foreign, Object

_CREATING = "BeforeSave BeforeCreate AfterCreate AfterSave"
_UPDATING = "BeforeSave BeforeUpdate AfterUpdate AfterSave"
_HOOKS = {
    **dict.fromkeys(("Create", "CreateInBatches", "FirstOrCreate"), _CREATING),
    **dict.fromkeys(("Update", "Updates"), _UPDATING),
    **dict.fromkeys(("First", "Last", "Take", "Find"), "AfterFind"),
    "Save": f"{_CREATING} BeforeUpdate AfterUpdate",
    "Delete": "BeforeDelete AfterDelete",
    "Model": "",
}


class Gorm(Framework):
    NAME = "GORM"
    PACKAGES = names("gorm.io github.com/jinzhu/gorm")
    MARKS = names("gorm")
    WORDS = frozenset(_HOOKS)

    def read(self, file: File) -> Iterator[Edge]:
        for call in self.calls(file, self.WORDS):
            is_own = any(not called.file.is_library for called in call.definitions)
            if call.arguments and not is_own and (model := self._model(call)):
                place = call.path, call.line
                yield Edge(*place, "schema", call.holder, model.key, "the model of its query")
                for name in _HOOKS[call.name].split():
                    if hook := self.find(model, name):
                        why = f"a hook that `{call.name}` runs"
                        yield Edge(*place, "event", call.holder, hook.key, why)

    def _model(self, call: Code) -> Definition | None:
        """The one that `Model` names earlier in the chain, or else the first argument's."""
        earlier = call.receiver.source
        while earlier.call and earlier.name != "Model":
            earlier = earlier.receiver.source
        values = (earlier if earlier.call else call).argument(0).values
        rows = (row for v in values if isinstance(v, Foreign) for a in v.arguments for row in a)
        kinds = (v.definition for v in (*values, *rows) if isinstance(v, Object))
        return next(filter(self._is_model, kinds), None)

    def _is_model(self, kind: Definition) -> bool:
        if not kind.is_type:
            return False
        text = self.evaluator.files.sources.lines(kind.path)
        has_tag = any('gorm:"' in line for line in text[kind.symbol.line : kind.symbol.end_line])
        return (
            has_tag
            or any(base.origin.endswith("gorm.Model") for base in self.bases(kind))
            or any(self.find(kind, name) for name in ("TableName", *_HOOKS["Save"].split()))
        )
