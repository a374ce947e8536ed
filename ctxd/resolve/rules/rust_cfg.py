"""Rust's `cfg`, judged for a build on 64-bit Linux with each package's default features."""

from collections.abc import Iterator

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.modules.rust import RustModules

_FLAGS = frozenset({"unix", "debug_assertions", "true"})
_SETTINGS = {
    "target_os": {"linux"},
    "target_family": {"unix"},
    "target_env": {"gnu"},
    "target_arch": {"x86_64"},
    "target_endian": {"little"},
    "target_pointer_width": {"64"},
    "target_has_atomic": {"8", "16", "32", "64", "ptr"},
    "panic": {"unwind"},
}


def conditions(definition: Definition, modules: RustModules) -> Iterator[tuple[Table, facts.Ref]]:
    """Each `cfg` on a definition, on those around it, and on the `mod` lines that lead to it."""
    for around in definition.outward():
        for ref in around.detail.decorators:
            if _name(around.table, ref) == "cfg":
                yield around.table, ref
    if parent := modules.parent(definition.file.top):
        expressions, name = parent.table.expressions, modules.name_of(definition.path)
        for ref in parent.detail.modules.values():
            while type(declared := expressions[ref]) is facts.Conditional:
                file = expressions[declared.value]
                if type(file) is facts.Import and modules.name_of(file.module) == name:
                    yield parent.table, declared.condition
                ref = declared.otherwise
        if parent.file is not definition.file:
            yield from conditions(parent, modules)


def holds(table: Table, ref: facts.Ref, features: set[str] | None) -> bool | None:
    """Without `features`, they and `test` may be on or off, and None says that it depends."""
    call, name = table.expressions[ref], _name(table, ref)
    if type(call) is not facts.Call:
        return None if name == "test" and features is None else name in _FLAGS
    results = [holds(table, argument, features) for argument in call.arguments]
    for key, given in (call.keywords or {}).items():
        enabled = features if key == "feature" else _SETTINGS.get(key, set())
        results += (None if enabled is None else text in enabled for text in _texts(table, given))
    deciding = name == "any"  # the result of one part that settles the whole
    if deciding not in results and None in results:
        return None
    return (any(results) if deciding else all(results)) != (name == "not")


def _name(table: Table, ref: facts.Ref) -> str:
    head = table.expressions[table.head(ref)]
    return head.name if type(head) is facts.Name else ""


def _texts(table: Table, ref: facts.Ref) -> list[str]:
    given = table.expressions[ref]
    if type(given) is facts.Either:
        return [text for option in given.options for text in _texts(table, option)]
    return [given.text] if type(given) is facts.Literal else []
