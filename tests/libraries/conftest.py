import textwrap

import pytest

from ctxd.context import PackRequest, Recipe, Target, build_pack, find_target

SITE = ".venv/lib/python3.12/site-packages"
RECIPE = Recipe({"trace": 0.2, "uses": 0.3, "callers": 0.2, "libraries": 0.3})


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


def environment(prefix, packages):
    """Makes a virtual environment, and gives the folder of its packages."""
    write(prefix, {"pyvenv.cfg": "version = 3.12.1\n"})
    return write(prefix / SITE.partition("/")[2], packages)


def of_libraries(pack):
    return [f"{i.metadata.path}:{i.metadata.name}" for i in pack.items if i.role == "library"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The user's home folder, beside the project."""
    folder = tmp_path.resolve() / "ada-lovelace"
    folder.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    return folder


@pytest.fixture
def pack(open_project, tree):
    """`pack(files)`: that of the function at the cursor. Later calls ask the same project."""
    projects = []

    def pack_(files="", target="", **request):
        projects[:] = projects or [open_project(files)]
        with projects[0].snapshot() as snapshot:
            cursor = tree.cursor
            at = find_target(snapshot, target) if target else Target(cursor.path, cursor.line)
            return build_pack(snapshot, PackRequest(at, **request), RECIPE)

    return pack_
