"""Which template language a file is in, where its suffix does not say."""

import re

SHARED_SUFFIXES = (".html", ".htm", ".txt", ".xml")

_THYMELEAF = re.compile(rb"""\s(?:th:|data-th-)[\w-]++=["']""")
_ANGULAR = re.compile(
    rb"""\s(?:\*ng\w++|\[[\w.()-]++\]|\([\w.]++\)|ng-\w++)=["']|@(?:if|for|switch) ?\("""
)
_GO = re.compile(rb"\{\{-?\s*+(?:[.$#/>]|(?:end|define|template|include)\b)")  # or Handlebars


def dialect_of(path: str, source: bytes) -> str:
    """Empty for a file that is no template, or in a language that ctxd does not read."""
    in_templates, is_page = "templates/" in path.lower(), path.lower().endswith((".html", ".htm"))
    if not is_page and not in_templates:
        return ""
    if b"{%" in source and b"%}" in source:
        return "jinja"
    if is_page and b"th" in source and _THYMELEAF.search(source):
        return "thymeleaf"
    if is_page and (path.endswith(".component.html") or _ANGULAR.search(source)):
        return "angular"
    if b"{{" not in source or _GO.search(source):
        return ""
    return "jinja" if in_templates else "angular"
