"""The calls with which Ruby declares things: mixins, accessors, aliases, and named blocks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from tree_sitter import Node

from ctxd.languages import declaring_calls as declaring
from ctxd.languages.facts import UNKNOWN, Call, Defined, Function, Member, Ref
from ctxd.languages.grammars.ruby_definitions import RESULT, RubyDefinitions
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

LONGEST_TITLE = 100  # characters of a named block's description

_TYPE_MAKERS = ("Struct.new", "Data.define", "Class.new", "Module.new")
_AIDS = declaring.RUBY_AIDS.split()
_SUBJECTS = declaring.RUBY_SUBJECTS.split()
_STATIC = ("define_singleton_method", declaring.RUBY_QUERY)
_SYMBOLS = ("simple_symbol", "bare_symbol")


class RubyMacros(RubyDefinitions):
    # For a method here, the macros that it serves. It answers None where the call is a plain one.
    MACROS: ClassVar[dict[str, str]] = {
        "_mixin": "include prepend extend module_function",
        "_accessors": "attr attr_reader attr_writer attr_accessor",
        "_shared_accessors": declaring.RUBY_SHARED_ACCESSORS,
        "_described_member": declaring.RUBY_DESCRIBED_MEMBERS,
        "_alias_method": f"alias_method {declaring.RUBY_ALIASES}",
        "_delegators": f"def_delegators def_delegator {declaring.RUBY_DELEGATOR}",
        "_block_method": f"define_method define_singleton_method {declaring.RUBY_BLOCK_METHODS}",
        "_class_body": declaring.RUBY_CLASS_BODIES,
        "_group": declaring.RUBY_GROUPS,
        "_named_block": declaring.RUBY_NAMED_BLOCKS,
        "_signature": "sig",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.macros: dict[str, Callable[[Any, str, Node], Ref | None]] = {
            name: getattr(RubyMacros, rule)
            for rule, names in self.MACROS.items()
            for name in names.split()
        }
        self._pending_signature: Node | None = None
        self._groups: set[int] = set()

    def call_of(self, node: Node, *, with_block: bool = True) -> Ref:
        """Lower a call that is no macro."""
        raise NotImplementedError

    def _mixin(self, macro: str, node: Node) -> Ref | None:
        if not self.in_type:
            return None
        if macro == "module_function":
            self.detail.static_bases.append(self.this(node))
            return None
        is_static = macro == "extend" or self.defines_static
        bases = self.detail.static_bases if is_static else self.detail.bases
        bases[:0] = self.each(node.child_by_field_name("arguments"))  # the latest is asked first
        return UNKNOWN

    # Members that are named by a symbol

    @contextmanager
    def _member_named(self, kind: Kind, name: Node, whole: Node) -> Iterator[str]:
        with self.define(kind, name, whole) as symbol:
            symbol.name = symbol.name.strip(":\"'")
            self.detail.is_static = self.defines_static
            yield symbol.name

    def _names(self, node: Node) -> list[Node]:
        given = parts(node.child_by_field_name("arguments")) if self.in_type else []
        return [name for name in given if name.type == "simple_symbol" or _is_plain_string(name)]

    def _accessors(self, macro: str, node: Node) -> Ref | None:
        for name in self._names(node):
            self._accessor(name, node)
        return None

    def _accessor(self, name: Node, whole: Node) -> None:
        with self._member_named("field", name, whole) as text:
            of = self.own_type(name) if self.defines_static else self.this(name)
            self.detail.value = self.emit(Function([], self.implied_member(of, f"@{text}")))

    def _shared_accessors(self, macro: str, node: Node) -> Ref | None:
        self._accessors(macro, node)
        with self.self_being(static=True, defines_static=True):
            return self._accessors(macro, node)

    def _described_member(self, macro: str, node: Node) -> Ref | None:
        """Reading it gives the value of the macro's call, which a framework may know."""
        for name in self._names(node)[:1]:
            with self._member_named("field", name, node):
                self.detail.decorators = [self.call_of(node)]
                self.detail.value = self.emit(Function([], self.detail.decorators[0]))
            return UNKNOWN
        return None

    @on("alias")
    def alias(self, node: Node) -> Ref:
        names = parts(node)
        if len(names) == 2 and self.in_type:
            self._forward(names[0], node, lambda: self._defined_for(node), names[1])
        return UNKNOWN

    def _alias_method(self, macro: str, node: Node) -> Ref | None:
        names = self._names(node)
        if len(names) != 2:
            return None
        self._forward(names[0], node, lambda: self._defined_for(node), names[1])
        return UNKNOWN

    def _delegators(self, macro: str, node: Node) -> Ref | None:
        names, options = self._names(node), self._options(node)
        target = options.get("to") if macro == declaring.RUBY_DELEGATOR else next(iter(names), None)
        if target is None or not self.in_type or "prefix" in options:
            return None

        def receiver() -> Ref:
            if target.type not in ("simple_symbol", "string"):
                return self.visit(target)
            name = self.text(target).strip(":\"'")
            if name == "class":
                return self.own_type(node)
            held = self.named_member(self._defined_for(node), name, target)
            return held if name.startswith("@") else self.emit(Call(held, []))

        if macro == "def_delegator" and len(names) == 3:
            self._forward(names[2], node, receiver, names[1])
            return UNKNOWN
        for name in names[macro != "delegate" :]:
            self._forward(name, node, receiver, name)
        return UNKNOWN

    def _forward(self, name: Node, whole: Node, receiver: Callable[[], Ref], to: Node) -> None:
        """A method that is another's second name. It exports that one under its own."""
        with self._member_named("field", name, whole) as text:
            meant = self.named_member(receiver(), self.text(to).strip(":\"'"), to)
            result = self.emit(Call(meant, [], counted=False))
            self.detail.exports[text] = meant
            self.detail.value = self.emit(Function([], result, variadic=True))

    def _defined_for(self, node: Node) -> Ref:
        return self.own_type(node) if self.defines_static else self.this(node)

    def _options(self, node: Node) -> dict[str, Node]:
        pairs = (p for p in parts(node.child_by_field_name("arguments")) if p.type == "pair")
        return {self.text(p.children[0]).strip(":"): p.children[-1] for p in pairs}

    # Blocks

    def _block_method(self, macro: str, node: Node) -> Ref | None:
        given, names = parts(node.child_by_field_name("arguments")), self._names(node)
        block = node.child_by_field_name("block") or _lambda(given[-1] if given else node)
        is_subject = macro in _SUBJECTS and self.scope in self._groups
        if block is None or not (names or is_subject):
            return None
        name = names[0] if names else node.children[0]
        with self._member_named("method", name, node) as text:
            self.symbols[self.scope].name = text = text if names else _SUBJECTS[0]
            self.detail.decorators = [self.emit(Call(self.name(macro, node), []))]
            is_static = self.defines_static or macro in _STATIC
            self.method_body(block, text, is_static=is_static)
            function = self.table[self.detail.value]
            if macro == declaring.RUBY_QUERY and type(function) is Function:
                function.returns = self.detail.decorators[0]
        return UNKNOWN

    def _class_body(self, macro: str, node: Node) -> Ref | None:
        """A mixin's block that runs as a part of the class that includes it."""
        block = node.child_by_field_name("block")
        if block is None or not self.in_type or block.child_by_field_name("parameters"):
            return None
        with self.self_being(static=True, defines_static=macro == declaring.RUBY_STATIC_BODY):
            return self.inside(block)

    def _group(self, macro: str, node: Node) -> Ref | None:
        """A group of examples is a class, which inherits from the group around it."""
        block, outer = node.child_by_field_name("block"), self.scope
        if block is None or not node.child_by_field_name("arguments"):
            return None
        with self._titled("class", macro, node), self.self_being(static=False):
            self._groups.add(self.scope)
            if outer >= 0 and self.symbols[outer].kind == "class":
                self.detail.bases = [self.emit(Defined(outer))]
            self.inside(block)
        return UNKNOWN

    def _named_block(self, macro: str, node: Node) -> Ref | None:
        """An example, a task or a handler is a function, named as its first line reads."""
        block = node.child_by_field_name("block")
        if block is None:
            return None
        with self._titled("function", macro, node):
            self.method_body(block, "", is_static=False)
        return UNKNOWN

    @contextmanager
    def _titled(self, kind: Kind, macro: str, node: Node) -> Iterator[None]:
        """The call that opens the block is the definition's decorator."""
        given = parts(node.child_by_field_name("arguments"))[:1]
        first = (
            given[0].children[0] if given and given[0].type == "pair" else next(iter(given), None)
        )
        title = " ".join(self.text(first).split())[:LONGEST_TITLE] if first else ""
        keyword = node.child_by_field_name("method") or node
        with self.define(kind, keyword, node, keyword) as symbol:
            # Only a test is titled with a space, in test code.
            symbol.name = f"{macro}({title})" if macro in _AIDS else f"{macro} {title or '{ }'}"
            symbol.owner = ""
            self.detail.decorators = [self.call_of(node, with_block=False)]
            yield

    # Types that a call makes

    def makes_type(self, value: Node) -> bool:
        method = value.child_by_field_name("method") if value.type == "call" else None
        written = self.source[value.start_byte : method.end_byte].decode() if method else ""
        return written.removeprefix("::") in _TYPE_MAKERS

    def made_type(self, maker: Node) -> None:
        """Describe the current type by `Struct.new(:a)` or `Class.new(Base)`, and its block."""
        for argument in parts(maker.child_by_field_name("arguments")):
            if argument.type in _SYMBOLS:
                self._accessor(argument, maker.child_by_field_name("arguments") or maker)
            elif argument.type not in ("pair", "string", "splat_argument"):
                self.inherit(argument)
        self.inside(maker.child_by_field_name("block"))

    def inherit(self, base: Node) -> None:
        if self.makes_type(base):
            self.made_type(base)
        else:
            super().inherit(base)

    def anonymous_type(self, node: Node) -> Ref:
        index = len(self.symbols)
        with self.sharing_table(), self.define_type(node.children[0], node):
            self.symbols[index].name = f"<{self.symbols[index].name}>"
            self.made_type(node)
        return self.emit(Defined(index))

    # Sorbet

    def _signature(self, macro: str, node: Node) -> Ref | None:
        block = node.child_by_field_name("block")
        if block is None:
            return None
        self.attributes[node.end_point[0] + 1] = node.start_point[0] + 1
        self._pending_signature = block
        return UNKNOWN

    def method_body(self, node: Node, name: str, *, is_static: bool) -> None:
        block, self._pending_signature = self._pending_signature, None
        steps = parts(block.child_by_field_name("body")) if block else []
        step = steps[0] if steps else None
        while step is not None and step.type == "call":
            if self.text(step.child_by_field_name("method") or step) == "returns":
                given = parts(step.child_by_field_name("arguments"))
                self.documented[RESULT] = self.either(map(self._sorbet_type, given))
            self.documented |= {k: self._sorbet_type(v) for k, v in self._options(step).items()}
            step = step.child_by_field_name("receiver")
        super().method_body(node, name, is_static=is_static)

    def _sorbet_type(self, node: Node) -> Ref:
        if node.type == "element_reference":
            held = [self._sorbet_type(part) for part in parts(node)[1:]]
            return self.builtin("dict" if len(held) == 2 else "list", *held)
        if node.type == "call":  # `T.nilable(A)` and `T.any(A, B)`
            options = parts(node.child_by_field_name("arguments"))
            return self.either(map(self._sorbet_type, options))
        return self.instance(self.visit(node))

    def mention_symbols(self, arguments: Node | None) -> None:
        """In a class's body, a symbol that is given to a macro names a method: `validate :age`."""
        for argument in parts(arguments):
            given = argument.children[-1] if argument.type == "pair" else argument
            for name in parts(given) if given.type in ("array", "symbol_array") else [given]:
                if name.type in _SYMBOLS:
                    self.symbol_member(self._defined_for(name), name)

    def symbol_member(self, of: Ref, symbol: Node) -> Ref:
        text, (row, end) = self.text(symbol).lstrip(":"), symbol.end_point
        self.mentions.add(text)
        return self.emit(Member(of, text, row + 1, end - len(text.encode())))


def _is_plain_string(node: Node) -> bool:
    return node.type == "string" and [p.type for p in node.named_children] == ["string_content"]


def _lambda(node: Node) -> Node | None:
    """`-> { }` itself, or the block of `lambda { }`."""
    return node if node.type == "lambda" else node.child_by_field_name("block")
