"""Spring's controllers, and the filters, interceptors, advice and validators that run for them."""

import re
from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.annotated import strings
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.controllers import ControllerFramework
from ctxd.frameworks.framework import names
from ctxd.frameworks.jvm.shared import ADVICE, COMPONENTS, CONTROLLERS, SpringFramework
from ctxd.frameworks.wiring import Action, Attached, Scope
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

MAPPINGS = {"RequestMapping": (), "HttpExchange": ()} | {
    f"{method.title()}{ending}": (method,)
    for method in METHODS[:5]
    for ending in ("Mapping", "Exchange")
}
_FILTERS = names("Filter OncePerRequestFilter GenericFilterBean HttpFilter WebFilter")
_FILTERING = names("doFilter doFilterInternal filter")
_ADDS_FILTER = names("addFilter addFilterBefore addFilterAfter addFilterAt")
_MATCHERS = names("securityMatcher antMatcher")
_INTERCEPTING = names("preHandle postHandle afterCompletion")
_REGISTERS = names("addInterceptor addPathPatterns excludePathPatterns")
_VALIDATED = names("Valid Validated")
_CONSTRAINTS = names(
    "NotNull NotBlank NotEmpty Null Size Length Range Min Max DecimalMin DecimalMax Digits Pattern "
    "Email URL Positive PositiveOrZero Negative NegativeOrZero Past PastOrPresent Future "
    "FutureOrPresent AssertTrue AssertFalse Valid"
)


class SpringMappings(SpringFramework):
    def mapped(self, kind: Definition) -> Iterator[Action]:
        on_type = self.inherited(kind, MAPPINGS)
        prefixes = [text for found in on_type for text in self.texts(found, "path", "url")]
        for method in self.methods(kind):
            for mapping in self.inherited(method, MAPPINGS):
                verbs = _verbs(mapping) or tuple(v for found in on_type for v in _verbs(found))
                for path in self.texts(mapping, "path", "url") or [""]:
                    for prefix in prefixes or [""]:
                        yield Action(kind, method, mapping, verbs, _pattern(prefix, path))


class SpringControllers(SpringMappings, ControllerFramework):
    NAME = "Spring: controllers"
    WORDS = CONTROLLERS | frozenset(MAPPINGS)
    PREFIXING = names("addPathPrefix setPathPrefixes")
    SHARED = ADVICE | _FILTERS | _ADDS_FILTER | {"addInterceptor"}

    def actions(self, kind: Definition) -> Iterator[Action]:
        if kind.symbol.kind == "class" and self.inherited(kind, CONTROLLERS):
            yield from self.mapped(kind)

    def whole(self, action: Action) -> list[str]:
        return [self.behind_base(action.pattern, action.controller.file)]

    # The hooks of one handler

    def hooks(self, action: Action) -> Iterator[Attached]:
        bound = {name: is_validated for name, _, is_validated in self._bound(action.handler)}
        for method in self.methods(action.controller):
            for binder in self.annotations(method, {"InitBinder"}):
                meant = [name for name in self.texts(binder) or bound if name in bound]
                if any(bound[name] for name in meant):
                    yield from self._validators(method)
                if meant:
                    yield Attached.itself(method, "prepares the binding of its input")
        yield from self._model_attributes(action.controller)
        for field in self.constrained(action):
            for written in self.decorators(field):
                declared = written.definition
                for constraint in self.annotations(declared, {"Constraint"}) if declared else ():
                    for validator in constraint.argument(None, "validatedBy").items:
                        kind = self.class_of(validator)
                        yield from self.attach(written, kind, {"isValid"}, "validates its input")

    def _bound(self, handler: Definition) -> Iterator[tuple[str, Definition, bool]]:
        """Each object that is filled from the request: its name, type and whether it is checked."""
        for declaration in (handler, *self.evaluator.overrides.overridden(handler)):
            for _, declared, marks in self.annotated_parameters(declaration):
                if kind := self.held_type(declared):
                    given = [t for m in marks if m.name == "ModelAttribute" for t in self.texts(m)]
                    name = given[0] if given else kind.symbol.name[0].lower() + kind.symbol.name[1:]
                    yield name, kind, any(mark.name in _VALIDATED for mark in marks)

    def constrained(self, action: Action) -> list[Definition]:
        bound = self._bound(action.handler)
        kinds = dict.fromkeys(kind for _, kind, is_checked in bound if is_checked)
        return [
            field
            for kind in kinds
            for field in self.fields(kind)
            if any(map(self._is_constraint, self.decorators(field)))
        ]

    def _is_constraint(self, written: Code) -> bool:
        declared = written.definition
        if declared:
            return bool(self.annotation(declared, {"Constraint"}))
        return written.name in _CONSTRAINTS

    def _validators(self, binder: Definition) -> Iterator[Attached]:
        for call in self.calls(binder.file, {"setValidator", "addValidators"}):
            for given in call.arguments if call.holder == binder.key else ():
                yield from self.attach(call, given.kind, {"validate"}, "validates its input")

    def _model_attributes(self, kind: Definition) -> Iterator[Attached]:
        for method in self.methods(kind):
            if self.annotation(method, {"ModelAttribute"}) and not self.annotation(
                method, MAPPINGS
            ):
                yield Attached.itself(method, "fills the model before it runs")

    # The hooks of a whole program

    def attached_in(self, file: File) -> Iterator[Attached]:
        for kind in self.types(file):
            for advice in self.annotations(kind, ADVICE):
                only = self._advised(advice)
                yield from (hook._replace(only=only) for hook in self._model_attributes(kind))
            if self.inherits(kind, _FILTERS):
                yield from self._filter(kind)
        for call in self.calls(file, _ADDS_FILTER):
            why = "a filter of the security chain"
            matchers = [c for c in self.calls(file, _MATCHERS) if c.holder == call.holder]
            only = _scopes(matchers, *_MATCHERS) or (Scope(),)
            for hook in self.attach(call, call.argument(0).kind, _FILTERING, why):
                yield hook._replace(only=only)
        for links in self.chains(file, _REGISTERS):
            only = _scopes(links, "addPathPatterns") or (Scope(),)
            but = _scopes(links, "excludePathPatterns")
            for call in (link for link in links if link.name == "addInterceptor"):
                why = "an interceptor that runs for it"
                for hook in self.attach(call, call.argument(0).kind, _INTERCEPTING, why):
                    yield hook._replace(only=only, but=but)

    def _filter(self, kind: Definition) -> Iterator[Attached]:
        mapped = self.annotation(kind, {"WebFilter"})
        # A servlet's `/*` takes all that follows.
        only = tuple(Scope(urls.pattern(text)) for text in self.texts(mapped, "urlPatterns"))
        if mapped or self.annotation(kind, COMPONENTS):
            for method in self.methods_named(kind, _FILTERING):
                hook = Attached.itself(method, "a filter that runs before it")
                yield hook._replace(only=only) if only else hook

    def _advised(self, advice: Code) -> tuple[Scope, ...]:
        """Advice for some packages or annotations is left out."""
        if not advice.arguments and not advice.fields:
            return (Scope(),)
        kinds = map(self.class_of, advice.argument(None, "assignableTypes").items)
        return tuple(Scope(controller=kind.key) for kind in kinds if kind)


def _verbs(mapping: Code) -> tuple[str, ...]:
    given = (item.text or item.name for item in mapping.argument(None, "method").listed)
    return MAPPINGS[mapping.name] or tuple(verb for verb in given if verb in METHODS)


def _pattern(*parts: str) -> str:
    """One `*` takes one segment, and `**` the rest."""
    prefix, path = (re.sub(r"(?<![^/])\*(?![^/])", "{any}", part) for part in parts)
    return urls.pattern("/" + urls.joined(prefix, path).lstrip("/"))


def _scopes(links: list[Code], *called: str) -> tuple[Scope, ...]:
    given = strings(*(a for link in links if link.name in called for a in link.arguments))
    return tuple(Scope(_pattern("", text)) for text in given)
