"""What Python's frameworks have in common: dotted names in strings, and names of parameters."""

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework
from ctxd.languages.facts import HOLE
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Object


class PythonFramework(Framework):
    def module(self, dotted: str, near: File) -> Definition | None:
        """The project's module of a dotted name."""
        found = near.rules.modules.locate(near, dotted) if dotted and HOLE not in dotted else []
        return next((value.definition for value in found if isinstance(value, Object)), None)

    def imported(self, dotted: str, near: File) -> Definition | None:
        """What a string such as `"shop.tasks.send"` names."""
        path, _, name = dotted.rpartition(".")
        module = self.module(path, near)
        return self.find(module, name) if module else None

    def named_type(self, code: Code) -> Definition | None:
        """A class that is given as itself or, since it may be defined later, by its name."""
        if not (written := code.text):
            return code.kind
        package, _, name = written.rpartition(".")
        found = self.types_named(name, code.table.file)
        inside = [d for d in found if package in d.path.split("/")]
        return next(iter(inside or found), None)
