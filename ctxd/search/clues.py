"""The passages that a report points at: by a frame, a route, a name or a message, or by a link."""

import math
from collections import Counter, defaultdict
from functools import cache
from itertools import islice, pairwise

from ctxd import graph
from ctxd.index.passages import IDS_PER_FILE
from ctxd.index.snapshot import Snapshot
from ctxd.index.terms import name_key, squashed, words
from ctxd.resolve import Definition
from ctxd.search import priors, report
from ctxd.search.passage_index import Passage, PassageIndexes
from ctxd.search.query import quoted
from ctxd.traces.frames import read_frames
from ctxd.traces.places import files_of, places_of

# For a passage's id, the worth of each kind of clue: a share of the points for words.
Clues = dict[int, dict[str, float]]

REASONS = {
    "frame": "is in the trace",
    "route": "handles a request in the text",
    "cited": "is named in the text",
    "quoted": "has a phrase of the text",
    "linked": "is used by what the text points at",
}

FRAME = 0.6
OUTER_FRAME = 0.75  # of the next frame inward
ROUTE = 1.0
NAME = 0.3
MEMBER = 0.1
MODULE = 0.25
MESSAGE = 0.8
LINK = 0.5  # of the worth of what links to it

HOPS = 2
SEEDS = 4  # definitions whose calls are resolved, at each hop
MOST_LINKED = 30
MOST_FRAMES = 40
MOST_ROUTES = 10
MOST_NAMES = 200
STRONGEST = 60  # passages that are scored even if their words would not get them there
# A clue that fits more than these points at nothing.
MOST_NAMESAKES = 40
MOST_QUOTERS = 5
MOST_FILES = 3
MOST_PASSAGES = 400


def gather(snapshot: Snapshot, indexes: PassageIndexes, text: str) -> Clues:
    reader, cited = _Reader(snapshot, indexes), report.cited_names(text)
    stress = report.stress_of_names(text, cited, MOST_NAMES)
    reader.read_frames(text)
    reader.read_routes(text)
    reader.read_names(stress)
    reader.read_messages(text)
    reader.follow_links()
    # These fit whole types and files, which are too much to follow links from.
    reader.read_owners(stress)
    reader.read_modules(list(cited)[:MOST_NAMES])
    reader.read_files(text)
    return dict(reader.clues)


def strongest(clues: Clues) -> set[int]:
    return set(sorted(clues, key=lambda id_: -sum(clues[id_].values()))[:STRONGEST])


class _Reader:
    def __init__(self, snapshot: Snapshot, indexes: PassageIndexes) -> None:
        self.clues: Clues = defaultdict(dict)
        self._snapshot = snapshot
        self._indexes = indexes
        self._resolver = graph.resolver(snapshot)
        self._passages_in = cache(indexes.in_file)
        self._noted: dict[int, Passage] = {}

    def read_frames(self, text: str) -> None:
        resolver, worth = self._resolver, FRAME
        frames = dict.fromkeys(read_frames(report.unfolded(text)))
        places = (
            place
            for frame in frames
            for place in places_of(resolver, frame, files_of(resolver, frame.path))
        )
        for place in islice(places, MOST_FRAMES):
            self._note_definition(place.definition, "frame", worth)
            worth *= OUTER_FRAME

    def read_routes(self, text: str) -> None:
        for route in report.routes(text)[:MOST_ROUTES]:
            entries = graph.application(self._snapshot).find(route)
            for entry in entries:
                if handler := self._resolver.definition(entry.handler):
                    self._note_definition(handler, "route", ROUTE / len(entries))

    def read_names(self, stress: dict[str, float]) -> None:
        keys = [quoted(name_key(key)) for name in stress if (key := squashed(name))]
        lists = self._indexes.each_matching(keys, MOST_NAMESAKES + 1)
        few = {id_ for ids in lists if len(ids) <= MOST_NAMESAKES for id_ in ids}
        defined = [passage for passage in self._indexes.passages(few) if passage.name in stress]
        namesakes = Counter(passage.name for passage in defined)
        for passage in defined:
            rivals = 1 if passage.owner in stress else namesakes[passage.name]
            self._note(passage, "cited", NAME * stress[passage.name] / math.sqrt(rivals))

    def read_owners(self, stress: dict[str, float]) -> None:
        types = [words(name) for name in stress if name[0].isupper()]
        starts = [f"owner: ^{quoted(' '.join(name))}" for name in types if name]
        found = {id_ for ids in self._indexes.each_matching(starts, MOST_PASSAGES) for id_ in ids}
        for passage in self._indexes.passages(found):
            if passage.owner in stress:
                times = 2 if passage.name in stress else 1
                self._note(passage, "member", MEMBER * stress[passage.owner] * times)

    def read_modules(self, cited: list[tuple[str, ...]]) -> None:
        """Files cited as in an import."""
        endings = [ending for parts in cited for ending in pairwise(parts[-4:])]
        spelt = dict.fromkeys(" ".join(words(" ".join(ending))) for ending in endings)
        phrases = [f"path: {quoted(ending)}" for ending in spelt if ending]
        for ids in self._indexes.each_matching(phrases, MOST_PASSAGES):
            files = len({id_ // IDS_PER_FILE for id_ in ids})
            if len(ids) < MOST_PASSAGES and 0 < files <= MOST_FILES:
                for passage in self._indexes.passages(ids):
                    self._note(passage, "module", MODULE / files)

    def read_files(self, text: str) -> None:
        """Files cited by name or path."""
        found = (files_of(self._resolver, path) for path in report.cited_files(text))
        for paths in islice(
            (paths for paths in found if 0 < len(paths) <= MOST_FILES), MOST_FRAMES
        ):
            for path in paths:
                for passage in self._passages_in(path)[:MOST_PASSAGES]:
                    self._note(passage, "module", MODULE / len(paths))

    def read_messages(self, text: str) -> None:
        runs = [*map(quoted, report.phrases(text))]
        shares: dict[int, float] = defaultdict(float)
        for ids in self._indexes.each_matching(runs, MOST_QUOTERS + 1):
            for id_ in ids if len(ids) <= MOST_QUOTERS else ():
                shares[id_] += 1 / len(ids)
        for passage in self._indexes.passages(shares):
            share = shares[passage.id]
            self._note(passage, "quoted", MESSAGE * share / (share + 1))

    def follow_links(self) -> None:
        """The fault is often a call or two below what a report mentions.

        These few calls are resolved here, so the answer is the same before the graph is built.
        """

        def worth_of(passage: Passage) -> float:
            return sum(self.clues[passage.id].values()) * priors.of_file(passage, with_tests=False)

        seeds = [
            (found, worth_of(passage))
            for passage in sorted(self._noted.values(), key=worth_of, reverse=True)[:SEEDS]
            for found in self._resolver.enclosing(passage.path, passage.line)[-1:]
        ]
        for _ in range(HOPS):
            seeds = self._callees(seeds[:SEEDS])
            for found, worth in seeds:
                self._note_definition(found, "linked", worth)

    def _callees(self, seeds: list[tuple[Definition, float]]) -> list[tuple[Definition, float]]:
        """The worthiest first. A definition's worth is shared among all that it uses."""
        worths: dict[Definition, float] = defaultdict(float)
        for seed, worth in seeds:
            used = [use.definition for use in self._resolver.uses(seed)] if seed.is_callable else []
            for callee in used:
                if callee.is_callable and callee != seed:
                    worths[callee] += LINK * worth / math.sqrt(len(used))
        return sorted(worths.items(), key=lambda each: -each[1])[:MOST_LINKED]

    def _note_definition(self, definition: Definition, reason: str, worth: float) -> None:
        """A handler without a name has no passage of its own, so the one around it stands in."""
        passages, line = self._passages_in(definition.path), definition.symbol.line
        around = [p for p in passages if p.start_line <= line <= p.end_line]
        for passage in [p for p in passages if p.line == line] or around[-1:]:
            self._note(passage, reason, worth)

    def _note(self, passage: Passage, reason: str, worth: float) -> None:
        self._noted[passage.id] = passage
        clues = self.clues[passage.id]
        clues[reason] = max(clues.get(reason, 0.0), worth)
