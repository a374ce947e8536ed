"""The questions that the layers above ask about code."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from posixpath import dirname
from typing import Literal, NamedTuple

from msgspec.structs import astuple

from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.model import Sources, is_library
from ctxd.resolve import libraries, strings
from ctxd.resolve.core import links, mentions
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Definition, File, Key, Role
from ctxd.resolve.core.links import Link, LinkCache
from ctxd.resolve.core.mentions import Mention
from ctxd.resolve.core.paths import nearest_first
from ctxd.resolve.core.plugins import Plugins
from ctxd.resolve.core.values import Object
from ctxd.resolve.guesses import guesses, library_guesses
from ctxd.resolve.references import Reference, ReferenceSearch

LONGEST_CALLBACK = 200  # lines; a longer one at the top level is a module, not a handler
LONGEST_BLOCK = 40  # lines to either side
WORK_OF_A_FILE = 10  # that is opened, where a mention counts one
MOST_NAMESAKE_FILES = 300  # for the implementations of a method, while work is bounded

_NOT_STORED_YET = (
    "Links are still being stored, so distant callers, entry points and tests may be missing."
    " Ask again in a moment."
)

UsedAs = Literal["call", "type", "decorator", "value", "member"]


class Use(NamedTuple):
    definition: Definition
    line: int
    how: UsedAs
    column: int = 0  # in UTF-8 bytes


class Resolver:
    def __init__(
        self, sources: Sources, cache: LinkCache | None = None, plugins: Plugins | None = None
    ) -> None:
        self.sources = sources
        self._framework_references: Callable[[Definition], Iterable[Reference]] = lambda _: ()
        self._resolved = 0
        self._most_work = math.inf
        self._cache = cache
        self.evaluator = Evaluator(sources, plugins)
        self._files = self.evaluator.files
        self._overrides = self.evaluator.overrides
        self._searches: dict[Definition, ReferenceSearch] = {}
        self._references: dict[Definition, list[Reference]] = {}
        self._in_code: dict[Definition, list[Reference]] = {}
        self._mentioned: dict[tuple[Definition, int, int], list[Mention]] = {}
        self._used: dict[tuple[Definition, int, int], list[Use]] = {}

    def attach(
        self,
        sources: Sources,
        cache: LinkCache,
        framework_references: Callable[[Definition], Iterable[Reference]],
    ) -> None:
        """Serve a request. Its sources must agree with all that the resolver has read so far."""
        self.sources = self._files.sources = sources
        self._cache, self._framework_references = cache, framework_references

    @property
    def stops(self) -> list[str]:
        """Why the answers given so far may be incomplete, in whole sentences."""
        return sorted(self._files.stops)

    @property
    def _work(self) -> int:
        return self._resolved + WORK_OF_A_FILE * len(self._files)

    @contextmanager
    def within(self, work: float) -> Iterator[None]:
        """Where links are not stored, seek references in about so many mentions, nearest first.

        A thousand take about a tenth of a second.
        """
        outer, self._most_work = self._most_work, min(self._most_work, self._work + work)
        try:
            yield
        finally:
            self._most_work = outer

    def opened(self) -> list[File]:
        """The files read so far, in that order. Each knows which parts of it were."""
        return self._files.opened()

    def release(self) -> None:
        """Free all that it holds, several times faster than the garbage collector would."""
        self.evaluator.release()
        vars(self).clear()

    # Finding definitions

    def enclosing(self, path: str, line: int) -> list[Definition]:
        """The definitions around a line, outermost first; outside any, a block of lines."""
        file = self._files.get(path)
        return [] if file is None else file.around(line) or [self._block(file, line)]

    def find(self, name: str, path: str | None = None) -> list[Definition]:
        """The definitions of "name" or "Owner.name", anywhere or in one file."""
        *qualifiers, last = name.replace("::", ".").split(".")
        paths = [path] if path else self._files.defining(last)
        if qualifiers and not path:
            owners = set(self.sources.mentioning(qualifiers[-1]))
            paths = [p for p in paths if p in owners or qualifiers[-1] in p]
        files = filter(None, map(self._files.get, sorted(paths)))
        found = [d for file in files for d in file.named(last) if _is_qualified_by(d, qualifiers)]
        return [d for d in found if d.symbol.kind != "extension" and not _is_redundant(d)]

    def definition(self, key: Key) -> Definition | None:
        """None once it is gone."""
        return self._files.definition(key)

    def at(self, path: str, line: int, name: str, column: int | None = None) -> Definition | None:
        """The definition of a name as it is used, imported or defined on a line.

        Where the line has the name more than once, `column` says which is meant, in UTF-8 bytes.
        """
        file = self._files.get(path)
        if file is None:
            return None
        spelled = list(mentions.of_name(file, name))
        here = [mention for mention in spelled if mention.written.line == line]
        size = len(name.encode())
        if column is not None and (
            pointed := [m for m in here if 0 <= column - m.written.column <= size]
        ):
            return next(iter(pointed[0].targets(self.evaluator)), None)
        defined = [d for d in file.named(name) if d.symbol.line == line]
        imported = [m for m in spelled if m.written.line == facts.UNWRITTEN and not here]
        used = [target for m in here or imported for target in m.targets(self.evaluator)]
        return next(iter(defined or used), None)

    def owner(self, member: Definition) -> Definition | None:
        return self.evaluator.hierarchy.owner(member)

    def bases(self, kind: Definition) -> list[Definition]:
        """The project's types that a type inherits from, nearest first."""
        ancestors = self.evaluator.hierarchy.ancestors(kind)
        found = [a.definition for a in ancestors if isinstance(a, Object) and a.definition.is_type]
        parts = kind.file.rules.other_parts(kind)
        return [base for base in found if base not in parts and not base.file.is_library]

    def members(self, holder: Definition) -> list[Definition]:
        """What is defined directly inside a definition."""
        return list(self.evaluator.members.all_own(holder))

    # Following references

    def uses(self, definition: Definition, first: int = 0, last: int = 0) -> list[Use]:
        """What a definition, or some lines of it, refers to in the project, each once."""
        return [u for u in self._uses(definition, first, last) if not u.definition.file.is_library]

    def library_uses(self, definition: Definition) -> list[Use]:
        return [use for use in self._uses(definition, 0, 0) if use.definition.file.is_library]

    def _uses(self, definition: Definition, first: int, last: int) -> list[Use]:
        if (key := (definition, first, last)) not in self._used:
            self._used[key] = self._find_uses(*key)
        return self._used[key]

    def _find_uses(self, definition: Definition, first: int, last: int) -> list[Use]:
        found: dict[Definition, Use] = {}
        for mention in self._mentions(definition, first, last):
            for target in self._overrides.in_brief(self._targets(mention)):
                is_own = definition.index != facts.FILE and definition.contains(target)
                if is_own or target.symbol.kind == "namespace":
                    continue
                how, written = _used_as(definition, mention, target), mention.written
                if target not in found or (how == "call" and found[target].how != "call"):
                    found[target] = Use(target, written.line, how, written.column)
        return list(found.values())

    def _stored(self, mention: Mention) -> Link | None:
        written, path = mention.written, mention.table.file.path
        known = self._cache.links(written.name, [path]).get(path, ()) if self._cache else ()
        here = [
            link for link in known if (link.line, link.column) == (written.line, written.column)
        ]
        return here[0] if len(here) == 1 else None

    def _targets(self, mention: Mention) -> list[Definition]:
        if link := self._stored(mention):
            keys = link.targets[: len(link.targets) - link.constructors]
            found = [definition for key in keys if (definition := self.definition(key))]
            if len(found) == len(keys):
                return found
        return mention.targets(self.evaluator)

    def _is_unresolved(self, mention: Mention) -> bool:
        if link := self._stored(mention):
            return link.is_open and not link.targets
        return not mention.targets(self.evaluator) and links.is_open(self.evaluator, mention, [])

    def guesses(self, definition: Definition) -> list[Use]:
        """For calls on values of unknown type, the methods that their names suggest."""
        found: dict[Definition, Use] = {}
        for mention, method in guesses(
            self.evaluator, self._mentions(definition, 0, 0), self._is_unresolved
        ):
            if not definition.contains(method):
                written = mention.written
                found.setdefault(method, Use(method, written.line, "call", written.column))
        return list(found.values())

    def library_guesses(self, definition: Definition) -> list[Use]:
        found = library_guesses(
            self.evaluator, self._mentions(definition, 0, 0), self._is_unresolved
        )
        return [Use(method, at.written.line, "call", at.written.column) for at, method in found]

    def references(self, target: Definition) -> list[Reference]:
        """Every mention that refers to a definition, or may. The nearest files come first."""
        if not _has_references(target):
            return self._with_frameworks(target, []) if target.symbol.kind == "block" else []
        if target not in self._references:
            found = list(self.in_code(target))
            listed = {(reference.path, reference.line) for reference in found}
            found += (r for r in self.in_strings(target) if (r.path, r.line) not in listed)
            self._references[target] = self._with_frameworks(target, found)
        return self._references[target]

    def in_code(self, target: Definition) -> list[Reference]:
        """The references that code makes, without those of strings and frameworks."""
        if target not in self._in_code:
            self._in_code[target] = self._search(target).run() if _has_references(target) else []
        return self._in_code[target]

    def in_strings(self, target: Definition) -> Iterator[Reference]:
        """The strings that name a definition, which may be a removed one."""
        return strings.naming(self._files, target)

    def _with_frameworks(self, target: Definition, found: list[Reference]) -> list[Reference]:
        """A line that names the target is listed as it does, unless that is only by name."""
        resolved = {(r.path, r.line) for r in found if r.link != "name"}
        linked = {
            (r.path, r.line): r._replace(holder=file.holder(r.line))
            for r in self._framework_references(target)
            if (r.path, r.line) not in resolved and (file := self._files.get(r.path))
        }
        if not linked:
            return found
        merged = [*(r for r in found if (r.path, r.line) not in linked), *linked.values()]
        order = {
            path: n for n, path in enumerate(nearest_first({r.path for r in merged}, target.path))
        }
        return sorted(merged, key=lambda reference: (order[reference.path], reference))

    def dangling(self, removed: Definition) -> list[tuple[Definition, int]]:
        """The code that still has the name of a removed definition, and finds nothing by it."""
        name, found = removed.symbol.name, []
        for file in self._files.each(self.sources.mentioning(name), removed.file):
            for link in self.links(file.path, name):
                is_member = bool(link.receivers) and "\n" in "".join(link.receivers or ())
                is_beside = link.receivers is None and dirname(file.path) == dirname(removed.path)
                may_be_it = link.is_open or is_member or is_beside or file.path == removed.path
                if link.line and not link.targets and may_be_it:
                    found.append((file.definition(link.holder), link.line))
        return found

    def may_run(self, override: Definition, link: Link) -> bool:
        """Whether a method may run in place of the one that a link names."""
        return self._search(override).dispatched_from(link) is not None

    def _search(self, target: Definition) -> ReferenceSearch:
        if target not in self._searches:
            named = target.file.rules.principal(_first_body(target))
            is_setter = named.detail.is_property and not target.detail.is_property
            search = ReferenceSearch(self.evaluator, self._links_of, named, writes_only=is_setter)
            self._searches[target] = search
        return self._searches[target]

    def holder(self, reference: Reference) -> Definition | None:
        """The outermost function around a reference; failing that, the symbol that holds it."""
        file = self._files.get(reference.path)
        index = file.holder(reference.line) if file else facts.FILE
        return file.definition(index) if file and index != facts.FILE else None

    def links(self, path: str, name: str | None = None, role: Role | None = None) -> list[Link]:
        """What a file's mentions refer to: those of one name, or all of them."""
        file = self._files.get(path)
        if file is None:
            return []
        found = mentions.every(file) if name is None else mentions.of_name(file, name)
        wanted = [m for m in found if role is None or m.table.roles.get(m.ref) == role]
        self._resolved += len(wanted)
        return [link for mention in wanted if (link := links.link(self.evaluator, mention))]

    def _links_of(
        self, name: str, paths: Sequence[str], role: Role | None = None
    ) -> Iterator[tuple[str, list[Link]]]:
        stored = self._cache.links(name, paths) if self._cache else {}
        yield from ((path, stored[path]) for path in paths if path in stored)
        others = [path for path in paths if path not in stored]
        for path in nearest_first(others, paths[0]) if others else ():
            if self._work >= self._most_work:
                self._files.stop(_NOT_STORED_YET)
                return
            yield path, self.links(path, name, role)

    def overridden(self, method: Definition) -> list[Definition]:
        return [d for d in self._overrides.overridden(method) if not d.file.is_library]

    def library_overridden(self, method: Definition) -> list[Definition]:
        return [d for d in self._overrides.overridden(method) if d.file.is_library]

    def implementations(self, method: Definition) -> list[Definition]:
        paths = self._likeliest_homes(method) if self._most_work < math.inf else None
        return [d for d in self._overrides.implementations(method, paths) if not d.file.is_library]

    def _likeliest_homes(self, method: Definition) -> list[str] | None:
        """Of too many files that define its name, first those that mention its type."""
        name, owner = method.symbol.name, method.symbol.owner
        if not owner or len(paths := self._files.defining(name)) <= MOST_NAMESAKE_FILES:
            return None
        self._files.stop(
            f"{len(paths):,} files define `{name}`. The likeliest {MOST_NAMESAKE_FILES} were"
            " searched for what overrides it; the context mode full searches all."
        )
        naming = set(self.sources.mentioning(owner))
        nearest = nearest_first(paths, method.path)
        return sorted(nearest, key=lambda path: path not in naming)[:MOST_NAMESAKE_FILES]

    def find_in_libraries(self, name: str) -> list[Definition]:
        """The definitions of a name that starts with an installed module."""
        return libraries.find(self.evaluator, name)

    def find_among_used(self, name: str) -> list[Definition]:
        """Libraries' definitions that the project uses, by the end of their qualified names."""
        *qualifiers, last = name.replace("::", ".").split(".")
        paths = self.sources.mentioning(last)[:MOST_NAMESAKE_FILES]
        keys = {key for path in paths for link in self.links(path, last) for key in link.targets}
        used = filter(None, map(self.definition, sorted(filter(is_library, keys))))
        named = (d for d in used if d.symbol.name == last and _is_qualified_by(d, qualifiers))
        return list({self.qualified_name(d): d for d in named if not d.file.is_stub}.values())

    def qualified_name(self, definition: Definition) -> str:
        """A library's definition by its module, as in "django.db.models.base.Model.save"."""
        return libraries.qualified_name(definition)

    def missing_packages(self, definition: Definition) -> list[str]:
        """Those from which it takes a name, but which were not found."""
        mentions = self._mentions(definition, 0, 0)
        return libraries.missing(mentions, lambda mention: bool(self._targets(mention)))

    def landmarks(self, definition: Definition) -> facts.Landmarks:
        symbol = definition.symbol
        inside = (d for d in definition.file.inside(definition) if d.symbol.line <= symbol.end_line)
        hosts = {d.table.host for d in [definition, *inside]}
        marked = [astuple(host.detail.landmarks or facts.Landmarks()) for host in hosts]
        span = range(symbol.start_line, symbol.end_line + 1)
        sorts = zip(*marked, strict=True)
        return facts.Landmarks(
            *(sorted({n for ns in sort for n in ns if n in span}) for sort in sorts)
        )

    def _mentions(self, definition: Definition, first: int, last: int) -> list[Mention]:
        symbol = definition.symbol
        if (key := (definition, first, last)) not in self._mentioned:
            lines = first or symbol.start_line, last or symbol.end_line
            self._mentioned[key] = mentions.within(definition, *lines)
        return self._mentioned[key]

    def _block(self, file: File, line: int) -> Definition:
        """The callback or else the paragraph around a line that no symbol holds."""
        lines, symbols = self.sources.lines(file.path), file.facts.symbols
        spans = (x.lines for x in file.top.detail.table if type(x) is facts.Function)
        around = (s for s in spans if s[0] <= line <= s[1] < s[0] + LONGEST_CALLBACK)
        line, last = min(() if is_test(file.path) else around, default=(line, line))
        lowest = max([line - LONGEST_BLOCK, 0, *(s.end_line for s in symbols if s.end_line < line)])
        after = (s.start_line for s in symbols if s.start_line > line)
        highest = min([line + LONGEST_BLOCK, len(lines) + 1, *after])
        start, end = line, last
        while start - 1 > lowest and lines[start - 2].strip():
            start -= 1
        while end + 1 < highest and lines[end].strip():
            end += 1
        return file.block(start, end)


def _has_references(target: Definition) -> bool:
    return target.index != facts.FILE and bool(target.symbol.detail)


def _used_as(user: Definition, mention: Mention, target: Definition) -> UsedAs:
    if mention.written.line < user.symbol.line:
        return "decorator"
    if target.file.rules.is_like_field(target):
        return "member"
    if mention.call:
        return "call"
    return "type" if target.is_type else "value"


def _is_qualified_by(definition: Definition, qualifiers: list[str]) -> bool:
    """Whether the names of a definition's folders, module and owners hold these, in order."""
    around = ".".join(
        [
            name
            for outer in [*definition.outward()][:0:-1]
            for name in outer.symbol.qualified_name.split(".")
        ]
    ).split(".")
    names = iter([*definition.path.rpartition(".")[0].split("/"), *around, definition.symbol.owner])
    return all(qualifier in names for qualifier in qualifiers)


def _first_body(definition: Definition) -> Definition:
    """What references lead to, among overloads' signatures or one function's several versions."""
    rules = definition.file.rules
    if rules.has_implicit_this or rules.has_overloads or not definition.is_callable:
        return definition
    symbol = definition.symbol
    namesakes = definition.file.named(symbol.name, symbol.parent)
    functions = [d for d in namesakes if d.is_callable and d.symbol.owner == symbol.owner]
    if all(d.detail.is_signature for d in functions):
        return definition
    return min(functions, key=lambda d: (d.detail.is_signature, d.file.rules.is_dormant(d)))


def _is_redundant(definition: Definition) -> bool:
    """Whether a search by name is better served by another definition in the same place."""
    symbol = definition.symbol
    if symbol.kind == "constructor" and symbol.name == symbol.owner:
        return True
    return definition.detail.is_signature and _first_body(definition) is not definition
