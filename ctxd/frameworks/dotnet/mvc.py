"""The controllers of ASP.NET Core, with attribute and conventional routes, and their filters."""

import re
from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.annotated import strings
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.controllers import ControllerFramework
from ctxd.frameworks.dotnet.shared import PipelineFramework
from ctxd.frameworks.framework import names
from ctxd.frameworks.wiring import Action, Attached
from ctxd.languages.facts import HOLE
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

_VERBS = {f"Http{method.title()}": method for method in METHODS}
_ROUTING = frozenset(_VERBS) | {"Route"}
_BASES = names("Controller ControllerBase")
_CONVENTIONS = names("MapControllerRoute MapAreaControllerRoute MapDefaultControllerRoute MapRoute")
_DEFAULT_ROUTE = "{controller=Home}/{action=Index}/{id?}"
_FILTERING = frozenset(
    f"On{stage}{moment}"
    for stage in ("Action", "Resource", "Result")
    for moment in ("Executing", "Executed", "ExecutionAsync")
) | names("OnAuthorization OnAuthorizationAsync OnException OnExceptionAsync")
_TRANSFORMING = names("RouteTokenTransformerConvention")
_MAKES_SLUGS = re.compile(r"(?i)slug|kebab|hyphen|dash")
_A_FILTER = "a filter that runs for it"
_PARAMETER = re.compile(r"\{(\w+)(?::[^{}=?]*)?(?:=([^{}]*))?(\?)?\}")


class Controllers(PipelineFramework, ControllerFramework):
    NAME = "ASP.NET Core: controllers"
    MARKS = _BASES | {"ApiController", "AddControllers"}
    WORDS = _BASES | _ROUTING | {"ApiController", "IActionResult", "ActionResult"}
    PREFIXING = names("AttributeRouteModel")
    SHARED = PipelineFramework.SHARED | {"Filters"}

    def actions(self, kind: Definition) -> Iterator[Action]:
        is_controller = kind.symbol.name.endswith("Controller") or self.inherits(kind, _BASES)
        methods = self.methods(kind) if kind.symbol.kind == "class" else []
        if not is_controller:  # an endpoint's base, from a library, may be a controller
            methods = [d for d in methods if kind.detail.bases and self.annotation(d, _VERBS)]
        if not methods or kind.detail.is_abstract or self.annotation(kind, {"NonController"}):
            return
        prefixes = [_template(route) for route in self.inherited(kind, {"Route"})]
        for method in filter(self._is_action, methods):
            for site, verbs, template in self._routes(kind, method, prefixes):
                yield Action(kind, method, site, verbs, urls.pattern(f"/{template.strip('/')}"))

    def _is_action(self, method: Definition) -> bool:
        detail = method.detail
        return (
            detail.is_public
            and not (detail.is_static or detail.is_property or detail.is_signature)
            and method.symbol.name not in _FILTERING | {"Dispose"}
            and not self.annotation(method, {"NonAction"})
        )

    def _routes(
        self, kind: Definition, method: Definition, prefixes: list[str]
    ) -> Iterator[tuple[Code, tuple[str, ...], str]]:
        """A verb without a template holds for the method's `Route`s or, if none, by itself."""
        written, tokens = self.inherited(method, _ROUTING), self._tokens(kind, method)
        bare = [mark for mark in written if mark.name in _VERBS and not _has_template(mark)]
        verbs = tuple(_VERBS[mark.name] for mark in bare)
        routes = [
            (mark, (_VERBS[mark.name],) if mark.name in _VERBS else verbs, _template(mark))
            for mark in written
            if _has_template(mark)
        ]
        site = bare[0] if bare else self.nothing(method)
        if not routes and not prefixes:
            yield from ((site, verbs, path) for path in self._conventional(method, tokens, kind))
            return
        if not routes or (bare and all(mark.name != "Route" for mark in written)):
            routes.append((site, verbs, ""))
        spelled = self._transformed(tokens, kind.file)
        for mark, methods, template in routes:
            for prefix in [""] if template.startswith(("/", "~/")) else prefixes or [""]:
                path = urls.joined(prefix, template).lstrip("~")
                path = re.sub(r"\[(\w+)\]", lambda token: spelled.get(token[1].lower(), HOLE), path)
                yield mark, methods, path

    def _tokens(self, kind: Definition, method: Definition) -> dict[str, str]:
        renamed = self.annotation(method, {"ActionName"}).argument(0).text
        return {
            "controller": kind.symbol.name.removesuffix("Controller"),
            "action": renamed or method.symbol.name.removesuffix("Async"),
            "area": "".join(area.argument(0).text for area in self.inherited(kind, {"Area"})),
        }

    def _transformed(self, tokens: dict[str, str], near: File) -> dict[str, str]:
        """A program may rewrite them. By custom that is to make slugs; anything else is unknown."""
        for file in self.in_program(near, _TRANSFORMING):
            for call in self.calls(file, _TRANSFORMING):
                is_slug = _MAKES_SLUGS.search(call.argument(0).name)
                return {name: _slug(text) for name, text in tokens.items()} if is_slug else {}
        return tokens

    def _conventional(
        self, method: Definition, tokens: dict[str, str], kind: Definition
    ) -> Iterator[str]:
        for file in self.in_program(kind.file, _CONVENTIONS):
            for call in self.calls(file, _CONVENTIONS):
                is_for_area = call.name == "MapAreaControllerRoute"
                given = call.argument(1 + is_for_area, "pattern", "template").text
                template = _DEFAULT_ROUTE if call.name == "MapDefaultControllerRoute" else given
                fixed = {"area": call.argument(1, "areaName").text if is_for_area else ""} | {
                    name.lower(): value.text
                    for name, value in call.argument(2 + is_for_area, "defaults").fields.items()
                }
                in_template = {found[1].lower() for found in _PARAMETER.finditer(template)}
                unfilled = (name for name in tokens if name not in in_template)
                fits = all(fixed.get(name, "").lower() == tokens[name].lower() for name in unfilled)
                if fits and (tokens["area"] or "area" not in in_template):
                    yield from _filled(template, tokens, set(self.parameters(method)))

    def hooks(self, action: Action) -> Iterator[Attached]:
        for holder in (*self.lineage(action.controller), action.handler):
            for mark in self.decorators(holder):
                is_named = mark.name in ("ServiceFilter", "TypeFilter")
                kind = self.class_given(mark) if is_named else self._attribute(mark)
                yield from self.attach(mark, kind, _FILTERING, _A_FILTER)
        for method in self.methods_named(action.controller, _FILTERING):
            yield Attached.itself(method, "its controller runs it for each action")
        for validator in (d for kind in self.inputs(action.handler) for d in self.validators(kind)):
            yield Attached.itself(validator, "has the rules for its input")

    def _attribute(self, mark: Code) -> Definition | None:
        """The project's class of an attribute, which may be written without its ending."""
        found = self.types_named(f"{mark.name}Attribute", mark.table.file)
        return found[0] if len(found) == 1 else mark.kind

    def constrained(self, action: Action) -> list[Definition]:
        return self.constrained_fields(action.handler)

    def attached_in(self, file: File) -> Iterator[Attached]:
        yield from super().attached_in(file)
        for call in self.calls(file, {"Add", "AddService"}):
            if call.receiver.name == "Filters":
                yield from self.attach(call, self.class_given(call), _FILTERING, _A_FILTER)


def _has_template(mark: Code) -> bool:
    return bool(mark.argument(0, "template"))


def _template(mark: Code) -> str:
    return next(iter(strings(mark.argument(0, "template"))), "")


def _filled(template: str, tokens: dict[str, str], parameters: set[str]) -> Iterator[str]:
    """The paths of one action. Segments at the end that have their defaults may be left out."""
    segments: list[tuple[str, bool]] = []  # each with whether it may be left out
    for segment in template.split("/"):
        found = _PARAMETER.fullmatch(segment)
        name = found[1].lower() if found else ""
        if found and name in tokens:
            segments.append((tokens[name], (found[2] or "").lower() == tokens[name].lower()))
        elif not found or not found[3] or found[1] in parameters:
            segments.append((segment, bool(found and found[3])))
    yield "/".join(text for text, _ in segments)
    while segments and segments.pop()[1]:
        yield "/".join(text for text, _ in segments)


def _slug(text: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", text).lower()
