"""Who refers to a definition: found by name in the index, then told apart by their links.

Invariant: every mention of its name is listed, unless it is known to name something else.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

from ctxd.languages import facts
from ctxd.languages.catalog import may_be_in_family
from ctxd.languages.templates.dialects import SHARED_SUFFIXES
from ctxd.model import is_library
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Definition, Key, Role
from ctxd.resolve.core.links import How, Link
from ctxd.resolve.core.paths import nearest_first
from ctxd.resolve.core.values import Foreign, Object

Certainty = Literal["direct", "dispatch", "framework", "name"]


class LinksOf(Protocol):
    def __call__(
        self, name: str, paths: Sequence[str], role: Role | None = None
    ) -> Iterator[tuple[str, list[Link]]]:
        """Each file's links of a name. With a `role`, the others may be left out."""


class Reference(NamedTuple):
    path: str
    line: int
    column: int  # in UTF-8 bytes
    name: str  # as it is spelled there
    holder: int  # see `Link.holder`
    link: Certainty
    how: How
    via: Key = ""  # for a dispatch, the overridden method that it names instead
    why: str = ""  # for a framework's link, what the target is to this code


class ReferenceSearch:
    def __init__(
        self, evaluator: Evaluator, links_of: LinksOf, target: Definition, *, writes_only: bool
    ) -> None:
        self._evaluator = evaluator
        self._links_of = links_of
        self._target = target
        self._writes_only = writes_only
        self._rules = target.file.rules
        self._owner = evaluator.hierarchy.owner(target)
        self._is_constructor = target.symbol.kind == "constructor" and self._owner is not None
        # A constructor is reached through its type's name, or that of a type which inherits it.
        named = self._owner if self._owner and self._is_constructor else target
        self._named = {d.key for d in [named, *self._rules.other_parts(named)]}
        self._keys = {d.key for d in [target, *self._rules.other_parts(target)]}
        self._own_names = {named.symbol.name, target.symbol.name}
        self._waiting: deque[tuple[str, tuple[str, ...]]] = deque()
        self._searched: set[tuple[str, str]] = set()
        self._overridden: dict[Key, bool] = {}
        self._library_bases: dict[str, bool] = {}
        stated = (n for p in evaluator.plugins(target.file.family) for n in p.other_names(target))
        for name in [named.symbol.name, *self._rules.other_names(target), *stated]:
            self._seek(name, named.path)
        for name in filter(named.is_exported_as, named.file.top.detail.exports):
            self._seek(name, named.path)

    def run(self) -> list[Reference]:
        """By file, nearest first, and then in source order."""
        found: dict[str, list[Reference]] = {}
        while self._waiting:
            name, candidates = self._waiting.popleft()
            paths = [path for path in candidates if (name, path) not in self._searched]
            self._searched.update((name, path) for path in paths)
            for path, links in self._links_of(name, paths):
                for link in links:
                    self._follow(path, link)
                    if link.line and (reference := self._reference(path, link)):
                        found.setdefault(path, []).append(reference)
        ordered = nearest_first(found, self._target.path)
        return [reference for path in ordered for reference in _one_at_each_place(found[path])]

    def _seek(self, name: str, home: str) -> None:
        """Search all files for a name that the file `home` gives to the target."""
        word = self._rules.modules.name_of(home) if name == facts.DEFAULT_EXPORT else name
        paths = self._mentioning(word, home)
        self._waiting.append((name, paths))
        if self._is_constructor:
            names = (facts.CONSTRUCTOR, self._target.symbol.name)
            self._waiting.extend((other, paths) for other in names)

    def _mentioning(self, word: str, home: str) -> tuple[str, ...]:
        target, modules, files = self._target, self._rules.modules, self._evaluator.files
        if self._rules.is_confined(target):
            return () if target.file.is_library else (target.path,)
        return tuple(
            path
            for path in dict.fromkeys([home, *files.sources.mentioning(word)])
            if not is_library(path)
            and may_be_in_family(path, target.file.family)
            and modules.may_use(path, target)
            and (not path.endswith(SHARED_SUFFIXES) or any(files.each([path], target.file)))
        )

    def _follow(self, path: str, link: Link) -> None:
        """Search for the other names under which the target turns out to be known."""
        if self._named.isdisjoint(link.targets):
            return
        self._waiting.extend((alias, (path,)) for alias in link.aliases)
        for name in link.exports:
            self._seek(name, path)
        if self._is_constructor and link.how in ("base", "mixin"):
            heir = self._heir(path, link)
            members = self._evaluator.members
            if heir and heir.key not in self._named and not members.own(heir, facts.CONSTRUCTOR):
                self._named.add(heir.key)
                self._seek(heir.symbol.name, path)

    def _reference(self, path: str, link: Link) -> Reference | None:
        if self._writes_only and link.how != "write":
            return None
        certainty: Certainty = "direct"
        via = ""
        if self._keys.isdisjoint(link.targets):
            if link.name not in self._own_names:
                return None
            if (overridden := self.dispatched_from(link)) is not None:
                certainty, via = "dispatch", overridden
            elif self._may_be_meant(link):
                certainty = "name"
            else:
                return None
        elif link.receivers and not self._is_constructor and self._bases.issuperset(link.receivers):
            certainty = "dispatch"  # a base uses what only its subtypes define
        return Reference(
            path, link.line, link.column, link.name, link.holder, certainty, link.how, via
        )

    def _may_be_meant(self, link: Link) -> bool:
        if link.receivers is None and self._target.symbol.owner and not self._is_constructor:
            return False
        if self._is_constructor and (link.how != "call" or link.name == facts.CONSTRUCTOR):
            return False
        if not self._rules.may_name(link, self._target):
            return False
        for receiver in () if link.is_open else link.receivers or ():
            if receiver not in self._library_bases:
                self._library_bases[receiver] = self._may_be_library_base(receiver)
            if self._library_bases[receiver]:
                return True
        return link.is_open

    def _may_be_library_base(self, receiver: str) -> bool:
        """What a library's types inherit from is not known, so the owner may fit this one."""
        if self._owner is None or "\n" in receiver or not receiver[:1].isupper():
            return False
        plugins = self._evaluator.plugins(self._target.file.family)
        if any(plugin.is_never(self._owner, receiver) for plugin in plugins):
            return False
        rules = self._rules
        has_library_base = rules.has_subclasses and any("\n" not in base for base in self._bases)
        return rules.has_structural_types or has_library_base

    def dispatched_from(self, link: Link) -> Key | None:
        """The method that a link names, if the target may run in its place; "" if it has none."""
        if self._owner is None or self._is_constructor or not link.receivers:
            return None
        is_structural = self._rules.has_structural_types
        if not is_structural and self._bases.isdisjoint(link.receivers):
            if self._mixed_in.isdisjoint(link.receivers):
                return None
        elif is_structural and not link.targets:
            return None
        return next(filter(self._stands_for, link.targets), None) if link.targets else ""

    def _stands_for(self, key: Key) -> bool:
        if key not in self._overridden:
            target, named = self._target, self._evaluator.files.definition(key)
            overrides, is_structural = self._evaluator.overrides, self._rules.has_structural_types
            fits = overrides.implements if is_structural else overrides.same_signature
            self._overridden[key] = (
                named is not None
                and named.symbol.owner != target.symbol.owner
                and fits(target, named)
            )
        return self._overridden[key]

    @cached_property
    def _bases(self) -> set[str]:
        """The types whose values may be instances of the owner."""
        if (owner := self._owner) is None:
            return set()
        return self._lineage(owner) - {d.key for d in [owner, *self._rules.other_parts(owner)]}

    @cached_property
    def _mixed_in(self) -> set[str]:
        """The further bases of the types that get the target from the owner, among others."""
        owner, members, name = self._owner, self._evaluator.members, self._target.symbol.name
        assert owner
        found: set[str] = set()
        mentioning = self._mentioning(owner.symbol.name, owner.path)
        for path, links in self._links_of(owner.symbol.name, mentioning, "mixin"):
            mixing = (link for link in links if link.how == "mixin" and owner.key in link.targets)
            for heir in filter(None, (self._heir(path, link) for link in mixing)):
                if self._target in members.definitions(Object(heir), name):
                    found |= self._lineage(heir) - {heir.key}
        return found - {owner.key}

    def _lineage(self, definition: Definition) -> set[str]:
        return {definition.key} | {
            ancestor.definition.key if isinstance(ancestor, Object) else ancestor.name
            for ancestor in self._evaluator.hierarchy.ancestors(definition)
            if isinstance(ancestor, Object | Foreign)
            if self._rules.has_subclasses or _may_be_interface(ancestor)
        }

    def _heir(self, path: str, link: Link) -> Definition | None:
        file = self._evaluator.files.get(path)
        around = file.around(link.line) if file else []
        return next((d for d in reversed(around) if d.is_type), None)


def _one_at_each_place(references: list[Reference]) -> list[Reference]:
    """One word may be several mentions, as a property and its getter are. The surest stays."""
    if len(references) == 1:
        return references
    surest_last = sorted(references, key=lambda r: (r.link != "name", r.how == "call", r))
    return sorted({(r.line, r.column): r for r in surest_last}.values())


def _may_be_interface(ancestor: Object | Foreign) -> bool:
    return isinstance(ancestor, Foreign) or ancestor.definition.symbol.kind == "interface"
