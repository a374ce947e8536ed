"""The views that Rails renders, with the variables and the helpers that they see."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.ruby.rails_controllers import Controllers
from ctxd.frameworks.ruby.shared import RAILS, symbols
from ctxd.frameworks.views import Render, Views
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import join, nearest_first
from ctxd.resolve.core.values import OTHERS, Declared, Values

_RENDERS = names("render render_to_string")
_OF_THE_LIBRARY = names("request response session params flash cookies controller headers")


class RailsViews(Views, Controllers):
    NAME = "Rails: views"
    MARKS = RAILS
    WORDS = _RENDERS
    LANGUAGES = names("erb haml slim")

    def template(self, name: str, near: File) -> str:
        return name  # `renders` gives whole paths

    def rendering(self, template: File) -> list[str]:
        """Its own controller or mailer, and for a partial, the views beside it."""
        sources, name = self.evaluator.files.sources, template.folder.rpartition("/")[2]
        beside = sources.folder(template.folder) if "/_" in template.path else ()
        return [*sources.named(f"{name}_controller.rb"), *sources.named(f"{name}.rb"), *beside]

    def renders(self, file: File) -> Iterator[Render]:
        calls = self.calls(file, _RENDERS)
        if file.facts.language in self.LANGUAGES:
            for call in calls:
                folders = [file.folder.rpartition("app/views/")[2], "application"]
                paths = self._named(call, file, folders, is_partial=True)
                variables = call.field("locals").fields or call.fields
                yield Render(call.holder, call.line, paths, variables)
                yield Render(call.holder, call.line, paths, shares=True)
        for kind in self.controllers(file):
            # A controller inherits the views of its ancestors.
            folders = [self.folder_of(d).removesuffix("_controller") for d in self.lineage(kind)]
            for action in self.actions(kind):
                paths = self._views(file, folders, action.symbol.name)
                variables = self._variables(kind, action) if paths else {}
                yield Render(action.key, action.symbol.line, paths, variables, by_convention=True)
            for call in (call for call in calls if call.table.host.parent is kind):
                paths = self._named(call, file, folders, is_partial=False)
                variables = self._variables(kind, call.table.host) if paths else {}
                yield Render(call.holder, call.line, paths, variables | call.field("locals").fields)

    def _variables(self, kind: Definition, action: Definition) -> dict[str, Code]:
        """The instance variables that an action sets, or that its filters set before it."""
        running = {action.key, *(callback for _, callback in self.filters(kind, action))}
        given = [
            (name[1:], holder.file.definition(host), ref)
            for holder in self.lineage(kind)
            for name, values in holder.detail.fields.items()
            for host, ref in values
        ]
        given.sort(key=lambda assignment: assignment[1] is action)
        return {name: self.code(host, ref) for name, host, ref in given if host.key in running}

    def _named(self, call: Code, near: File, folders: list[str], *, is_partial: bool) -> list[str]:
        partial = call.argument(None, "partial")
        found = []
        for name in (partial or call.argument(0, "template", "action")).texts:
            folder, _, stem = name.strip("/").rpartition("/")
            stem = "_" * bool(partial or (is_partial and call.arguments)) + stem
            found += self._views(near, [folder] if folder else folders, stem)
        return found

    def _views(self, near: File, folders: list[str], stem: str) -> list[str]:
        """In each of its formats, from the first folder that has it."""
        views = join(f"/{near.path}".rpartition("/app/")[0][1:], "app/views")
        for folder in folders:
            beside = self.evaluator.files.sources.folder(join(views, folder))
            if found := [path for path in beside if path.rpartition("/")[2].startswith(f"{stem}.")]:
                return sorted(found)
        return []

    def unbound(self, file: File, name: str) -> Values:
        """Views and helpers see all helpers. In a partial, any other name may be a local."""
        is_view, files = file.facts.language in self.LANGUAGES, self.evaluator.files
        if not is_view and "app/helpers/" not in file.path:
            return []
        paths = [p for p in files.defining(name) if "app/helpers/" in p or "app/controllers/" in p]
        for holder in files.each(nearest_first(sorted(paths, reverse=True), file.path), file):
            offered = (call.arguments for call in self.calls(holder, {"helper_method"}))
            is_offered = "app/helpers/" in holder.path or any(name in symbols(a) for a in offered)
            if is_offered and (found := [d for d in holder.named(name) if not d.is_type]):
                return [Declared(found[:1])]
        is_local = is_view and "/_" in file.path and name[:1].islower()
        return [OTHERS] if is_local and name not in _OF_THE_LIBRARY else []
