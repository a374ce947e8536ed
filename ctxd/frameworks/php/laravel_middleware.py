"""Laravel's middleware, by alias and by group, and what a controller asks for its own actions."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.inflection import camel
from ctxd.frameworks.php.shared import LARAVEL, PhpFramework, chain, entries, given
from ctxd.frameworks.statements import ROOT, AnyStatement, Edge, Hook
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.files import File

RUNS_FOR_IT = "middleware that runs for it"

_KERNEL_TABLES = ("middlewareAliases", "routeMiddleware", "middlewareGroups")
_REGISTERS = names("aliasMiddleware middlewareGroup pushMiddlewareToGroup")
_GROUPS = names("group appendToGroup prependToGroup")


class UsesMiddleware(PhpFramework):
    def middleware(self, written: Code, seen: frozenset[str] = frozenset()) -> Iterator[Key]:
        """The handlers behind a class, an alias such as `"can:edit"`, or a group."""
        name = written.text.partition(":")[0]
        if name and "\\" not in name:
            yield from self.named_middleware(name, seen)
        elif handler := self.handler(written, "handle"):
            yield handler

    def named_middleware(self, name: str, seen: frozenset[str] = frozenset()) -> Iterator[Key]:
        for member in self._named.get(name, ()) if name not in seen else ():
            yield from self.middleware(member, seen | {name})

    @cached_property
    def _named(self) -> dict[str, list[Code]]:
        found = defaultdict[str, list[Code]](list)
        for file in self.mentioning([*_KERNEL_TABLES, *_REGISTERS, "withMiddleware"]):
            tables = [self.code(d) for name in _KERNEL_TABLES for d in file.named(name)]
            for call in self.calls(file, _REGISTERS) + self.configured(file, _GROUPS):
                found[call.argument(0).text] += call.argument(1).items
            for call in self.configured(file, names("web api")):
                lists = [
                    *call.arguments,
                    call.argument(None, "prepend"),
                    call.argument(None, "append"),
                ]
                found[call.name] += [item for listed in lists for item in listed.items]
            tables += [call.argument(0) for call in self.configured(file, names("alias"))]
            for name, members in (entry for table in tables for entry in entries(table)):
                found[name.text] += members.items
        return found

    def configured(self, file: File, called: frozenset[str]) -> list[Code]:
        """The calls inside `withMiddleware`, in `bootstrap/app.php`."""
        blocks = [range(c.ref, c.argument(0).ref) for c in self.calls(file, {"withMiddleware"})]
        return [call for call in self.calls(file, called) if any(call.ref in b for b in blocks)]


class LaravelControllers(UsesMiddleware):
    NAME = "Laravel: middleware, requests and policies"
    MARKS = LARAVEL
    WORDS = names("middleware withMiddleware authorize Requests Request FormRequest")

    def read(self, file: File) -> Iterator[AnyStatement]:
        lists = [call.argument(0) for call in self.configured(file, names("append prepend use"))]
        for kind in self.classes(file):
            if kind.symbol.name == "Kernel":
                lists.append(self.held(kind, "middleware"))
            elif kind.symbol.name.endswith("Controller"):
                yield from self._actions(kind)
        for item in (item for listed in lists for item in listed.items):
            for handler in self.middleware(item):
                yield Hook(
                    file.path, item.line, ROOT, handler, "middleware that runs for every request"
                )
        for call in self.calls(file, {"authorize"}):
            yield from self._policy(call)

    def _actions(self, controller: Definition) -> Iterator[Edge]:
        declared = list(self._declared(controller))
        for action in self.evaluator.members.all_own(controller):
            name = action.symbol.name
            if action.symbol.kind != "method" or name == "middleware":
                continue
            for written, only, excepted in declared if not action.detail.is_private else ():
                if name in (only or [name]) and name not in excepted:
                    for handler in self.middleware(written):
                        yield Edge(
                            written.path, written.line, "hook", action.key, handler, RUNS_FOR_IT
                        )
            for request in filter(None, (code.kind for code in self.parameters(action).values())):
                yield from self._form_request(action, request)

    def _declared(self, controller: Definition) -> Iterator[tuple[Code, list[str], list[str]]]:
        """Each middleware, with the actions that it is only for and those that it is not for."""
        constructor = self.find(controller, "__construct")
        calls = self.calls(constructor.file, {"middleware"}) if constructor else []
        declared = [call for call in calls if constructor and call.table is constructor.table]
        listing = self.find(controller, "middleware")
        for item in declared + (
            self.held(controller, "middleware").items if listing and listing.is_callable else []
        ):
            steps = chain(item) if item.call else []
            options = steps[0].argument(1).fields | steps[0].fields if steps else {}
            only, excepted = (
                [
                    code.text
                    for code in given(steps, word)
                    + (options[word].items if word in options else [])
                ]
                for word in ("only", "except")
            )
            for written in steps[0].argument(0).items if steps else [item]:
                yield written, only, excepted

    def _form_request(self, action: Definition, request: Definition) -> Iterator[Edge]:
        place, name = (action.path, action.symbol.line), request.symbol.name
        if self.inherits(request, {"FormRequest"}):
            if rules := self.find(request, "rules"):
                yield Edge(*place, "schema", action.key, rules.key, f"the rules of `{name}`")
            hooks = (
                "authorize",
                "prepareForValidation",
                "withValidator",
                "after",
                "passedValidation",
            )
            for hook in filter(None, (self.find(request, hook) for hook in hooks)):
                yield Edge(*place, "hook", action.key, hook.key, f"`{name}` runs it first")

    def _policy(self, call: Code) -> Iterator[Edge]:
        model = next((item.kind for item in call.argument(1).items), None)
        policies = self.types_named(f"{model.symbol.name}Policy", model.file) if model else []
        ability = camel(call.argument(0).text.replace("-", "_"))
        if len(policies) == 1 and (
            rule := self.find(policies[0], ability[:1].lower() + ability[1:])
        ):
            yield Edge(
                call.path, call.line, "hook", call.holder, rule.key, "the policy that it asks", True
            )
