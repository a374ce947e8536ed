"""What ASP.NET Core's parts have in common: projects, middleware and validation."""

from collections.abc import Iterator

from ctxd.frameworks.annotated import calling_back, chain, written_name
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.wiring import Attached, ProgramFramework
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import folders_above

_CONSTRAINTS = names(
    "Required StringLength MinLength MaxLength Length Range RegularExpression EmailAddress Phone "
    "Url Compare CreditCard AllowedValues DeniedValues"
)
_MIDDLEWARE = "middleware that runs before it"


class DotNetFramework(ProgramFramework):
    STARTS = names("WebApplication UseStartup")

    def is_manifest(self, path: str) -> bool:
        return path.endswith(".csproj")

    def module(self, path: str) -> str:
        return next(filter(self.manifests, folders_above(path)), "")

    def types_given(self, call: Code) -> list[Code]:
        """`T` and `U` of `Add<T, U>()`, `Add(typeof(T), typeof(U))` or `Add<T>(new U())`."""
        return [*call.type_arguments, *call.arguments]

    def class_given(self, call: Code) -> Definition | None:
        return next(filter(None, map(self.class_of, self.types_given(call)[:1])), None)

    def validators(self, kind: Definition) -> Iterator[Definition]:
        """FluentValidation's rules for a type, which stand in a validator's constructor."""
        for file in self.mentioning(kind.file, "AbstractValidator", kind.symbol.name):
            for validator in self.types(file):
                if self.type_given_to(validator, {"AbstractValidator"}) is kind:
                    yield from (d for d in self.own(validator) if d.symbol.kind == "constructor")

    def inputs(self, handler: Definition) -> list[Definition]:
        """The project's types among a handler's parameters."""
        # Most are a library's, and to find that out by resolving them costs much more.
        defining = self.evaluator.files.defining
        declared = self.parameters(handler).values()
        likely = (code for code in declared if code.type_arguments or defining(written_name(code)))
        return list(filter(None, map(self.held_type, likely)))

    def constrained_fields(self, handler: Definition) -> list[Definition]:
        fields = (field for kind in self.inputs(handler) for field in self.fields(kind))
        return [d for d in fields if any(mark.name in _CONSTRAINTS for mark in self.decorators(d))]


class PipelineFramework(DotNetFramework):
    """Its handlers stand behind the program's middleware."""

    SHARED = names("UseMiddleware WebApplication IApplicationBuilder")

    def attached_in(self, file: File) -> Iterator[Attached]:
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
