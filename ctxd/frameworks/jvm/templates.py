"""The views that Spring's controllers name, and the model that they fill."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.views import Render, Views
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

_ADDING = names("addAttribute addObject put")
_MODELS = names("Model ModelMap ModelAndView Map MutableMap")


class SpringViews(Views):
    NAME = "Spring: views"
    WORDS = names("Controller ControllerAdvice")
    LANGUAGES = names("thymeleaf")
    FOLDERS = names("templates views jsp WEB-INF")
    SUFFIXES = (".html", ".ftlh", ".ftl", ".mustache", ".jsp", "")

    def renders(self, file: File) -> Iterator[Render]:
        added = self.calls(file, _ADDING)
        named = self.calls(file, {"ModelAndView", "setViewName"})
        for controller, _ in self.decorated(file, self.WORDS):
            methods = [d for d in self.evaluator.members.all_own(controller) if d.is_callable]
            shared = self._attributes(methods)
            for method in filter(self._may_render, methods):
                views = [call.argument(0) for call in named if call.table.host is method]
                views = views or self._returned(method)
                if texts := [text.partition("::")[0].strip() for v in views for text in v.texts]:
                    variables = shared | self._model(method, methods, added)
                    yield Render(method.key, method.symbol.line, texts, variables)

    def _may_render(self, method: Definition) -> bool:
        marks = {decorator.name for decorator in self.decorators(method)}
        takes_model = any(code.name in _MODELS for code in self.parameters(method).values())
        is_handler = any(mark.endswith(("Mapping", "ExceptionHandler")) for mark in marks)
        return (is_handler or takes_model) and "ResponseBody" not in marks

    def _returned(self, method: Definition) -> list[Code]:
        own = self.returned(method)
        called = (code.definition for code in own if code.call)
        return own + [code for helper in called if helper for code in self.returned(helper)]

    def _attributes(self, methods: list[Definition]) -> dict[str, Code]:
        """What the methods marked `@ModelAttribute` give to every view."""
        return {
            mark.argument(0, "value", "name").text or _by_type(result): result
            for method in methods
            for mark in self.decorators(method)
            if mark.name == "ModelAttribute" and method.function
            if (result := self.code(method, method.function.returns))
        }

    def _model(
        self, method: Definition, methods: list[Definition], added: list[Code]
    ) -> dict[str, Code]:
        """Its parameters, and what it adds to the model, itself or through a helper."""
        helpers = self.calls(method.file, {d.symbol.name for d in methods})
        filling = {method, *(call.definition for call in helpers if call.table.host is method)}
        found = {_by_type(code): code for code in self.parameters(method).values() if code.kind}
        for call in added:
            if call.table.host in filling and (call.name != "put" or call.receiver.name in _MODELS):
                value = call.arguments[-1] if call.arguments else call.at(0)
                found[call.argument(0).text or _by_type(value)] = value
        return {name: value for name, value in found.items() if name}


def _by_type(value: Code) -> str:
    name = kind.symbol.name if (kind := value.kind) else ""
    return name[:1].lower() + name[1:]
