"""Django's and Jinja's templates: what renders them, and their tags and filters."""

from collections.abc import Iterator

from ctxd.frameworks import loops
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.python.shared import PythonFramework
from ctxd.frameworks.statements import AnyStatement, Emit, Listen, Request
from ctxd.frameworks.views import Render, Variables, Views
from ctxd.languages import facts
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Foreign, Object, Values

_RENDERING = names(
    "render render_to_string render_to_response render_template stream_template TemplateResponse"
)
_NAME_FIRST = names("render_template stream_template render_to_string render_to_response")
_WITH_REQUEST = names("render TemplateResponse RequestContext")
_LINKING = names("url url_for")
_REGISTERING = names(
    "filter tag simple_tag simple_block_tag inclusion_tag template_filter template_global "
    "template_test app_template_filter app_template_global app_template_test"
)
_BUILT_IN = names(
    "add center count date default dict escape filter first float format int items join last "
    "length list lower map max min now random range replace reverse round safe select slice "
    "slugify sort static string sum time title trans translate trim truncate upper url url_for "
    "urlencode"
)
_VIEW_METHODS = names("get post get_context_data get_queryset get_object form_invalid")


class PythonTemplates(Views):
    NAME = "Django and Jinja templates"
    IS_SHARED = True
    MARKS = names("django flask quart jinja2 Jinja2Templates")
    WORDS = _RENDERING | names("template_name inclusion_tag")
    LANGUAGES = names("jinja")
    FOLDERS = names("templates jinja2 views")
    HELPER_WORDS = _REGISTERING - names("filter tag") | {"Library"}

    def paths(self) -> Iterator[str]:
        yield from self.evaluator.files.sources.mentioning(facts.INCLUDES)
        for word in sorted(_LINKING):
            yield from (p for p in self.evaluator.files.sources.mentioning(word) if ".htm" in p)

    def read(self, file: File) -> Iterator[AnyStatement]:
        yield from super().read(file)
        for link in self.calls(file, _LINKING) if file.facts.language == "jinja" else ():
            if name := link.argument(0).text:
                yield Request(file.path, link.line, file.top.key, name=name)

    def unbound(self, file: File, name: str) -> Values:
        is_built_in = name in _BUILT_IN and file.facts.language == "jinja"
        return super().unbound(file, name) or [Foreign(name, is_opaque=True)] * is_built_in

    def renders(self, file: File) -> Iterator[Render]:
        for call in self.calls(file, _RENDERING):
            yield from self._rendered(call)
        for tag, call in self.decorated(file, {"inclusion_tag"}):
            yield Render(tag.key, call.line, call.argument(0).texts, _context(*self.returned(tag)))
        for field in file.named("template_name"):
            if (view := field.parent) and view.is_type:
                yield from self._class_based(view, field)

    def helpers(self, file: File) -> Iterator[tuple[str, Definition]]:
        for function, call in self.decorated(file, _REGISTERING):
            name = call.argument(None if call.name == "inclusion_tag" else 0, "name").text
            yield name or function.symbol.name, function
        for call in self.calls(file, _REGISTERING):  # as in `register.filter("name", function)`
            given = call.arguments[-1].definition if call.arguments else None
            if given and given.is_callable and call.receiver.source.name == "Library":
                yield call.argument(0, "name").text or given.symbol.name, given

    def _rendered(self, call: Code) -> Iterator[Render]:
        """The name comes first, or after the request; or the template was loaded before."""
        name = call.argument(None, "template_name", "template", "name")
        rest = call.arguments
        if (loaded := call.receiver.source).name in ("get_template", "select_template"):
            name = loaded.argument(0)
        elif not name:
            is_first = call.name in _NAME_FIRST or call.origin.endswith("render_to_string")
            position = int(not (is_first or call.argument(0).texts))
            name, rest = call.argument(position), rest[position + 1 :]
        context = call.argument(None, "context") or next(iter(rest), call.at(0))
        keywords = {} if context and call.name != "render_template" else call.fields
        variables = {**keywords, **_context(context)}
        yield Render(call.holder, call.line, [t for i in name.items for t in i.texts], variables)
        for site, texts in loops.texts_by_caller(name):
            keywords = self._call_with(site).fields
            yield Render(site.holder, site.line, texts, {**keywords, **variables}, path=site.path)

    def _call_with(self, argument: Code) -> Code:
        """The call that an argument is given to."""
        for ref, call in enumerate(argument.table.expressions):
            if type(call) is facts.Call and argument.ref in call.arguments:
                return argument.at(ref)
        return argument.at(facts.UNKNOWN)

    def _class_based(self, view: Definition, field: Definition) -> Iterator[Render]:
        variables: dict[str, Code | Values] = {"view": [Object(view)]}
        if model := self._setting(view, "model").kind:
            one: Values = [Object(model)]
            many: Values = [Foreign("QuerySet", [one])]
            word = model.symbol.name.lower()
            variables |= {"object": one, word: one, "object_list": many, f"{word}_list": many}
            if name := self._setting(view, "context_object_name").text:
                variables[name] = many if self.inherits(view, {"ListView"}) else one
        if form := self._setting(view, "form_class").kind:
            variables["form"] = [Object(form)]
        methods = [d for name in sorted(_VIEW_METHODS) for d in view.children(name)]
        for method in view.children("get_context_data"):
            variables |= _context(*self.returned(method))
        for source in (view, *methods):
            yield Render(source.key, field.symbol.line, self.code(field).texts, variables)

    def _setting(self, view: Definition, name: str) -> Code:
        found = self.find(view, name)
        return self.code(found) if found else self.code(view, 0)


class ContextProcessors(PythonFramework):
    """Django runs them for each template that is rendered with a request."""

    NAME = "Django: context processors"
    MARKS = names("TEMPLATES")
    WORDS = MARKS | _WITH_REQUEST

    def read(self, file: File) -> Iterator[AnyStatement]:
        for setting in file.top.children("TEMPLATES"):
            for engine in self.code(setting).items:
                for item in engine.field("OPTIONS").field("context_processors").items:
                    if found := self.imported(item.text, file):
                        what = "the context of its template"
                        yield Listen(file.path, item.line, found.key, self.NAME, what, "hook")
        for call in self.calls(file, _WITH_REQUEST):
            if call.origin.startswith("django."):
                yield Emit(file.path, call.line, call.holder, self.NAME)


def _context(*given: Code) -> Variables:
    """A dictionary's entries, with those that its function adds to it later."""
    found: dict[str, Code] = {}
    direct = [source for code in given for source in code.sources]
    for made in [*direct, *(source for code in direct for source in code.returned.sources)]:
        found |= made.fields
        for ref, expression in enumerate(made.table.expressions):
            if type(expression) is facts.Index and expression.of == made.ref:
                found |= {made.at(key).text: made.at(0) for key in expression.keys}
            elif type(expression) is facts.Member and expression.of == made.ref:
                call = made.at(made.table.call_ref(ref) if expression.name == "update" else 0)
                found |= call.fields | call.argument(0).fields
    return {name: value for name, value in found.items() if name}
