"""Templates whose names do not mean quite what they would in their host language."""

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.links import Link
from ctxd.resolve.core.values import Declared, Foreign, Values
from ctxd.resolve.rules.javascript import JavaScript
from ctxd.resolve.rules.python import Python


class Jinja(Python):
    has_closed_scopes = False  # any function may have been made a filter or a global


class Component(JavaScript):
    """Besides the names of its scripts, a component's markup sees its props and its methods."""

    def lookup(self, scope: Definition, name: facts.Name, called: bool) -> Values:
        top = scope.file.top
        markup = next((d for d in scope.outward() if d.parent is top), top)
        if not _is_markup(markup):
            return super().lookup(scope, name, called)
        own = [d for d in top.children(name.name) if d is not markup]
        if name.name not in top.detail.aliases:
            if own and all(d.symbol.kind == "method" for d in own):
                return [Declared(own)]
            if not own and (prop := self._prop(markup, name.name)) is not None:
                return prop
        return super().lookup(scope, name, called)

    def may_name(self, link: Link, target: Definition) -> bool:
        is_member = link.receivers is not None and link.how != "import"
        return not (is_member and _is_markup(target)) and super().may_name(link, target)

    def _prop(self, markup: Definition, name: str) -> Values | None:
        for ref in markup.function.parameters if markup.function else ():
            for props in self.evaluator.values(markup.table, ref):
                found = self.evaluator.members.lookup(props, name, called=None)
                if any(type(v) is not Foreign or v.of != props for v in found):
                    return found
        return None


def _is_markup(definition: Definition) -> bool:
    return definition.symbol.kind == "method" and definition.is_exported_as(facts.DEFAULT_EXPORT)
