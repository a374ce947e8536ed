"""Laravel's routes. Each group is a router, and so is each file of routes."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxd.frameworks import urls
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.inflection import singular
from ctxd.frameworks.php.laravel_middleware import RUNS_FOR_IT, UsesMiddleware
from ctxd.frameworks.php.shared import LARAVEL, chain, entries, given
from ctxd.frameworks.statements import ROOT, AnyStatement, Edge, Hook, Mount, Route, Router
from ctxd.languages import facts
from ctxd.languages.facts import HOLE
from ctxd.resolve import Key
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import nearest_first

_VERBS = names("get post put patch delete options any match")
# For each action of a resource: its methods, whether it is on one item, and the word after that.
_ACTIONS = {
    "index": (("GET",), False, ""),
    "create": (("GET",), False, "create"),
    "store": (("POST",), False, ""),
    "show": (("GET",), True, ""),
    "edit": (("GET",), True, "edit"),
    "update": (("PUT", "PATCH"), True, ""),
    "destroy": (("DELETE",), True, ""),
}
_RESOURCES = names("resource apiResource resources apiResources")


class Group(NamedTuple):
    steps: list[Code]  # its chain of calls
    call: Code
    inside: range  # the expressions of its closure

    @property
    def router(self) -> Router:
        return f"{self.call.table.host.key}#{self.call.ref}"

    def option(self, *called: str) -> list[Code]:
        """As a call of the chain, or in the array that `group` is given first."""
        written = self.call.argument(0).fields
        listed = [item for name in called if name in written for item in written[name].items]
        return listed + given(self.steps, *called)


class LaravelRoutes(UsesMiddleware):
    NAME = "Laravel: routes"
    PACKAGES = names("Illuminate")
    SERVES = True
    MARKS = LARAVEL | {"Route"}
    WORDS = names("Route Router withRouting loadRoutesFrom")

    def read(self, file: File) -> Iterator[AnyStatement]:
        groups = [
            Group(steps, call, range(call.ref, call.arguments[-1].ref))
            for call in self.calls(file, {"group"})
            if call.arguments and _is_on_router(steps := chain(call))
        ]
        called = _VERBS | _RESOURCES | {"require", "loadRoutesFrom", "withRouting"}
        for group in groups:
            yield from self._group(group, _router(file, _around(groups, group.call)))
        for call in self.calls(file, called):
            around = _around(groups, call)
            if call.name == "withRouting":
                yield from self._bootstrapped(call)
            elif call.name in ("require", "loadRoutesFrom"):
                yield from self._mounted(call.argument(0), _router(file, around), "")
            elif _is_on_router(steps := chain(call)):
                stated = self._verb if call.name in _VERBS else self._resources
                for route in stated(call, steps, around):
                    yield from self._with_middleware(route, steps)

    def _group(self, group: Group, outer: Router) -> Iterator[AnyStatement]:
        place, last = (group.call.path, group.call.line), group.call.arguments[-1]
        prefix, name = (
            "".join(c.text or HOLE for c in group.option(*o)) for o in (["prefix"], ["as", "name"])
        )
        yield Mount(*place, outer, group.router, urls.pattern(prefix), name)
        for written in group.option("middleware"):
            for handler in self.middleware(written):
                yield Hook(written.path, written.line, group.router, handler, RUNS_FOR_IT)
        if type(last.expression) is not facts.Function:
            yield from self._mounted(last, group.router, "")

    def _bootstrapped(self, call: Code) -> Iterator[AnyStatement]:
        """`withRouting(web: ..., api: ...)` gives each file the middleware group of its name."""
        for group, prefix in (("web", ""), ("api", call.argument(None, "apiPrefix").text or "api")):
            router = f"laravel {call.path} {group}"
            yield Mount(call.path, call.line, ROOT, router)
            for written in call.argument(None, group).items:
                yield from self._mounted(written, router, prefix)
            for handler in self.named_middleware(group):
                yield Hook(call.path, call.line, router, handler, RUNS_FOR_IT)

    def _mounted(self, written: Code, router: Router, prefix: str) -> Iterator[Mount]:
        """The file that `base_path("routes/web.php")` or `__DIR__ . "/web.php"` names."""
        source = written.source
        text = (source.argument(0) if source.call else source).text
        ending = "/".join(
            p for p in text.rpartition(HOLE)[2].split("/") if p not in ("", ".", "..")
        )
        named = self.evaluator.files.sources.named(ending.rpartition("/")[2])
        fitting = [path for path in named if f"/{path}".endswith(f"/{ending}")]
        for path in nearest_first(fitting, written.path)[:1]:
            yield Mount(written.path, written.line, router, f"laravel {path}", prefix)

    def _verb(self, call: Code, steps: list[Code], around: list[Group]) -> Iterator[Route]:
        is_match = call.name == "match"
        path, action = call.argument(is_match + 0, "uri"), call.argument(is_match + 1, "action")
        verbs = [verb.text for verb in call.argument(0).items] if is_match else [call.name]
        methods = tuple(verb.upper() for verb in verbs if verb != "any")
        name = "".join(code.text for code in [*given(steps, "name"), action.field("as")])
        prefix = "/".join(code.text for code in given(steps, "prefix"))
        for text, given_action in _turns(path, action):
            handler = self._action(given_action.field("uses") or given_action, around)
            segments = urls.joined(prefix, text).strip("/").split("/")
            optional = sum(segment[:1] + segment[-2:] == "{?}" for segment in segments)
            for count in range(len(segments) - optional, len(segments) + 1):
                pattern = urls.pattern("/".join(segments[:count]))
                yield Route(
                    call.path,
                    call.line,
                    _router(call.table.file, around),
                    methods,
                    pattern,
                    handler,
                    name,
                )

    def _action(self, action: Code, around: list[Group]) -> Key:
        controllers = [code for group in around for code in group.option("controller")]
        if controllers and action.text.isidentifier():
            return self.handler(controllers[-1], action.text)
        return self.handler(action, "__invoke", namespace=_namespace(around))

    def _resources(self, call: Code, steps: list[Code], around: list[Group]) -> Iterator[Route]:
        first, options = call.argument(0), call.argument(2)
        only, excepted = (
            [c.text for c in given(steps, w) + options.field(w).items] for w in ("only", "except")
        )
        if call.name.startswith("api"):
            excepted += ["create", "edit"]
        is_shallow = any(step.name == "shallow" for step in steps)
        for written, controller in (first.fields or {first.text: call.argument(1)}).items():
            prefix, _, name = written.rpartition("/")
            *parents, own = name.split(".")
            nested = "".join(f"{parent}/{_parameter(parent)}/" for parent in parents)
            for action, (methods, is_item, word) in _ACTIONS.items():
                handler = self.handler(controller, action, namespace=_namespace(around))
                if handler and action in (only or [action]) and action not in excepted:
                    is_alone = is_item and is_shallow
                    path = [prefix, nested * (not is_alone) + own, _parameter(own) * is_item, word]
                    pattern, named = (
                        "/".join(filter(None, path)),
                        f"{own if is_alone else name}.{action}",
                    )
                    yield Route(
                        call.path,
                        call.line,
                        _router(call.table.file, around),
                        methods,
                        urls.pattern(pattern),
                        handler,
                        named,
                    )

    def _with_middleware(self, route: Route, steps: list[Code]) -> Iterator[AnyStatement]:
        yield route
        for written in given(steps, "middleware"):
            for handler in self.middleware(written):
                yield Edge(route.path, route.line, "hook", route.handler, handler, RUNS_FOR_IT)


def _turns(path: Code, action: Code) -> list[tuple[str, Code]]:
    """In `foreach ($table as $path => $action)`, one for each entry of the table."""
    each, text = action.expression, path.expression
    holes = map(path.at, text.holes or ()) if type(text) is facts.Literal else [path]
    is_by_key = [type(hole.expression) for hole in holes] == [facts.Builtin]
    if type(each) is not facts.Element or not is_by_key:
        return [(written, action) for written in path.texts]
    rows = entries(action.at(each.of))
    return [((path.text or HOLE).replace(HOLE, key.text), value) for key, value in rows if key.text]


def _is_on_router(steps: list[Code]) -> bool:
    start = steps[0].receiver
    label = start.table.host.detail.labels.get(start.ref)
    return start.name in ("Route", "Router") or label == "$router"


def _around(groups: list[Group], call: Code) -> list[Group]:
    """Outermost first."""
    return [g for g in groups if g.call.table is call.table and call.ref in g.inside[1:]]


def _router(file: File, around: list[Group]) -> Router:
    """A file of routes is mounted from elsewhere. A provider's or a bootstrap's are whole."""
    if around:
        return around[-1].router
    return (
        f"laravel {file.path}" if "routes" in file.path.lower() and not file.owners - {""} else ROOT
    )


def _namespace(around: list[Group]) -> str:
    return "\\".join(code.text for group in around for code in group.option("namespace"))


def _parameter(resource: str) -> str:
    return f"{{{singular(resource.replace('-', '_'))}}}"
