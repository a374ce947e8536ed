"""From one file's text to its facts.

Parsing can crash or hang on real files, so only worker processes call `parse`. Importing this
package loads no parser.
"""

import importlib
import importlib.util
from typing import Protocol

from ctxd.languages.catalog import CODE, OPTIONAL_GRAMMARS, TEMPLATES, language_of
from ctxd.languages.prose import Prose
from ctxd.model import Facts, TextAt

__all__ = ["Parsed", "language_of", "parse", "parse_as_text", "why_no_parser"]


class Parsed(Protocol):
    @property
    def text_at(self) -> TextAt | None:
        """Tells strings and comments from code; None where the whole file is text."""

    @property
    def mentions(self) -> set[str]:
        """The names that the code mentions, known once `facts` has run."""

    def facts(self) -> Facts: ...


def parse(path: str, source: bytes, *, is_library: bool = False) -> Parsed:
    """Parse UTF-8 text whose lines end in "\\n". Broken source is ordinary input."""
    language = language_of(path, source)
    if language not in CODE:
        return parse_as_text(path, source)
    if language == "sql":
        from ctxd.languages.sql import Sql

        return Sql(source)
    if language in TEMPLATES:
        module, _, name = TEMPLATES[language].grammar.partition(":")
        reader = getattr(importlib.import_module(f"{__name__}.templates.{module}"), name)
        template: Parsed = reader(path, source, language)
        return template
    from ctxd.languages.code import Code

    return Code(path, source, is_library=is_library)


def why_no_parser(path: str) -> str:
    """Empty unless the file's grammar is one that some platforms lack, and this one does."""
    module = OPTIONAL_GRAMMARS.get(language_of(path))
    is_missing = module is not None and importlib.util.find_spec(module) is None
    return f"its grammar, {module}, is not installed on this platform" if is_missing else ""


def parse_as_text(path: str, source: bytes) -> Parsed:
    return Prose(path, source)
