"""Finds the frameworks of a family of languages, and has them read files.

A family's frameworks are the named subclasses of `Framework` in the package of the family's name.
"""

import functools
import importlib.util
import pkgutil
from collections.abc import Iterable, Iterator
from typing import cast

from ctxd.frameworks.clients import HttpClients
from ctxd.frameworks.framework import Framework
from ctxd.frameworks.statements import AnyStatement
from ctxd.frameworks.testing import SetUps
from ctxd.languages.catalog import CODE, may_be_in_family
from ctxd.resolve.core.evaluator import Evaluator

Plan = dict[str, tuple[str, ...]]
"""For each file that a framework reads, the names of those that do."""


def plugins(evaluator: Evaluator, family: str) -> list[Framework]:
    return [framework(evaluator) for framework in _of_family(family)]


def plan(evaluator: Evaluator, languages: Iterable[str], *, clients: bool) -> Plan:
    """For the clients, which matter only where there are routes; or for all other frameworks."""
    families = {CODE[language].family for language in languages if language in CODE}
    readers: dict[str, dict[str, None]] = {}
    mentioning = functools.cache(evaluator.files.sources.mentioning)
    for family, framework in in_use(evaluator, sorted(families), clients=clients):
        mentioned = {path for word in framework.WORDS for path in mentioning(word)}
        paths = [path for path in mentioned if may_be_in_family(path, family)]
        for path in (*paths, *framework.paths()):
            readers.setdefault(path, {})[f"{family} {framework.NAME}"] = None
    return {path: tuple(readers[path]) for path in sorted(readers)}


def read(evaluator: Evaluator, path: str, readers: tuple[str, ...]) -> list[AnyStatement]:
    file = evaluator.files.get(path)
    found: list[AnyStatement] = []
    for family, _, name in (reader.partition(" ") for reader in readers if file):
        (framework,) = (f for f in plugged(evaluator, family) if name == f.NAME)
        if file and file.family in (family, ""):
            found += framework.read(file)
    return found


def in_use(
    evaluator: Evaluator, families: Iterable[str], *, clients: bool
) -> Iterator[tuple[str, Framework]]:
    sources = evaluator.files.sources
    for family in families:
        for framework in plugged(evaluator, family):
            if (type(framework) is HttpClients) != clients:
                continue
            marked = (path for mark in sorted(framework.MARKS) for path in sources.mentioning(mark))
            is_marked = any(may_be_in_family(path, family) for path in marked)
            if is_marked or not framework.MARKS or any(map(sources.named, framework.FILES)):
                yield family, framework


def plugged(evaluator: Evaluator, family: str) -> list[Framework]:
    return cast("list[Framework]", evaluator.plugins(family))


@functools.cache
def _of_family(family: str) -> list[type[Framework]]:
    found: list[type[Framework]] = [HttpClients, SetUps] if family else []
    package = f"{__package__}.{family}"
    if family and importlib.util.find_spec(package):
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
            defined = vars(importlib.import_module(f"{package}.{module.name}")).values()
            found += [d for d in defined if isinstance(d, type) and issubclass(d, Framework)]
    return [framework for framework in dict.fromkeys(found) if vars(framework).get("NAME")]
