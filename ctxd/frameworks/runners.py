"""The arguments with which each test runner runs just some tests."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial

from ctxd.resolve import Definition, Resolver
from ctxd.resolve.core.files import File

Tests = list[Definition]

_CYPRESS = re.compile(r"(?:^|/)cypress/|\.cy\.\w+$")
_PLAYWRIGHT = re.compile(r"""["']@?playwright/(?:test|experimental-ct-\w+)["']""")


def arguments(resolver: Resolver, tests: Tests) -> dict[str, list[str]]:
    """By runner, in the order of the tests. None holds a space, unless a path does."""
    by_runner: dict[str, Tests] = {}
    runner_of = cache(partial(_runner, resolver))
    for test in tests:
        by_runner.setdefault(runner_of(test.file), []).append(test)
    return {name: _unique(_FORMATS.get(name, _files)(own)) for name, own in by_runner.items()}


def _runner(resolver: Resolver, file: File) -> str:
    runner = _RUNNERS.get(file.family, "files")
    if runner == "maven" and not resolver.sources.named("pom.xml"):
        return "gradle"
    if runner == "jest" and _CYPRESS.search(file.path):
        return "cypress"
    if runner == "jest" and _is_playwright(resolver, file.path):
        return "playwright"
    return runner


def _is_playwright(resolver: Resolver, spec: str) -> bool:
    """Its `test` comes from Playwright, perhaps by way of files of fixtures."""
    paths = [spec]
    for path in paths:
        if any(map(_PLAYWRIGHT.search, resolver.sources.lines(path))):
            return True
        keys = (key for link in resolver.links(path, "test") for key in link.targets)
        homes = {d.path for d in map(resolver.definition, keys) if d and not d.file.is_library}
        paths += homes.difference(paths)
    return False


def _unique(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(words))


def _files(tests: Tests) -> Iterable[str]:
    return (test.path for test in tests)


def _scopes(test: Definition) -> list[str]:
    return [around.symbol.name for around in test.outward() if around.symbol.name][::-1]


def _pytest(tests: Tests) -> Iterable[str]:
    for test in tests:
        holder = test.parent
        # A mixin's tests are collected only under the classes that inherit them.
        is_mixin = (
            holder
            and holder.is_type
            and not (holder.detail.bases or holder.symbol.name.startswith("Test"))
        )
        yield test.path if is_mixin else "::".join([test.path, *_scopes(test)])


def _go(tests: Tests) -> Iterable[str]:
    yield from (f"./{test.file.folder}" for test in tests)
    if not any(test.symbol.owner for test in tests):  # a suite's methods have no name to go by
        yield f"-run=^({'|'.join(_unique(test.symbol.name for test in tests))})$"


def _cargo(tests: Tests) -> Iterable[str]:
    return ["--", *(test.symbol.name for test in tests)]


def _in_class(test: Definition, separator: str) -> str:
    """A name with spaces cannot be passed, so its class stands for it."""
    symbol, outermost = test.symbol, _scopes(test)[0]
    if symbol.owner != outermost:
        return f"{outermost}*"
    return f"{outermost}{separator}{symbol.name}" if symbol.name.isidentifier() else outermost


def _maven(tests: Tests) -> Iterable[str]:
    yield "-Dtest=" + ",".join(_unique(_in_class(test, "#") for test in tests))
    yield "-Dsurefire.failIfNoSpecifiedTests=false"  # other modules have none of them


def _dotnet(tests: Tests) -> Iterable[str]:
    names = _unique(f"FullyQualifiedName~{test.symbol.qualified_name}" for test in tests)
    return ["--filter", "|".join(names)]


def _phpunit(tests: Tests) -> Iterable[str]:
    names = _unique(f"{test.symbol.owner}::{re.escape(test.symbol.name)}" for test in tests)
    return [f"--filter={'|'.join(names)}"] if all(t.symbol.owner for t in tests) else _files(tests)


_RUNNERS = {
    "python": "pytest",
    "javascript": "jest",
    "go": "go",
    "rust": "cargo",
    "jvm": "maven",
    "ruby": "rspec",
    "dotnet": "dotnet",
    "php": "phpunit",
}
_FORMATS: dict[str, Callable[[Tests], Iterable[str]]] = {
    "pytest": _pytest,
    "cypress": lambda tests: ["--spec", ",".join(_unique(_files(tests)))],
    "go": _go,
    "cargo": _cargo,
    "maven": _maven,
    "gradle": lambda tests: (f"--tests={_in_class(test, '.')}" for test in tests),
    "rspec": lambda tests: (f"{test.path}:{test.symbol.line}" for test in tests),
    "dotnet": _dotnet,
    "phpunit": _phpunit,
}
