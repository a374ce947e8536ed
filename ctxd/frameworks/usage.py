"""Which frameworks a project uses, and what that says about routes that may have been missed."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from ctxd.frameworks.application import Application
from ctxd.frameworks.catalog import in_use, plugged
from ctxd.frameworks.framework import Framework
from ctxd.languages.catalog import CODE, language_of
from ctxd.languages.facts import Import
from ctxd.languages.paths import is_test
from ctxd.resolve.core.evaluator import Evaluator

MOST_FILES = 40  # that are opened to find one import
FEW_LOST = 3  # routes without a handler of the project's, as most programs have some

_FAMILIES = tuple(dict.fromkeys(language.family for language in CODE.values()))
# Web frameworks that no module here reads: a word that their routes' files have, and the package.
_UNREAD = {
    "aiohttp": ("python", "RouteTableDef add_routes add_get", "aiohttp"),
    "Bottle": ("python", "bottle", "bottle"),
    "Django Ninja": ("python", "NinjaAPI", "ninja"),
    "Falcon": ("python", "add_route falcon", "falcon"),
    "Litestar": ("python", "Litestar", "litestar"),
    "Pyramid": ("python", "view_config", "pyramid"),
    "Sanic": ("python", "Sanic", "sanic"),
    "Tornado": ("python", "RequestHandler", "tornado"),
    "AdonisJS": ("javascript", "@adonisjs", "@adonisjs"),
    "Elysia": ("javascript", "Elysia", "elysia"),
    "Fastify": ("javascript", "fastify", "fastify"),
    "hapi": ("javascript", "@hapi", "@hapi/hapi"),
    "Hono": ("javascript", "Hono", "hono"),
    "Koa": ("javascript", "Koa", "koa"),
    "Remix": ("javascript", "@remix-run", "@remix-run"),
    "Echo": ("go", "echo", "github.com/labstack/echo"),
    "Fiber": ("go", "fiber", "github.com/gofiber/fiber"),
    "gorilla/mux": ("go", "NewRouter", "github.com/gorilla/mux"),
    "Actix Web": ("rust", "actix_web", ""),
    "JAX-RS": ("jvm", "Path", "jakarta.ws.rs javax.ws.rs"),
    "Ktor": ("jvm", "routing", "io.ktor.server"),
    "Micronaut": ("jvm", "Controller", "io.micronaut.http"),
    "Slim": ("php", "AppFactory", "Slim"),
    "Symfony": ("php", "AbstractController", "Symfony.Bundle.FrameworkBundle"),
}


def used(evaluator: Evaluator) -> list[str]:
    """The names of the frameworks that a project uses."""
    return sorted({name for name, _ in _used(evaluator)})


def missed_routes(evaluator: Evaluator, application: Application) -> Iterator[str]:
    """Why a list of all routes is probably not whole, in whole sentences."""
    for name, (family, words, packages) in _UNREAD.items():
        if _is_found(evaluator, family, words.split(), packages.split(), in_tests=False):
            yield f"The project uses {name}, whose routes ctxd does not read."
    routes = [entry for entry in application.entries if entry.kind == "route"]
    if not routes:
        for name, parts in _used(evaluator, in_tests=False):
            if any(part.SERVES for part in parts):
                yield f"No route of {name} was found, so the project may make them as it runs."
    elif unsure := sum(not route.is_whole or "{…}" in route.label for route in routes):
        yield f"For {unsure} of {len(routes)} routes, a prefix or another part may be missing."
    endpoints = application.routing.endpoints
    lost = sum(not (endpoint.route.handler or endpoint.is_for_tests) for endpoint in endpoints)
    if lost > max(FEW_LOST, len(routes) / 4):
        yield f"{lost} routes are not listed: their handlers are a library's, or were not found."


def _used(evaluator: Evaluator, *, in_tests: bool = True) -> Iterator[tuple[str, list[Framework]]]:
    """Each name with its parts. A mark such as `click` may be anybody's, unless it is imported."""
    by_name: dict[tuple[str, str], list[Framework]] = defaultdict(list)
    packages: dict[str, set[str]] = defaultdict(set)
    for family, framework in in_use(evaluator, _FAMILIES, clients=False):
        if framework.MARKS and not framework.IS_SHARED:
            by_name[family, _name(framework)].append(framework)
    for family in {family for family, _ in by_name}:
        for framework in plugged(evaluator, family):
            packages[_name(framework)] |= framework.PACKAGES
    for (family, name), parts in sorted(by_name.items()):
        words = sorted(packages[name].union(*(part.MARKS for part in parts)))
        has_file = any(evaluator.files.sources.named(f) for part in parts for f in part.FILES)
        if has_file or _is_found(evaluator, family, words, packages[name], in_tests=in_tests):
            yield name, parts


def _name(framework: Framework) -> str:
    return framework.NAME.partition(": ")[0]


def _is_found(
    evaluator: Evaluator,
    family: str,
    words: Iterable[str],
    packages: Collection[str],
    *,
    in_tests: bool,
) -> bool:
    """Whether a file of a family has one of some words and, if any are given, imports a package."""
    # A plug-in such as `flask_sqlalchemy` counts for its package.
    wanted = re.compile(rf"(?:\w+_)?(?:{'|'.join(map(re.escape, packages))})(?![a-z-])")
    files = evaluator.files
    for word in words:
        paths = (p for p in files.sources.mentioning(word) if in_tests or not is_test(p))
        own = (p for p in paths if (code := CODE.get(language_of(p))) and code.family == family)
        for path in islice(own, MOST_FILES):
            if not packages and any(word in line for line in files.sources.lines(path)):
                return True  # the index alone does not tell capitals from small letters
            expressions = file.top.table.expressions if (file := files.get(path)) else ()
            if packages and any(type(x) is Import and wanted.match(x.module) for x in expressions):
                return True
    return False
