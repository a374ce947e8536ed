"""What a project, a folder or a file is, what it holds, and how that hangs together."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct

from ctxd import frameworks, search
from ctxd.graph.walk import Walk
from ctxd.index.snapshot import Snapshot, nothing_in_scope
from ctxd.languages.catalog import CODE
from ctxd.languages.docs import summary
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition, Key
from ctxd.survey import purposes
from ctxd.survey.division import branch, children, divide
from ctxd.survey.entries import Entry, entries_in
from ctxd.survey.usage import Usage, files_below, likely_users, path_of, spread

PURPOSE_CHARS = 400
PART_PURPOSE_CHARS = 130
DESCRIBED_PARTS = 80
NAMES_OF_A_PART = 3
CENTRAL = 12  # types, and as many functions
STRAY_FILES = 2  # a part of no more, with no link or entry, is not worth a row
CANDIDATES = 400
_GUIDES = ("architecture.md", "ARCHITECTURE.md", "DESIGN.md", "design.md")


class Place(Struct, rename="camel", omit_defaults=True):
    path: str
    line: int
    name: str
    end_line: int = 0
    kind: str = ""
    users: int = 0  # how many other files use it, tests aside
    summary: str = ""  # the first sentence of its doc, or why to read it
    members: list["Place"] = []


class Share(Struct, omit_defaults=True):
    """A part, folder or file, and how many files are in it, use it or are used in it."""

    path: str
    files: int
    line: int = 0  # of a file's first use


class Part(Struct, rename="camel"):
    path: str  # as `division` names it
    files: int
    purpose: str
    names: list[str]  # the most used
    entries: int
    depends_on: list[Share]  # with how many of its own files use each


class Map(Struct, rename="camel", kw_only=True):
    """Every list has the most important first."""

    text: str = ""
    kind: Literal["project", "folder", "file"]
    path: str
    purpose: str
    languages: dict[str, int]  # how many files of its own code each has
    frameworks: list[str] = []
    entries: list[Entry]
    start: list[Place] = []
    parts: list[Part] = []
    tests: list[Share] = []
    others: list[Share] = []  # what is neither its own code nor tests
    types: list[Place] = []
    functions: list[Place] = []
    offered: list[Place] = []  # what the rest of the project uses of a folder
    outline: list[Place] = []  # of a file
    used_by: list[Share] = []
    uses: list[Share] = []
    complete: bool = True
    warnings: list[str] = []


def survey(snapshot: Snapshot, path: str) -> Map:
    """`path` is a file's, a folder's with its last slash, or "" for the project."""
    if snapshot.is_empty:
        raise nothing_in_scope()
    surveyor = _Surveyor(snapshot, path)
    found = surveyor.file() if surveyor.is_file else surveyor.folder()
    gaps = [] if snapshot.complete else ["The project is still being indexed."]
    found.warnings = [*gaps, *surveyor.gaps, *surveyor.walk.resolver.stops]
    found.complete = not found.warnings
    return found


class _Surveyor:
    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self._snapshot, self._path = snapshot, path
        self.is_file = bool(path) and not path.endswith("/")
        self.walk = Walk(snapshot)
        self.gaps: list[str] = []
        self._usage = Usage(snapshot, self.walk)
        everything = files_below(snapshot, "")
        if self.is_file:
            self._files = {path: snapshot.require(path).language}
        else:
            self._files = {p: kind for p, kind in everything.items() if p.startswith(path)}
        code = [file for file, language in self._files.items() if language in CODE]
        self._own = dict.fromkeys([p for p in code if _is_own(p[len(path) :])] or code)
        outside = [p for p, kind in everything.items() if kind in CODE and p not in self._files]
        prefix = f"{path}\n" if self.is_file else path
        self._read(list(self._own), outside if code else [], prefix)
        self._entries = entries_in(snapshot, self.walk, prefix, self._own)

    def _read(self, inside: list[str], outside: list[str], prefix: str) -> None:
        read = [*spread(inside), *likely_users(self._snapshot, prefix, outside)]
        self._usage.read(read)
        if len(read) < (total := len(inside) + len(outside)):
            self.gaps.append(
                f"Uses are counted in {len(read):,} of {total:,} files, so the numbers are too low"
                " and a rare dependency may be missing."
            )

    def file(self) -> Map:
        path, usage = self._path, self._usage
        top = self.walk.definition(f"{path}\n")
        assert top
        users = sorted(user for user, used in usage.used_files.items() if path in used)
        taken = Counter(u for key, found in usage.users.items() if key.startswith(top.key) for u in found)
        users.sort(key=lambda user: -taken[user])
        shares = [Share(user, 1, usage.first_lines[user, path]) for user in users]
        needed = Counter(path_of(key) for key, found in usage.users.items() if path in found)
        return Map(
            kind="file",
            path=path,
            purpose=purposes.of_file(self._snapshot, path, PURPOSE_CHARS),
            languages={self._files[path]: 1},
            entries=self._entries,
            outline=self._outline(top),
            used_by=[share for share in shares if not is_test(share.path)],
            tests=[share for share in shares if is_test(share.path)],
            uses=[Share(p, 1) for p in sorted(usage.used_files[path], key=lambda p: (-needed[p], p))],
        )

    def _outline(self, top: Definition) -> list[Place]:
        inside = defaultdict[int, list[Definition]](list)
        for definition in top.file.inside(top):
            inside[definition.symbol.parent].append(definition)
        handled = Counter(entry.line for entry in self._entries)

        def held(holder: Definition) -> Iterator[Definition]:
            for found in inside[holder.index]:
                is_wrapper = found.symbol.kind in ("namespace", "extension") and inside[found.index]
                yield from held(found) if is_wrapper else [found]

        def rank(found: Definition) -> tuple[bool, int, int]:
            users = self._users(found.key) + handled[found.symbol.line]
            is_minor = not (found.is_callable or found.is_type or (users and not found.symbol.owner))
            return is_minor, -users, -self._usage.own_uses[found.key]

        def places(holder: Definition) -> list[Place]:
            listed = []
            for found in sorted(held(holder), key=rank):
                listed.append(place := self._place(found, self._users(found.key)))
                place.members = [] if found.is_callable else places(found)
            return listed

        return places(top)

    def _users(self, key: Key) -> int:
        return sum(not is_test(user) for user in self._usage.users.get(key, ()))

    def folder(self) -> Map:
        path, usage, own = self._path, self._usage, self._own
        keys = [key for key in usage.users if path_of(key) in own]
        ranked = list(islice(usage.ranked(keys, self._counts), CANDIDATES))
        offered = usage.ranked(keys, lambda user: user not in self._files and not is_test(user))
        parts, strays = self._parts(keys)
        rest = [file for file in self._files if file not in own] + strays
        tests = {file for file in rest if self._files[file] in CODE and is_test(file)}
        found = Map(
            kind="folder" if path else "project",
            path=path or ".",
            purpose=purposes.of_folder(self._snapshot, path, PURPOSE_CHARS),
            languages=dict(Counter(map(self._files.__getitem__, own)).most_common()),
            frameworks=[] if path else frameworks.used(self.walk.resolver.evaluator),
            entries=self._entries,
            parts=parts,
            tests=self._folders(sorted(tests)),
            others=self._folders([file for file in rest if file not in tests]),
            types=self._central(ranked, lambda d: d.is_type),
            functions=self._central(ranked, lambda d: d.is_callable and d.symbol.kind != "constructor"),
            offered=self._central(islice(offered, CANDIDATES), _is_worth_naming) if path else [],
        )
        pairs = [(user, used) for user, files in usage.used_files.items() for used in files]
        found.used_by = _shares(
            (branch(user, path), user)
            for user, used in pairs
            if used in own and user not in own and not is_test(user)
        )
        found.uses = _shares(
            (branch(used, path), user) for user, used in pairs if user in own and used not in self._files
        )
        starts: dict[str, Place] = {}
        for place in self._start(found):
            starts.setdefault(place.path, place)
        found.start = list(starts.values())
        return found

    def _counts(self, user: str) -> bool:
        return user in self._own or not is_test(user)

    def _central(
        self, ranked: Iterable[tuple[Definition, int]], wanted: Callable[[Definition], bool]
    ) -> list[Place]:
        return list(islice((self._place(d, users) for d, users in ranked if wanted(d)), CENTRAL))

    def _place(self, definition: Definition, users: int) -> Place:
        path, symbol = definition.path, definition.symbol
        said = summary(self._snapshot.lines(path), symbol) if symbol.doc_start else ""
        return Place(path, symbol.line, symbol.qualified_name, symbol.end_line, symbol.kind, users, said)

    def _folders(self, files: list[str]) -> list[Share]:
        groups = children(files, self._path)
        return _shares((name, file) for name, held in groups.items() for file in held)

    def _parts(self, keys: list[Key]) -> tuple[list[Part], list[str]]:
        """With the files that have nothing to do with any part."""
        used_files = self._usage.used_files
        users = Counter(used for user in self._own for used in used_files.get(user, ()))
        handled = Counter(entry.path for entry in self._entries)
        weights = {
            file: 0.1 + sum(map(math.sqrt, (users[file], len(used_files.get(file, ())), handled[file])))
            for file in self._own
        }
        divided = divide(weights, self._path)
        part_of = {file: name for name, files in divided.items() for file in files}
        defined = defaultdict[str, list[Key]](list)
        for key in keys:
            defined[part_of[path_of(key)]].append(key)
        parts = []
        for name, files in divided.items():
            needs = ((part_of.get(used, name), f) for f in files for used in used_files.get(f, ()))
            depends_on = [share for share in _shares(needs) if share.path != name]
            parts.append(Part(name, len(files), "", [], sum(handled[f] for f in files), depends_on))
        used = {share.path for part in parts for share in part.depends_on}
        linked = {p.path for p in parts if p.depends_on or p.entries or p.files > STRAY_FILES} | used
        strays = [] if self._path or not used else [f for f in part_of if part_of[f] not in linked]
        parts = [part for part in parts if part.path in linked or not strays]
        for part in parts[:DESCRIBED_PARTS]:
            part.purpose = self._purpose(part.path, divided[part.path])
            part.names = self._names(defined[part.path], divided[part.path], weights)
        return parts, strays

    def _purpose(self, part: str, files: list[str]) -> str:
        folder, snapshot = part.removesuffix("*"), self._snapshot
        is_described = folder.endswith("/") and folder != self._path
        said = purposes.of_folder(snapshot, folder, PART_PURPOSE_CHARS) if is_described else ""
        if not said and len(files) == 1:
            return purposes.of_file(snapshot, files[0], PART_PURPOSE_CHARS)
        return said

    def _names(self, keys: list[Key], files: list[str], weights: dict[str, float]) -> list[str]:
        """Where no code names anything in it, as with controllers, its weightiest files do."""
        ranked = (d for d, _ in islice(self._usage.ranked(keys, self._counts), 40))
        names = [d.symbol.name for d in ranked if _is_worth_naming(d) and not d.symbol.owner]
        names.sort(key=lambda name: name.startswith("_"))
        if not names and len(files) > 1:
            names = [f.rpartition("/")[2] for f in sorted(files, key=lambda f: -weights[f])]
        return list(dict.fromkeys(names))[:NAMES_OF_A_PART]

    def _start(self, found: Map) -> Iterator[Place]:
        if readme := purposes.readme_of(self._snapshot, self._path):
            yield Place(readme, 1, "", summary="what it says of itself")
        guides = (p for name in _GUIDES for p in self._snapshot.named(name) if p in self._files)
        if guide := min(guides, key=len, default=""):
            yield Place(guide, 1, "", summary="its design")
        used_files = self._usage.used_files
        mains = [entry for entry in found.entries if entry.kind == "main"]
        if main := max(mains, key=lambda e: len(used_files.get(e.path, ())), default=None):
            yield Place(main.path, main.line, main.name, summary="a program starts here")
        handled = Counter(entry.path for entry in found.entries if entry.kind != "main")
        for path, count in handled.most_common(1):
            yield Place(path, 1, "", summary=f"handles the most entry points ({count})")
        hub = max(self._own, key=lambda file: len(used_files.get(file, ())), default="")
        if (count := len(used_files.get(hub, ()))) > 2:
            yield Place(hub, 1, "", summary=f"draws on the most other files ({count})")
        for place in found.types[:1]:
            yield Place(place.path, place.line, place.name, summary="the most used type")


def _is_own(path: str) -> bool:
    """Not a test, an example, a tool's script, or code that was borrowed or generated."""
    return "/." not in f"/{path}" and search.prior_of_path(path, with_tests=False) == 1


def _is_worth_naming(definition: Definition) -> bool:
    kind = definition.symbol.kind
    return kind not in ("field", "constructor") and not definition.detail.is_property


def _shares(members: Iterable[tuple[str, str]]) -> list[Share]:
    """From pairs of a group and a file."""
    counts = Counter(group for group, _ in set(members))
    return [Share(path, counts[path]) for path in sorted(counts, key=lambda p: (-counts[p], p))]
