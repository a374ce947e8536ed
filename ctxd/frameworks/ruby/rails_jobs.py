"""Work that Rails runs elsewhere: jobs, mails, notifications and Rake's tasks."""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.ruby.shared import RAILS, RubyFramework, block_of
from ctxd.frameworks.statements import AnyStatement, Emit, Entry, Listen
from ctxd.languages import facts
from ctxd.languages.facts import Ref
from ctxd.languages.paths import is_test
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.values import Declared, Object, Value, Values

_ENQUEUES = names("perform_later perform_now perform_async perform_in perform_at perform_bulk")
_JOB_BASES = names("ApplicationJob Job Worker ActiveJob.Base")
_MAILER_BASES = names("ApplicationMailer ActionMailer.Base")


class RailsJobs(RubyFramework):
    NAME = "Rails: jobs and mailers"
    MARKS = RAILS | {"Sidekiq"}
    WORDS = _ENQUEUES | names("perform instrument subscribe")
    CALLS = names("set with")

    def result(self, table: Table, call: Ref) -> Values:
        """A job or a mailer that is given options is still that class."""
        code = Code(self.evaluator, table, call)
        classes = [v for v in code.receiver.values if isinstance(v, Object) and v.is_type]
        return [v for v in classes if self._is(v, _JOB_BASES | _MAILER_BASES)]

    def member(self, of: Value, name: str) -> Values:
        """A mailer's class passes calls on to an instance."""
        if isinstance(of, Object) and of.is_type and self._is(of, _MAILER_BASES):
            return [Declared([found])] if (found := self.find(of.definition, name)) else []
        return []

    def _is(self, value: Object, bases: frozenset[str]) -> bool:
        return any({base.name, base.origin} & bases for base in self.bases(value.definition))

    def read(self, file: File) -> Iterator[AnyStatement]:
        for job in self.classes(file):
            if self._is(Object(job), _JOB_BASES) and (perform := self.find(job, "perform")):
                place, name = (file.path, job.symbol.line), job.symbol.name
                yield Entry(*place, "job", name, perform.key)
                yield Listen(*place, perform.key, job.key, f"the job `{name}`")
        for call in self.calls(file, self.WORDS - {"perform"}):
            place, event = (file.path, call.line), call.argument(0).text
            if call.name in _ENQUEUES and (job_class := call.receiver.kind):
                yield Emit(*place, call.holder, job_class.key)
            elif call.receiver.name == "Notifications" and call.name == "instrument":
                yield Emit(*place, call.holder, f"notification {event}")
            elif call.receiver.name == "Notifications" and (block := block_of(call)):
                yield Listen(
                    *place, block.function, f"notification {event}", f"the event `{event}`"
                )


class Rake(RubyFramework):
    NAME = "Rake"
    IS_SHARED = True
    MARKS = names("task")
    WORDS = names("task invoke execute")

    def read(self, file: File) -> Iterator[AnyStatement]:
        spaces = [
            (call.argument(0).text, block.expression)
            for call in self.calls(file, {"namespace"})
            if (block := block_of(call))
        ]
        for task, call in self.decorated(file, {"task"}) if not is_test(file.path) else ():
            around = [
                name
                for name, block in spaces
                if type(block) is facts.Function and block.lines[0] <= call.line <= block.lines[1]
            ]
            name = ":".join([*around, call.argument(0).text or next(iter(call.fields), "")])
            yield Entry(file.path, call.line, "command", f"rake {name}", task.key)
            yield Listen(file.path, call.line, task.key, f"rake {name}", f"the task `{name}`")
        for call in self.calls(file, {"invoke", "execute"}):
            if call.receiver.receiver.name == "Task":
                yield Emit(
                    file.path, call.line, call.holder, f"rake {call.receiver.argument(0).text}"
                )
