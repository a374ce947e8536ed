"""What Ruby's frameworks have in common: macros in a class's body, blocks, and names by custom."""

from collections.abc import Iterable

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.inflection import camel, snake
from ctxd.languages import facts
from ctxd.resolve import Definition, Key, span_key
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import nearest_first
from ctxd.resolve.core.values import Foreign, Object, Values, union
from ctxd.resolve.modules.ruby import addresses
from ctxd.resolve.rules.ruby import Ruby

RAILS = names("Rails ActiveRecord ActionController ApplicationRecord ApplicationController")
RELATION = "Relation"  # holds a model


class RubyFramework(Framework):
    def constant(self, written: str, scope: Definition) -> Definition | None:
        """The class that `"Admin::User"` or `"admin/user"` names, seen from some code."""
        rules, path = scope.file.rules, written.replace("/", "::").split("::")
        assert isinstance(rules, Ruby)
        address = tuple(map(camel, filter(None, path)))
        found = address and rules.constant(scope if path[0] else scope.file.top, address)
        return found or self._autoloaded("/".join(map(snake, address)), scope.file)

    def _autoloaded(self, path: str, near: File) -> Definition | None:
        """By its file, as an application may spell `oidc` as `OIDC`."""
        files = self.evaluator.files
        named = files.sources.named(f"{path.rpartition('/')[2]}.rb")
        for file in files.each(nearest_first(named, near.path), near):
            for kind in self.classes(file):
                if "/".join(addresses(kind)[0]).lower() == path.replace("_", ""):
                    return kind
        return None

    def folder_of(self, kind: Definition) -> str:
        """`admin/users_controller` for `Admin::UsersController`."""
        path = "/".join(map(snake, addresses(kind)[0]))
        spelled = kind.path.removesuffix(".rb").split("/")[-1 - path.count("/") :]
        is_same = "/".join(spelled).replace("_", "") == path.replace("_", "")
        return "/".join(spelled) if is_same else path

    def classes(self, file: File) -> list[Definition]:
        return [d for d in file.inside(file.top) if d.is_type]

    def macros(self, kind: Definition, called: frozenset[str]) -> list[Code]:
        """The calls of some names that a class's own body makes, in order."""
        table = kind.table
        return [
            self.code(kind, ref + 1)
            for ref, name in enumerate(table.expressions)
            if type(name) is facts.Name and name.name in called and table.call_of(ref)
        ]

    def all_macros(self, kind: Definition, called: frozenset[str]) -> list[Code]:
        """With those of its ancestors, which come first."""
        return [call for d in reversed(self.lineage(kind)) for call in self.macros(d, called)]

    def callbacks(self, kind: Definition, macro: Code) -> list[Key]:
        """The methods that a macro names by symbols, and the blocks that it is given."""
        if macro.arguments and (block := block_of(macro)) and macro.name == "validate":
            return [block.function]
        named = (self.find(kind, name) for name in symbols(macro.arguments))
        blocks = (a.function for a in macro.arguments if type(a.expression) is facts.Function)
        return [*(d.key for d in named if d), *blocks]

    def is_model(self, kind: Definition) -> bool:
        origins = (base.origin for base in self.bases(kind))
        return any(o.endswith(("ApplicationRecord", "ActiveRecord.Base")) for o in origins)

    def models(self, values: Values) -> list[Definition]:
        """The models of which some values are records, classes or relations."""
        held = union(
            v.arguments[0] if isinstance(v, Foreign) and v.name == RELATION else [v] for v in values
        )
        return [v.definition for v in held if isinstance(v, Object) and self.is_model(v.definition)]


def symbols(given: Iterable[Code]) -> list[str]:
    return [item.text for code in given for item in code.items if item.text]


def option(call: Code, name: str) -> list[str]:
    return symbols([call.argument(None, name)])


def block_of(call: Code) -> Code | None:
    return next((a for a in call.arguments[-1:] if type(a.expression) is facts.Function), None)


def lines_of(first: Code, last: Code) -> Key:
    """From one statement to the end of another, or of the same."""
    extents = (last.table.host.detail.landmarks or facts.Landmarks()).extents
    ends = [
        end for start, end in zip(extents[::2], extents[1::2], strict=True) if start == last.line
    ]
    return span_key(first.path, first.line, max(ends, default=last.line))
