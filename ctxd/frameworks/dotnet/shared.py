"""What ASP.NET Core's parts have in common: projects, middleware and validation."""

from collections.abc import Iterator
from functools import cache

from ctxd.frameworks.annotated import calling_back, chain
from ctxd.frameworks.code import Code
from ctxd.frameworks.controllers import Attached, ProgramFramework
from ctxd.frameworks.framework import names
from ctxd.resolve import Definition
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import File, folders_above

_CONSTRAINTS = names(
    "Required StringLength MinLength MaxLength Length Range RegularExpression EmailAddress Phone "
    "Url Compare CreditCard AllowedValues DeniedValues"
)
_MIDDLEWARE = "middleware that runs before it"


class DotNetFramework(ProgramFramework):
    STARTS = names("WebApplication UseStartup")

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._is_project = cache(self._has_project_file)

    def module(self, path: str) -> str:
        return next(filter(self._is_project, folders_above(path)), "")

    def _has_project_file(self, folder: str) -> bool:
        return any(path.endswith(".csproj") for path in self.evaluator.files.sources.folder(folder))

    def types_given(self, call: Code) -> list[Code]:
        """`T` and `U` of `Add<T, U>()`, `Add(typeof(T), typeof(U))` or `Add<T>(new U())`."""
        return [*call.type_arguments, *call.arguments]

    def class_given(self, call: Code) -> Definition | None:
        return next(filter(None, map(self.class_of, self.types_given(call)[:1])), None)

    def middleware_in(self, file: File) -> Iterator[Attached]:
        """What a branch of the pipeline adds, inside a lambda, is left out."""
        for call in self.calls(file, {"UseMiddleware", "Use"}):
            pipeline = chain(call)[0].receiver
            if calling_back(pipeline):
                continue
            if call.name == "UseMiddleware":
                kind = self.class_given(call)
                yield from self.attach(call, kind, {"Invoke", "InvokeAsync"}, _MIDDLEWARE)
            elif pipeline.source.name in ("Build", "IApplicationBuilder", "WebApplication") and (
                function := self.evaluator.files.definition(call.argument(0).function)
            ):
                yield Attached(call.path, call.line, function, _MIDDLEWARE)

    def validators(self, kind: Definition) -> Iterator[Definition]:
        """FluentValidation's rules for a type, which stand in a validator's constructor."""
        for file in self.mentioning(kind.file, "AbstractValidator", kind.symbol.name):
            for validator in self.types(file):
                if self.type_given_to(validator, {"AbstractValidator"}) is kind:
                    yield from (d for d in self.own(validator) if d.symbol.kind == "constructor")

    def inputs(self, handler: Definition) -> list[Definition]:
        """The project's types among a handler's parameters."""
        return list(filter(None, map(self.held_type, self.parameters(handler).values())))

    def constrained_fields(self, handler: Definition) -> list[Definition]:
        fields = (field for kind in self.inputs(handler) for field in self.fields(kind))
        return [d for d in fields if any(mark.name in _CONSTRAINTS for mark in self.decorators(d))]
