"""Controllers whose input class-validator checks."""

from ctxd.frameworks.controllers import ControllerFramework
from ctxd.frameworks.framework import names
from ctxd.frameworks.wiring import Action
from ctxd.resolve import Definition

_INPUTS = names("Body Query Param QueryParams Params")
_MAPPED_TYPES = names("PartialType IntersectionType")


class ValidatingControllers(ControllerFramework):
    def constrained(self, action: Action) -> list[Definition]:
        return [
            field
            for _, declared, marks in self.annotated_parameters(action.handler)
            if any(mark.name in _INPUTS for mark in marks) and (kind := self.held_type(declared))
            for field in self._input_fields(kind)
            if any(mark.origin.startswith("class-validator") for mark in self.decorators(field))
        ]

    def _input_fields(self, kind: Definition) -> list[Definition]:
        mapped = (a.kind for b in self.bases(kind) if b.name in _MAPPED_TYPES for a in b.arguments)
        return [field for holder in (kind, *mapped) if holder for field in self.fields(holder)]
