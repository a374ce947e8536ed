"""The filters and policies that run for a controller's action."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.ruby.shared import RAILS, RubyFramework, option, symbols
from ctxd.frameworks.statements import Edge
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.files import File

_WHEN = {
    f"{order}{when}_{noun}": when
    for order in ("", "prepend_", "append_")
    for when in ("before", "around", "after")
    for noun in ("action", "filter")
}
_FILTERS = frozenset(_WHEN) | {f"skip_{name}" for name in _WHEN}
_VISIBILITIES = names("public private protected")
_ROOTS = ("ApplicationController", "ActionController", "ApplicationMailer", "ActionMailer")


class Controllers(RubyFramework):
    """Mailers count too, as they have actions, filters and views."""

    def paths(self) -> list[str]:
        files, found, waiting = self.evaluator.files, set[str](), set(_ROOTS)
        while waiting:
            mentioning = set(files.sources.mentioning(waiting.pop())) - found
            heirs = [path for path in mentioning if path.endswith(("controller.rb", "mailer.rb"))]
            found.update(heirs)
            for file in filter(None, map(files.get, heirs)):
                waiting.update(kind.symbol.name for kind in self.controllers(file))
        return sorted(found)

    def controllers(self, file: File) -> list[Definition]:
        return [d for d in self.classes(file) if d.symbol.name.endswith(("Controller", "Mailer"))]

    def actions(self, kind: Definition) -> Iterator[Definition]:
        """Its own public methods."""
        marks = self.macros(kind, _VISIBILITIES)
        for method in self.evaluator.members.all_own(kind):
            line, name = method.symbol.line, method.symbol.name
            sections = [mark for mark in marks if mark.line < line and not mark.arguments]
            own = [mark for mark in marks if mark.line == line or name in symbols(mark.arguments)]
            is_public = all(mark.name == "public" for mark in (sections + own)[-1:])
            if is_public and method.symbol.kind == "method" and not method.detail.is_static:
                yield method

    def filters(self, kind: Definition, action: Definition) -> dict[tuple[str, Key], Code]:
        """When each runs and what it is, with the macro that declares it."""
        name, chain = action.symbol.name, dict[tuple[str, Key], Code]()
        for macro in self.all_macros(kind, _FILTERS):
            only = option(macro, "only") if macro.argument(None, "only") else [name]
            applies = name in only and name not in option(macro, "except")
            is_skip, when = macro.name.startswith("skip_"), _WHEN[macro.name.removeprefix("skip_")]
            for callback in self.callbacks(kind, macro):
                # A filter that is declared again replaces the earlier one.
                if not is_skip or (applies and not _has_condition(macro)):
                    chain.pop((when, callback), None)
                if applies and not is_skip:
                    chain[when, callback] = macro
        return chain


class RailsControllers(Controllers):
    NAME = "Rails: controllers"
    MARKS = RAILS

    def read(self, file: File) -> Iterator[Edge]:
        for kind in self.controllers(file):
            for action in self.actions(kind):
                yield from self._hooks(kind, action)
        yield from self._policies(file)

    def _hooks(self, kind: Definition, action: Definition) -> Iterator[Edge]:
        """Those that name the action, and those of the nearest class, say the most about it."""
        lineage = self.lineage(kind)

        def distance(macro: Code) -> tuple[bool, int]:
            return not macro.argument(None, "only"), lineage.index(macro.table.host)

        chain = self.filters(kind, action).items()
        for (when, callback), macro in sorted(chain, key=lambda item: distance(item[1])):
            why = f"a filter that runs {when} it" + ", under a condition" * _has_condition(macro)
            yield Edge(macro.path, macro.line, "hook", action.key, callback, why)

    def _policies(self, file: File) -> Iterator[Edge]:
        """Pundit's `authorize record` asks the record's policy about the action."""
        for call in self.calls(file, {"authorize"}):
            action, record = call.table.host, call.argument(0).kind
            policy = record and self.constant(f"/{self.folder_of(record)}_policy", action)
            asked = call.argument(1).text or f"{action.symbol.name}?"
            if policy and (rule := self.find(policy, asked)):
                yield Edge(
                    file.path,
                    call.line,
                    "hook",
                    action.key,
                    rule.key,
                    "the policy that it asks",
                    True,
                )


def _has_condition(macro: Code) -> bool:
    return bool(macro.argument(None, "if", "unless"))
