"""A notebook's Python, once `notebook.as_script` has taken it out of its JSON."""

from ctxd.languages.grammars.python import Python
from ctxd.languages.notebook import without_magics


class IPython(Python):
    TEXT = {}  # a cell may be in any language, so all of them are checked for secrets as text

    @staticmethod
    def prepared(source: bytes) -> bytes:
        return without_magics(Python.prepared(source))
