"""Feign's and Spring's declared clients, and the fluent ones that tests use too."""

import re
from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.annotated import type_names
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.framework import names
from ctxd.frameworks.jvm.spring_web import MAPPINGS, SpringMappings
from ctxd.frameworks.statements import Request
from ctxd.languages.facts import HOLE
from ctxd.resolve.core.files import File


class SpringClients(SpringMappings):
    NAME = "Spring: clients"
    WORDS = names(
        "FeignClient WebClient WebTestClient RestClient RestTestClient MockMvcTester multipart"
    ) | frozenset(name for name in MAPPINGS if name.endswith("Exchange"))

    def read(self, file: File) -> Iterator[Request]:
        for kind in (kind for kind in self.types(file) if kind.symbol.kind == "interface"):
            client = self.annotation(kind, {"FeignClient"})
            base = "".join(self.filled(text, file) for text in client.argument(None, "path").texts)
            for action in self.mapped(kind):
                if client or action.site.name.endswith("Exchange"):
                    url = _url("/" + urls.joined(base, action.pattern).lstrip("/"))
                    method, verb = action.handler, next(iter(action.methods), "")
                    yield Request(method.path, method.symbol.line, method.key, verb, url)
        for call in self.calls(file, {"uri", "multipart"}):
            start = call.receiver
            verb = start.argument(0).name if start.name == "method" else start.name.upper()
            verb = "POST" if call.name == "multipart" else verb
            if verb in METHODS and "String" in type_names(call.argument(0)):
                for text in call.argument(0).texts:
                    yield Request(file.path, call.line, call.holder, verb, _url(text))


def _url(pattern: str) -> str:
    return re.sub(r"\{[^{}]*\}", HOLE, pattern)
