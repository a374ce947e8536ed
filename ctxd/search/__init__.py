"""Search: any text in, the definitions that it most likely means out.

The query is used to look things up and for nothing else. It is never stored, logged or repeated,
and the index holds only redacted text, so a secret that is in a file looks like one that is not.
"""

from ctxd.search.engine import search
from ctxd.search.priors import prior_of_path
from ctxd.search.related import readers, related, similar_names
from ctxd.search.request import Results, SearchRequest
from ctxd.search.stream import Stream, every_match

__all__ = [
    "Results",
    "SearchRequest",
    "Stream",
    "every_match",
    "prior_of_path",
    "readers",
    "related",
    "search",
    "similar_names",
]
