"""The map of a folder, or of the whole project."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, tee

from ctxd.frameworks.usage import used
from ctxd.languages.catalog import CODE
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition, Key
from ctxd.survey.maps import purposes
from ctxd.survey.maps.data import Map, Part, Place, Share
from ctxd.survey.maps.division import branch, children, divide
from ctxd.survey.maps.region import Region
from ctxd.survey.maps.usage import path_of

DESCRIBED_PARTS = 80
NAMES_OF_A_PART = 3
CENTRAL = 12  # types, and as many functions
CANDIDATES = 400
STRAY_FILES = 2  # a part of no more, with no link or entry, is not worth a row
_GUIDES = ("architecture.md", "ARCHITECTURE.md", "DESIGN.md", "design.md")
_TOOL = re.compile(r"(?:^|/)(?:scripts?|tools?|build\.rs$)(?:/|$)")


def map_folder(region: Region) -> Map:
    path, usage, own, held = region.path, region.usage, region.own, region.languages
    keys = [key for key in usage.users if path_of(key) in own]
    types, functions = tee(islice(usage.ranked(keys, _counted(region)), CANDIDATES))
    offered = usage.ranked(keys if path else (), lambda user: not (user in held or is_test(user)))
    parts, strays = _parts(region, keys)
    rest = [file for file in held if file not in own] + strays
    tests = {file for file in rest if held[file] in CODE and is_test(file)}
    pairs = [(user, used) for user, files in usage.used_files.items() for used in files]
    inward = (user for user, used in pairs if used in own and user not in held)
    outward = ((user, used) for user, used in pairs if user in own and used not in held)
    found = Map(
        kind="folder" if path else "project",
        path=path or ".",
        purpose=purposes.of_folder(region.snapshot, path, purposes.LONG),
        languages=dict(Counter(held[file] for file in own).most_common()),
        frameworks=[] if path else used(region.walk.resolver.evaluator),
        entries=region.entries,
        parts=parts,
        tests=_folders(sorted(tests), path),
        others=_folders([file for file in rest if file not in tests], path),
        types=_central(region, types, lambda definition: definition.is_type),
        functions=_central(region, functions, lambda d: d.is_callable and _is_worth_naming(d)),
        offered=_central(region, islice(offered, CANDIDATES), _is_worth_naming),
        used_by=_shares((branch(user, path), user) for user in inward if not is_test(user)),
        uses=_shares((branch(used, path), user) for user, used in outward),
    )
    for place in _start(region, found):
        if all(place.path != earlier.path for earlier in found.start):
            found.start.append(place)
    return found


def _counted(region: Region) -> Callable[[str], bool]:
    """Tests count as users only in a map of tests."""
    return lambda user: user in region.own or not is_test(user)


def _central(
    region: Region, ranked: Iterable[tuple[Definition, int]], wanted: Callable[[Definition], bool]
) -> list[Place]:
    return list(islice((region.place(d, users) for d, users in ranked if wanted(d)), CENTRAL))


def _is_worth_naming(definition: Definition) -> bool:
    """Not a field, a constructor, or a method that only hands something over."""
    symbol = definition.symbol
    is_accessor = symbol.kind == "method" and 0 < symbol.end_line - symbol.head_end <= 2
    return not (symbol.kind in ("field", "constructor") or is_accessor)


def _parts(region: Region, keys: list[Key]) -> tuple[list[Part], list[str]]:
    """With the files that have nothing to do with any part."""
    uses = {file: region.usage.used_files.get(file, ()) for file in region.own}
    users = Counter(used for files in uses.values() for used in files)
    handled = Counter(entry.path for entry in region.entries)
    weights = {
        file: 0.1 + sum(map(math.sqrt, (users[file], len(uses[file]), handled[file])))
        for file in region.own
    }
    divided = divide(weights, region.path)
    part_of = {file: name for name, files in divided.items() for file in files}
    parts = []
    for name, files in divided.items():
        needs = _shares((part_of.get(used, name), file) for file in files for used in uses[file])
        depends_on = [share for share in needs if share.path != name]
        parts.append(Part(name, len(files), "", [], sum(handled[f] for f in files), depends_on))
    needed = {share.path for part in parts for share in part.depends_on}
    if needed and not (region.path or region.gaps):
        parts = [
            part
            for part in parts
            if part.depends_on or part.entries or part.files > STRAY_FILES or part.path in needed
        ]
    defined = defaultdict[str, list[Key]](list)
    for key in keys:
        defined[part_of[path_of(key)]].append(key)
    for part in parts[:DESCRIBED_PARTS]:
        files = sorted(divided[part.path], key=lambda file: -weights[file])
        part.purpose = _purpose(region, part.path, files)
        part.names = _names(region, defined[part.path], files)
    kept = {part.path for part in parts}
    return parts, [file for file, name in part_of.items() if name not in kept]


def _purpose(region: Region, part: str, files: list[str]) -> str:
    folder, snapshot = part.removesuffix("*"), region.snapshot
    is_described = folder.endswith("/") and folder != region.path
    said = purposes.of_folder(snapshot, folder, purposes.SHORT) if is_described else ""
    if not said and len(files) == 1:
        return purposes.of_file(snapshot, files[0], purposes.SHORT)
    return said


def _names(region: Region, keys: list[Key], files: list[str]) -> list[str]:
    """Where other code names little of it, as with controllers, its weightiest files stand in."""
    ranked = islice(region.usage.ranked(keys, _counted(region)), 40)
    least = 2 if len(files) > NAMES_OF_A_PART else 1
    symbols = [found.symbol for found, users in ranked if users >= least]
    names = [s.name for s in symbols if not s.owner and not s.name.startswith("_")]
    if len(names) < 2 and len(files) > 1:
        bases = (file.rpartition("/")[2] for file in files[:40])
        names += [base for base in bases if base[0] != "_" and base.split(".")[0] not in names]
    return list(dict.fromkeys(names))[:NAMES_OF_A_PART]


def _start(region: Region, found: Map) -> Iterator[Place]:
    snapshot, used_files = region.snapshot, region.usage.used_files
    if readme := purposes.readme_of(snapshot, region.path):
        yield Place(readme, 1, "", summary="what it says of itself")
    guides = (p for name in _GUIDES for p in snapshot.named(name) if p in region.languages)
    if guide := min(guides, key=len, default=""):
        yield Place(guide, 1, "", summary="its design")
    by_reach = sorted(region.own, key=lambda file: -len(used_files.get(file, ())))
    mains = {e.path: e for e in found.entries if e.kind == "main" and not _TOOL.search(e.path)}
    for main in islice((mains[file] for file in by_reach if file in mains), 1):
        name = main.name if main.line > 1 else ""
        yield Place(main.path, main.line, name, summary="a program starts here")
    handled = Counter(entry.path for entry in found.entries if entry.kind != "main")
    for path, count in handled.most_common(1):
        yield Place(path, 1, "", summary=f"handles the most entry points ({count})")
    # A file that defines nothing only passes names on.
    hubs = (file for file in by_reach if (facts := snapshot.facts(file)) and facts.symbols)
    for hub in islice(hubs, 1):
        if (count := len(used_files.get(hub, ()))) > 2:
            yield Place(hub, 1, "", summary=f"draws on the most other files ({count})")
    language = next(iter(found.languages), "")
    for place in [p for p in found.types if region.languages[p.path] == language][:1]:
        yield Place(place.path, place.line, place.name, summary=f"the most used {language} type")


def _folders(files: list[str], folder: str) -> list[Share]:
    return _shares((name, file) for name, held in children(files, folder).items() for file in held)


def _shares(members: Iterable[tuple[str, str]]) -> list[Share]:
    """From pairs of a group and a file."""
    counts = Counter(group for group, _ in set(members))
    return [Share(path, counts[path]) for path in sorted(counts, key=lambda p: (-counts[p], p))]
