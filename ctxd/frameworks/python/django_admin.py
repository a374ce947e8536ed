"""The pages of Django's admin site, and the back ends that sign users in."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.python.shared import PythonFramework
from ctxd.frameworks.statements import AnyStatement, Emit, Listen, Route
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

ADMIN_SITE = "the admin site of Django"


class DjangoAdmin(PythonFramework):
    NAME = "Django: admin"
    MARKS = WORDS = names("ModelAdmin UserAdmin")

    def read(self, file: File) -> Iterator[Route]:
        for admin, call in self.decorated(file, {"register"}):
            yield from self._pages(call, call.arguments, admin)
        for call in self.calls(file, {"register"}):
            if call.receiver.name == "site" and (given := call.argument(1).kind):
                yield from self._pages(call, call.argument(0).listed, given)

    def _pages(self, call: Code, models: list[Code], admin: Definition) -> Iterator[Route]:
        for model in filter(None, (code.kind for code in models) if admin.is_type else ()):
            folder = model.path.removesuffix(".py").rpartition("/models")[0]
            pattern = f"{folder.rpartition('/')[2]}/{model.symbol.name.lower()}/{{page*}}"
            yield Route(call.path, call.line, ADMIN_SITE, (), pattern, admin.key)


class DjangoBackends(PythonFramework):
    NAME = "Django: authentication"
    MARKS = names("AUTHENTICATION_BACKENDS")
    WORDS = MARKS | names("authenticate login")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for setting in file.top.children("AUTHENTICATION_BACKENDS"):
            for item in self.code(setting).items:
                backend = self.imported(item.text, file)
                if backend and (method := self.find(backend, "authenticate")):
                    yield Listen(file.path, item.line, method.key, self.NAME, "signing in")
        for call in self.calls(file, names("authenticate login")):
            is_in_a_test = call.name == "login" and call.receiver.name == "client"
            if is_in_a_test or call.origin == "django.contrib.auth.authenticate":
                yield Emit(file.path, call.line, call.holder, self.NAME)
