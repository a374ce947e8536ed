"""Ruby's statements, assignments, branches and literals."""

import tree_sitter_ruby
from tree_sitter import Node

from ctxd.languages.facts import (
    HOLE,
    UNKNOWN,
    Call,
    Element,
    Member,
    Name,
    Ref,
)
from ctxd.languages.grammars.ruby_calls import CONSTANTS, RubyCalls
from ctxd.languages.walk import on, parts


class Ruby(RubyCalls):
    GRAMMAR = tree_sitter_ruby.language
    HAS_BRACES = False
    TEXT = {"string": "string", "heredoc_body": "string", "comment": "comment"}
    INTERPOLATIONS = frozenset({"interpolation"})
    RULES = {
        "type_name": "constant",
        "comment": "comment",
        "receiver": "self",
        "function": "lambda",
        "last": "interpolation pattern in superclass hash_splat_argument chained_string",
        "any_part": "exceptions rescue_modifier alternative_pattern",
        "sequence": "array string_array symbol_array",
        "tuple_value": "right_assignment_list",
        "skip": "heredoc_body",
    }
    LANDMARKS = {
        "catches": "rescue",
        "branches": "if unless elsif else if_modifier unless_modifier conditional",
        "loops": "while until for while_modifier until_modifier",
        "returns": "return",
        "cleanups": "ensure",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._heredocs_end = 0

    @on("body_statement block_body then else do begin parenthesized_statements ensure")
    def body(self, node: Node) -> Ref:
        """Its value is that of its last statement, or of a `rescue`."""
        outer, self.block = self.block, node.id
        rules, marks, values = self.rules, self.landmarks, [UNKNOWN]
        for child in node.named_children:
            self.mark(marks.comments if child.is_extra else marks.statements, child)
            value = rules[child.kind_id](self, child)
            if child.type == "rescue":
                values.append(value)
            elif not child.is_extra and child.type != "ensure":
                values[0] = value
        self.block = outer
        return self.either(values)

    # Assignment

    @on("assignment operator_assignment")
    def assignment(self, node: Node) -> Ref:
        target, given = node.children[0], node.child_by_field_name("right")
        if given is not None and target.type in CONSTANTS:
            self._constant(target, given, node)
            return UNKNOWN
        operator = node.children[1].type
        earlier = UNKNOWN if operator == "=" else self._before_update(target)
        value = self.visit(given)
        if operator == "||=":
            self.store(
                target, self.either([earlier, value]) if target.type == "identifier" else value
            )
            return self.either([value, earlier])
        if operator == "=" or target.type == "call":
            self.store(target, value if operator == "=" else UNKNOWN)
        return value

    def _before_update(self, target: Node) -> Ref:
        is_new = target.type == "identifier" and self.text(target) not in self.locals
        return UNKNOWN if is_new else self.visit(target)

    def _constant(self, name: Node, given: Node, whole: Node) -> None:
        if self.makes_type(given):
            with self.define_type(name, whole):
                self.made_type(given)
        else:
            with self.define_constant("constant", name, whole):
                self.detail.value = self.visit(given)

    def store(self, target: Node, value: Ref) -> None:
        match target.type:
            case "identifier":
                if local := self.locals.get(self.text(target)):
                    self.assign(local, value)
                else:
                    self.declare(self.text(target), value)
            case "instance_variable" | "class_variable":
                self.set_field(self.field_name(target), value)
            case "left_assignment_list" | "destructured_left_assignment" | "destructured_parameter":
                self.unpack(target, value)
            case "constant":
                with self.define_constant("constant", target, target.parent or target):
                    pass
            case "call":
                of, name = self.labelled(target.children[0]), target.children[-1]
                self.written(self.member(of, name), value)
                self.emit(Call(self.operator(of, f"{self.text(name)}=", name), [value]))
            case "element_reference":
                container, *keys = parts(target)
                setter = self.operator(self.labelled(container), "[]=", target.children[1])
                call = Call(setter, [])
                self.emit(call)
                call.arguments += [*map(self.visit, keys), value]
                if value:
                    self.fill(container, self.builtin("dict", call.arguments[0], value))
            case _:
                self.visit(target)

    # Branches

    @on("if elsif conditional if_modifier")
    def choice(self, node: Node) -> Ref:
        condition = node.child_by_field_name("condition")
        self.narrowings = []
        self.visit(condition)
        if condition and b"!" in self.source[condition.start_byte : condition.end_byte]:
            self.narrowings = []
        outer, self.block = self.block, node.id
        with self.tests_passed():
            value = self.field(node, "body" if node.type == "if_modifier" else "consequence")
        self.block = outer
        return self.either([value, self.field(node, "alternative")])

    @on("unless unless_modifier")
    def opposite_choice(self, node: Node) -> Ref:
        self.field(node, "condition")
        outer, self.block = self.block, node.id
        values = [self.field(node, name) for name in ("body", "consequence", "alternative")]
        self.block = outer
        return self.either(values)

    @on("case case_match")
    def case(self, node: Node) -> Ref:
        tested = node.child_by_field_name("value")
        subject, values = self.visit(tested), []
        for clause in parts(node)[tested is not None :]:
            self.narrowings = []
            if clause.type in ("when", "in_clause"):
                self.mark(self.landmarks.branches, clause)
            for pattern in clause.children_by_field_name("pattern"):
                test = self._pattern(pattern, subject)
                if tested is not None and type(self.table[test]) in (Name, Member):
                    self.narrow(self.text(tested), test)
            with self.tests_passed():
                self.field(clause, "guard")
                values.append(
                    self.visit(clause) if clause.type == "else" else self.field(clause, "body")
                )
        return self.either(values)

    @on("match_pattern test_pattern")
    def pattern_match(self, node: Node) -> Ref:
        self._pattern(node.children[-1], self.field(node, "value"))
        return UNKNOWN

    def _pattern(self, node: Node, subject: Ref) -> Ref:
        """Declares the variables that a pattern binds, and gives the class that it tests for."""
        match node.type:
            case "identifier":
                self.declare(self.text(node), subject)
            case "as_pattern":
                test = self._pattern(node.children[0], subject)
                self.declare(self.text(node.children[-1]), self.instance(test) or subject)
                return test
            case "keyword_pattern" if not node.child_by_field_name("value"):
                self.declare(self.text(node.children[0]), UNKNOWN)
            case (
                "array_pattern"
                | "hash_pattern"
                | "find_pattern"
                | "keyword_pattern"
                | "splat_parameter"
                | "hash_splat_parameter"
            ):
                for part in parts(node):
                    self._pattern(part, UNKNOWN)
            case _:
                return self.visit(node)
        return UNKNOWN

    @on("rescue")
    def rescue(self, node: Node) -> Ref:
        caught = self.typed(node, "exceptions")
        for name in parts(node.child_by_field_name("variable")):
            self.declare(self.text(name), caught)
        return self.field(node, "body")

    @on("for")
    def loop(self, node: Node) -> Ref:
        each = self.emit(Element(self.field(node, "value")))
        self.store(node.child_by_field_name("pattern") or node.children[0], each)
        self.field(node, "body")
        return UNKNOWN

    @on("while_modifier until_modifier")
    def repeated(self, node: Node) -> Ref:
        self.field(node, "condition")
        self.field(node, "body")
        return UNKNOWN

    # Literals

    @on("string bare_string bare_symbol delimited_symbol")
    def string(self, node: Node) -> Ref:
        text, holes = "", []
        for piece in node.named_children:
            if piece.type == "interpolation":
                text += HOLE
                holes.append(self.visit(piece))
            elif piece.type != "heredoc_end":
                text += self.text(piece)
        return self.literal("Symbol" if "symbol" in node.type else "String", text, node, holes)

    @on("heredoc_beginning")
    def heredoc(self, node: Node) -> Ref:
        """Its body may lie anywhere in the tree, but starts where this line, or another, ends."""
        start = max(self.source.find(b"\n", node.end_byte), self._heredocs_end)
        around = node
        while around.end_byte <= start and around.parent:
            around = around.parent
        body = around.descendant_for_byte_range(start, start + 1)
        while body is not None and body.type != "heredoc_body":
            body = body.parent
        if body is None:
            return self.builtin("String")
        self._heredocs_end = body.end_byte
        return self.string(body)

    @on("simple_symbol hash_key_symbol")
    def symbol(self, node: Node) -> Ref:
        return self.literal("Symbol", self.text(node).lstrip(":"), node)

    @on("true false")
    def truth(self, node: Node) -> Ref:
        return self.literal("bool", node.type, node)

    @on("splat_argument")
    def spread(self, node: Node) -> Ref:
        return self.emit(Element(self.last(node)))

    @on("hash")
    def dictionary(self, node: Node) -> Ref:
        return self.mapping([self.pair(entry) for entry in parts(node)])
