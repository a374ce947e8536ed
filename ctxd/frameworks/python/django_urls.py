"""Django's URL configuration, with the routers of Django REST framework, and its middleware."""

from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.clients import METHODS, asked
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.python.django_admin import ADMIN_SITE
from ctxd.frameworks.python.shared import PythonFramework
from ctxd.frameworks.statements import ROOT, AnyStatement, Hook, Mount, Request, Route, Router
from ctxd.languages.facts import HOLE, Builtin
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.files import File

_PATHS = names("path re_path url")
_MIDDLEWARE_METHODS = ("__call__", "process_request", "process_view", "process_response")
_ALLOWING = {"require_GET": ("GET",), "require_POST": ("POST",), "require_safe": ("GET", "HEAD")}
# A view set's actions: their method, and whether they are about one object.
_ACTIONS = {
    "list": ("GET", False),
    "create": ("POST", False),
    "retrieve": ("GET", True),
    "update": ("PUT", True),
    "partial_update": ("PATCH", True),
    "destroy": ("DELETE", True),
}


class DjangoUrls(PythonFramework):
    NAME = "Django: URLs"
    PACKAGES = names("django")
    SERVES = True
    MARKS = names("urlpatterns ROOT_URLCONF")
    WORDS = names("urlpatterns re_path DefaultRouter SimpleRouter ROOT_URLCONF MIDDLEWARE")

    def read(self, file: File) -> Iterator[AnyStatement]:
        yield from self._settings(file)
        calls = [c for c in self.calls(file, _PATHS) if c.origin.startswith("django.")]
        # A route belongs to the list that is included, and else to its module.
        routers: dict[str, Router] = {}
        placed: set[Router] = set()  # the routers of view sets that are included
        for call in calls:
            included = self._included(call)
            placed.add(included.receiver.identity)
            for item in included.items:
                if item.name in _PATHS:
                    routers[item.identity] = included.identity
                elif item.name == "urls" and included.name != "urls" and item.receiver.identity:
                    placed.add(item.receiver.identity)  # as in `include([..., *router.urls])`
                    yield Mount(file.path, item.line, included.identity, item.receiver.identity)
        for call in calls:
            yield from self._path(call, routers.get(call.identity, file.top.key))
        for call in self.calls(file, {"register"}):
            router = call.receiver
            if self._is_router(router):
                yield from self._view_set(call)
                if file.named("urlpatterns") and router.identity not in placed:
                    yield Mount(file.path, router.source.line, file.top.key, router.identity)

    def _is_router(self, code: Code) -> bool:
        bases = self.bases(kind) if (kind := code.kind) else []
        return any(made.name.endswith("Router") for made in [code.source, *bases])

    def _settings(self, file: File) -> Iterator[AnyStatement]:
        for setting in file.top.children("ROOT_URLCONF"):
            if module := self.module(self.code(setting).text, file):
                yield Mount(file.path, setting.symbol.line, ROOT, module.key)
        for setting in file.top.children("MIDDLEWARE"):
            for item in self.code(setting).items:
                if found := self.imported(item.text, file):
                    methods = (self.find(found, name) for name in _MIDDLEWARE_METHODS)
                    for hook in [*filter(None, methods if found.is_type else ())] or [found]:
                        yield Hook(
                            file.path, item.line, ROOT, hook.key, "middleware that runs for it"
                        )

    def _included(self, call: Code) -> Code:
        """What a path mounts, without the name of its application."""
        view = call.argument(1, "view")
        if view.source.name == "include":
            return _patterns_and_name(view.source)[0]
        return view if view.name == "urls" else view.at(0)

    def _path(self, call: Code, router: Router) -> Iterator[AnyStatement]:
        written = call.argument(0, "route").texts[:1] or [HOLE]
        pattern = (urls.pattern if call.name == "path" else urls.pattern_of_regex)(written[0])
        if included := self._included(call):
            # A list that includes itself behind a setting only gives the site an optional base.
            is_base = included.origin == "urlpatterns" and HOLE in written[0]
            yield from self._mount(call, router, included, "" if is_base else pattern)
            return
        name = call.argument(3, "name").text
        for methods, handler in self._handlers(call.argument(1, "view")):
            yield Route(call.path, call.line, router, methods, pattern, handler, name)

    def _mount(self, call: Code, router: Router, included: Code, prefix: str) -> Iterator[Mount]:
        file = call.table.file
        module = self.module(included.text, file) if included.text else included.kind
        include = call.argument(1, "view").source
        namespace = include.argument(1, "namespace").text or _patterns_and_name(include)[1]
        child = included.receiver.identity if included.name == "urls" else included.identity
        if included.origin.endswith("admin.site.urls"):
            child = ADMIN_SITE
        elif module and module.symbol.kind == "namespace":
            child = module.key
            application = module.children("app_name")
            namespace = namespace or (self.code(application[0]).text if application else "")
        elif (listed := included.definition) and listed.file is not file:
            child = listed.file.top.key if listed.symbol.name == "urlpatterns" else child
        if child:
            yield Mount(call.path, call.line, router, child, prefix, namespace and f"{namespace}:")

    def _handlers(self, view: Code) -> Iterator[tuple[tuple[str, ...], Key]]:
        source = view.source
        if source.name == "as_view" and (kind := source.receiver.kind):
            actions = source.argument(0, "actions").fields
            named = {m: actions[m.lower()].text for m in METHODS if m.lower() in actions}
            found = {m: self.find(kind, named.get(m, m.lower())) for m in named or METHODS}
            yield from (((method,), handler.key) for method, handler in found.items() if handler)
            if not any(found.values()):
                yield (), kind.key
        elif source.call and (made := source.definition) and made.is_type:  # such as a feed
            yield (), (self.find(made, "__call__") or made).key
        elif source.call:  # a decorator that is applied in place
            yield from self._handlers(source.argument(0)) if source.argument(0) else ()
        elif function := source.definition:
            yield self._allowed(function), function.key
        else:
            yield (), source.function

    def _allowed(self, view: Definition) -> tuple[str, ...]:
        for decorator in self.decorators(view):
            if decorator.name in ("require_http_methods", "api_view"):
                return tuple(item.text.upper() for item in decorator.argument(0).items)
            if decorator.name in _ALLOWING:
                return _ALLOWING[decorator.name]
        return ()

    def _view_set(self, call: Code) -> Iterator[Route]:
        kind, prefix = call.argument(1, "viewset").kind, call.argument(0, "prefix").text
        if kind is None:
            return
        base = call.argument(2, "basename").text or self._model_name(kind)

        def route(
            methods: tuple[str, ...], is_detail: bool, end: str, name: str, key: Key
        ) -> Route:
            steps = [urls.pattern_of_regex(prefix), "{pk}" * is_detail, end]
            pattern = "".join(f"{step}/" for step in steps if step)
            return Route(
                call.path,
                call.line,
                call.receiver.identity,
                methods,
                pattern,
                key,
                f"{base}-{name}",
            )

        for action, (method, is_detail) in _ACTIONS.items():
            if handler := self.find(kind, action) or (
                self.inherits(kind, _providers(action)) and kind
            ):
                yield route(
                    (method,), is_detail, "", "detail" if is_detail else "list", handler.key
                )
        for holder in self.lineage(kind):
            for function, action_call in self.decorated(holder.file, {"action"}):
                if function.parent is holder:
                    given = action_call.argument(0, "methods").items
                    methods = tuple(item.text.upper() for item in given) or ("GET",)
                    end = action_call.argument(None, "url_path").text or function.symbol.name
                    name = action_call.argument(None, "url_name").text or function.symbol.name
                    is_detail = action_call.argument(1, "detail").is_true
                    end = urls.pattern_of_regex(end)
                    yield route(methods, is_detail, end, name.replace("_", "-"), function.key)

    def _model_name(self, view_set: Definition) -> str:
        queryset = self.find(view_set, "queryset")
        code = self.code(queryset) if queryset else None
        while code and code.receiver:
            code = code.receiver
        return code.name.lower() if code else ""


class DjangoTestClient(PythonFramework):
    """`assertRedirects` fetches the page that a response leads to."""

    NAME = "Django: tests"
    MARKS = WORDS = names("assertRedirects")

    def read(self, file: File) -> Iterator[Request]:
        for call in self.calls(file, self.WORDS):
            if call.argument(5, "fetch_redirect_response").text != "false":
                yield from asked(call, "GET", call.argument(1, "expected_url"))


def _patterns_and_name(include: Code) -> tuple[Code, str]:
    """`include` takes patterns, or a pair of them and the name of their application."""
    given = include.argument(0, "arg")
    match given.expression:
        case Builtin(name="tuple", arguments=[patterns, name]):
            return given.at(patterns), given.at(name).text
    return given, ""


def _providers(action: str) -> list[str]:
    """The library's classes that have an action."""
    read_only = ["ReadOnlyModelViewSet"] if _ACTIONS[action][0] == "GET" else []
    return ["ModelViewSet", f"{action.rpartition('_')[2].title()}ModelMixin", *read_only]
