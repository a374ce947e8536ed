"""Code that still asks for a route which a change renamed or removed.

The old routes are not known, since frameworks read only the present project. So this looks for the
words that a file of routes has lost, in the requests that nothing answers now.
"""

import re
from collections.abc import Iterable, Iterator

from ctxd.frameworks import Application, urls
from ctxd.frameworks.statements import Request
from ctxd.survey.changes import ChangedFile

_STRING = re.compile(r"""(["'`])([^"'`\s]*)\1""")
_WORD = re.compile(r"[\w-]+")


def stranded_requests(application: Application, files: list[ChangedFile]) -> Iterator[Request]:
    routing = application.routing
    with_routes = {step.path for endpoint in routing.endpoints for step in endpoint.steps}
    lost: set[str] = set()
    for file in (file for file in files if file.path in with_routes):
        old, new = set(file.old_lines), set(file.new_lines)
        lost |= _quoted_words(old - new) - _quoted_words(new - old)
    route_names = {endpoint.name for endpoint in routing.endpoints} if lost else set()
    for request in application.unanswered if lost else ():
        if request.name:
            if request.name not in route_names and request.name.rpartition(":")[2].lower() in lost:
                yield request
        elif url := urls.parse(request.url):
            words = _WORD.findall(" ".join(url.segments))
            if not (lost.isdisjoint(words) or routing.fitting(request)):
                yield request


def _quoted_words(lines: Iterable[str]) -> set[str]:
    strings = (found[2].lower() for line in lines for found in _STRING.finditer(line))
    return {word for text in strings for word in _WORD.findall(text)}
