"""Go's templates. What they are given is not followed, so their mentions are only by name."""

import re

from ctxd.languages.facts import UNKNOWN, Call
from ctxd.languages.templates.reader import Reader
from ctxd.languages.templates.scanning import INTERPOLATION, STRING, WORD

_ACTION = re.compile(INTERPOLATION)
_MEMBER = re.compile(rb"(?s)/\*.*|%b|`[^`]*+`|\.(%b)" % (STRING, WORD))


class GoTemplate(Reader):
    def scan(self) -> None:
        for action in _ACTION.finditer(self.source):
            for found in _MEMBER.finditer(self.source, *action.span(1)):
                if found[1]:
                    member = self.member(UNKNOWN, found[1], found.start(1))
                    self.emit(Call(member, [], counted=False))
