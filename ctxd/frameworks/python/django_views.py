"""What the views of Django and Django REST framework run: policies, forms and serializers."""

from collections.abc import Iterable, Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.python.shared import PythonFramework
from ctxd.frameworks.statements import Edge
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

# What the library's views, forms and serializers call on their subclasses.
_CALLED_BACK = names(
    "dispatch initial get_queryset get_object get_context_data get_form_kwargs get_form form_valid "
    "form_invalid get_success_url get_serializer_class get_serializer_context get_permissions "
    "perform_create perform_update perform_destroy filter_queryset"
)
_CALLING_BACK = {
    "list": "get_queryset filter_queryset get_serializer_class get_serializer_context",
    "retrieve": "get_object get_queryset get_serializer_class get_serializer_context",
    "get_object": "get_queryset filter_queryset",
    "get_serializer": "get_serializer_class get_serializer_context",
}
_POLICIES = {
    "permission_classes": ("has_permission", "has_object_permission"),
    "authentication_classes": ("authenticate",),
    "throttle_classes": ("allow_request",),
    "filter_backends": ("filter_queryset",),
}
_METHODS = {"create": ("POST",), "update": ("PUT", "PATCH"), "destroy": ("DELETE",)}
_CHECKS = names("is_valid full_clean")
_VALIDATORS = ("clean", "validate")
_HANDLERS = names("get post put patch delete list create retrieve update partial_update destroy")


class DjangoViews(PythonFramework):
    """A class-based view runs the methods, policies, form and serializer that it is given."""

    NAME = "Django: views"
    MARKS = names("django rest_framework")
    WORDS = _CALLED_BACK | frozenset(_POLICIES) | _CHECKS | names("serializer_class form_class")

    def read(self, file: File) -> Iterator[Edge]:
        for view in (d for d in file.inside(file.top) if d.is_type and d.detail.bases):
            if any(base.name.endswith(("View", "ViewSet")) for base in self.bases(view)):
                handlers = [d for d in self.evaluator.members.all_own(view) if self._handles(d)]
                for source in (view, *handlers):
                    yield from self._hooks(view, source)
        for function, given in self.decorated(file, _POLICIES):
            yield from self._policies(function, given.name, given.argument(0), given.line)
        for call in self.calls(file, _CHECKS):
            if kind := call.receiver.kind:
                for validator in self._validators(kind):
                    why = "validates its input"
                    yield Edge(file.path, call.line, "hook", call.holder, validator.key, why)
        for call in self.calls(file, {"save"}):
            kind = call.receiver.kind
            if kind and any(base.name.endswith("Serializer") for base in self.bases(kind)):
                for saver in self._savers(kind):
                    yield Edge(file.path, call.line, "hook", call.holder, saver.key, "saves by it")

    def _handles(self, method: Definition) -> bool:
        return method.symbol.name in _HANDLERS or any(
            d.name == "action" for d in self.decorators(method)
        )

    def _hooks(self, view: Definition, source: Definition) -> Iterator[Edge]:
        called = _CALLED_BACK if source is view else self._called_back(source)
        for name in sorted(called):
            if method := self.find(view, name):
                yield _hook(method.path, method.symbol.line, source, method, "the view calls it")
        for name, value, line in self._options(view, source, _POLICIES):
            yield from self._policies(source, name, value, line)
        for name, value, line in self._options(view, source, ("serializer_class", "form_class")):
            if kind := value.kind:
                for target in [kind, *self._validators(kind)]:
                    yield _hook(value.path, line, source, target, f"its `{name}`")
                for saver in self._savers(kind) if source is view else ():
                    yield _hook(value.path, line, source, saver, f"its `{name}` saves")

    def _options(
        self, view: Definition, source: Definition, wanted: Iterable[str]
    ) -> Iterator[tuple[str, Code, int]]:
        """Each with its value and its line. An action's own take the place of its view's."""
        actions = [d for d in self.decorators(source) if d.name == "action"]
        for name in wanted:
            if actions and name in actions[0].fields:
                yield name, actions[0].field(name), actions[0].line
            elif field := self.find(view, name):
                yield name, self.code(field), field.symbol.line

    def _policies(self, source: Definition, name: str, listed: Code, line: int) -> Iterator[Edge]:
        for policy in filter(None, (item.kind for item in listed.items)):
            for method in filter(None, (self.find(policy, m) for m in _POLICIES[name])):
                yield _hook(listed.path, line, source, method, f"one of its `{name}`")

    def _called_back(self, handler: Definition) -> set[str]:
        """What runs around a handler, and for the library's methods that it calls."""
        calls = (c for c in self.calls(handler.file, _CALLING_BACK) if c.holder == handler.key)
        own = (call.name for call in calls if call.receiver and not call.definitions)
        return {"dispatch", "initial"}.union(*(_CALLING_BACK[name].split() for name in own))

    def _savers(self, kind: Definition) -> list[Definition]:
        return [found for name in ("create", "update") if (found := self.find(kind, name))]

    def _validators(self, kind: Definition) -> list[Definition]:
        members = (
            d for holder in self.lineage(kind) for d in self.evaluator.members.all_own(holder)
        )
        return [
            d for d in members if d.is_callable and d.symbol.name.partition("_")[0] in _VALIDATORS
        ]


def _hook(path: str, line: int, source: Definition, target: Definition, why: str) -> Edge:
    methods = _METHODS.get(target.symbol.name.removeprefix("perform_"), ())
    return Edge(path, line, "hook", source.key, target.key, why, methods=methods)
