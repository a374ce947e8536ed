"""The handlers of Razor Pages, whose routes are the places of their files."""

import re
from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.dotnet.shared import PipelineFramework
from ctxd.frameworks.framework import names
from ctxd.frameworks.statements import ROOT, AnyStatement, Route
from ctxd.resolve.core.files import File

_PLACE = re.compile(r"(?:^|/)(?:Areas/([^/]+)/)?Pages/(.+)\.cshtml\.cs$")
_HANDLER = re.compile(r"On(Get|Post|Put|Patch|Delete)(\w*?)(?:Async)?")
_DIRECTIVE = re.compile(r'\s*@page\b\s*(?:"([^"]*)")?')
_NAMED = re.compile(r"\{handler\??\}")


class RazorPages(PipelineFramework):
    NAME = "ASP.NET Core: pages"
    MARKS = names("PageModel")
    WORDS = frozenset(f"On{verb}{end}" for verb in ("Get", "Post") for end in ("", "Async")) | MARKS

    def read(self, file: File) -> Iterator[AnyStatement]:
        paths = self._paths(file)
        for method in (d for d in file.inside(file.top) if paths and d.is_callable):
            handler = _HANDLER.fullmatch(method.symbol.name)
            if handler is None or not method.detail.is_public:
                continue
            verb, name = handler[1].upper(), handler[2]
            for path in paths:
                query = f"?handler={name}" if name and not _NAMED.search(path) else ""
                pattern = urls.pattern("/" + _NAMED.sub(name, path).strip("/")) + query
                yield Route(file.path, method.symbol.line, ROOT, (verb,), pattern, method.key)
            yield from (hook.to(method.key) for hook in self.shared_hooks(file))

    def _paths(self, file: File) -> list[str]:
        place, sources = _PLACE.search(file.path), self.evaluator.files.sources
        page = file.path.removesuffix(".cs")
        lines = sources.lines(page) if place and sources.has(page) else []
        directive = next(filter(None, map(_DIRECTIVE.match, lines)), None)
        if place is None or directive is None:
            return []
        template, path = directive[1] or "", urls.joined(place[1] or "", place[2])
        if template.startswith(("/", "~/")):
            return [template.lstrip("~")]
        folder, _, name = path.rpartition("/")
        return [urls.joined(p, template) for p in ([folder, path] if name == "Index" else [path])]
