import tree_sitter_ruby
from tree_sitter import Node

from ctxd.languages.builder import first_line
from ctxd.languages.facts import Ref
from ctxd.languages.lowering import on
from ctxd.languages.queries import QueryLowering


class Ruby(QueryLowering):
    GRAMMAR = tree_sitter_ruby.language
    QUERIES = ("ruby.scm",)
    HAS_BRACES = False
    TEXT = {"string": "string", "heredoc_body": "string", "comment": "comment"}
    INTERPOLATIONS = frozenset({"interpolation"})
    RULES = {
        "type_name": "constant",
        "comment": "comment",
        "statements": "body_statement block_body then else",
        "this": "self",
        "last": "parenthesized_statements scope_resolution block_argument",
        "any_part": "exceptions",
        "collection": "array hash string_array symbol_array",
        "string": "string bare_string",
        "truth": "true false",
    }
    LANDMARKS = {
        "catches": "rescue",
        "branches": "if unless elsif else when if_modifier unless_modifier conditional",
        "loops": "while until for",
        "returns": "return",
        "cleanups": "ensure",
    }

    def name_in(self, node: Node) -> Node | None:
        return node.child_by_field_name("name") if node.type == "scope_resolution" else node

    def is_constructor(self, name: str, owner: str) -> bool:
        return name == "initialize"

    def type_name(self, node: Node) -> Ref:
        if self.text(node) == "raise":
            self.landmarks.raises.append(first_line(node))
        return super().type_name(node)

    @on("identifier")
    def identifier(self, node: Node) -> Ref:
        """A name that is not a variable is a call."""
        local = self.locals.get(self.text(node))
        return local.value if local else self.call(self.type_name(node), None)

    @on("simple_symbol hash_key_symbol bare_symbol delimited_symbol")
    def symbol(self, node: Node) -> Ref:
        self.walk(node)
        return self.literal("Symbol", self.text(node).lstrip(":").strip("\"'"), node)

    @on("instance_variable")
    def instance_variable(self, node: Node) -> Ref:
        return self.implied_member(self.this(node), self.text(node))

    @on("super")
    def overridden(self, node: Node) -> Ref:
        name = self.symbols[self.scope].name if self.in_function and self.symbols else ""
        return self.named_member(self.base(node), name, node)
