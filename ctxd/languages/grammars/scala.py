"""Scala: packages, imports, types and their members."""

import tree_sitter_scala
from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Defined, Function, Part, Ref
from ctxd.languages.grammars.extensible import child, children
from ctxd.languages.grammars.scala_expressions import ScalaExpressions
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

_TYPE_KINDS: dict[str, Kind] = {
    "class_definition": "class",
    "object_definition": "class",
    "full_enum_case": "class",
    "trait_definition": "interface",
    "enum_definition": "enum",
}
_BODIES = ("template_body", "enum_body", "with_template_body")


class Scala(ScalaExpressions):
    GRAMMAR = tree_sitter_scala.language
    TEXT = {
        "string": "string",
        "interpolated_string": "string",
        "comment": "comment",
        "block_comment": "comment",
    }
    INTERPOLATIONS = frozenset({"interpolation"})
    RULES = {"comment": "comment block_comment"}
    LANDMARKS = {
        "raises": "throw_expression",
        "catches": "catch_clause",
        "branches": "if_expression",
        "loops": "for_expression while_expression",
        "returns": "return_expression",
        "cleanups": "finally_clause",
    }

    # Packages

    @on("package_clause package_object")
    def package(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        if body is None:
            self.file.package = f"{self.file.package}.{self.text(name)}".lstrip(".")
            return UNKNOWN
        with self.define("namespace", name, node, body):
            self.detail.wildcards += self._bases(child(node, "extends_clause"))
            return self.walk(body)

    @on("import_declaration export_declaration")
    def import_declaration(self, node: Node) -> Ref:
        detail, is_import = self.detail, node.type == "import_declaration"
        named = detail.aliases if is_import else detail.exports
        wildcards = detail.wildcards if is_import else detail.reexports
        path = None
        with self.importing():
            for part in parts(node):
                after = part.next_sibling
                if after and after.type == ".":
                    path = self._step(path, part)
                    continue
                for selector in parts(part) if part.type == "namespace_selectors" else [part]:
                    if selector.type == "namespace_wildcard":
                        wildcards.append(path or UNKNOWN)
                    else:
                        name = selector.child_by_field_name("name") or selector
                        alias = selector.child_by_field_name("alias") or name
                        named[self.text(alias)] = self._step(path, name)
                path = None
        return UNKNOWN

    def _step(self, path: Ref | None, name: Node) -> Ref:
        if path is not None:
            return self.member(path, name)
        return self.imported("") if self.text(name) == "_root_" else self.visit(name)

    # Types

    def _begin(self, node: Node) -> None:
        self.detail.decorators += [self.visit(found) for found in children(node, "annotation")]
        for listed in children(node, "type_parameters"):
            self._generics(listed)

    def _generics(self, listed: Node) -> None:
        names = {name.id for name in listed.children_by_field_name("name")}
        for part in parts(listed):
            if part.type.endswith("variant_type_parameter"):
                self._generics(part)
            elif part.id in names:
                after = part.next_named_sibling
                bounds = [self.typed(after)] if after and after.type == "upper_bound" else []
                self.type_parameter(self.text(part), bounds)
            elif part.type.endswith("bound") and part.type != "upper_bound":
                self.walk(part)

    @on("annotation")
    def annotation(self, node: Node) -> Ref:
        value, listed = self.field(node, "name"), child(node, "arguments")
        return self.call_with(value, self.arguments(listed)) if listed else value

    @on(*_TYPE_KINDS)
    def type_definition(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name") or node, child(node, *_BODIES)
        enum = self.own_type(node) if node.type == "full_enum_case" else UNKNOWN
        owner = self.symbols[self.scope].name if enum and self.in_type else ""
        with self.define(_TYPE_KINDS[node.type], name, node, body):
            self.detail.is_static = node.type == "object_definition"
            self._begin(node)
            lists = children(node, "class_parameters")
            with self.own_locals():
                for parameter in (p for listed in lists for p in parts(listed)):
                    self.declare(self._name_of(parameter), self.typed(parameter))
                self.detail.bases = self._bases(child(node, "extends_clause"))
            if owner and not self.detail.bases:
                self.detail.bases = [self.class_named(owner)]
            self.visit(child(node, "derives_clause"))
            if lists:
                self._primary_constructor(name, lists)
            self.visit(body)
        return UNKNOWN

    def _name_of(self, node: Node) -> str:
        return self.text(node.child_by_field_name("name") or node)

    def _bases(self, clause: Node | None, after: Node | None = None) -> list[Ref]:
        """The last comes first, as that is where a member is sought first."""
        found: list[Ref] = []
        for part in parts(clause):
            if part.type in ("compound_type", "applied_constructor_type"):
                found = self._bases(part) + found
            elif part.type == "arguments":
                self.call_with(found[0] if found else UNKNOWN, self.arguments(part))
            elif part.type not in _BODIES and part != after:
                found.insert(0, self.visit(part))
        return found

    def _primary_constructor(self, name: Node, lists: list[Node]) -> None:
        with self.define("constructor", name, lists[-1]), self.signature(lists[0]) as function:
            self._parameters(function, lists)
            self.describe(function)
        for parameter in (p for listed in lists for p in children(listed, "class_parameter")):
            with self.define("field", parameter.child_by_field_name("name") or name, parameter):
                self._begin(parameter)
                self.detail.value = self.typed(parameter)
                if child(parameter, "repeated_parameter_type"):
                    self.detail.value = self.builtin("list", self.detail.value)

    @on("self_type")
    def self_type(self, node: Node) -> Ref:
        """In `self: A with B =>`, the members of `A` and `B` become the type's own."""
        name = (parts(node) or [node])[0]
        self.detail.reexports += map(self.instance, self._bases(node, after=name))
        self.detail.aliases[self.text(name)] = self.this(node)
        return UNKNOWN

    @on("instance_expression")
    def new(self, node: Node) -> Ref:
        body, written = child(node, *_BODIES), (parts(node) or [node])[0]
        if body is None:
            bases = self._bases(node)
            if not child(node, "arguments") and len(bases) == 1:
                return self.call_with(bases[0], [])
            return self.either(map(self.instance, bases))
        index = len(self.symbols)
        with self.sharing_table(), self.define("class", written, node, body) as symbol:
            symbol.name = f"<{_first_word(symbol.name)}>"
            self.detail.bases = self._bases(node)
            self.visit(body)
        return self.instance(self.emit(Defined(index)))

    @on("given_definition")
    def given(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        written = next((t for t in node.children_by_field_name("return_type") if t.is_named), node)
        has_members = body is not None and body.type in _BODIES
        kind: Kind = "class" if has_members else "field" if self.in_type else "variable"
        with self.define(kind, name or written, node, body) as symbol, self.sharing_table():
            symbol.name = symbol.name if name else f"given_{_first_word(symbol.name)}"
            self._begin(node)
            with self.signature(node) as function:
                self._parameters(function, children(node, "parameters"))
                declared = self.visit(written) if written != node else UNKNOWN
                if has_members:
                    self.detail.is_static, self.detail.bases = True, [declared]
                else:
                    self.detail.value = self.instance(declared)
                self.visit_as(body, self.detail.value)
        return UNKNOWN

    @on("type_definition")
    def type_alias(self, node: Node) -> Ref:
        with self.define("type", node.child_by_field_name("name") or node, node):
            self._begin(node)
            self.detail.value = self.field(node, "type") or self.visit(child(node, "upper_bound"))
        return UNKNOWN

    @on("simple_enum_case")
    def enum_case(self, node: Node) -> Ref:
        with self.define("constant", node.child_by_field_name("name") or node, node):
            self.detail.value = self.this(node)
            self._bases(child(node, "extends_clause"))
        return UNKNOWN

    # Members

    @on("extension_definition")
    def extension(self, node: Node) -> Ref:
        for member in node.children_by_field_name("body"):
            for definition in parts(member) if member.type.endswith("block") else [member]:
                if definition.type.startswith("function_"):
                    self.method(definition, node)
                elif definition.is_named:
                    self.visit(definition)
        return UNKNOWN

    @on("function_definition function_declaration")
    def method(self, node: Node, extension: Node | None = None) -> Ref:
        name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        kind: Kind = "method" if self.in_type and self._is_member(extension or node) else "function"
        kind = "constructor" if self.text(name) == "this" else kind
        lists = [p for p in children(node, "parameters") if not _is_implicit(p)]
        with self.define(kind, name, node, body) as symbol:
            symbol.name = symbol.owner if kind == "constructor" else symbol.name
            self.detail.is_signature, self.detail.is_property = body is None, not lists
            self._begin(node)
            with self.signature(node) as function:
                function.receiver = self._extended(node, extension)
                later = self._parameters(function, children(node, "parameters"))
                self.declared_result = self.typed(node, "return_type")
                self.returned.append(self.visit_as(body, self.declared_result))
            for rest in reversed(later):  # each further list is a function that it returns
                rest.returns, function.returns = function.returns, self.emit(rest)
            self.describe(function)
        return UNKNOWN

    def _extended(self, method: Node, extension: Node | None) -> Ref:
        """The receiver that an `extension` or an implicit class gives to a method."""
        if extension:
            self._begin(extension)
            self._parameters(taken := Function([]), children(extension, "parameters"))
            return taken.parameters[0] if taken.parameters else UNKNOWN
        holder = method.parent.parent if method.parent else None
        if (
            holder
            and holder.type == "class_definition"
            and child(child(holder, "modifiers"), "implicit")
        ):
            wrapped = child(child(holder, "class_parameters"), "class_parameter")
            return self.typed(wrapped) if wrapped else UNKNOWN
        return UNKNOWN

    def _parameters(self, function: Function, lists: list[Node]) -> list[Function]:
        """The first list that a call must give goes to `function`. Returns the further ones."""
        written: list[Function] = []
        for listed in lists:
            taker = Function([]) if written or _is_implicit(listed) else function
            for parameter in parts(listed):
                name, value = self._name_of(parameter), self.typed(parameter)
                default = parameter.child_by_field_name("default_value")
                self.visit_as(default, value)
                if child(parameter, "repeated_parameter_type"):
                    self.rest_parameter(taker, name, value)
                elif parameter.type.endswith("parameter"):
                    self.parameter(taker, name, value, optional=default is not None)
                else:  # `using` may give a type alone
                    self.visit(parameter)
                annotations = children(parameter, "annotation")
                self.annotate_parameter(taker, [self.visit(found) for found in annotations])
            written += [taker] * (not _is_implicit(listed))
        return written[1:]

    def _is_member(self, node: Node) -> bool:
        return node.parent is not None and node.parent.type in (*_BODIES, "compilation_unit")

    @on("val_definition var_definition val_declaration var_declaration")
    def value_definition(self, node: Node) -> Ref:
        target, value = node.child_by_field_name("pattern"), node.child_by_field_name("value")
        if target and not self._is_member(node):
            given = self.initialised(self.typed(node), value)
            if target.type == "identifier":
                self.declare(self.text(target), given, typed=True)
            else:
                self.bind(target, given)
            return UNKNOWN
        names = _variables(target) if target else children(node, "identifier")
        for position, name in enumerate(names):
            with (
                self.define("field" if self.in_type else "variable", name, node),
                self.sharing_table(),
            ):
                self._begin(node)
                given = self.initialised(self.typed(node), value)
                is_part = target is not None and target.type.endswith("_pattern")
                self.detail.value = self.emit(Part(given, position)) if is_part else given
        return UNKNOWN


def _variables(pattern: Node) -> list[Node]:
    if pattern.type in ("identifier", "operator_identifier"):
        return [pattern]
    return [name for part in parts(pattern) for name in _variables(part)]


def _is_implicit(parameters: Node) -> bool:
    return child(parameters, "implicit", "using") is not None


def _first_word(written_type: str) -> str:
    return written_type.replace("[", " ").replace("(", " ").partition(" ")[0].strip()
