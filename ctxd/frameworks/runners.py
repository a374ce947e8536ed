"""The arguments with which each test runner runs just some tests."""

import re
from collections.abc import Callable, Iterable

from ctxd.model import Sources
from ctxd.resolve import Definition

Tests = list[Definition]


def arguments(sources: Sources, tests: Tests) -> dict[str, list[str]]:
    """By runner, in the order of the tests. None holds a space, unless a path does."""
    by_runner: dict[str, Tests] = {}
    for test in tests:
        runner = _RUNNERS.get(test.file.family, "files")
        if runner == "maven" and not sources.named("pom.xml"):
            runner = "gradle"
        by_runner.setdefault(runner, []).append(test)
    return {name: _unique(_FORMATS.get(name, _files)(own)) for name, own in by_runner.items()}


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
    "go": _go,
    "cargo": _cargo,
    "maven": _maven,
    "gradle": lambda tests: (f"--tests={_in_class(test, '.')}" for test in tests),
    "rspec": lambda tests: (f"{test.path}:{test.symbol.line}" for test in tests),
    "dotnet": _dotnet,
    "phpunit": _phpunit,
}
