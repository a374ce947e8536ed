"""Which artifacts a build depends on, by the POMs that Maven and Gradle have downloaded."""

import re
from typing import NamedTuple
from xml.etree import ElementTree

from msgspec import Struct

from ctxd.libraries.host import derived, listing, read_text
from ctxd.workspace import files

MOST_ARTIFACTS = 2000
DEEPEST_PARENT = 12

_WORD = re.compile(r"\w[\w+-]*(?:\.[\w+-]+)*")
_PROPERTY = re.compile(r"\$\{([\w.-]{1,100})\}")

Name = tuple[str, str]  # a group and an artifact


class Artifact(NamedTuple):
    group: str
    name: str
    version: str = ""
    scope: str = ""


class Pom(Struct, frozen=True):
    parent: Artifact | None = None
    properties: dict[str, str] = {}
    managed: tuple[Artifact, ...] = ()
    dependencies: tuple[Artifact, ...] = ()
    modules: tuple[str, ...] = ()  # their folders


class Repositories:
    """Maven's and Gradle's folders. They are the user's: a build only names what is there."""

    def __init__(self, maven: list[str], gradle: list[str]) -> None:
        self._maven, self._gradle = maven, gradle
        self._poms: dict[Artifact, Pom] = {}
        self._managed: dict[Artifact, dict[Name, str]] = {}

    def file(self, artifact: Artifact, ending: str) -> str | None:
        group, name, version, _ = artifact
        if not all(map(_WORD.fullmatch, (group, name, version))):
            return None
        file = f"{name}-{version}{ending}"
        folders = [f"{home}/{group.replace('.', '/')}/{name}/{version}" for home in self._maven]
        hashed = [f"{home}/{group}/{name}/{version}" for home in self._gradle]
        folders += [f"{folder}/{digest}" for folder in hashed for digest in listing(folder)]
        return next((f"{folder}/{file}" for folder in folders if file in listing(folder)), None)

    def closure(self, build: Pom, own: dict[Name, Pom]) -> list[Artifact]:
        """The nearest version of each wins, unless the build manages it, as in Maven.

        The project's `own` artifacts are left out, but what they depend on is not.
        """
        build = self.effective(build)
        managed, seen = self._versions(build), set[Name]()
        found: list[Artifact] = []
        waiting = [
            a._replace(version=a.version or managed.get(a[:2], "")) for a in build.dependencies
        ]
        for artifact in waiting:
            if artifact[:2] not in seen and len(found) < MOST_ARTIFACTS:
                seen.add(artifact[:2])
                if artifact[:2] in own:
                    self._poms[artifact] = self.effective(own[artifact[:2]])
                else:
                    found.append(artifact)
                pom = self._pom(artifact)
                passed_on = [a for a in pom.dependencies if a.scope in ("", "compile", "runtime")]
                theirs = self._managed_by(artifact) if any(not a.version for a in passed_on) else {}
                waiting += [
                    a._replace(version=managed.get(a[:2]) or a.version or theirs.get(a[:2], ""))
                    for a in passed_on
                ]
        return found

    def effective(self, pom: Pom) -> Pom:
        """With what it inherits, and with values in the place of properties."""
        for _ in range(DEEPEST_PARENT):
            if pom.parent:
                pom = inheriting(pom, self._written(pom.parent))

        def filled(artifact: Artifact) -> Artifact:
            return Artifact(*(expanded(text, pom.properties) for text in artifact))

        return Pom(None, {}, tuple(map(filled, pom.managed)), tuple(map(filled, pom.dependencies)))

    def _versions(self, pom: Pom) -> dict[Name, str]:
        found: dict[Name, str] = {}
        for imported in reversed([a for a in pom.managed if a.scope == "import"]):
            found |= self._managed_by(imported)
        return found | {a[:2]: a.version for a in reversed(pom.managed)}

    def _managed_by(self, artifact: Artifact) -> dict[Name, str]:
        if artifact not in self._managed:
            self._managed[artifact] = {}  # ends a cycle
            self._managed[artifact] = self._versions(self._pom(artifact))
        return self._managed[artifact]

    def _pom(self, artifact: Artifact) -> Pom:
        if artifact not in self._poms:
            self._poms[artifact] = self.effective(self._written(artifact))
        return self._poms[artifact]

    def _written(self, artifact: Artifact) -> Pom:
        path = self.file(artifact, ".pom")
        return derived(files.parent_of(path), files.name_of(path), read_pom) if path else Pom()


def inheriting(pom: Pom, parent: Pom) -> Pom:
    return Pom(
        parent.parent,
        parent.properties | pom.properties,
        pom.managed + parent.managed,
        pom.dependencies + parent.dependencies,
        pom.modules,
    )


def expanded(text: str, properties: dict[str, str]) -> str:
    for _ in range(4 if "$" in text else 0):
        text = _PROPERTY.sub(lambda found: properties.get(found[1], found[0])[:200], text[:200])
    return text


def read_pom(folder: str, path: str) -> Pom:
    text = read_text(folder, path)
    try:
        project = ElementTree.fromstring("" if "<!ENTITY" in text else text.lstrip())
    except (ElementTree.ParseError, ValueError):
        return Pom()
    parent, own = next(map(_artifact, project.findall("{*}parent")), None), _artifact(project)
    properties = {
        each.tag.rpartition("}")[2]: (each.text or "").strip()
        for each in project.findall("{*}properties/*")
    }
    inherited = parent or own
    properties["project.parent.version"] = inherited.version
    properties["project.groupId"] = own.group or inherited.group
    properties["project.artifactId"] = own.name
    properties["project.version"] = own.version or inherited.version
    managed = project.findall("{*}dependencyManagement/{*}dependencies/*")
    used = project.findall("{*}dependencies/*")
    modules = tuple((each.text or "").strip() for each in project.findall("{*}modules/*"))
    return Pom(
        parent, properties, tuple(map(_artifact, managed)), tuple(map(_artifact, used)), modules
    )


def _artifact(element: ElementTree.Element) -> Artifact:
    parts = {each.tag.rpartition("}")[2]: (each.text or "").strip() for each in element}
    if parts.get("optional") == "true":
        parts["scope"] = "optional"
    return Artifact(*(parts.get(key, "") for key in ("groupId", "artifactId", "version", "scope")))
