"""What a passage is and where it lies, whatever words it holds."""

import math

from ctxd.index.terms import words
from ctxd.search import priors
from ctxd.search.candidates import Candidates
from ctxd.search.signals.names import is_spelt_out


def apply(candidates: Candidates) -> None:
    lookup, query = candidates.lookup, candidates.query
    with_tests = priors.wants_tests(query)
    for match in candidates.matches:
        passage = match.passage
        is_named = passage.id in lookup.named or passage.id in lookup.mentioned
        is_spelt = is_spelt_out(lookup, passage)
        # One word, such as "request", is too often a type's name by chance.
        by_name = is_named or (is_spelt and len(words(passage.name)) > 1)
        match.scale("kind", priors.of_kind(passage.kind, by_name=by_name))
        match.scale("file", priors.of_file(passage, with_tests))
        if not (is_named or is_spelt):
            logic = priors.of_logic(passage.branches)
            # A long function already has more of a report's many words.
            match.scale("logic", math.sqrt(logic) if query.is_report else logic)
