"""The views that Express and NestJS render."""

from collections.abc import Iterator

from ctxd.frameworks.framework import names
from ctxd.frameworks.views import Render, Views
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import OTHERS, Values


class ExpressViews(Views):
    NAME = "Express: views"
    MARKS = names("express koa fastify Render")
    WORDS = names("render Render")
    LANGUAGES = names("ejs nunjucks")
    SUFFIXES = (".ejs", ".pug", ".hbs", ".handlebars", ".njk", ".jade", ".tpl", ".html", "")

    def unbound(self, file: File, name: str) -> Values:
        """In EJS, a variable looks like any other global."""
        if file.facts.language != "ejs" or name[:1].isupper():
            return []
        return self.passed(file, name) or [OTHERS]

    def renders(self, file: File) -> Iterator[Render]:
        for call in self.calls(file, {"render"}):
            if call.receiver and (texts := call.argument(0).texts):
                yield Render(call.holder, call.line, texts, call.argument(1).fields)
        for handler, mark in self.decorated(file, {"Render"}):
            given = {k: v for code in self.returned(handler) for k, v in code.fields.items()}
            yield Render(handler.key, mark.line, mark.argument(0).texts, given)
