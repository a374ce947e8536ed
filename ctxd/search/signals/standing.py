"""What a passage is and where it lies, whatever words it holds."""

from ctxd.model import TYPE_KINDS
from ctxd.search import priors
from ctxd.search.candidates import Candidates

# A long function already has more of a report's many words.
LOGIC_IN_REPORT = 0.5


def apply(candidates: Candidates) -> None:
    lookup, query = candidates.lookup, candidates.query
    with_tests = priors.wants_tests(query)
    strength = LOGIC_IN_REPORT if query.is_report else 1
    for match in candidates.matches:
        passage = match.passage
        is_named = passage.id in lookup.named or passage.id in lookup.mentioned
        is_spelt_out = False
        if passage.kind in TYPE_KINDS:
            # In small letters, a word such as "request" is too often a type's name by chance.
            is_named |= passage.name in query.spellings and not passage.name.islower()
            is_spelt_out = lookup.coverage(passage.name) == 1
        if (kind := priors.of_kind(passage.kind, is_named)) < 1:
            match.scale("kind", kind)
        if (file := priors.of_file(passage, with_tests)) < 1:
            match.scale("file", file)
        if not (is_named or is_spelt_out):
            match.scale("logic", priors.of_logic(passage) ** strength)
