"""The commands of click and Typer, and the tests that invoke them."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import AnyStatement, Edge, Emit, Entry, Listen
from ctxd.languages.facts import HOLE
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Values

_COMMANDS = names("command group")
DEEPEST = 4  # groups within groups


class Click(Framework):
    NAME = "click"
    PACKAGES = names("click typer")
    MARKS = names("click Typer typer")
    WORDS = _COMMANDS | names("invoke add_command")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for function, call in self.decorated(file, _COMMANDS):
            words = self._words(function, DEEPEST)
            yield Entry(file.path, call.line, "command", " ".join(words), function.key)
            yield from self._listen(call, call.receiver, function, words[-1])
        for call in self.calls(file, {"add_command"}):
            if added := call.argument(0, "cmd").definition:
                name = call.argument(1, "name").text or self._words(added, 1)[-1]
                yield from self._listen(call, call.receiver, added, name)
        for call in self.calls(file, {"invoke"}):
            yield from self._invoked(call)

    def parameter(self, function: Definition, name: str) -> Values:
        is_first = function.function is not None and function.function.names[:1] == [name]
        if is_first and any(d.name == "pass_context" for d in self.decorators(function)):
            return self.installed("click.Context", function.file)
        return []

    def _listen(
        self, call: Code, group: Code, function: Definition, name: str
    ) -> Iterator[AnyStatement]:
        if parent := group.definition:
            yield Listen(
                call.path, call.line, function.key, _topic(parent, name), f"the command `{name}`"
            )
            if parent.is_callable:
                yield Edge(
                    call.path,
                    call.line,
                    "hook",
                    function.key,
                    parent.key,
                    "its group, which runs first",
                )

    def _words(self, function: Definition, depth: int) -> list[str]:
        """What is typed to run a command."""
        call = next((d for d in self.decorators(function) if d.name in _COMMANDS), None)
        name = function.symbol.name.replace("_", "-")
        for ending in ("-command", "-cmd", "-group", "-grp"):
            name = name.removesuffix(ending)
        group = call.receiver.definition if call and depth > 1 else None
        before = self._words(group, depth - 1) if group and group.is_callable else []
        return [*before, (call and call.argument(0, "name").text) or name]

    def _invoked(self, call: Code) -> Iterator[AnyStatement]:
        group = call.argument(0).definition
        if group is None:
            return
        given = call.argument(1, "args")
        for site, arguments in [(call, given), *((p, p) for p in given.source.passed)]:
            place = site.path, site.line, site.holder
            typed = [word for item in arguments.items[:DEEPEST] for word in item.text.split()]
            level = group
            for word in (w for w in typed if HOLE not in w and not w.startswith("-")):
                yield Emit(*place, _topic(level, word))
                level = self._subgroup(level, word) or level

    def _subgroup(self, group: Definition, word: str) -> Definition | None:
        for function, call in self.decorated(group.file, {"group"}):
            if call.receiver.definition is group and self._words(function, 1) == [word]:
                return function
        return None


def _topic(group: Definition, name: str) -> str:
    return f"{group.key} {name}"
