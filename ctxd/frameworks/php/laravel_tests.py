"""Feature tests that ask for a URL through a helper of their own, such as `$this->getAs(...)`."""

import re
from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.php.shared import LARAVEL, PhpFramework
from ctxd.frameworks.statements import Request
from ctxd.languages.paths import is_test
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File

_HELPER = re.compile(r"(get|post|put|patch|delete)(?!Json$)[A-Z]\w*")


class LaravelTests(PhpFramework):
    NAME = "Laravel: tests"
    MARKS = LARAVEL
    WORDS = names("Tests TestCase")

    def read(self, file: File) -> Iterator[Request]:
        for table, ref, written in mentions.every(file) if is_test(file.path) else ():
            if (helper := _HELPER.fullmatch(written.name)) and table.call_of(ref):
                call = Code(self.evaluator, table, ref + 1)
                place, url = (
                    (file.path, call.line, call.holder, helper[1].upper()),
                    call.argument(0),
                )
                is_named = url.source.name == "route"
                if (is_named or urls.parse(url.text)) and any(
                    is_test(d.path) for d in call.definitions
                ):
                    yield Request(*place, url.text, url.source.argument(0).text if is_named else "")
