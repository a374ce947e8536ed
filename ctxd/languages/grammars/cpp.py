"""C++. A method's declaration in its class is a symbol too, as only it has the default values."""

import tree_sitter_cpp
from tree_sitter import Node

from ctxd.languages.facts import (
    FILE,
    IMPORT,
    UNKNOWN,
    Call,
    Element,
    Function,
    Index,
    Member,
    Name,
    Part,
    Ref,
    Refined,
)
from ctxd.languages.grammars.c import C, declarators
from ctxd.languages.query_walk import Parts
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

_MAKERS = ("make_unique", "make_shared")


class Cpp(C):
    GRAMMAR = tree_sitter_cpp.language
    QUERIES = ("cpp.scm", "c.scm")
    IS_CPP = True
    RULES = {
        "type_name": "namespace_identifier",
        "this": "this",
        "generic_type": "template_type",
        "last": "class_specifier dependent_name dependent_type decltype parameter_pack_expansion",
        "skip": "template_parameter_list placeholder_type_specifier",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._is_unnamed = False  # within a namespace that only this file sees
        self._template: list[Node] = []  # the parameters of the definition that comes next

    def name_in(self, node: Node) -> Node | None:
        name = super().name_in(node)
        while name and (inner := name.child_by_field_name("name")):  # past `A::` and `<T>`
            name = inner
        return name

    def text(self, node: Node) -> str:
        text = super().text(node)
        if node.type == "operator_name":
            return text.replace(" ", "")
        return text.partition("(")[0].strip() if node.type == "operator_cast" else text

    # Definitions

    def definition(self, kind: Kind, node: Node, found: Parts) -> Ref:
        if "inline" in found:  # its names belong to the namespace around it
            return self.part(found, "body")
        if "name" not in found:
            return self.last(node)
        name = declarators(found["name"][0])[-1]
        if name.type == "qualified_identifier":
            found["qualifiers"] = [name]
        while name.type == "qualified_identifier":
            if scope := name.child_by_field_name("scope"):
                found["owner"] = [scope]
            name = name.children[-1]
        if self._is_unnamed and not self.in_type:
            found["private"] = [node]
        if kind == "function":
            self._trailing_result(found)
        self._template, around = [], found.get("whole", [node])[0].parent
        while around and around.type == "template_declaration":
            self._template += parts(around.child_by_field_name("parameters"))
            found["whole"], around = [around], around.parent
        return super().definition(kind, node, found)

    def _trailing_result(self, found: Parts) -> None:
        steps = declarators(found["name"][0])
        for part in (part for step in steps[:-1] for part in step.named_children):
            if part.type == "trailing_return_type":
                found["typed"] = parts(part)

    def begin_definition(self, found: Parts) -> None:
        self.detail.is_static = "scoped" in found  # an enum whose constants stay within it
        for parameter in self._template:
            declarator = parameter.child_by_field_name("declarator")
            named = declarators(declarator)[-1:] if declarator else parts(parameter)[:1]
            if parameter.type == "template_template_parameter_declaration":
                named = parts(parameter.children[-1])
            for name in named:
                self.type_parameter(self.text(name), [])

    def owner_type(self, found: Parts) -> Ref:
        """It is sought around the definition, as the definition's own scope depends on it."""
        size = len(self.table)
        qualified = found.get("qualifiers")
        owner = self._qualifier(qualified[0])[0] if qualified else super().owner_type(found)
        for node in qualified or ():
            self._done[node.id] = UNKNOWN
        for expression in self.table[size:]:
            if type(expression) is Name and expression.name not in self.detail.generics:
                expression.scope = self.symbols[self.scope].parent
        return owner

    @on("namespace_definition")
    def unnamed_namespace(self, node: Node) -> Ref:
        outer, self._is_unnamed = self._is_unnamed, True
        self.field(node, "body")
        self._is_unnamed = outer
        return UNKNOWN

    @on("using_declaration")
    def using(self, node: Node) -> Ref:
        """In a class it only changes access, as all of a base's overloads are gathered anyway."""
        size, value = len(self.table), self.last(node)
        named = self.table[value]
        if self.in_type or not isinstance(named, Name | Member):
            return UNKNOWN
        for expression in self.table[size:]:
            if isinstance(expression, Name | Member):
                expression.usage = IMPORT
        if node.children[1].type in ("namespace", "enum"):
            self.detail.wildcards.append(value)
        else:
            self.detail.aliases[named.name] = value
        return UNKNOWN

    @on("friend_declaration")
    def friend(self, node: Node) -> Ref:
        """A friend that is defined in a class is found through its arguments, like a member."""
        return (
            self.each(node)[0]
            if parts(node)[-1:] and parts(node)[-1].type == "function_definition"
            else UNKNOWN
        )

    def variable_definition(self, node: Node, declarator: Node, found: Parts) -> None:
        steps = declarators(declarator)
        if bound := next((s for s in steps if s.type == "structured_binding_declarator"), None):
            self._unpack(bound, self.part(found, "value"))
            return
        if self.scope != FILE and self.in_function and not self.in_type and "typed" in found:
            self._construct(declarator, found)
        super().variable_definition(node, declarator, found)

    def _construct(self, declarator: Node, found: Parts) -> None:
        """`T a;`, `T a(1);` and `T a{1};` each run a constructor."""
        value, written = declarator.child_by_field_name("value"), found["typed"][0]
        steps = {step.type for step in declarators(declarator)}
        is_direct = steps <= {"init_declarator", "function_declarator", "identifier"}
        if not is_direct or written.type == "primitive_type" or ("value" in found and not value):
            return
        if listed := declarator.child_by_field_name("parameters"):  # the arguments read as types
            made = self.call_with(self.part(found, "typed"), [])
            call = self.table[made]
            assert isinstance(call, Call)
            call.arguments = [self._misread(argument) for argument in parts(listed)]
            self._done[listed.id] = UNKNOWN
        elif value is None or value.type in ("argument_list", "initializer_list"):
            self.call_with(self.part(found, "typed"), parts(value))

    def _misread(self, argument: Node) -> Ref:
        """An argument that was parsed as a parameter: `a`, `a()`, `a(b)` or `a * b`."""
        value = self.field(argument, "type")
        rest = argument.child_by_field_name("declarator")
        if rest and rest.type == "abstract_function_declarator":
            call = Call(value, [])
            value = self.emit(call)
            call.arguments = [
                self._misread(a) for a in parts(rest.child_by_field_name("parameters"))
            ]
        else:
            self.visit(rest)
        return value

    def _unpack(self, names: Node, whole: Ref) -> None:
        for position, name in enumerate(parts(names)):
            self.declare(self.text(name), self.emit(Part(whole, position)))

    @on("for_range_loop")
    def range_loop(self, node: Node) -> Ref:
        with self.own_locals():
            self.field(node, "initializer")
            declared, items = self.typed(node), self.field(node, "right")
            element = declared or self.emit(Refined(self.emit(Element(items)), items))
            steps = declarators(node.child_by_field_name("declarator") or node)
            if bound := next((s for s in steps if s.type == "structured_binding_declarator"), None):
                self._unpack(bound, element)
            else:
                self.declare(self.text(steps[-1]), element, typed=True)
            return self.field(node, "body")

    @on("field_initializer")
    def initializer(self, node: Node) -> Ref:
        """Of a field or a base, whichever the name is."""
        name, *_, arguments = parts(node)
        is_plain = name.type == "field_identifier"
        named = name.child_by_field_name("name") if name.type == "template_method" else name
        target = self.type_name(named or name) if is_plain or named != name else self.visit(name)
        return self.call_with(target, parts(arguments))

    # Names

    @on("qualified_identifier")
    def qualified_name(self, node: Node) -> Ref:
        qualifier, last = self._qualifier(node)
        return self._step(qualifier, last)

    def _qualifier(self, node: Node) -> tuple[Ref, Node]:
        """All but the last name, and that. `a::b::c` nests to the right."""
        value = self.field(node, "scope") or self.imported("")
        while (node := node.children[-1]).type == "qualified_identifier":
            value = self._step(value, node.child_by_field_name("scope") or node)
        return value, node

    def _step(self, of: Ref, step: Node) -> Ref:
        step = step.children[-1] if step.type == "dependent_name" else step
        name = step.child_by_field_name("name") or step
        if step.type == "template_function" and self._gives_its_argument(name):
            return self.template_function(step)
        given = self.each(step.child_by_field_name("arguments"))
        value = self.member(of, name)
        return self.emit(Index(value, given)) if step.type == "template_type" else value

    def _gives_its_argument(self, name: Node) -> bool:
        return self.text(name) in _MAKERS or self.text(name).endswith("_cast")

    @on("template_function")
    def template_function(self, node: Node) -> Ref:
        name, *arguments = parts(node)
        given = self.each(arguments[0]) if arguments else []
        if not given or not self._gives_its_argument(name):
            return self.visit(name)
        if self.text(name) in _MAKERS:
            return given[0]
        self.visit(name)
        return self.emit(Function([], self.instance(given[0]), variadic=True))
