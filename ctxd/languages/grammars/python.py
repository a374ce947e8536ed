"""Python's expressions."""

import re

import tree_sitter_python
from tree_sitter import Node

from ctxd.languages.blanking import blanked
from ctxd.languages.facts import (
    HOLE,
    UNKNOWN,
    Builtin,
    Call,
    Element,
    Index,
    Literal,
    Member,
    Part,
    Ref,
    Super,
    TypeOf,
    Unwrap,
)
from ctxd.languages.grammars.python_variables import PythonVariables
from ctxd.languages.walk import on, parts

_DOTTED_NAME = re.compile(r"[^\W\d][\w.]*")
_LONGEST_COMMENT = 100  # lines
_LONG_COMMENT = re.compile(rb"(?:\n[ \t]*+(?:#.*+)?(?=\n)){%d,}+" % _LONGEST_COMMENT)
_INDEX_WITH_EQUALS = re.compile(rb"\[(?:[^][\n=]|\[[^][\n]*+\])*+=(?:[^][\n]|\[[^][\n]*+\])*+\]")
_GENERIC_HEAD = re.compile(rb"(?m)^[ \t]*(?:class|def|async def|type) \w+\Z")
_TYPE_DEFAULT = re.compile(rb"()=(?:[^][,]|\[[^][]*+\])*+")
_FORMAT_FIELD = re.compile(r"%(?:\(\w+\))?[sdr]|\{\w*\}")


class Python(PythonVariables):
    GRAMMAR = tree_sitter_python.language
    HAS_BRACES = False
    TEXT = {"string": "string", "comment": "comment"}
    INTERPOLATIONS = frozenset({"interpolation"})
    CALLBACKS = frozenset({"lambda"})
    SPREADS = frozenset({"list_splat", "dictionary_splat"})
    KEYWORD_ARGUMENT = "keyword_argument"
    RULES = {
        "variable": "identifier",
        "comment": "comment",
        "statements": "block",
        "branching": "if_statement elif_clause",
        "returning": "return_statement",
        "function": "lambda",
        "last": "parenthesized_expression",
        "any_part": "boolean_operator union_type",
        "sequence": "list set",
        "tuple_value": "tuple expression_list",
        "generic_type": "generic_type",
        "path": "member_type",
        "skip": "integer float none future_import_statement",
    }
    LANDMARKS = {
        "raises": "raise_statement",
        "catches": "except_clause",
        "branches": "if_statement elif_clause else_clause case_clause conditional_expression",
        "loops": "for_statement while_statement",
        "returns": "return_statement",
        "cleanups": "finally_clause",
    }

    @staticmethod
    def prepared(source: bytes) -> bytes:
        source = _INDEX_WITH_EQUALS.sub(_without_type_defaults, source)
        # At each line of a comment the scanner reads on to its end, which takes quadratic time.
        is_few = source.count(b"#") < _LONGEST_COMMENT
        return source if is_few else _LONG_COMMENT.sub(_only_its_end, source)

    @on("attribute")
    def attribute_access(self, node: Node) -> Ref:
        if self.source.endswith(b".__class__", 0, node.end_byte):
            return self.emit(TypeOf(self.field(node, "object")))
        return self.selection(node)

    @on("call")
    def calling(self, node: Node) -> Ref:
        children = node.children
        function, arguments = children[0], children[-1]
        name = self.text(function) if function.type == "identifier" else ""
        if name == "super":
            named = self.each(arguments)
            return self.emit(Super(self.instance(named[0]))) if named else self.base(node)
        callee = self.visit(function)
        if name in self.locals and type(self.table[callee]) is not TypeOf:
            self.local_call(function)
        if arguments.type == "generator_expression":
            call = Call(callee, [])
            ref = self.emit(call)
            call.arguments.append(self.visit(arguments))
            return ref
        if name == "isinstance" and len(given := parts(arguments)) == 2:
            self.visit(given[0])
            tested = self.any_part(given[1]) if given[1].type == "tuple" else self.visit(given[1])
            self.narrow(self.text(given[0]), tested)
            return UNKNOWN
        if type(self.table[callee]) is TypeOf:  # `cls(...)`
            self.call(self.constructor(callee, node), arguments)
            return self.instance(callee)
        if name == "cast" and len(given := parts(arguments)) == 2:
            self.visit(given[1])
            return self.instance(self.annotation(given[0]))
        result, called = self.call(callee, arguments), self.table[callee]
        if type(called) is Member:
            if called.name == "format":
                return self._formatted(called.of, node) or result
            if called.name in ("append", "add") and type(made := self.table[result]) is Call:
                self.fill(called.of, self.either(made.arguments))
        return result

    def _formatted(self, template: Ref, node: Node) -> Ref:
        """A string with a hole for each field that `%` or `format` fills."""
        literal = self.table[template]
        if type(literal) is not Literal or literal.holes:
            return UNKNOWN
        text, count = _FORMAT_FIELD.subn(HOLE, literal.text)
        return self.literal("str", text, node, [UNKNOWN] * count)

    @on("keyword_argument")
    def keyword_argument(self, node: Node) -> Ref:
        self.field(node, "value")
        return UNKNOWN

    @on("subscript")
    def subscript(self, node: Node) -> Ref:
        of, *keys = parts(node)
        value = self.visit(of)
        outer = self.in_annotation
        name = self.text(of) if of.type == "identifier" else ""
        if name in ("Union", "Optional", "Callable", "Type", "List", "Dict", "Tuple", "Literal"):
            self.in_annotation = name != "Literal"
        arguments = [self.visit(key) for key in keys]
        self.in_annotation = outer
        if keys and keys[0].type == "slice":
            return value
        if len(keys) == 1 and keys[0].type == "integer" and self.text(keys[0]).isdecimal():
            return value and self.emit(Part(value, int(self.text(keys[0])[:4])))
        return value and self.emit(Index(value, arguments))

    @on("dictionary")
    def dictionary(self, node: Node) -> Ref:
        entries = [self.each(entry) for entry in parts(node)]
        if not entries or any(len(entry) != 2 for entry in entries):
            return self.builtin("dict", UNKNOWN, self.either(e[-1] for e in entries if e))
        return self.mapping([(key, value) for key, value in entries])

    @on("list_splat")
    def spread(self, node: Node) -> Ref:
        """In a tuple or among arguments, it would stand at one position for all of its items."""
        items = self.last(node)
        is_listed = node.parent is not None and node.parent.type in ("list", "set")
        return self.emit(Element(items)) if items and is_listed else UNKNOWN

    @on("binary_operator")
    def binary(self, node: Node) -> Ref:
        left, right = self.field(node, "left"), self.field(node, "right")
        match node.children[1].type:
            case "|" | "&":
                return self.either([left, right])
            case "+":
                if any(
                    type(side := self.table[ref]) is Builtin and side.name == "list"
                    for ref in (left, right)
                ):
                    return self.either([left, right])
                return self.joined("str", left, right, node)
            case "%":
                return self._formatted(left, node)
        return UNKNOWN

    @on("unary_operator")
    def unary(self, node: Node) -> Ref:
        operand = self.last(node)
        return operand if node.children[0].type == "~" else UNKNOWN

    @on("true false")
    def truth(self, node: Node) -> Ref:
        return self.literal("bool", node.type, node)

    @on("conditional_expression")
    def conditional(self, node: Node) -> Ref:
        chosen, condition, *other = parts(node)
        self.visit(condition)
        return self.either([self.visit(value) for value in (chosen, *other)])

    @on("await")
    def awaiting(self, node: Node) -> Ref:
        return self.emit(Unwrap(self.last(node)))

    @on("string")
    def string(self, node: Node) -> Ref:
        if self.in_annotation:
            return self._quoted_type(node)
        start, end = node.start_byte, node.end_byte
        opening = self.source[start : start + 3]
        if opening in (b'"""', b"'''"):
            return UNKNOWN  # as a rule a doc string
        if opening[0] in b"\"'":
            text = self.source[start + 1 : end - 1].decode(errors="ignore")
            if text.isidentifier():
                self.mentions.add(f'"{text}')  # it may name an attribute
            return self.literal("str", text, node)
        text, holes = "", []
        for part in node.children[1:-1]:
            if part.type == "interpolation":
                text += HOLE
                holes.append(self.first(part))
            else:
                text += self.text(part)
        return self.literal("str", text, node, holes)

    def _quoted_type(self, node: Node) -> Ref:
        """A forward reference. In "List[Item]" each name counts, and the first gives the type."""
        names = [self.dotted(name, node) for name in _DOTTED_NAME.findall(self.text(node))]
        if len(names) > 1 and "[" in self.text(node):
            return self.emit(Index(names[0], names[1:]))
        return self.either(names)


def _without_type_defaults(index: re.Match[bytes]) -> bytes:
    """The grammar does not know `class Stack[T = Item]`."""
    declares = _GENERIC_HEAD.search(index.string, max(0, index.start() - 100), index.start())
    return blanked(_TYPE_DEFAULT, index[0]) if declares else index[0]


def _only_its_end(comment: re.Match[bytes]) -> bytes:
    """The rest is blanked, but for the first triple quotes: it may all be inside a string."""
    lines = comment[0].split(b"\n")
    start, end = lines[:-_LONGEST_COMMENT], lines[-_LONGEST_COMMENT:]
    places = (comment[0].find(quotes) for quotes in (b'"""', b"'''"))
    kept = {comment[0].count(b"\n", 0, place) for place in places if place >= 0}
    blank = (line if row in kept else b" " * len(line) for row, line in enumerate(start))
    return b"\n".join([*blank, *end])
