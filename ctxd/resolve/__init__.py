"""From references to definitions, for every language.

A `Resolver` serves one request: it evaluates only the expressions that the question touches,
against one snapshot. It answers wholly, or says in `stops` why it could not; cutting an answer to
size is for the layers above.
"""

from ctxd.languages.facts import Landmarks
from ctxd.resolve.core.files import Definition, Key, span_key, span_of
from ctxd.resolve.core.links import How, Link, LinkCache
from ctxd.resolve.references import Certainty, Reference
from ctxd.resolve.resolver import Resolver, Use

__all__ = [
    "Certainty",
    "Definition",
    "How",
    "Key",
    "Landmarks",
    "Link",
    "LinkCache",
    "Reference",
    "Resolver",
    "Use",
    "span_key",
    "span_of",
]
