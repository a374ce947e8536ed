"""The Razor views of ASP.NET Core's controllers, pages and view components."""

from collections.abc import Iterator

from ctxd.frameworks.framework import names
from ctxd.frameworks.views import Render, Variables, Views
from ctxd.resolve.core.files import File

_GIVEN: Variables = {"Model": [], "ViewBag": [], "ViewData": []}  # a view declares their types


class RazorViews(Views):
    NAME = "Razor"
    WORDS = names("View PartialView PageModel")
    FOLDERS = names("Views Pages")
    SUFFIXES = (".cshtml", "")

    def renders(self, file: File) -> Iterator[Render]:
        if file.path.endswith(".cshtml.cs"):
            page = "./" + file.path.rpartition("/")[2].removesuffix(".cs")
            for handler in file.inside(file.top):
                if handler.is_callable and handler.symbol.name.startswith(("OnGet", "OnPost")):
                    yield Render(handler.key, handler.symbol.line, [page], _GIVEN, True)
        for call in self.calls(file, {"View", "PartialView"}):
            action, first = call.table.host.symbol, call.argument(0, "viewName")
            named = first.texts or ([first.argument(0).name] if first.name == "nameof" else [])
            is_unknown = any(getattr(value, "name", "") == "string" for value in first.values)
            if action.owner and not call.receiver and (named or not is_unknown):
                if action.name.startswith("Invoke"):
                    folder = f"Components/{action.owner.removesuffix('ViewComponent')}"
                    folders, default = [f"Shared/{folder}", folder], "Default"
                else:
                    folders = [action.owner.removesuffix("Controller"), "Shared"]
                    default = action.name.removesuffix("Async")
                found = [self._first(name, folders, file) for name in named or [default]]
                yield Render(call.holder, call.line, found, _GIVEN, by_convention=not named)

    def _first(self, name: str, folders: list[str], near: File) -> str:
        if name.startswith(("~/", "/")):
            return name.partition("Views/")[2]
        places = (f"{folder}/{name}" for folder in folders)
        return next((place for place in places if self.template(place, near)), "")
