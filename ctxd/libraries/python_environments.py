"""Which Python environment a folder of the project uses, judged by files alone."""

import base64
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ctxd import paths
from ctxd.libraries.host import Host, derived, listing, read_text, real, within

_OWN_NAMES = (".venv", "venv", "env", ".conda", ".virtualenv", ".pixi/envs/default")
_POETRY = (
    "$POETRY_VIRTUALENVS_PATH",
    "$POETRY_CACHE_DIR/virtualenvs",
    "$XDG_CACHE_HOME/pypoetry/virtualenvs",
    "~/.cache/pypoetry/virtualenvs",
    "~/Library/Caches/pypoetry/virtualenvs",
    "$LOCALAPPDATA/pypoetry/Cache/virtualenvs",
)
_CONDA = (
    "$CONDA_ENVS_PATH",
    "$MAMBA_ROOT_PREFIX/envs",
    "~/.conda/envs",
    "~/micromamba/envs",
    "~/miniconda3/envs",
    "~/miniforge3/envs",
    "~/anaconda3/envs",
    "/opt/conda/envs",
)
_PYENV = ("$PYENV_ROOT/versions", "~/.pyenv/versions")
_VIRTUALENVS = ("$WORKON_HOME", "~/.virtualenvs", "~/.local/share/virtualenvs")
_INSTALLATIONS = (
    "$UV_PYTHON_INSTALL_DIR",
    "~/.local/share/uv/python",
    "$APPDATA/uv/python",
    "$LOCALAPPDATA/Programs/Python",
    "~/.local/share/mise/installs/python",
    "~/.asdf/installs/python",
    "/usr/lib",
    "/usr/local",
    "/opt/homebrew",
    "/Library/Frameworks/Python.framework",
)
_VARIABLES = ("UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV", "CONDA_PREFIX")
_INTERPRETER = re.compile(r"(?:[/\\](?:bin|Scripts))?[/\\]python[\w.]*$")
_LIBRARY = re.compile(r"(?:python|pypy)3(?:\.\d+t?)?")
_CONDA_NAME = re.compile(r"^name: *[\"']?(\w[\w.-]*)", re.MULTILINE)
_HOME = re.compile(r"^home *= *([^\0\r\n]+)", re.MULTILINE)
_SYSTEM_PACKAGES = re.compile(r"^include-system-site-packages *= *true", re.MULTILINE | re.I)


class Environments:
    def __init__(self, host: Host) -> None:
        self._host = host

    def packages_of(self, folder: str) -> tuple[str, list[str]]:
        """A folder's environment, and the real folders of its packages."""
        for prefix in self._candidates(folder):
            if packages := self._packages(prefix):
                return prefix, packages
        return "", []

    def standard_library(self, prefix: str, packages: str) -> str | None:
        library = packages.rpartition("/")[0]
        if home := _HOME.search(derived(prefix, "pyvenv.cfg", read_text)):
            version = library.rpartition("/")[2]
            places = [f"{home[1]}/../lib/{version}", f"{home[1]}/Lib"]
        else:
            places = [library]
        for place in map(real, filter(os.path.isabs, places)):
            is_ours = within(place, [prefix]) or not self._host.is_inside(prefix)
            if (is_ours or self._is_installation(place)) and "os.py" in listing(place):
                return place
        return None

    def shares_system_packages(self, prefix: str) -> bool:
        return bool(_SYSTEM_PACKAGES.search(derived(prefix, "pyvenv.cfg", read_text)))

    def _candidates(self, folder: str) -> Iterator[str]:
        host = self._host
        place = f"{host.root}/{folder}".rstrip("/")
        names = listing(place)
        for name in _OWN_NAMES:
            is_there = name.partition("/")[0] in names
            if is_there and self._may_enter(prefix := real(f"{place}/{name}")):
                yield prefix
        if "pyproject.toml" in names:
            yield from self._of_poetry(place)
        if not folder:
            yield from self._named_by_user
        for file in {"environment.yml", "environment.yaml"}.intersection(names):
            if named := _CONDA_NAME.search(derived(place, file, read_text)):
                yield from self._among(_CONDA, named[1])
        if ".python-version" in names:
            yield from self._among(_PYENV, derived(place, ".python-version", read_text).strip())

    def _of_poetry(self, place: str) -> Iterator[str]:
        """Poetry names an environment after the project and a hash of its folder."""
        digest = hashlib.sha256(os.fsencode(os.path.normcase(place))).digest()
        mark = f"-{base64.urlsafe_b64encode(digest).decode()[:8]}-py"
        for store in self._host.user_folders(*_POETRY):
            yield from (f"{store}/{name}" for name in listing(store)[::-1] if mark in name)

    def _among(self, stores: tuple[str, ...], name: str) -> list[str]:
        return [real(f"{s}/{name}") for s in self._host.user_folders(*stores) if name in listing(s)]

    def _packages(self, prefix: str) -> list[str]:
        versions = filter(_LIBRARY.fullmatch, listing(f"{prefix}/lib")[::-1])
        found = [
            real(f"{library}/{name}")
            for library in (f"{prefix}/Lib", *(f"{prefix}/lib/{v}" for v in versions))
            for name in ("site-packages", "dist-packages")
            if name in listing(library)
        ]
        # A link may not pass off another folder as one of packages.
        return [f for f in dict.fromkeys(found) if within(f, [prefix]) and f.endswith("-packages")]

    def _may_enter(self, prefix: str) -> bool:
        if self._host.is_inside(prefix):
            return True
        stores = self._host.user_folders(*_POETRY, *_CONDA, *_PYENV, *_VIRTUALENVS)
        return self._host.may_enter(prefix, [*stores, *self._named_by_user])

    @cached_property
    def _named_by_user(self) -> list[str]:
        """The config's, the editor's, then the shell's. Each may name the interpreter instead."""
        host, found = self._host, []
        file = paths.selected_python_file(Path(host.root))
        selected = derived(str(file.parent), file.name, read_text).replace("\0", "")
        written = [host.settings.python, selected, *map(os.environ.get, _VARIABLES)]
        for named in map(os.path.expanduser, filter(None, written)):
            place = os.path.join(host.root, named)
            prefix = real(_INTERPRETER.sub("", place) if os.path.isfile(place) else place)
            # The repository's links could lead anywhere, and an editor selects what it finds there.
            above = map(str, Path(place).parents if named == selected else ())
            is_users = os.path.isabs(named) and not any(map(host.is_inside, map(real, above)))
            if is_users or host.may_enter(prefix):
                found.append(prefix)
        return found

    def _is_installation(self, place: str) -> bool:
        """Whether a folder belongs to a Python that the user has."""
        return within(place, self._host.allowed) or any(
            within(place, self._host.user_folders(folder)) for folder in self._installations()
        )

    def _installations(self) -> Iterator[str]:
        yield from (sys.base_prefix, *_PYENV, *_INSTALLATIONS)
        yield from map(os.path.dirname, self._host.user_folders(*_CONDA))
        for folder in os.get_exec_path():
            if os.path.isabs(folder) and "python3" in listing(folder):
                yield os.path.dirname(os.path.dirname(real(f"{folder}/python3"))) + "/lib"
