"""Lines that differ only in their details, counted as one. Memory is bounded on any input."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

ANY = "*"
MAX_TEMPLATES = 3000
MAX_EXAMPLES = 12
_MAX_WORDS = 24
_VARIANTS_TO_FOLD = 4  # fewer could be "accepted" and "refused", which must stay apart

# Quoted text, and words that hold a digit or look like a path, an address or a name in code.
_DETAIL = re.compile(
    r"""(?<!\w)(?:"[^"]*"|'[^']*'|`[^`]*`|‘[^’]*’)|(?<![^\s=])[^\s=\d/\\@_]*+[\d/\\@_]\S*"""
)

Words = tuple[str, ...]


@dataclass(slots=True)
class Template:
    words: Words
    count: int
    examples: list[tuple[int, str]]  # the first few lines, with their numbers

    def __str__(self) -> str:
        return re.sub(r"\*(?: \*)+", ANY, " ".join(self.words))


class Templates:
    def __init__(self) -> None:
        self.total = 0
        self.uncounted = 0  # lines of a new kind, seen once there was no room for more
        self._known: dict[Words, Template] = {}
        self._is_full = False

    def add(self, text: str, line: int, example: str) -> None:
        self.total += 1
        words = shape_of(text)
        template = self._known.get(words) or self._wider(words)
        if template is None and self._is_full:
            self.uncounted += 1
            return
        if template is None:
            template = self._known[words] = Template(words, 0, [])
        template.count += 1
        if template.count <= MAX_EXAMPLES:
            template.examples.append((line, example[:500]))
        if len(self._known) >= MAX_TEMPLATES and not self._is_full:
            self._fold()
            self._is_full = len(self._known) > MAX_TEMPLATES * 0.8

    def folded(self) -> list[Template]:
        """In order of first appearance."""
        self._fold()
        self._fold()  # a second word may vary too
        return sorted(self._known.values(), key=lambda template: template.examples[0])

    def _wider(self, words: Words) -> Template | None:
        if self.total < MAX_TEMPLATES:  # nothing has been folded yet
            return None
        return next(filter(None, map(self._known.get, _widened(words))), None)

    def _fold(self) -> None:
        variants = defaultdict[Words, list[Words]](list)
        for words in self._known:
            for wider in _widened(words):
                variants[wider].append(words)
        for wider, members in variants.items():
            members = [words for words in members if words in self._known]
            if len(members) >= _VARIANTS_TO_FOLD:
                merged = [self._known.pop(w) for w in {*members, wider} if w in self._known]
                examples = sorted(example for t in merged for example in t.examples)
                count = sum(template.count for template in merged)
                self._known[wider] = Template(wider, count, examples[:MAX_EXAMPLES])


def shape_of(text: str) -> Words:
    return tuple(_DETAIL.sub(ANY, text[:300]).split()[:_MAX_WORDS])


def _widened(words: Words) -> Iterator[Words]:
    """The words with each in turn made a detail, so long as another is left."""
    fixed = [at for at, word in enumerate(words) if word != ANY]
    if len(fixed) > 1:
        for at in fixed:
            yield (*words[:at], ANY, *words[at + 1 :])
