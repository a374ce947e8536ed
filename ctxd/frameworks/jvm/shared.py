"""What Spring's parts have in common: a program's settings, and the placeholders that read them."""

import re

from ctxd.frameworks import urls
from ctxd.frameworks.annotated import strings
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.settings import Settings
from ctxd.frameworks.wiring import ProgramFramework
from ctxd.languages.facts import HOLE
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import join

CONTROLLERS = names("Controller RestController")
ADVICE = names("ControllerAdvice RestControllerAdvice")
COMPONENTS = CONTROLLERS | ADVICE | names("Component Service Repository Configuration Named")
PLACEHOLDER = re.compile(r"\\?\$\{([^${}:]+)(?::([^${}]*))?\}")  # Kotlin escapes the dollar

_BASES = (
    ("server.servlet.context-path", "server.context-path", "spring.webflux.base-path"),
    ("spring.mvc.servlet.path",),
)
_FOLDERS = ("src/main/resources", "src/main/resources/config", "config")
_SETTINGS_FILE = re.compile(r"/(application|bootstrap)(?P<profile>-[\w.-]+)?\.(properties|ya?ml)$")


class SpringFramework(ProgramFramework):
    MARKS = names(
        "SpringBootApplication SpringBootTest Autowired RestController ControllerAdvice "
        "RequestMapping GetMapping PostMapping ConfigurationProperties ApplicationEventPublisher"
    )
    PACKAGES = names("org.springframework")
    STARTS = names("SpringBootApplication")
    SCANS_LIBRARIES = True

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._settings: dict[str, Settings] = {}

    def is_manifest(self, path: str) -> bool:
        return path.endswith(("pom.xml", ".gradle", ".gradle.kts"))

    def settings(self, file: File) -> Settings:
        program, sources = self.program(file), self.evaluator.files.sources
        if program not in self._settings:
            paths = [path for folder in _FOLDERS for path in sources.folder(join(program, folder))]
            found = [(p, named) for p in sorted(paths) if (named := _SETTINGS_FILE.search(p))]
            defaults = [path for path, named in found if not named["profile"]]
            profiles = [path for path, named in found if named["profile"]]
            self._settings[program] = Settings(sources, defaults, profiles)
        return self._settings[program]

    def filled(self, text: str, file: File, depth: int = 3) -> str:
        """With the default value of each `${key}`, or else a HOLE."""

        def value(placeholder: re.Match[str]) -> str:
            found = self.settings(file).default(placeholder[1]) if depth else None
            if found is None:
                return HOLE if placeholder[2] is None else placeholder[2]
            return self.filled(found, file, depth - 1)

        return PLACEHOLDER.sub(value, text)

    def behind_base(self, pattern: str, file: File) -> str:
        """With the context path and the servlet's path before it."""
        for keys in reversed(_BASES):
            base = self.filled(self.settings(file).default(*keys) or "", file)
            pattern = urls.joined(urls.pattern(base), pattern)
        return pattern

    def texts(self, annotation: Code, *keywords: str) -> list[str]:
        """The strings that an annotation has as its value, or under one of some other names."""
        named = annotation.argument(None, "value", *keywords)
        given = strings(*([named] if named else annotation.arguments))
        return [self.filled(text, annotation.table.file) for text in given]
