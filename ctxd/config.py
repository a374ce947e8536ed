"""Settings: a project's `.mcpconfig` and the user's `config.toml`.

`.mcpconfig` comes with a cloned repository, so it is untrusted. `ProjectConfig` has no field that
could name a model, run a command, weaken redaction or widen the scope, and unknown keys are errors.

A file that cannot be understood raises `BadConfig`. It never counts as an empty file, because the
defaults would index what its `exclude` meant to keep out.
"""

import difflib
import json
import os
import re
import stat
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct, field

from ctxd.environments import config_files
from ctxd.errors import BadConfig
from ctxd.paths import user_config_file

PROJECT_FILE = ".mcpconfig"
MAX_CONFIG_BYTES = 64 * 1024
MAX_RESULTS = 1000

# tomllib takes quadratic time over a key of very many dotted parts.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}){{32}}", re.MULTILINE)

Line = Annotated[str, Meta(min_length=1, max_length=1000)]
Lines = Annotated[tuple[Line, ...], Meta(max_length=1000)]
Weight = Annotated[float, Meta(ge=0, le=1000)]
SnippetChars = Annotated[int, Meta(ge=16, le=100_000, description="Length of a snippet.")]
Tables = dict[str, dict[str, Any]]
Preset = Literal["code", "prose", "logs"]
Version = Annotated[Literal[1], Meta(description="The format of this file.")]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Snippets(Section, frozen=True):
    """How much a search returns."""

    top_k: Annotated[int, Meta(ge=1, le=MAX_RESULTS, description="Results per search.")] = 5
    max_chars: SnippetChars = 256


class Weights(Section, frozen=True):
    """What a word counts for in each part of a definition. The preset fills in the rest."""

    name: Weight | None = None
    owner: Weight | None = None
    path: Weight | None = None
    doc: Weight | None = None
    body: Weight | None = None


class Ranking(Section, frozen=True):
    """BM25's parameters. The preset fills in those that are left out."""

    preset: Preset | None = None
    k1: Annotated[float, Meta(ge=0, le=100, description="How much repeats count.")] | None = None
    b: Annotated[float, Meta(ge=0, le=1, description="How much length costs.")] | None = None
    delta: Annotated[float, Meta(ge=0, le=100, description="A floor for each word.")] | None = None
    weights: Weights = Weights()


class ProjectRedact(Section, frozen=True):
    """More to redact. A project cannot ask for less."""

    patterns: Annotated[Lines, Meta(description="Regular expressions, in RE2 syntax.")] = ()


class ProjectConfig(Section, frozen=True):
    """What ctxd indexes in a project, and how it ranks what it finds."""

    version: Version = 1
    include: Annotated[Lines, Meta(description="Index only the files these globs match.")] = ()
    exclude: Annotated[Lines, Meta(description="Leave out the files these globs match.")] = ()
    max_file_bytes: Annotated[
        int, Meta(ge=1, le=8 * 1024 * 1024, description="Larger files are skipped, and listed.")
    ] = 1024 * 1024
    libraries: Annotated[bool, Meta(description="Read the installed packages.")] = True
    snippets: Snippets = Snippets()
    ranking: Ranking = Ranking()
    redact: ProjectRedact = ProjectRedact()
    modes: Annotated[Tables, Meta(description="Modes of explaining, by name.")] = field(
        default_factory=dict
    )


class Model(Section, frozen=True):
    """An OpenAI-compatible server."""

    url: Annotated[str, Meta(pattern="^https?://.")]
    name: Line
    api_key_env: str = ""
    window: Annotated[int, Meta(ge=256)] = 4096  # tokens; Ollama cuts what is longer in silence
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 120.0  # seconds
    context_array: bool = False


class UserRedact(ProjectRedact, frozen=True):
    allow: Lines = ()


class UserScope(Section, frozen=True):
    unignore: Lines = ()


class Installed(Section, frozen=True):
    python: str = ""  # an environment, or its interpreter
    folders: Lines = ()  # outside the project, to which its links and editable installs may lead


class Explain(Section, frozen=True):
    language: str = ""
    suggest_modes: bool = False


class Daemon(Section, frozen=True):
    idle_seconds: Annotated[float, Meta(gt=0, le=10**7)] = 1800.0


class Captures(Section, frozen=True):
    keep_days: Annotated[int, Meta(ge=1, le=36_500)] = 14
    max_megabytes: Annotated[int, Meta(ge=1)] = 2048


class UserConfig(Section, frozen=True):
    version: Version = 1
    model: Model | None = None
    redact: UserRedact = UserRedact()
    scope: UserScope = UserScope()
    libraries: bool = True
    installed: Installed = Installed()
    explain: Explain = Explain()
    modes: Tables = field(default_factory=dict)
    hooks: Tables = field(default_factory=dict)
    daemon: Daemon = Daemon()
    captures: Captures = Captures()


class Settings(Struct, frozen=True):
    project: ProjectConfig = field(default_factory=ProjectConfig)
    user: UserConfig = field(default_factory=UserConfig)


Config = TypeVar("Config", ProjectConfig, UserConfig)


def load_project(root: Path) -> ProjectConfig:
    file = root / PROJECT_FILE
    if not Path(os.path.realpath(file)).is_relative_to(os.path.realpath(root)):
        raise BadConfig(
            f"{file} is a link to somewhere outside the project.", "Replace it with a real file."
        )
    return _load(file, ProjectConfig)


def load_user() -> UserConfig:
    """This process's own file, with the patterns of any that other variables lead to."""
    own, *others = (_load(file, UserConfig) for file in config_files())
    more = [p for other in others for p in other.redact.patterns if p not in own.redact.patterns]
    redact = UserRedact((*own.redact.patterns, *more), own.redact.allow)
    return msgspec.structs.replace(own, redact=redact)


def example() -> str:
    """The commented `.mcpconfig` that `ctxd init` writes."""
    return Path(__file__).with_name("mcpconfig.example").read_text(encoding="utf-8")


def _load(file: Path, shape: type[Config]) -> Config:
    if not os.path.lexists(file):
        return shape()
    try:
        return msgspec.convert(_parse(file, read_text(file)), shape)
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`").replace(" - at ", " at ")
        raise BadConfig(f"{file}: {problem}.", _remedy(problem, shape)) from None


def read_text(file: Path) -> str:
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadConfig(f"{file} is not a regular file.", "Replace it with one, or remove it.")
        if status.st_size > MAX_CONFIG_BYTES:
            raise BadConfig(f"{file} is larger than {MAX_CONFIG_BYTES >> 10} KiB.", "Shorten it.")
        # Unicode alone: a wrong guess at a legacy encoding would garble an `exclude` in silence.
        return file.read_text(encoding=json.detect_encoding(file.read_bytes()))
    except OSError as error:
        raise BadConfig(
            f"{file} cannot be read: {error.strerror}.", "Make it readable, or remove it."
        ) from None
    except UnicodeError:
        raise BadConfig(f"{file} is not in UTF-8 or UTF-16.", "Save it as UTF-8.") from None


def _parse(file: Path, text: str) -> dict[str, Any]:
    try:
        if not _DEEP_KEY.search(text):
            return tomllib.loads(text)
    except RecursionError:
        pass
    except ValueError as error:
        raise BadConfig(f"{file} is not valid TOML: {error}.", _toml_remedy(text, error)) from None
    raise BadConfig(f"{file} is nested too deeply.", "Flatten its lists and tables.")


def _toml_remedy(text: str, error: ValueError) -> str:
    """Name a character that only looks right, such as a curly quote or a no-break space."""
    if place := re.search(r"line (\d+), column (\d+)", str(error)):
        culprit = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        if not culprit.isascii():
            return f"Retype the {unicodedata.name(culprit, 'character').lower()} there in ASCII."
    return 'Correct that line. Write key = "text", and paths with / rather than \\.'


def _remedy(problem: str, shape: type[Section]) -> str:
    unknown = re.search(r"unknown field `(.*?)`(?: at `(.*)`)?", problem)
    if "ranking.preset" in problem:
        return f"Use {', '.join(get_args(Preset))}."
    if unknown is None:
        return "Correct that value. A list needs [brackets], and a number needs no quotes."
    key, table = unknown.groups("")
    tables = dict(_tables(shape))
    if shape is ProjectConfig and key in dict(_tables(UserConfig)).get(table, ()):
        return f"Only your own {user_config_file()} can set that."
    if homes := [name for name, keys in tables.items() if key in keys]:
        return f"Move it under [{homes[0]}]." if homes[0] else "Move it above the first [table]."
    if close := difflib.get_close_matches(key.lower(), tables.get(table, ()), n=1):
        return f"Did you mean `{close[0]}`?"
    return f"The keys there are {', '.join(tables.get(table, ()))}."


def _tables(shape: type[Section], name: str = "") -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each table's name, as in `ranking.weights`, and its keys."""
    yield name, shape.__struct_fields__
    for key in msgspec.structs.fields(shape):
        inner = next(iter(get_args(key.type)), key.type)  # the `Model` of `Model | None`
        if isinstance(inner, type) and issubclass(inner, Section):
            yield from _tables(inner, f"{name}.{key.name}".lstrip("."))
