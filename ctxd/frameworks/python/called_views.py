"""The class-based views of Django and Flask that a test calls itself, with no URL."""

from collections.abc import Iterator

from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import Edge
from ctxd.languages.paths import is_test
from ctxd.resolve.core.files import File

_VERBS = frozenset(method.lower() for method in METHODS)


class CalledViews(Framework):
    NAME = "views in tests"
    WORDS = names("as_view")

    def read(self, file: File) -> Iterator[Edge]:
        if not is_test(file.path):
            return
        requests = self.calls(file, _VERBS)
        for call in self.calls(file, self.WORDS):
            view, holder = call.receiver.kind, call.holder
            if view is None or not call.table.host.is_callable:
                continue
            actions = call.argument(0, "actions").fields
            made = {request.name for request in requests if request.holder == holder}
            for verb in sorted(made or _VERBS):
                if handler := self.find(view, actions[verb].text if verb in actions else verb):
                    why = "a handler of the view that it makes"
                    yield Edge(file.path, call.line, "event", holder, handler.key, why, True)
