"""Rails's routes, as `routes.draw` builds them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ctxd.frameworks import urls
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.inflection import plural, singular
from ctxd.frameworks.ruby.shared import RAILS, RubyFramework, block_of, option, symbols
from ctxd.frameworks.statements import ROOT, Mount, Route, Router
from ctxd.languages import facts
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import join

DEEPEST = 24  # blocks, concerns and files inside one another

_VERBS = names("get post put patch delete options match root")
# For each action of a resource: its methods, what it is on, and the word after that.
_ACTIONS = {
    "index": (("GET",), "collection", ""),
    "create": (("POST",), "collection", ""),
    "new": (("GET",), "collection", "new"),
    "edit": (("GET",), "member", "edit"),
    "show": (("GET",), "member", ""),
    "update": (("PATCH", "PUT"), "member", ""),
    "destroy": (("DELETE",), "member", ""),
}
_OPTIONAL = re.compile(r"\([^()]*\)")


class Place(NamedTuple):
    path: str
    prefix: str  # the names of its routes are made from this
    word: str = ""  # and then from the resource's own name

    @property
    def name(self) -> str:
        return _name(self.prefix, self.word)


class Scope(NamedTuple):
    router: Router
    place: Place = Place("", "")
    outside: Place = Place("", "")  # without the resources around, for shallow routes
    module: str = ""
    controller: str = ""
    places: dict[str, Place] | None = None  # of the resource around: "member" and "collection"
    on: str = ""  # which of them it is in
    is_singular: bool = False  # so a route that says neither is on its member
    is_shallow: bool = False
    depth: int = 0


class RailsRoutes(RubyFramework):
    NAME = "Rails: routes"
    MARKS = RAILS | {"Engine"}
    WORDS = names("routes")

    def read(self, file: File) -> list[Route | Mount]:
        found: list[Route | Mount] = []
        for draw in self.calls(file, {"draw", "append", "prepend"}):
            if draw.receiver.name == "routes":
                engine = draw.receiver.receiver
                is_engine = engine.name == "Engine"
                scope = Scope(f"rails {engine.origin.lstrip('.')}" if is_engine else ROOT)
                module = engine.receiver.origin.replace(".", "/") if is_engine else ""
                found += _Mapper(self).block(draw, scope._replace(module=module))
        # The name of a path serves for all its methods.
        routes = [route for route in found if isinstance(route, Route)]
        named = {(r.router, r.pattern): r.name for r in reversed(routes) if r.name}
        return [
            replace(s, name=named.get((s.router, s.pattern), ""))
            if isinstance(s, Route) and not s.name
            else s
            for s in found
        ]


class _Mapper:
    def __init__(self, framework: RubyFramework) -> None:
        self._framework = framework
        self._concerns: dict[str, Code] = {}

    def block(self, call: Code, scope: Scope) -> Iterator[Route | Mount]:
        if block := block_of(call):
            yield from self._between(call, call.ref, block.ref, scope)

    def _between(self, near: Code, ref: int, end: int, scope: Scope) -> Iterator[Route | Mount]:
        """A block's expressions lie between its call and its own. Other blocks are entered."""
        table, scope = near.table, scope._replace(depth=scope.depth + 1)
        while (ref := ref + 1) < end and scope.depth < DEEPEST:
            if type(table.expressions[ref]) is facts.Name and table.call_of(ref):
                call = near.at(ref + 1)
                if (stated := self._statement(call, scope)) is not None:
                    yield from stated
                    ref = (block_of(call) or call).ref

    def _statement(self, call: Code, scope: Scope) -> Iterator[Route | Mount] | None:
        first = call.argument(0).text
        match call.name:
            case name if name in _VERBS:
                return self._verb(call, scope)
            case "resources" | "resource":
                return (
                    s for name in symbols(call.arguments) for s in self._resource(call, name, scope)
                )
            case "member" | "collection":
                return self.block(call, _on(scope, call.name))
            case "namespace":
                return self.block(call, _nested(call, scope, first, first))
            case "scope":
                return self.block(call, _nested(call, scope, first, ""))
            case "controller":
                return self.block(call, scope._replace(controller=first))
            case "shallow":
                return self.block(call, scope._replace(is_shallow=True))
            case "concern":
                self._concerns[first] = call
                return iter(())
            case "concerns":
                return self._concerned(symbols(call.arguments), scope)
            case "draw":
                return self._drawn(call, first, scope)
            case "mount":
                return self._mounted(call, scope)
        return None

    def _concerned(self, wanted: list[str], scope: Scope) -> Iterator[Route | Mount]:
        for concern in filter(None, map(self._concerns.get, wanted)):
            yield from self.block(concern, scope)

    def _drawn(self, call: Code, name: str, scope: Scope) -> Iterator[Route | Mount]:
        config = call.path.partition("routes")[0]
        if file := call.evaluator.files.first([join(config, "routes", f"{name}.rb")]):
            top = self._framework.code(file.top, facts.UNKNOWN)
            yield from self._between(top, 0, len(top.table.expressions), scope)

    def _mounted(self, call: Code, scope: Scope) -> Iterator[Mount]:
        engine, at = call.argument(0), call.argument(None, "at").text
        if type(entry := engine.expression) is facts.Builtin and entry.name == "dict":
            engine, path = (engine.at(side).sources[0] for side in entry.arguments)
            at = path.text
        if engine.name == "Engine":
            prefix = urls.pattern(urls.joined(scope.place.path, at))
            yield Mount(
                call.path, call.line, scope.router, f"rails {engine.origin.lstrip('.')}", prefix
            )

    def _resource(self, call: Code, name: str, scope: Scope) -> Iterator[Route | Mount]:
        is_many, called = call.name == "resources", _given(call, "as", name)
        one, segment = singular(called) if is_many else called, _given(call, "path", name)
        is_shallow = scope.is_shallow or call.argument(None, "shallow").is_true
        parameter = _given(call, "param", "id")

        def at(place: Place, last: str, word: str) -> Place:
            path = urls.joined(urls.joined(place.path, segment), last * is_many)
            return Place(path, place.name, word)

        home = scope.outside if is_shallow and is_many else scope.place
        many = f"{called}_index" if is_many and one == called else called
        inner = scope._replace(
            place=at(home, f":{one}_{parameter}", one),
            module=join(scope.module, _given(call, "module", "")),
            controller=_given(call, "controller", name if is_many else plural(name)),
            places={
                "member": at(home, f":{parameter}", one),
                "collection": at(scope.place, "", many),
            },
            on="",
            is_singular=not is_many,
            is_shallow=is_shallow,
        )
        # Those of its block come first, as `/posts/drafts` must not be taken for a post.
        yield from self.block(call, inner)
        yield from self._concerned(option(call, "concerns"), inner)
        wanted = option(call, "only") if call.argument(None, "only") else _ACTIONS
        for action, (methods, on, word) in _ACTIONS.items():
            if (
                action in wanted
                and action not in option(call, "except")
                and (is_many or action != "index")
            ):
                place = _on(inner, on).place
                named = (
                    _name(word, scope.place.name, one) if word == "new" else _name(word, place.name)
                )
                renamed = call.argument(None, "path_names").fields
                path = urls.joined(place.path, renamed[word].text if word in renamed else word)
                yield from self._routes(call, inner, methods, Place(path, named), f"#{action}")

    def _verb(self, call: Code, scope: Scope) -> Iterator[Route]:
        scope = _on(
            scope, _given(call, "on", "member" if scope.is_singular and not scope.on else "")
        )
        path, to = call.argument(0).text, call.argument(None, "to")
        if call.name == "root":
            path, to = "", to or call.argument(0)
        elif not call.arguments and call.fields:  # `get "/a" => "b#c"`
            path, to = next(iter(call.fields.items()))
        elif not path:
            return
        plain = _OPTIONAL.sub("", path).strip("/").replace("-", "_")
        word = plain.replace("/", "_") if re.fullmatch(r"[\w/]+", plain) else ""
        target = (
            to.text
            if "#" in to.text
            else f"{_given(call, 'controller', '')}#{_given(call, 'action', to.text or word)}"
        )
        if word and "/" in plain and not to and not call.argument(None, "action"):
            target = "#".join(plain.rsplit("/", 1))
        is_action = scope.on and path in _ACTIONS and not _ACTIONS[path][2]
        word = _given(call, "as", "root" if call.name == "root" else word)
        name = _name(word, scope.place.name) if scope.on else _name(scope.place.name, word)
        name = name if word or "as" in call.fields else ""
        path = urls.joined(scope.place.path, _given(call, "path", "" if is_action else path))
        via = option(call, "via") if call.name == "match" else [call.name.replace("root", "get")]
        methods = tuple(method.upper() for method in via if method != "all")
        is_handled = not to or to.text  # or it is a redirect, or an application of its own
        yield from self._routes(
            call, scope, methods, Place(path, name), target if is_handled else ""
        )

    def _routes(
        self, call: Code, scope: Scope, methods: tuple[str, ...], place: Place, target: str
    ) -> Iterator[Route]:
        controller, _, action = target.partition("#")
        written = join("/", scope.module, f"{controller or scope.controller}_controller")
        kind = self._framework.constant(written, call.table.file.top)
        handler = self._framework.find(kind, action) if kind else None
        for path in (
            _variants(place.path.replace("(.:format)", ""))
            if handler or call.name in _VERBS
            else ()
        ):
            pattern = urls.pattern(path.rstrip("/"))
            yield Route(
                call.path,
                call.line,
                scope.router,
                methods,
                pattern,
                handler.key if handler else "",
                place.name,
            )


def _given(call: Code, keyword: str, default: str) -> str:
    """An option, which may be given as empty."""
    return call.fields[keyword].text if keyword in call.fields else default


def _on(scope: Scope, level: str) -> Scope:
    place = (scope.places or {}).get(level)
    return scope._replace(place=place, on=level) if place else scope


def _nested(call: Code, scope: Scope, path: str, name: str) -> Scope:
    def further(place: Place) -> Place:
        whole, called = (
            urls.joined(place.path, _given(call, "path", path)),
            _given(call, "as", name),
        )
        if scope.on:
            return Place(whole, _name(place.prefix, called), place.word)
        return Place(whole, _name(place.name, called))

    return scope._replace(
        place=further(scope.place),
        outside=further(scope.outside),
        module=join(scope.module, _given(call, "module", name)),
        controller=_given(call, "controller", scope.controller),
        is_singular=False,
        is_shallow=scope.is_shallow or call.argument(None, "shallow").is_true,
    )


def _name(*words: str) -> str:
    return "_".join(filter(None, words))


def _variants(path: str) -> list[str]:
    """A path with all its optional parts, and then with fewer and fewer."""
    found = [path]
    while optional := list(_OPTIONAL.finditer(found[-1])):
        found.append(found[-1][: optional[-1].start()] + found[-1][optional[-1].end() :])
    return [re.sub(r"[()]", "", variant).replace("//", "/") for variant in reversed(found)]
