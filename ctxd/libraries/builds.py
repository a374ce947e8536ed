"""What a module of a Maven or Gradle build depends on, with what its siblings bring."""

import posixpath
import re
from functools import lru_cache

from ctxd.libraries import gradle
from ctxd.libraries.host import Host, read_text
from ctxd.libraries.poms import Name, Pom, inheriting, read_pom

MOST_MODULES = 1000

_SIBLING = re.compile(r"""\bproject\((?:path *[:=] *)?["']:([\w:-]+)|\bprojects\.([\w.]+)""")
_SETTINGS = ("settings.gradle", "settings.gradle.kts")


def build_of(host: Host, folder: str) -> tuple[Pom, dict[Name, Pom]]:
    """A module's build, with what the builds above it add, and the project's own artifacts."""
    if (pom := _inherited(host, folder)) is None:
        return _gradle_build(host, folder), {}
    own: dict[Name, Pom] = {}
    modules = _outward(folder)
    for module in modules:
        if found := _inherited(host, module):
            own[_name(found)] = found
            listed = (posixpath.normpath(posixpath.join(module, name)) for name in found.modules)
            inside = (m for m in listed if not m.startswith((".", "/")) and m not in modules)
            modules += inside if len(modules) < MOST_MODULES else ()
    return pom, own


def _inherited(host: Host, folder: str) -> Pom | None:
    pom, *above = (host.manifest(_path(f, "pom.xml"), read_pom) for f in _outward(folder))
    for parent in filter(None, above):
        if pom and pom.parent and pom.parent.name == _name(parent)[1]:
            pom = inheriting(pom, parent)
    return pom


def _gradle_build(host: Host, folder: str) -> Pom:
    def text(folder: str, *names: str) -> str:
        return "\n".join(host.manifest(_path(folder, name), read_text) or "" for name in names)

    folders = _outward(folder)
    top = next((f for f in folders if text(f, *_SETTINGS).strip()), "")
    for module in folders:
        for path, accessor in _SIBLING.findall(text(module, *gradle.SCRIPTS)):
            spelled = re.sub(r"[A-Z]", lambda letter: f"-{letter[0].lower()}", accessor)
            sibling = _path(top, re.sub(r"[:.]+", "/", path or spelled).strip("/"))
            folders += [sibling] * (sibling not in folders and len(folders) < MOST_MODULES)
    return _read_gradle(tuple("\n".join(text(f, name) for f in folders) for name in gradle.FILES))


@lru_cache(maxsize=64)
def _read_gradle(texts: tuple[str, ...]) -> Pom:
    return gradle.read_build(dict(zip(gradle.FILES, texts, strict=True)))


def _name(pom: Pom) -> Name:
    return pom.properties.get("project.groupId", ""), pom.properties.get("project.artifactId", "")


def _outward(folder: str) -> list[str]:
    steps = folder.split("/") if folder else []
    return ["/".join(steps[:length]) for length in range(len(steps), -1, -1)]


def _path(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name
