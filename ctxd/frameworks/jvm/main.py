"""Where a program on the JVM starts."""

from ctxd.frameworks.annotated import written_name
from ctxd.frameworks.programs import MainFunctions
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File


class Main(MainFunctions):
    NAME = "main"
    SUFFIX = (".java", ".kt", ".scala")

    def starts(self, file: File) -> list[Definition]:
        return [d for d in file.named("main") if d.is_callable and self._takes_arguments(d)]

    def _takes_arguments(self, main: Definition) -> bool:
        given = [written_name(declared) for declared in self.parameters(main).values()]
        return given in (["String"], ["Array"]) or not (given or main.symbol.owner)
