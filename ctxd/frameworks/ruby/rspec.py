"""RSpec, Minitest and FactoryBot: what an example is given, and what runs for it."""

import re
from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.ruby.rails_records import topic
from ctxd.frameworks.ruby.shared import RubyFramework
from ctxd.frameworks.statements import AnyStatement, Edge, Emit, Request
from ctxd.frameworks.testing import is_test_case
from ctxd.languages.facts import Ref
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.values import Foreign, Object, Values

_HOOKS = names("before around after setup teardown let! subject!")
_IMPLICIT_SUBJECT = names("is_expected should should_not")
_VERBS = names("get post put patch delete head visit")
_FACTORIES = names("create build build_stubbed create_list build_list")
_ROUTE_HELPER = re.compile(r"(\w+)_(?:path|url)")
_FORMAT = re.compile(r"\.(?:json|xml|rss|atom|csv|js|html|yaml)(?=\?|$)")


class RSpec(RubyFramework):
    NAME = "RSpec and Minitest"
    MARKS = names("RSpec describe Minitest TestCase IntegrationTest")
    WORDS = _HOOKS | _VERBS | _IMPLICIT_SUBJECT | _FACTORIES
    CALLS = _FACTORIES | {"described_class", "subject"}

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        if code.name in _FACTORIES:
            made = self._made(code)
            one: Values = [Object(made)] if made else []
            return [Foreign("list", [one])] if one and code.name.endswith("_list") else one
        kind = None if code.receiver or code.definitions else self._described(table.host)
        return [Object(kind, is_type=code.name == "described_class")] if kind else []

    def _described(self, scope: Definition) -> Definition | None:
        """The class that the nearest group names, or that a test case is named after."""
        for group in (d for d in scope.outward() if d.is_type and is_test(d.path)):
            kinds = (opening.argument(0).kind for opening in self.decorators(group))
            named = group.symbol.name.endswith("Test") and self.folder_of(group)
            if (
                found := self.constant(named.removesuffix("_test"), group)
                if named
                else next(kinds, None)
            ):
                return found
        return None

    def _made(self, call: Code) -> Definition | None:
        """The model of a factory: its `class:`, its parent's, or the one of its name."""
        if call.receiver.name not in ("", "FactoryBot") or not is_test(call.path):
            return None
        name, files, seen = call.argument(0).text, self.evaluator.files, set()
        while name and name not in seen:
            seen.add(name)
            title = f"factory(:{name})"
            found = (
                d
                for f in files.each(files.defining(title), call.table.file)
                for d in f.named(title)
            )
            if (factory := next(found, None)) is None:
                break
            opening = self.decorators(factory)[0]
            if given := opening.argument(None, "class"):
                return given.kind or self.constant(given.text, factory)
            outermost = [d for d in factory.outward() if d.is_type][-1]
            around = self.decorators(outermost)[:1] or [opening]
            name = opening.argument(None, "parent").text or around[0].argument(0).text
        return self.constant(name, call.table.host)

    def read(self, file: File) -> Iterator[AnyStatement]:
        if not is_test(file.path):
            return
        for example in filter(is_test_case, file.inside(file.top)):
            for hook in self._hooks(example):
                yield Edge(
                    file.path, example.symbol.line, "hook", example.key, hook.key, "runs for it"
                )
        for call in self.calls(file, _VERBS):
            yield from self._requests(call)
        for call in self.calls(file, {"create", "create_list"}):
            if model := self._made(call):
                yield Emit(file.path, call.line, call.holder, topic("creation", model))

    def _hooks(self, example: Definition) -> Iterator[Definition]:
        group = example.parent
        if group is None or not group.is_type:
            return
        for holder in self.lineage(group):
            for member in self.evaluator.members.all_own(holder):
                openings = {opening.name for opening in self.decorators(member)}
                if openings & _HOOKS:
                    yield member
        if self.macros(example, _IMPLICIT_SUBJECT) and (subject := self.find(group, "subject")):
            yield subject

    def _requests(self, call: Code) -> Iterator[Request | Edge]:
        """Those that `HttpClients` does not see: by a route's helper, with a format, by action."""
        asked, place = call.argument(0), (call.path, call.line)
        method = "GET" if call.name == "visit" else call.name.upper()
        for source in asked.sources:
            helpers = [source, *source.returned.sources]
            for named in filter(None, (_ROUTE_HELPER.fullmatch(h.name) for h in helpers)):
                yield Request(*place, call.holder, method, name=named[1])
        if _FORMAT.search(asked.text):
            yield Request(*place, call.holder, method, url=_FORMAT.sub("", asked.text))
        controller = (
            self._described(call.table.host)
            if asked.text.isidentifier() and not call.receiver
            else None
        )
        if controller and (action := self.find(controller, asked.text)):
            yield Edge(
                *place, "request", call.holder, action.key, f"serves {call.name} :{asked.text}"
            )
