"""Celery's tasks, and what queues them."""

from collections.abc import Callable, Iterator

from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import AnyStatement, Edge, Emit, Entry, Listen
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

_TASKS = names("task shared_task periodic_task")
_QUEUING = names("delay apply_async apply s si signature delay_on_commit")


class Celery(Framework):
    NAME = "Celery"
    PACKAGES = names("celery")
    MARKS = names("Celery celery shared_task")
    WORDS = _TASKS | _QUEUING | {"send_task"}

    def read(self, file: File) -> Iterator[AnyStatement]:
        has = self.evaluator.files.sources.has
        for task, call in self.decorated(file, _TASKS):
            name = call.argument(None, "name").text or _default_name(task, has)
            yield Entry(file.path, call.line, "job", name, task.key)
            yield Listen(file.path, call.line, task.key, f"celery {name}", f"the task `{name}`")
        for call in self.calls(file, _QUEUING | {"send_task"}):
            if call.name == "send_task":
                yield Emit(file.path, call.line, call.holder, f"celery {call.argument(0).text}")
            elif (sent := call.receiver.definition) and self._is_task(sent):
                yield Edge(
                    file.path, call.line, "event", call.holder, sent.key, "a task that it queues"
                )

    def _is_task(self, function: Definition) -> bool:
        return any(decorator.name in _TASKS for decorator in self.decorators(function))


def _default_name(task: Definition, has: Callable[[str], bool]) -> str:
    """Its module's name begins at the outermost package, so after a folder such as `src`."""
    steps = task.path.removesuffix(".py").removesuffix("/__init__").split("/")
    packages = (n for n in range(len(steps)) if has("/".join([*steps[: n + 1], "__init__.py"])))
    return ".".join([*steps[next(packages, 0) :], task.symbol.name])
