"""The packages of Java and Kotlin that lie in source jars."""

import re
from collections.abc import Iterator

from ctxd.resolve.core.files import Definition, File, Files

# Built-ins, and the containers and callbacks whose types ctxd follows by itself
_EVERYDAY = re.compile(
    r"java\.(lang|util(\.(function|stream|concurrent(\.atomic)?))?)|kotlin(\..*)?"
)
_BUILDS = ("pom.xml", "build.gradle", "build.gradle.kts")


class Jars:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._folders: dict[tuple[str, str], list[str]] = {}

    def declared(self, package: str, name: str, origin: File) -> list[Definition]:
        """What an installed package has at its top level."""
        for file in self._declaring(package, name, origin.path):
            found = [
                d for d in file.top.children(name) if file is origin or not d.detail.is_private
            ]
            if found and file.top.detail.package == package:
                return found
        return []

    def installed(self, qualified_name: str) -> Iterator[tuple[Definition, list[str]]]:
        steps, named = qualified_name.split("."), self._files.sources.named
        for near in (path for build in _BUILDS for path in named(build)):
            for length in range(len(steps) - 1, 0, -1):
                for file in self._declaring(".".join(steps[:length]), steps[length], near):
                    yield file.top, steps[length:]

    def _declaring(self, package: str, name: str, near: str) -> Iterator[File]:
        key = package, near.rpartition("/")[0]
        if key not in self._folders:
            is_wanted = package and not _EVERYDAY.fullmatch(package)
            find = self._files.sources.libraries.find
            self._folders[key] = list(find("jvm", package, near)) if is_wanted else []
        paths = (
            path for folder in self._folders[key] for path in self._files.declaring(folder, name)
        )
        return filter(None, map(self._files.get, paths))
