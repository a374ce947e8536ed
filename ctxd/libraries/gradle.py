"""What Gradle's scripts say of their dependencies, as far as that shows without running them."""

import re
import tomllib
from typing import Any

from ctxd.libraries.poms import Artifact, Pom, expanded

SCRIPTS = ("build.gradle", "build.gradle.kts")
FILES = (
    "gradle.lockfile",  # first, as it has the last word on versions
    *SCRIPTS,
    "gradle.properties",
    "gradle/libs.versions.toml",
)

_COORDINATES = re.compile(
    r"""((?:[pP]latform|mavenBom)[ (]{1,3})?(?:["']|^)"""
    r"""([\w.-]{1,200}):([\w.-]{1,200})(?::([\w.${}+-]{1,200}))?["'=:@]""",
    re.MULTILINE,
)
_VARIABLE = re.compile(r"""\b(\w{1,100}) *= *["']?(\d[\w.+-]*)""")
_SPRING_BOOT = re.compile(r"""["']org\.springframework\.boot["']\)? version ["']?([\w.${}-]+)""")


def read_build(texts: dict[str, str]) -> Pom:
    """`texts` has the text of each of `FILES`."""
    scripts = re.sub(r"\$(\w+)", r"${\1}", "\n".join(texts[name] for name in FILES[:-1]))
    variables = dict(_VARIABLE.findall(scripts))
    found = [
        Artifact(group, name, expanded(version, variables), "import" if is_platform else "")
        for is_platform, group, name, version in _COORDINATES.findall(scripts)
    ]
    found += _catalog(texts[FILES[-1]])
    for version in _SPRING_BOOT.findall(scripts):  # its plugin brings in its platform
        version = expanded(variables.get(version, version), variables)
        found.append(
            Artifact("org.springframework.boot", "spring-boot-dependencies", version, "import")
        )
    managed = [a._replace(scope="import") if a.name.endswith("-bom") else a for a in found]
    return Pom(
        managed=tuple(artifact for artifact in managed if artifact.version),
        dependencies=tuple(artifact for artifact in managed if not artifact.scope),
    )


def _catalog(text: str) -> list[Artifact]:
    try:
        toml = tomllib.loads(text)
        return [_entry(entry, toml.get("versions", {})) for entry in toml["libraries"].values()]
    except (tomllib.TOMLDecodeError, RecursionError, KeyError, AttributeError, TypeError):
        return []


def _entry(entry: str | dict[str, Any], versions: dict[str, Any]) -> Artifact:
    if not isinstance(entry, str):
        version = entry.get("version", "")
        version = versions.get(version.get("ref", ""), "") if isinstance(version, dict) else version
        module = entry.get("module") or f"{entry['group']}:{entry['name']}"
        entry = f"{module}:{version}"
    return Artifact(*entry.split(":")[:3])
