"""The members that JavaScript code gives to an object or a module by assigning them."""

from collections.abc import Iterator

from ctxd.languages import facts
from ctxd.resolve.core import mentions
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Definition, File, Table
from ctxd.resolve.core.memo import Results
from ctxd.resolve.core.values import Fields, Object, Value, Values, union

_Write = tuple[Table, facts.Member]


class AddedMembers:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._found: Results = {}
        self._writes: dict[tuple[File, str], list[_Write]] = {}

    def find(self, holder: Value, name: str) -> Values:
        if type(holder) is Fields and name not in holder.record.fields:
            return self._assigned(holder, holder.table.file, name)
        if type(holder) is Object and holder.definition.index == facts.FILE:
            return self._of_module(holder, name)
        return []

    def _of_module(self, module: Object, name: str) -> Values:
        top = module.definition
        if name in top.detail.exports:
            return []
        found = self._assigned(module, top.file, name) if top.detail.value else []
        literals = (value for value in self._whole_export(top) if type(value) is Fields)
        return found or union(self.find(literal, name) for literal in literals)

    def _whole_export(self, top: Definition) -> Values:
        whole = top.detail.exports.get(facts.DEFAULT_EXPORT)
        return self._evaluator.values(top.table, whole) if whole in top.detail.reexports else []

    def _assigned(self, holder: Object | Fields, home: File, name: str) -> Values:
        if (home, name) not in self._writes:
            self._writes[home, name] = list(self._writes_near(home, name))
        if not self._writes[home, name]:
            return []
        key = _identity(holder), name
        return self._evaluator.memo.solve(self._found, key, self._given, holder, home, name)

    def _given(self, holder: Object | Fields, home: File, name: str) -> Values:
        evaluator = self._evaluator
        return union(
            evaluator.referents(table, write.assigned)
            for table, write in self._writes[home, name]
            if _identity(holder) in map(_identity, evaluator.values(table, write.of))
        )

    def _writes_near(self, home: File, name: str) -> Iterator[_Write]:
        """Those in an object's own file and, where no types forbid it, in or below its folder."""
        files, paths = self._evaluator.files, [home.path]
        if home.facts.language == "javascript" and not home.is_library:
            beside = (
                p for p in files.sources.mentioning(name) if p.rpartition("/")[0] == home.folder
            )
            paths += [*beside, *(p for p in files.defining(name) if p.startswith(home.folder))]
        for file in files.each(dict.fromkeys(paths), home):
            for table, _, written in mentions.of_name(file, name):
                if type(written) is facts.Member and written.assigned:
                    yield table, written


def _identity(value: Value) -> object:
    """Two object literals that look the same are different objects."""
    if type(value) is Fields:
        return id(value.record)
    return value.definition if type(value) is Object else None
