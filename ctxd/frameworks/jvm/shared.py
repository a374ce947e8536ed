"""What Spring's parts have in common: a program's settings, and the placeholders that read them."""

import re

from ctxd.frameworks.annotated import strings
from ctxd.frameworks.code import Code
from ctxd.frameworks.controllers import ProgramFramework
from ctxd.frameworks.framework import names
from ctxd.frameworks.settings import Settings
from ctxd.languages.facts import HOLE
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import File, join

CONTROLLERS = names("Controller RestController")
ADVICE = names("ControllerAdvice RestControllerAdvice")
COMPONENTS = CONTROLLERS | ADVICE | names("Component Service Repository Configuration Named")
PLACEHOLDER = re.compile(r"\\?\$\{([^${}:]+)(?::([^${}]*))?\}")  # Kotlin escapes the dollar

_FOLDERS = ("src/main/resources", "src/main/resources/config", "config")
_SETTINGS_FILE = re.compile(r"(?:application|bootstrap)(-[\w.-]+)?\.(?:properties|ya?ml)")


class SpringFramework(ProgramFramework):
    STARTS = names("SpringBootApplication")

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._settings: dict[tuple[str, bool], Settings] = {}

    def settings(self, file: File, *, with_profiles: bool = True) -> Settings:
        program, sources = self.program(file), self.evaluator.files.sources
        if (program, with_profiles) not in self._settings:
            found = sorted(
                (bool(named[1]), path)
                for folder in _FOLDERS
                for path in sources.folder(join(program, folder))
                if (named := _SETTINGS_FILE.fullmatch(path.rpartition("/")[2]))
            )
            paths = [path for is_profile, path in found if with_profiles or not is_profile]
            self._settings[program, with_profiles] = Settings(sources, paths)
        return self._settings[program, with_profiles]

    def filled(self, text: str, file: File, depth: int = 3) -> str:
        """With the default value of each `${key}`, or else a HOLE."""

        def value(placeholder: re.Match[str]) -> str:
            found = self.settings(file, with_profiles=False).find(placeholder[1])
            default = HOLE if placeholder[2] is None else placeholder[2]
            return self.filled(found[0].value, file, depth - 1) if found and depth else default

        return PLACEHOLDER.sub(value, text)

    def texts(self, annotation: Code, *keywords: str) -> list[str]:
        """The strings that an annotation has as its value, or under one of some other names."""
        named = annotation.argument(None, "value", *keywords)
        given = strings(*([named] if named else annotation.arguments))
        return [self.filled(text, annotation.table.file) for text in given]
