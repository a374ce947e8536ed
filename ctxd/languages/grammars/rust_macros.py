"""Rust's macros, which are not expanded: their arguments and rules are read as they stand."""

import re

from tree_sitter import Node, Parser

from ctxd.languages.builder import first_line
from ctxd.languages.facts import HOLE, UNKNOWN, Builtin, Call, Literal, Member, Name, Ref, Unwrap
from ctxd.languages.grammars.rust_items import RustItems
from ctxd.languages.walk import on

_UNWRAPPING_MACROS = {"ready", "try_ready", "try", "tri"}
_PANICS = {"panic", "unreachable", "todo", "unimplemented", "bail"}
_FORMAT_FIELD = re.compile(r"\{\{|\{(\w*)(?::[^{}]*)?\}")
_DEEPEST_MACRO = 8  # each level is parsed again

_Parsed = dict[tuple[int, int, bool], Ref]  # by line, column, and whether it is a member


class RustMacros(RustItems):
    _macro_depth = 0

    @on("macro_definition")
    def macro_definition(self, node: Node) -> Ref:
        name, *rules = node.named_children
        with self.define("function", name, node) as symbol:
            symbol.name += "!"
            symbol.head_end = symbol.line
            for rule in rules:
                self._tokens(rule.child_by_field_name("right"), {})
        return UNKNOWN

    def _tokens(self, tree: Node | None, parsed: _Parsed) -> None:
        """Find the paths, members and calls in what cannot be parsed."""
        tokens = [token for token in tree.children if not token.is_extra] if tree else []
        kinds, value = ["", *(token.type for token in tokens), ""], UNKNOWN
        for before, token, after in zip(kinds, tokens, kinds[2:], strict=False):
            if token.type in ("token_tree", "token_repetition"):
                if value and self.source.startswith(b"(", token.start_byte):
                    value = self.emit(Call(value, [], counted=False))
                else:
                    value = UNKNOWN
                self._tokens(token, parsed)
            elif token.type not in (".", "::"):
                known = parsed.get((first_line(token), token.start_point[1], before in (".", "::")))
                value = known or self._token(token, value, before, after)

    def _token(self, token: Node, of: Ref, before: str, after: str) -> Ref:
        text = self.text(token)
        if text in ("$crate", "crate", "super"):
            return self.name(text.lstrip("$"), None)
        if token.type not in ("identifier", "default"):
            return UNKNOWN
        if after == "!":
            self.name(f"{text}!", token)
        elif before in (".", "::"):
            return self.member(of, token)
        elif before in ("let", "mutable_specifier") and after in ("=", ":"):
            self.declare(text, UNKNOWN)
        elif before not in ("fn", "'") and after != ":" and text != "Self":
            return self.visit(token)
        return UNKNOWN

    @on("macro_invocation")
    def macro(self, node: Node) -> Ref:
        path = node.children[0]
        name = self.text(path).rpartition(":")[2]
        self.name(f"{name}!", path)
        if name in _PANICS:
            self.landmarks.raises.append(first_line(node))
        value = self._macro_body(node.named_children[-1])
        if name in _UNWRAPPING_MACROS:
            return self.emit(Unwrap(value))
        if name == "format":
            return self._formatted(value, node)
        return value if name == "vec" else UNKNOWN

    def _formatted(self, arguments: Ref, node: Node) -> Ref:
        listed = self.table[arguments]
        first, *given = (listed.arguments if type(listed) is Builtin else None) or [arguments]
        if type(template := self.table[first]) is not Literal:
            return UNKNOWN
        holes: list[Ref] = []

        def hole(field: re.Match[str]) -> str:
            if field[1] is None:
                return "{"
            if local := self.locals.get(field[1]):
                holes.append(local.value)
            else:
                holes.append(given.pop(0) if given and not field[1] else UNKNOWN)
            return HOLE

        text = _FORMAT_FIELD.sub(hole, template.text).replace("}}", "}")
        return self.literal("str", text, node, holes)

    def _macro_body(self, tokens: Node) -> Ref:
        """The grammar leaves a macro's arguments as tokens, yet most are ordinary Rust."""
        if self._macro_depth >= _DEEPEST_MACRO or not tokens.named_child_count:
            self._tokens(tokens, {})
            return UNKNOWN
        root = Parser(self.language(), included_ranges=[tokens.range]).parse(self.source).root_node
        size, symbols = len(self.table), len(self.symbols)
        self._macro_depth += 1
        value = self.last(root)
        self._macro_depth -= 1
        if root.has_error and (self.in_function or len(self.symbols) == symbols):
            parsed = {
                (mention.line, mention.column, type(mention) is Member): ref
                for ref, mention in enumerate(self.table[size:], size)
                if isinstance(mention, Name | Member)
            }
            with self.own_locals():
                self._tokens(tokens, parsed)
        return value
