"""The result of `ctxd/map`. docs/survey.md describes it."""

from typing import Literal

from msgspec import Struct

from ctxd.survey.places import EntryPlace


class Place(Struct, rename="camel", omit_defaults=True):
    path: str
    line: int
    name: str
    end_line: int = 0
    kind: str = ""
    users: int = 0  # how many other files use it, tests aside
    summary: str = ""  # the first sentence of its doc, or why to read it
    members: list["Place"] = []


class Share(Struct, omit_defaults=True):
    """A part, folder or file, and how many files are in it, use it or are used in it."""

    path: str
    files: int
    line: int = 0  # of a file's first use


class Part(Struct, rename="camel"):
    path: str  # as `division` names it
    files: int
    purpose: str
    names: list[str]  # the most used
    entries: int
    depends_on: list[Share]  # with how many of its own files use each


class Map(Struct, rename="camel", kw_only=True):
    """Every list has the most important first."""

    text: str = ""
    kind: Literal["project", "folder", "file"]
    path: str
    purpose: str
    languages: dict[str, int]  # how many files of its own code each has
    frameworks: list[str] = []
    entries: list[EntryPlace]
    start: list[Place] = []
    parts: list[Part] = []
    tests: list[Share] = []
    others: list[Share] = []  # what is neither its own code nor tests
    types: list[Place] = []
    functions: list[Place] = []
    offered: list[Place] = []  # what the rest of the project uses of a folder
    outline: list[Place] = []  # of a file
    used_by: list[Share] = []
    uses: list[Share] = []
    complete: bool = True
    warnings: list[str] = []
