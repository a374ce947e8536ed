"""What good matches call is often where the work is done."""

import math
from collections import Counter

from ctxd.model import CALLABLE_KINDS
from ctxd.search.candidates import Candidates

STRENGTH = 0.2
CALLERS = 6  # how many of the best matches lift what they call


def apply(candidates: Candidates) -> None:
    ranked = candidates.ranked()
    callers = [
        (m.passage.name, candidates.text_of(m.passage), m.score / ranked[0].score)
        for m in ranked[:CALLERS]
        if m.passage.kind in CALLABLE_KINDS
    ]
    namesakes = Counter(match.passage.name for match in ranked)
    for match in ranked[: len(ranked) // 2 + CALLERS]:
        name, votes = match.passage.name, 0.0
        for caller, text, say in callers:
            if name in text and name != caller and _calls(text, name):
                votes += say**2
        if votes:  # a call may mean any of the definitions that share the name
            match.scale("called", (1 + votes / math.sqrt(namesakes[name])) ** STRENGTH)


def _calls(text: str, name: str) -> bool:
    return bool(name) and any(not part[-1:].isidentifier() for part in text.split(f"{name}(")[:-1])
