"""Code that asks for a URL. Clients look much alike in every language, and so do their tests."""

import re
from collections.abc import Iterator

from ctxd.frameworks import loops, urls
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import Request
from ctxd.languages.facts import HOLE, Literal
from ctxd.resolve.core.files import File

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
MOST_PIECES = 3  # that are added to a URL one after another

_ENDINGS = (
    "",
    "Json",
    "Async",
    "AsJsonAsync",
    "FromJsonAsync",
    "StringAsync",
    "ForObject",
    "ForEntity",
)
_BY_NAME = {"del": "DELETE", "PostForm": "POST"} | {
    spelled + ending: method
    for method in METHODS
    for spelled in (method.lower(), method.title())
    for ending in _ENDINGS
}
# These take the method as an argument or an option.
_GENERAL = names(
    "fetch $fetch useFetch ofetch axios ajax request __request visit goto open call json generic "
    "NewRequest NewRequestWithContext HttpRequestMessage exchange"
)
_VISITS = names("visit goto")
_ROUTE_BY_NAME = names("reverse reverse_lazy url_for url_path_for route")
_URL_KEYS = ("url", "path", "uri")
_URL_NAME = re.compile(r"(?i)ur[il]|path|endpoint|route|href|link|resource|address|location")
_QUERY_AFTER = re.compile(rf"{HOLE}+(?:[?#&]|$)")
_PLACEHOLDER = re.compile(r"\{\w*\}")


class HttpClients(Framework):
    NAME = "HTTP clients"
    WORDS = frozenset(_BY_NAME) | _GENERAL

    def read(self, file: File) -> Iterator[Request]:
        for call in self.calls(file, self.WORDS):
            if call.table.roles.get(call.head.ref) != "decorator":
                for turn in loops.turns(call):
                    yield from self._requests(turn)

    def _requests(self, call: Code) -> Iterator[Request]:
        method = _BY_NAME.get(call.name, "")
        if method:
            url = call.argument(0, *_URL_KEYS)
            if not _may_be_url(url):
                return
            candidates = [url, *map(url.field, _URL_KEYS[:1])] if url.fields else [url]
        else:
            given = [argument for argument in call.arguments[:3] if _may_be_url(argument)]
            options = [call, *given]
            candidates = [*given, *(option.field(_URL_KEYS[0]) for option in options)]
            candidates += (option.field("path") for option in given if option.field("method"))
            written = [*given, *(option.field("method") for option in options)]
            method = next((m for code in written if (m := method_of(code))), "")
        is_visit = call.name in _VISITS
        method = method or ("GET" if is_visit else "")
        for url in [*candidates, *filter(None, (url.source.returned for url in candidates))]:
            yield from asked(call, method, url, is_visit=is_visit)
            # A helper that is given the URL asks for it on behalf of each of its callers.
            for passed in self._passed(url.source):
                yield from asked(passed, method, passed, is_visit=is_visit)

    def _passed(self, parameter: Code) -> list[Code]:
        """Once the nearest callers show that it takes a URL, all of them are worth reading."""
        nearest, helper = parameter.passed, parameter.taker
        is_url = any(urls.parse(given.text) for given in nearest)
        if not (helper and is_url) or helper.symbol.name in self.WORDS:
            return nearest
        given = self.evaluator.inference.all_arguments(helper, parameter.ref)
        return [*nearest, *(Code(self.evaluator, table, ref) for table, ref in given)]


def asked(site: Code, method: str, url: Code, *, is_visit: bool = False) -> Iterator[Request]:
    place = site.path, site.line, site.holder, method
    for source in (found for whole in url.sources for found in _without_query(whole)):
        if source.call and source.name in _ROUTE_BY_NAME and (name := source.argument(0).text):
            yield Request(*place, name=name)
    for text in url.texts:
        if urls.parse(text):
            yield Request(*place, url=_PLACEHOLDER.sub(HOLE, text), is_visit=is_visit)


def _without_query(url: Code, depth: int = MOST_PIECES) -> list[Code]:
    """What stands before the question mark in `reverse("a") + "?page=2"`."""
    literal = url.expression
    if depth and type(literal) is Literal and literal.holes and _QUERY_AFTER.match(literal.text):
        starts = url.at(literal.holes[0]).sources
        return [found for start in starts for found in _without_query(start, depth - 1)]
    return [url]


def _may_be_url(code: Code) -> bool:
    """Most calls of `get` are a map's, so what callers pass is sought only under a likely name."""
    if isinstance(literal := code.expression, Literal) and literal.holes:
        return "/" in literal.text or literal.text.startswith(HOLE)
    if not code.is_from_caller:
        return True
    function = code.taker.function if code.taker else None
    name = function.names[function.parameters.index(code.ref)] if function else ""
    return _URL_NAME.search(name) is not None


def method_of(code: Code) -> str:
    """From `"post"`, `http.MethodPost` or `HttpMethod.POST`."""
    spelled = (code.text or code.name).upper().removeprefix("METHOD")
    return spelled if spelled in METHODS else ""
