"""Reading a pasted report, log or trace: its telling words, and what it cites."""

import re
from collections import Counter

from msgspec import structs

from ctxd.index.terms import stem, words
from ctxd.search.bm25 import Bm25, rarity
from ctxd.search.english import FILLER
from ctxd.search.passage_index import PassageIndexes
from ctxd.search.query import MAX_WORDS, Query

TITLE = 2.0  # how much more a word of the title says
SAID = 0.4  # the power of how often its author wrote a word
CODED = 1.3  # for a word of a name that is written as code
TEMPER = 0.5  # of `k1`, and of the weight of docs
LONGEST_TITLE = 200
LEAST_WORDS = 5  # of a phrase that is taken to be quoted from the code
MOST_PHRASES = 150

_DOTTED = re.compile(r"[\w$]+(?:(?:\.|::|->|#|/)[\w$]+)*")
_LETTERS = re.compile(r"[A-Za-z]+")
_PATH = re.compile(r"[\w./\\-]+")
_ROUTE = re.compile(
    r"(?:\b(GET|POST|PUT|PATCH|DELETE)\s+(?:https?://[^\s/]+)?"
    r"|https?://(?:localhost|127\.0\.0\.1)(?::\d+)?)(/[^\s\"'`?#,)]*)"
)
_NOT_WRITTEN = re.compile(r"```.*?(?:```|\Z)|<!--.*?(?:-->|\Z)|https?://\S+", re.DOTALL)
_LIKE_CODE = re.compile(r"^(?:\s|>>>|(?:[^=(){}\[\]]*+[=(){}\[\]]){2})")
_COMPLAINT = re.compile(r"(?i)error|exception|warn|fatal|panic|fail")
_FRAME_START = re.compile(r'\s(?=File "|at \S|#\d)')


def narrowed(query: Query, indexes: PassageIndexes) -> Query:
    """With only the words that are rare in the project, or that its author stresses."""
    title = counted_stems(title_of(query.text))
    said = counted_stems(_prose_of(query.text))
    coded = counted_stems(" ".join(" ".join(parts) for parts in cited_names(query.text)))
    whole = (word for word in _unsplit(query.text) if word not in query.words)
    places = query.words | dict.fromkeys(whole, len(query.sequence))
    stress = {
        word: (1 + said[key]) ** SAID * (TITLE if title[key] else 1) * (CODED if coded[key] else 1)
        for key, word in {stem(w): w for w in reversed(places) if not w.isdigit()}.items()
    }
    worth = {
        word: stress[word] ** 1.5 * rarity(holders, indexes.total)
        for word, holders in indexes.frequencies(list(stress)).items()
        if holders
    }
    kept = set(sorted(worth, key=lambda word: (-worth[word], places[word]))[:MAX_WORDS])
    return query._replace(
        words={word: place for word, place in places.items() if word in kept},
        stress={word: stress[word] for word in kept},
    )


def tempered(bm25: Bm25) -> Bm25:
    """Among a report's many words, repeats say less, and a doc's English matches by chance."""
    return structs.replace(bm25, k1=bm25.k1 * TEMPER, doc=bm25.doc * TEMPER)


def _unsplit(text: str) -> list[str]:
    """Words with a capital inside, whole: code may spell "LaTeX" or "WebSocket" without one."""
    mixed = (word for word in _LETTERS.findall(text) if not (word.islower() or word.istitle()))
    return [word.lower() for word in mixed if not word.isupper()]


def counted_stems(text: str) -> Counter[str]:
    return Counter(map(stem, words(text) + _unsplit(text)))


def title_of(text: str) -> str:
    """Its first line; for a bare Python trace, the message at its end."""
    first, *rest = text.strip().splitlines() or [""]
    if first.startswith("Traceback"):
        first = next((line for line in rest if line[:1].isalpha()), "").partition(": ")[2]
    return first[:LONGEST_TITLE]


def _prose_of(text: str) -> str:
    """What its author wrote below the title, without what was pasted or came with the form."""
    lines = _NOT_WRITTEN.sub("", text).strip().splitlines()[1:]
    return "\n".join(
        line
        for line in lines
        if not _LIKE_CODE.search(line) or sum(word in FILLER for word in line.split()) >= 3
    )


def unfolded(text: str) -> str:
    """A trace with a line for each frame again, if it was pasted into a box of one line."""
    return text if "\n" in text.strip() else _FRAME_START.sub("\n ", text)


def cited_names(text: str) -> Counter[tuple[str, ...]]:
    """What is written as code is, each as its parts: `Cart.total`, `load_cart`, `total()`."""
    found: Counter[tuple[str, ...]] = Counter()
    for name in _DOTTED.finditer(text):
        parts = tuple(re.findall(r"[\w$]+", name[0]))
        before, after = text[name.start() - 1 : name.start()], text[name.end() : name.end() + 1]
        is_marked = after == "(" or before in ("`", ".", "@")
        if len(parts) > 1 or is_marked or "_" in name[0] or not name[0].islower():
            found[parts] += 1
    return found


def stress_of_names(text: str, cited: Counter[tuple[str, ...]], most: int) -> dict[str, float]:
    """1 for a name in the title; less for the others, by how often they come."""
    title = {part for parts in cited_names(title_of(text)) for part in parts}
    counts: Counter[str] = Counter()
    for parts, count in cited.items():
        counts.update(dict.fromkeys(parts, count))
    stress = {n: 1 if n in title else min(0.4 + 0.1 * count, 0.8) for n, count in counts.items()}
    return {name: stress[name] for name in sorted(stress, key=lambda n: -stress[n])[:most]}


def cited_files(text: str) -> list[str]:
    """What is written as a file's name or path, also in a link such as `…/cart.py#L12`."""
    paths = (path.replace("\\", "/").rstrip(".") for path in _PATH.findall(text) if "." in path)
    return list(dict.fromkeys(paths))


def routes(text: str) -> list[str]:
    """Such as "GET /items/7", or only the path of a local address."""
    found = (f"{method} {path.rstrip('.:')}".lstrip() for method, path in _ROUTE.findall(text))
    return list(dict.fromkeys(found))


def phrases(text: str) -> list[str]:
    """Runs of words that may be part of a message, first from lines that report an error."""
    lines = sorted(text.splitlines(), key=lambda line: not _COMPLAINT.search(line))
    runs = (
        " ".join(line[at : at + LEAST_WORDS])
        for line in map(words, lines)
        for at in range(0, len(line) - LEAST_WORDS + 1, 2)
    )
    return list(dict.fromkeys(runs))[:MOST_PHRASES]
