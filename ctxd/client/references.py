"""The result of `ctxd/references` as text, for a terminal or an agent."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Literal

from ctxd.wire import Json

Detail = Literal["functions", "lines", "numbers"]

_CERTAINTY = ("direct", "dispatch", "framework", "name")
_MARKS = {"direct": ":", "dispatch": "^", "framework": "*", "name": "?"}
_LEGEND = {
    "direct": "resolved",
    "dispatch": "^ through a base or interface",
    "framework": "* through a framework",
    "name": "? by name only",
}


def reference_lines(
    result: Json, heading: Callable[[str], str] = str, detail: Detail = "functions"
) -> Iterator[str]:
    """A count, then each file's name, and below it one line for each line that refers."""
    files: dict[str, dict[int, Json]] = {}
    for site in result["references"]:
        lines = files.setdefault(site["path"], {})
        lines[site["line"]] = min(lines.get(site["line"], site), site, key=_doubt)
    yield _summary(result, Counter(s["link"] for lines in files.values() for s in lines.values()))
    for path, lines in files.items():
        yield heading(path)
        if detail == "functions":
            yield from _with_functions(lines.values())
        elif detail == "lines":
            yield from (f"{_marked(site)}{site['text']}" for site in lines.values())
        else:
            yield " ".join(_marked(site).removesuffix(":") for site in lines.values())


def _with_functions(sites: Iterable[Json]) -> Iterator[str]:
    """A function is named at its first line alone."""
    for holder, run in groupby(sites, _holder):
        inside = f" [{holder}]" if holder else ""
        for site in run:
            yield f"{_marked(site)}{inside} {site['text']}"
            inside = ""


def _holder(site: Json) -> str:
    return ".".join(filter(None, (site["owner"], site["name"])))


def _marked(site: Json) -> str:
    return f"{site['line']}{_MARKS[site['link']]}"


def _doubt(site: Json) -> int:
    return _CERTAINTY.index(site["link"])


def _summary(result: Json, counts: Counter[str]) -> str:
    name = result["target"]["name"]
    if not counts:
        return (
            f"{name}: no reference{'' if result['complete'] else ' so far'} in the project's code"
        )
    return f"{name}: " + ", ".join(f"{counts[k]} {_LEGEND[k]}" for k in _CERTAINTY if counts[k])
