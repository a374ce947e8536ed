"""The languages that ctxd knows, by the names of their files."""

import functools
import posixpath
import re
from typing import NamedTuple

from ctxd.languages.c_dialects import c_dialect
from ctxd.languages.templates.dialects import SHARED_SUFFIXES, dialect_of


class Language(NamedTuple):
    suffixes: str
    grammar: str  # "module:Class" under `ctxd.languages.grammars`; for a template, `.templates`
    rules: str  # "module:Class" under `ctxd.resolve.rules`
    family: str  # languages of one family can use each other's definitions


_CPP = ".h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tpp .tcc .ino .cu .cuh"
_CASELESS = "caseless:Caseless"
_SCRIPT = ("javascript:JavaScript", "javascript")

TEMPLATES: dict[str, Language] = {
    "vue": Language(".vue", "vue:Vue", "templates:Component", "javascript"),
    "svelte": Language(".svelte", "svelte:Svelte", *_SCRIPT),
    "angular": Language("", "angular:Angular", *_SCRIPT),
    "ejs": Language(".ejs", "erb:Ejs", *_SCRIPT),
    "nunjucks": Language(".njk", "jinja:Jinja", *_SCRIPT),
    "jinja": Language(".j2 .jinja .jinja2", "jinja:Jinja", "templates:Jinja", "python"),
    "thymeleaf": Language("", "thymeleaf:Thymeleaf", "java:Java", "jvm"),
    "gotemplate": Language(".gohtml .gotmpl", "go:GoTemplate", "go:Go", "go"),
    "razor": Language(".cshtml .razor", "razor:Razor", "razor:Razor", "dotnet"),
    "erb": Language(".erb", "erb:Erb", "ruby:Ruby", "ruby"),
    "haml": Language(".haml", "haml:Haml", "ruby:Ruby", "ruby"),
    "slim": Language(".slim", "haml:Haml", "ruby:Ruby", "ruby"),
    "blade": Language(".blade.php", "blade:Blade", "php:Php", "php"),
    "twig": Language(".twig", "jinja:Twig", "php:Php", "php"),
}

CODE: dict[str, Language] = {
    **TEMPLATES,
    "python": Language(".py .pyi .pyw", "python:Python", "python:Python", "python"),
    "notebook": Language(".ipynb", "ipython:IPython", "python:Python", "python"),
    "javascript": Language(".js .jsx .mjs .cjs", "javascript:JavaScript", *_SCRIPT),
    "typescript": Language(".ts .mts .cts", "typescript:TypeScript", *_SCRIPT),
    "tsx": Language(".tsx", "typescript:Tsx", *_SCRIPT),
    "go": Language(".go", "go:Go", "go:Go", "go"),
    "rust": Language(".rs", "rust:Rust", "rust:Rust", "rust"),
    "java": Language(".java", "java:Java", "java:Java", "jvm"),
    "kotlin": Language(".kt .kts", "kotlin:Kotlin", "kotlin:Kotlin", "jvm"),
    "scala": Language(".scala .sc", "scala:Scala", "scala:Scala", "jvm"),
    "c": Language(".c", "c:C", "c:C", "c"),
    "cpp": Language(_CPP, "cpp:Cpp", "c:Cpp", "c"),
    "csharp": Language(".cs", "c_sharp:CSharp", "c_sharp:CSharp", "dotnet"),
    "swift": Language(".swift", "swift:Swift", "swift:Swift", "swift"),
    "php": Language(".php", "php:Php", "php:Php", "php"),
    "ruby": Language(".rb .rake .gemspec rakefile", "ruby:Ruby", "ruby:Ruby", "ruby"),
    "lua": Language(".lua", "lua:Lua", "lua:Lua", "lua"),
    "bash": Language(".sh .bash", "bash:Bash", "bash:Bash", "shell"),
    "objc": Language(".m .mm", "objc:ObjectiveC", "objc:ObjectiveC", "c"),
    "dart": Language(".dart", "dart:Dart", "dart:Dart", "dart"),
    "elixir": Language(".ex .exs", "elixir:Elixir", "elixir:Elixir", "elixir"),
    "zig": Language(".zig", "zig:Zig", "zig:Zig", "zig"),
    "haskell": Language(".hs", "haskell:Haskell", "haskell:Haskell", "haskell"),
    "powershell": Language(".ps1 .psm1", "powershell:PowerShell", _CASELESS, "powershell"),
    "sql": Language(".sql", "", _CASELESS, "sql"),  # `languages.sql` reads it without a grammar
    "terraform": Language(".tf", "terraform:Terraform", "terraform:Terraform", "terraform"),
}

OPTIONAL_GRAMMARS = {"dart": "tree_sitter_dart"}  # those without a wheel for every platform

_TEXT = {
    "markdown": ".md .markdown .mdx",
    "json": ".json .jsonc .json5",
    "yaml": ".yaml .yml",
    "toml": ".toml",
    "ini": ".ini .cfg",
    "properties": ".properties",
    "xml": ".xml",
    "html": ".html .htm",
    "css": ".css .scss .less",
    "rst": ".rst",
    "dockerfile": "dockerfile",
    "makefile": "makefile .mk",
}
_BY_SUFFIX = {
    suffix: name
    for name, suffixes in (_TEXT | {name: code.suffixes for name, code in CODE.items()}).items()
    for suffix in suffixes.split()
}
_BY_INTERPRETER = {
    b"python": ".py",
    b"node": ".js",
    b"ruby": ".rb",
    b"php": ".php",
    b"lua": ".lua",
    b"bash": ".sh",
    b"sh": ".sh",
}
_SHEBANG = re.compile(rb"#![^\n]{0,100}?\b(%b)(?![a-z])" % b"|".join(_BY_INTERPRETER))


def language_of(path: str, source: bytes = b"") -> str:
    """By the file's name or, where that does not tell, by its content."""
    stem, suffix = posixpath.splitext(path.rpartition("/")[2].lower())
    if not suffix and (shebang := _SHEBANG.match(source)):
        suffix = _BY_INTERPRETER[shebang[1]]
    if suffix in SHARED_SUFFIXES and (dialect := dialect_of(path, source)):
        return dialect
    if suffix in (".h", ".m") and source:
        return c_dialect(suffix, source)
    whole = stem[stem.rfind(".") :] + suffix  # such as ".blade.php"
    return _BY_SUFFIX.get(whole if "." in stem else "") or _BY_SUFFIX.get(suffix or stem, "text")


def may_be_in_family(path: str, family: str) -> bool:
    """A script without a suffix has to be read to tell, as has a template in HTML."""
    return path.endswith(_family_suffixes(family)) or path.rfind(".") <= path.rfind("/")


@functools.cache
def _family_suffixes(family: str) -> tuple[str, ...]:
    relatives = [language for language in CODE.values() if language.family == family]
    own = (suffix for language in relatives for suffix in language.suffixes.split())
    return (*own, *SHARED_SUFFIXES)
