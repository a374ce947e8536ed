"""Where a project's root is, and where ctxd keeps its own files.

Every command imports this module, so it stays light.
"""

import hashlib
import os
from pathlib import Path

from ctxd import platform
from ctxd.errors import NoRoot

ROOT_MARKERS = (".mcpconfig", ".git")


def find_root(start: Path, *, given: bool = False) -> Path:
    """The project around `start`, or `start` itself where the user has `given` it as the root."""
    start = Path(platform.real_path(start))
    home = Path(platform.real_path(os.path.expanduser("~")))
    too_wide = {home, Path(start.anchor)}
    marked = (
        folder
        for folder in (start, *start.parents)
        if folder not in too_wide and any((folder / m).exists() for m in ROOT_MARKERS)
    )
    root = start if given else next(marked, start)
    if not root.is_dir():
        raise NoRoot(f"{root} is not a folder.", "Give --root the project's top folder.")
    if root in too_wide:
        raise NoRoot(
            f"{root} is too wide to be a project's root.",
            "Run ctxd inside a project, or name one with --root.",
        )
    return root


def user_config_file() -> Path:
    return _home("user_config_dir") / "config.toml"


def cache_home() -> Path:
    """Holds what can be rebuilt: indexes, logs and cached answers."""
    return _home("user_cache_dir", "cache")


def data_home() -> Path:
    """Holds what users would miss: notes, captures and conversations."""
    return _home("user_data_dir", "data")


def cache_dir(root: Path) -> Path:
    return private_dir(cache_home() / project_key(root))


def selected_python_file(root: Path) -> Path:
    """Holds the path of the interpreter that an editor has selected for a project."""
    return cache_home() / project_key(root) / "selected-python"


def project_key(root: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(root))).hexdigest()[:16]


def private_dir(folder: Path) -> Path:
    """Make `folder`, and any missing parent, for its owner alone."""
    if not folder.is_dir():
        private_dir(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def environment() -> dict[str, str]:
    """What a process in another working directory needs to find the same places."""
    home = os.environ.get("CTXD_HOME")
    return {"CTXD_HOME": os.path.abspath(home)} if home else {}


def _home(platform_folder: str, subfolder: str = "") -> Path:
    if home := os.environ.get("CTXD_HOME"):
        return Path(os.path.abspath(home)) / subfolder
    import platformdirs

    return Path(getattr(platformdirs.PlatformDirs("ctxd", appauthor=False), platform_folder))
