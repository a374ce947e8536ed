"""The validators of Pydantic's models."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import Edge
from ctxd.languages.facts import Ref
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.values import Object, Values, instances

_VALIDATORS = names("validator root_validator field_validator model_validator")


class Pydantic(Framework):
    NAME = "Pydantic"
    PACKAGES = names("pydantic sqlmodel")
    MARKS = names("pydantic pydantic_settings sqlmodel")
    WORDS = _VALIDATORS
    CALLS = names("model_validate model_validate_json model_copy model_construct parse_obj")

    def result(self, table: Table, call: Ref) -> Values:
        receivers = Code(self.evaluator, table, call).receiver.values
        return instances([value for value in receivers if isinstance(value, Object)])

    def read(self, file: File) -> Iterator[Edge]:
        for method, call in self.decorated(file, _VALIDATORS):
            if model := method.parent:
                yield Edge(file.path, call.line, "hook", model.key, method.key, "validates it")
