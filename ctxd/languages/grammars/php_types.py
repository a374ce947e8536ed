"""PHP's names and types, both declared and in doc comments as PHPStan and Psalm read them."""

import re
from collections import deque
from collections.abc import Iterator

from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Function, Index, Ref, This
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on

_TAG = re.compile(r"@(?:phpstan-|psalm-)?([\w-]+)[ \t]+([^\n]*)")
_TOKEN = re.compile(r"\[\]|\.\.\.|\$?[\w\\][\w\\-]*(?:::[\w*]+)?|'[^']*'|\S")
_LONGEST_TYPE = 120  # tokens
_ARRAYS = ("array", "list", "iterable", "non-empty-array", "non-empty-list")
_SCALARS = ("string", "int", "integer", "float", "bool", "boolean")
_OWN_TYPE = ("self", "static", "$this")

Tokens = deque[str]


class PhpTypes(Lowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._doc: Node | None = None

    @on("name relative_scope")
    def bare_name(self, node: Node) -> Ref:
        match self.text(node):
            case "self" | "static":
                return self.own_type(node)
            case "parent":
                return self.base(node)
        return self.type_name(node)

    @on("qualified_name relative_name")
    def qualified_name(self, node: Node) -> Ref:
        return self.named(self.text(node).removeprefix("namespace\\"), node)

    def named(self, written: str, within: Node | None) -> Ref:
        first, *rest = written.split("\\")
        if not first:
            self.mentions.update(rest)
            return self.named_member(self.imported(".".join(rest[:-1])), rest[-1], within)
        value = self.name(first, within)
        for name in rest:
            value = self.named_member(value, name, within)
        return value

    @on("primitive_type")
    def primitive_type(self, node: Node) -> Ref:
        """`array`, `mixed` and their like say less than the values do."""
        name = self.text(node)
        return (
            self.builtin(name)
            if name in _SCALARS
            else self.own_type(node)
            if name == "static"
            else UNKNOWN
        )

    # Doc comments

    def note_doc(self, comment: Node) -> None:
        if self.source.startswith(b"/**", comment.start_byte):
            self._doc = comment

    def tags(self, node: Node) -> list[tuple[str, Tokens]]:
        """Those of the doc comment directly above a node."""
        doc = self._doc
        if doc is None or not 0 <= node.start_byte - doc.end_byte < _LONGEST_TYPE:
            return []
        is_above = not self.source[doc.end_byte : node.start_byte].strip()
        return list(tags_in(self.text(doc))) if is_above else []

    def doc_type(self, tokens: Tokens) -> Ref:
        """A value of the type that some tokens begin with, which are taken away."""
        options = [self._doc_option(tokens)]
        while _took(tokens, "|", "&"):
            options.append(self._doc_option(tokens))
        return self.either(options)

    def _doc_option(self, tokens: Tokens) -> Ref:
        _took(tokens, "?")
        if _took(tokens, "("):
            value = self.either(self._doc_types(tokens, ")"))
        elif not tokens or (tokens[0].startswith("$") and tokens[0] != "$this"):
            return UNKNOWN
        else:
            value = self._doc_named(tokens.popleft(), tokens)
        while _took(tokens, "[]"):
            value = self.builtin("list", value)
        return value

    def _doc_named(self, name: str, tokens: Tokens) -> Ref:
        if name.lstrip("\\") in ("callable", "Closure") and _took(tokens, "("):
            parameters = self._doc_types(tokens, ")")
            return self.emit(
                Function(parameters, self._doc_option(tokens) if _took(tokens, ":") else UNKNOWN)
            )
        given = self._doc_types(tokens, ">") if _took(tokens, "<") else []
        if name in _ARRAYS:
            held = self.either(self._doc_types(tokens, "}") if _took(tokens, "{") else given[-1:])
            return held and self.builtin("list", held)
        if name == "class-string":
            return self.builtin("type", *given)
        if name in _OWN_TYPE:
            return self.emit(This(self.scope))
        if name in _SCALARS:
            return self.builtin(name)
        if not name.rpartition("\\")[2][:1].isupper() or "::" in name:
            return UNKNOWN
        named = self.named(name, None)
        return self.instance(self.emit(Index(named, given)) if given else named)

    def _doc_types(self, tokens: Tokens, closer: str) -> list[Ref]:
        found = []
        while tokens and not _took(tokens, closer):
            if ":" in list(tokens)[1:3] and closer == "}":  # the key of a shape's entry
                while tokens.popleft() != ":":
                    pass
            found.append(self.doc_type(tokens))
            while tokens and tokens[0] != closer and tokens.popleft() != ",":
                pass
        return found

    def applied(self, generic: Ref, tokens: Tokens) -> Ref:
        """A type, with the arguments that a doc comment gives it."""
        tokens.popleft()
        return (
            self.emit(Index(generic, self._doc_types(tokens, ">")))
            if _took(tokens, "<")
            else generic
        )

    def declared(self, node: Node, field: str, documented: Tokens | None) -> Ref:
        """A doc comment counts where it adds to the declared type, as the latter is checked."""
        written = self.typed(node, field)
        adds = documented and (
            not written
            or {"<", "[]", *_OWN_TYPE} & set(documented)
            or self._is_generic(documented[0])
        )
        return (documented and adds and self.doc_type(documented)) or written

    def _is_generic(self, name: str) -> bool:
        return name in self.detail.generics or bool(self.holder and name in self.holder.generics)

    def declare_templates(self, tags: list[tuple[str, Tokens]]) -> None:
        for tag, tokens in tags:
            if (
                tag in ("template", "template-covariant")
                and (name := tokens.popleft()) not in self.detail.generics
            ):
                self.type_parameter(
                    name, [self.doc_type(tokens)] if _took(tokens, "of", "as") else []
                )


def tags_in(comment: str) -> Iterator[tuple[str, Tokens]]:
    for tag, rest in _TAG.findall(comment.removesuffix("*/")):
        if tokens := _TOKEN.findall(rest)[:_LONGEST_TYPE]:
            yield tag, deque(tokens)


def variable_in(tokens: Tokens) -> str:
    return next((token for token in tokens if token.startswith("$") and token != "$this"), "")


def _took(tokens: Tokens, *expected: str) -> bool:
    return bool(tokens) and tokens[0] in expected and bool(tokens.popleft())
