"""Twig's templates, as Symfony and others render them, and the filters that extensions add."""

from collections.abc import Iterator

from ctxd.frameworks.framework import names
from ctxd.frameworks.views import Render, Views
from ctxd.languages.facts import INCLUDES
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

_RENDERS = names("render renderView")
_MADE = names("TwigFilter TwigFunction TwigTest")
_MARKED = names("AsTwigFilter AsTwigFunction AsTwigTest")


class Twig(Views):
    NAME = "Twig"
    WORDS = _RENDERS | {INCLUDES}
    LANGUAGES = names("twig")
    HELPER_WORDS = _MADE | _MARKED

    def renders(self, file: File) -> Iterator[Render]:
        for call in self.calls(file, _RENDERS):
            if texts := [text for text in call.argument(0).texts if text.endswith(".twig")]:
                yield Render(call.holder, call.line, texts, call.argument(1).fields)

    def helpers(self, file: File) -> Iterator[tuple[str, Definition]]:
        for method, mark in self.decorated(file, _MARKED):
            yield mark.argument(0, "name").text, method
        for call in self.calls(file, _MADE):
            given = call.argument(1)
            function = given.definition
            if len(pair := given.items) == 2 and (kind := pair[0].kind):  # `[$this, 'name']`
                function = self.find(kind, pair[1].text)
            if function and function.is_callable:
                yield call.argument(0).text, function
