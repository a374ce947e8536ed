"""Messages that find their handlers by their type, or by the name of a topic."""

from collections.abc import Iterator
from typing import ClassVar

from ctxd.frameworks.annotated import AnnotatedFramework
from ctxd.frameworks.code import Code
from ctxd.frameworks.statements import AnyStatement, Edge, Emit, Entry, Listen
from ctxd.languages.facts import HOLE
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.files import File


class MessageFramework(AnnotatedFramework):
    SENDS: ClassVar[frozenset[str]] = frozenset()  # the calls that are given a message

    def senders(
        self, message: Definition, handler: Definition, noun: str, *, by_name: bool = False
    ) -> Iterator[Edge]:
        """The edges to a handler from the code that sends its type of message, or a subtype.

        A message that is made but not sent in one function is taken to be sent later. With
        `by_name`, a namesake counts too, as services keep their own copies of what they exchange.
        """
        for kind in (message, *self.subtypes(message)):
            name = kind.symbol.name
            for file in self.mentioning(kind.file, name, with_tests=True):
                for source, (call, is_sure) in self._sites(file, kind, by_name).items():
                    why = f"handles the {noun} `{name}`"
                    yield Edge(file.path, call.line, "event", source, handler.key, why, not is_sure)

    def _sites(self, file: File, kind: Definition, by_name: bool) -> dict[Key, tuple[Code, bool]]:
        name = kind.symbol.name
        found: dict[Key, tuple[Code, bool]] = {}
        for call in self.calls(file, self.SENDS if is_test(file.path) else self.SENDS | {name}):
            is_sent = call.name != name
            for given in (code.kind for code in (call.arguments[:3] if is_sent else [call])):
                is_meant = given is kind or (by_name and given and given.symbol.name == name)
                if is_meant and (is_sent or call.holder not in found):
                    found[call.holder] = call, is_sent and given is kind
        return found

    def listening(
        self, site: Code, handler: Definition, channel: str, topic: str
    ) -> Iterator[AnyStatement]:
        """`channel` is the sort of topic in words, such as "Kafka topic"."""
        shown = topic.replace(HOLE, "{…}")
        yield Entry(site.path, site.line, "event", f"{channel} {shown}", handler.key)
        if HOLE not in topic:
            what = f"the {channel} `{topic}`"
            yield Listen(site.path, site.line, handler.key, f"{channel} {topic}", what)

    def scheduled(self, site: Code, job: Definition, label: str) -> Entry:
        return Entry(site.path, site.line, "job", label.replace(HOLE, "{…}").strip(), job.key)

    def emitting(self, call: Code, channel: str, topic: str) -> Emit:
        return Emit(call.path, call.line, call.holder, f"{channel} {topic}")
