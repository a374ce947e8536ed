"""Ruby's names and calls. All but a variable or a constant is a call, parentheses or not."""

from tree_sitter import Node

from ctxd.languages.builder import first_line
from ctxd.languages.declaring_calls import RUBY_OUTER_GROUPS
from ctxd.languages.facts import (
    OPERATOR,
    READ,
    UNKNOWN,
    Call,
    Either,
    Expected,
    Function,
    Literal,
    Member,
    Ref,
    Super,
    TypeOf,
)
from ctxd.languages.grammars.ruby_macros import RubyMacros
from ctxd.languages.walk import on, parts

_LAST = 99  # the position of a block: whichever parameter is the last
CONSTANTS = ("constant", "scope_resolution")
FIELDS = ("instance_variable", "class_variable")
_TYPE_TESTS = ("is_a?", "kind_of?", "instance_of?")
_ADDERS = ("<<", "push", "append", "unshift", "prepend", "add")
_SENDERS = ("send", "public_send", "__send__", "try", "try!")
_NAMERS = ("method", "respond_to?", "instance_method", "public_method", "enum_for", "to_enum")
_REQUIRES = ("require", "require_relative", "require_dependency", "load")


class RubyCalls(RubyMacros):
    # Names

    @on("identifier")
    def identifier(self, node: Node) -> Ref:
        name = self.text(node)
        if local := self.locals.get(name):
            return local.value
        if name == "module_function":
            self.macros[name](self, name, node)
        return self.message(name, node, None, node, None)

    @on("scope_resolution")
    def scope_resolution(self, node: Node) -> Ref:
        scope = node.child_by_field_name("scope")
        return self.member(self.visit(scope) if scope else self.imported(""), node.children[-1])

    @on(*FIELDS)
    def instance_variable(self, node: Node) -> Ref:
        return self.implied_member(self.receiver(node), self.text(node))

    # Calls

    @on("call")
    def call_or_macro(self, node: Node) -> Ref:
        method, of = node.child_by_field_name("method"), node.child_by_field_name("receiver")
        name = self.text(method) if method else ""
        if name in self.macros and not self.in_method:
            is_macro = of is None or (of.type == "constant" and name in RUBY_OUTER_GROUPS.split())
            if is_macro and (value := self.macros[name](self, name, node)) is not None:
                self.name(name, method)  # the project may have a method of that name
                return value
        elif (
            of is not None and of.type in CONSTANTS and (block := node.child_by_field_name("block"))
        ):
            if self.makes_type(node):
                return self.anonymous_type(node)
            if name in ("class_eval", "module_eval"):
                with self.define_type(of, node):
                    return self.inside(block)
        return self.call_of(node)

    @property
    def in_method(self) -> bool:
        return self.scope_kind in ("function", "method", "constructor")

    def call_of(self, node: Node, *, with_block: bool = True) -> Ref:
        method, of = node.child_by_field_name("method"), node.child_by_field_name("receiver")
        name = self.text(method) if method else "call"
        block = node.child_by_field_name("block") if with_block else None
        return self.message(name, method or node, of, node, block)

    def message(
        self, name: str, method: Node, of: Node | None, node: Node, block: Node | None
    ) -> Ref:
        listed = node.child_by_field_name("arguments")
        given = parts(listed)
        receiver = UNKNOWN if of is None else self.labelled(of)
        if name == "class" and of is not None:
            return self.emit(TypeOf(receiver))
        if name == "new" and (of is not None or self.is_static):
            return self._new(receiver or self.own_type(node), method, of, given, block)
        if method.type == "super":
            callee = self._overridden(method)
        elif given and given[0].type == "simple_symbol" and name in _SENDERS:
            self.named_member(receiver if of else self.receiver(node), name, method)
            callee = self.symbol_member(receiver if of else self.receiver(node), given.pop(0))
        else:
            callee = self.named_member(receiver, name, method) if of else self.type_name(method)
        ref = self.call_with(callee, given, block)
        if of is None:
            self._note_bare_call(name, node, listed)
        if given and given[0].type == "simple_symbol" and name in _NAMERS:
            self.symbol_member(receiver if of else self.receiver(node), given[0])
        elif of is not None and len(given) == 1:
            self._note_effect(name, of, ref)
        return ref

    def labelled(self, node: Node) -> Ref:
        """A variable's name is kept, as a hint to the type of what it holds."""
        local = self.locals.get(self.text(node)) if node.type == "identifier" else None
        if local is None:
            return self.visit(node) or self.emit(Either([]))
        local.value = local.value or self.emit(Either([]))
        self.detail.labels[local.value] = self.text(node)
        return local.value

    def _new(
        self, made: Ref, new: Node, of: Node | None, given: list[Node], block: Node | None
    ) -> Ref:
        if of is not None and of.type in CONSTANTS:  # a call of the class, as in other languages
            ref = self.call_with(made, given, block)
            self.member(made, new)
            return ref
        ref = self.call_with(self.member(made, new), given, block)
        call = self.table[ref]
        if type(self.table[made]) is TypeOf and type(call) is Call:
            self.emit(
                Call(self.constructor(made, new), call.arguments, call.counted, call.keywords)
            )
        return ref

    def call_with(self, callee: Ref, arguments: list[Node], block: Node | None = None) -> Ref:
        """A block is the last argument."""
        call = Call(callee, [])
        ref = self.emit(call)
        for argument in arguments:
            if argument.type == "pair":
                key, value = self.pair(argument)
                if type(keyword := self.table[key]) is Literal:
                    call.keywords = (call.keywords or {}) | {keyword.text: value}
                else:
                    call.arguments.append(self.mapping([(key, value)]))
            elif argument.type == "block_argument":
                block = argument
            else:
                call.counted &= not argument.type.endswith(("splat_argument", "forward_argument"))
                call.arguments.append(self.visit(argument))
        if block is not None:
            call.arguments.append(self._block(block, self.emit(Expected(ref, _LAST))))
        return ref

    def _block(self, block: Node, expected: Ref) -> Ref:
        if block.type == "block_argument":
            passed = block.children[-1]
            if passed.type != "simple_symbol":
                self.walk(block)
                return self.emit(Function([]))
            each = self.callback_parameter(expected, 0)
            return self.emit(
                Function([each], self.emit(Call(self.symbol_member(each, passed), [])))
            )
        self.expected = expected
        # A block that a class gives to a macro, as a rule, is run by an instance.
        is_static = self.is_static and (self.in_method or self.defines_static)
        with self.self_being(static=is_static, defines_static=self.defines_static):
            return self.function(block)

    def _note_bare_call(self, name: str, node: Node, arguments: Node | None) -> None:
        if name in ("raise", "fail"):
            self.landmarks.raises.append(first_line(node))
        elif name in _REQUIRES and arguments:
            written = self.text(arguments).strip("()'\" ")
            self.file.includes.append(written.rpartition("/")[2].partition(".")[0])
        elif self.in_type and self.is_static and not name.startswith(("attr", "enum")):
            self.mention_symbols(arguments)

    def _note_effect(self, name: str, of: Node, ref: Ref) -> None:
        """What a call with one argument tells about its receiver."""
        call = self.table[ref]
        given = call.arguments[0] if type(call) is Call and call.arguments else UNKNOWN
        if given and name in _TYPE_TESTS:
            self.narrow(self.text(of), given)
        elif given and name in _ADDERS:
            self.fill(of, self.builtin("list", given))

    def fill(self, container: Node, filled: Ref) -> None:
        if container.type in FIELDS:
            self.set_field(self.field_name(container), filled)
        elif container.type == "identifier" and (local := self.locals.get(self.text(container))):
            held = self.table[local.value]
            if type(held) is not Literal and local.value not in self.method_arguments:
                local.value = self.either([local.value, filled])

    def _overridden(self, node: Node) -> Ref:
        return self.named_member(self.emit(Super(self.receiver(node))), self.method_name, node)

    @on("super")
    def bare_super(self, node: Node) -> Ref:
        return self.emit(Call(self._overridden(node), self.method_arguments, counted=False))

    @on("yield")
    def yielding(self, node: Node) -> Ref:
        self.yields += [self.each(arguments) for arguments in parts(node)]
        return UNKNOWN

    @on("return")
    def result(self, node: Node) -> Ref:
        for values in map(self.each, parts(node)):
            self.returned.append(values[0] if len(values) == 1 else self.builtin("tuple", *values))
        return UNKNOWN

    @on("element_reference")
    def subscript(self, node: Node) -> Ref:
        of, *keys = parts(node)
        return self.call_with(self.operator(self.labelled(of), "[]", node.children[1]), keys)

    def operator(self, of: Ref, name: str, written: Node) -> Ref:
        self.mentions.add(name)
        usage = READ if name[0].isalpha() else OPERATOR
        return self.emit(Member(of, name, first_line(written), written.start_point[1], usage))

    @on("binary")
    def binary(self, node: Node) -> Ref:
        return self.chain(node, self._operation)

    def _operation(self, node: Node, left: Ref, right: Ref) -> Ref:
        operator = node.child_by_field_name("operator") or node
        match operator.type:
            case "||" | "or":
                return self.either([left, right])
            case "&&" | "and":
                return right
            case "+" if text := self.joined("String", left, right, node):
                return text
            case "<<" if right:
                self.fill(node.children[0], self.builtin("list", right))
        return self.emit(Call(self.operator(left, operator.type, operator), [right]))

    def field_name(self, node: Node) -> str:
        """A class's own instance variables are kept apart from those of its instances."""
        is_own = self.is_static and node.type == "instance_variable"
        return "self." * is_own + self.text(node)

    def pair(self, node: Node) -> tuple[Ref, Ref]:
        if node.type != "pair":
            return UNKNOWN, self.visit(node)
        key, value = node.children[0], node.child_by_field_name("value")
        return self.visit(key), self.visit(value) if value else self.identifier(key)
