"""Flask's routes, blueprints, hooks, settings and users."""

import re
from collections.abc import Iterator

from ctxd.frameworks import loops, urls
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.routers import RouterFramework
from ctxd.frameworks.statements import ROOT, AnyStatement, Edge, Hook, Mount, Route
from ctxd.languages.facts import HOLE, Index
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import nearest_first
from ctxd.resolve.core.values import Object, Package, Value, Values

LONGEST_READ = 6  # expressions, from `config` to the subscript or the call that reads it
MOST_SETTERS = 2

_USERS = "UserMixin"
_SETTINGS_FILE = re.compile(r"conf|settings")
_VERBS = {method.lower(): (method,) for method in METHODS}
_ROUTES = frozenset(_VERBS) | {"route"}
_HOOKS = names("before_request after_request teardown_request before_app_request after_app_request")


class Flask(RouterFramework):
    NAME = "Flask"
    PACKAGES = names("flask quart")
    SERVES = True
    MARKS = names("Flask Blueprint Quart")
    WORDS = _ROUTES | _HOOKS | names("register_blueprint add_url_rule")
    APPLICATIONS = names("Flask Quart")
    ROUTERS = names("Blueprint")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for function, call in self.decorated(file, _ROUTES):
            yield from self._route(call, function, _methods(call), function.symbol.name)
        for function, hook in self.decorated(file, _HOOKS):
            if router := self.router(hook.receiver, []):
                why = f"runs {hook.name.partition('_')[0].replace('teardown', 'after')} it"
                yield Hook(
                    file.path, hook.line, ROOT if "app" in hook.name else router, function.key, why
                )
        for call in self.calls(file, {"register_blueprint"}):
            yield from self._registered(call)
        for written in self.calls(file, {"add_url_rule"}):
            for call in loops.for_each_caller(written, written.argument(2, "view_func")):
                for turn in loops.turns(call):
                    yield from self._rule(turn)

    def _registered(self, call: Code) -> Iterator[AnyStatement]:
        """A prefix that is given here replaces the blueprint's own."""
        blueprint = call.argument(0, "blueprint")
        made = blueprint.source
        prefix = call.argument(None, "url_prefix") or made.argument(None, "url_prefix")
        stated: list[AnyStatement] = []
        if child := self.router(blueprint, stated):
            outer = self.router(call.receiver, stated)  # a factory's parameter is the application
            name = f"{made.argument(0, 'name').text}."
            for setting in _settings(self, prefix.source)[:1]:
                prefix = self.code(setting)
            pattern = urls.pattern(prefix.text if prefix.texts or not prefix else HOLE)
            yield from stated
            yield Mount(call.path, call.line, outer, self.whole(child), pattern, name)

    def _rule(self, call: Code) -> Iterator[AnyStatement]:
        view, name = call.argument(2, "view_func").source, call.argument(1, "endpoint").text
        if view.name == "as_view" and (kind := view.receiver.kind):
            for method in METHODS:
                if handler := self.find(kind, method.lower()):
                    yield from self._route(call, handler, (method,), view.argument(0).text)
        elif function := view.definition:
            yield from self._route(call, function, _methods(call), name or function.symbol.name)

    def _route(
        self, call: Code, handler: Definition, methods: tuple[str, ...], name: str
    ) -> Iterator[AnyStatement]:
        stated: list[AnyStatement] = []
        written = call.argument(0, "rule").texts
        if written and (router := self.router(call.receiver, stated)):
            name = call.argument(None, "endpoint").text or name
            yield from stated
            yield Route(
                call.path, call.line, router, methods, urls.pattern(written[0]), handler.key, name
            )


class FlaskSettings(Framework):
    NAME = "Flask: settings"
    MARKS = Flask.MARKS
    WORDS = names("config")

    def read(self, file: File) -> Iterator[Edge]:
        for table, ref, written in mentions.of_name(file, "config"):
            for after in range(ref + 1, min(ref + LONGEST_READ, len(table.expressions))):
                read = Code(self.evaluator, table, after)
                holder = read.at(ref).holder
                for setting in _settings(self, read)[:MOST_SETTERS]:
                    why = f"sets `{setting.symbol.name}`"
                    yield Edge(file.path, written.line, "setting", holder, setting.key, why, True)


class FlaskLogin(Framework):
    """`current_user` is a proxy for the project's class of users."""

    NAME = "Flask: users"

    def member(self, of: Value, name: str) -> Values:
        if name != "current_user" or not _is_flask_login(of):
            return []
        files = self.evaluator.files
        paths = sorted(path for path in files.sources.mentioning(_USERS) if not is_test(path))
        own = (d for file in filter(None, map(files.get, paths)) for d in file.inside(file.top))
        return [Object(d) for d in own if d.is_type and self.inherits(d, {_USERS})]


def _is_flask_login(module: Value) -> bool:
    if isinstance(module, Object):  # where it is installed
        return module.definition.path.endswith("flask_login/__init__.py")
    return isinstance(module, Package) and module.name == "flask_login"


def _settings(framework: Framework, read: Code) -> list[Definition]:
    """What defines the key of `app.config["KEY"]` or `app.config.get("KEY")`, defaults first."""
    if isinstance(index := read.expression, Index) and index.keys:
        config, key = read.at(index.of), read.at(index.keys[0])
    elif read.call and read.name == "get":
        config, key = read.receiver, read.argument(0)
    else:
        return []
    if config.name != "config" or not key.text.isupper():
        return []
    files = framework.evaluator.files
    paths = (p for p in files.defining(key.text) if _SETTINGS_FILE.search(p) and not is_test(p))
    ordered = sorted(nearest_first(paths, read.path), key=lambda path: "default" not in path)
    return [d for file in files.each(ordered, read.table.file) for d in file.named(key.text)]


def _methods(call: Code) -> tuple[str, ...]:
    given = tuple(item.text.upper() for item in call.argument(None, "methods").items)
    return _VERBS.get(call.name, given or ("GET",))
