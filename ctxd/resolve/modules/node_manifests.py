"""What a `package.json` or a `tsconfig.json` says about where modules are."""

import functools
import re
from collections.abc import Iterator
from typing import Any

import msgspec

Json = dict[str, Any]

COMPILED = re.compile(r"(?:\.d)?\.[mc]?[jt]sx?$")
# A string, which is kept; or a comment or a trailing comma, which tsconfig.json allows.
_LENIENCE = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TRAILING_COMMA = re.compile(r",(?=\s*+[}\]])")


@functools.lru_cache(maxsize=256)
def parse(text: str) -> Json | None:
    plain = _TRAILING_COMMA.sub("", _LENIENCE.sub(lambda found: found[1] or "", text))
    try:
        return as_object(msgspec.json.decode(plain.strip() or "{}"))
    except (msgspec.DecodeError, RecursionError):
        return None


def split(module: str) -> tuple[str, str]:
    """A package's name, and the path inside it."""
    steps, length = module.split("/"), 2 if module.startswith("@") else 1
    return "/".join(steps[:length]), "/".join(steps[length:])


def targets(patterns: object, module: str) -> Iterator[str]:
    """What the most specific of some patterns maps a specifier to, under any condition."""
    matches = {}
    for pattern, paths in as_object(patterns).items():
        before, star, after = pattern.partition("*")
        rest = module[len(before) :]
        if module == pattern or (star and module.startswith(before) and rest.endswith(after)):
            matches[not star, len(before), len(after)] = paths, rest.removesuffix(after)
    if matches:
        paths, middle = matches[max(matches)]
        yield from (target.replace("*", middle) for target in strings(paths))


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings(inner)


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def exported(manifest: Json, inner: str) -> Iterator[str]:
    """The files that a package's `exports` give for a path inside it."""
    exports = manifest.get("exports")
    if not any(key.startswith(".") for key in as_object(exports)):
        exports = {".": exports}  # one path, or conditions alone
    return targets(exports, f"./{inner}" if inner else ".")
