"""Which template language a file is in, where its suffix does not say."""

import re

SHARED_SUFFIXES = (".html", ".htm", ".txt", ".xml", ".tmpl")

_THYMELEAF = re.compile(rb"""\s(?:th:|data-th-)[\w-]++=["']""")
_ANGULAR = re.compile(
    rb"""\s(?:\*ng\w++|\[[\w.()-]++\]|\([\w.]++\)|ng-\w++)=["']|@(?:if|for|switch) ?\("""
)
_GO = re.compile(rb"\{\{-?\s*+(?:\.|\$\w*+\s*+:=|(?:end|define|template|range)\b(?![.(]))")
_HANDLEBARS = re.compile(rb"\{\{(?:[#>]|/\w)")


def dialect_of(path: str, source: bytes) -> str:
    """Empty for a file that is no template, or in a language that ctxd does not read."""
    in_templates, is_page = "templates/" in path.lower(), path.lower().endswith((".html", ".htm"))
    if not is_page and not in_templates and not path.endswith(".tmpl"):
        return ""
    if b"{%" in source and b"%}" in source:
        return "jinja"
    if is_page and b"th" in source and _THYMELEAF.search(source):
        return "thymeleaf"
    if is_page and (path.endswith(".component.html") or _ANGULAR.search(source)):
        return "angular"
    if b"{{" not in source or _HANDLEBARS.search(source):
        return ""
    if _GO.search(source):
        return "gotemplate"
    return "jinja" if in_templates or not is_page else "angular"
