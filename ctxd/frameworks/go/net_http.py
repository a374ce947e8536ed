"""The standard library's `ServeMux`, and the handler that a server is given."""

from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.go.shared import GoRouters, pattern, qualified
from ctxd.frameworks.handlers import Served
from ctxd.frameworks.statements import ROOT, AnyStatement, Mount, Router
from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File

_DEFAULT_MUX = "http.DefaultServeMux"
_SERVING = {"http.ListenAndServe": 1, "http.ListenAndServeTLS": 3, "http.Serve": 1}


class NetHttp(GoRouters):
    NAME = "net/http"
    PACKAGES = names("net/http")
    MARKS = names("HandleFunc NewServeMux ListenAndServe ListenAndServeTLS chi")
    WORDS = names("Handle HandleFunc ListenAndServe ListenAndServeTLS Serve")

    def paths(self) -> list[str]:
        found = self.evaluator.files.sources.mentioning("http", "Server", "Handler")
        return [path for path in found if path.endswith(".go")]

    def read(self, file: File) -> Iterator[AnyStatement]:
        yield from super().read(file)
        for table, ref, written in mentions.of_name(file, "Handler"):
            if isinstance(written, facts.Member) and written.assigned:
                field = Code(self.evaluator, table, ref)
                if qualified(field.receiver.source) == "http.Server":
                    yield from self._serving(field, field.at(written.assigned))

    def receiving(self, call: Code, stated: list[AnyStatement]) -> Router:
        if qualified(call.receiver) in ("http", _DEFAULT_MUX):
            stated.append(Mount(call.path, call.line, ROOT, _DEFAULT_MUX))
            return _DEFAULT_MUX
        return super().receiving(call, stated) if call.name.startswith("Handle") else ""

    def added(
        self, call: Code, router: Router, stated: list[AnyStatement]
    ) -> Iterator[AnyStatement]:
        if position := _SERVING.get(qualified(call)):
            yield from self._serving(call, call.argument(position))
        elif len(given := call.arguments) == 2:
            served = self.served(given[1], stated)
            if served.router:
                yield from self._mount(call, router, served)
                return
            for text in given[0].texts or [facts.HOLE]:
                method, _, path = text.rpartition(" ")
                methods = (method.strip(),) if method.strip() in METHODS else ()
                path = path if path.startswith(facts.HOLE) else path[max(0, path.find("/")) :]
                written = urls.pattern(path.removesuffix("{$}"))
                yield from self.route(call, router, methods, written, given[1:])

    def _serving(self, site: Code, handler: Code) -> Iterator[AnyStatement]:
        stated: list[AnyStatement] = []
        if not is_test(site.path) and (served := self.served(handler, stated)).router:
            yield from stated
            yield from self._mount(site, ROOT, served)

    def _mount(self, call: Code, router: Router, served: Served) -> Iterator[AnyStatement]:
        """The inner router sees the whole path, but for what is stripped from it."""
        stripped = [w.argument(0) for w in served.wrappers if w.name == "StripPrefix"]
        return self.mount(call, router, served, "".join(map(pattern, stripped)))
