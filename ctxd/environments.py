"""Where the user's own settings are, whichever variables a process was started with.

Agents start their servers with hardly a variable, and sandboxed editors with others than the
shell's. What the user keeps private must not depend on that. So a client whose variables lead to
settings notes them where every process looks, and all such settings are obeyed together.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ctxd import paths, platform

_FILE_NAME = "environments.json"


class Environment(NamedTuple):
    config_file: str
    xdg_config_home: str
    git_config_global: str = ""

    @property
    def has_settings(self) -> bool:
        git_folder = os.path.join(self.xdg_config_home, "git")
        files = self.config_file, self.git_config_global
        return any(map(os.path.isfile, files)) or os.path.isdir(git_folder)


def current() -> Environment:
    usual = _usual()
    folder, file = map(os.environ.get, ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"))
    return Environment(
        str(paths.user_config_file()),
        os.path.abspath(folder or usual.xdg_config_home),
        os.path.abspath(file) if file else "",
    )


def known() -> list[Environment]:
    """This process's own first."""
    return list(dict.fromkeys([current(), _usual(), *_noted()]))


def config_files() -> list[Path]:
    return list(dict.fromkeys(Path(environment.config_file) for environment in known()))


def note_current() -> None:
    own = current()
    if own == _usual() or not own.has_settings or own in (noted := _noted()):
        return
    with suppress(OSError):  # in a read-only sandbox, a daemon that we start still knows ours
        file = paths.private_dir(_notes().parent) / _FILE_NAME
        draft = file.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps([*(e for e in noted if e.has_settings), own]), "utf-8")
        draft.replace(file)


def _usual() -> Environment:
    """That of a process with no variable but its home folder and CTXD_HOME."""
    home = Path(os.path.expanduser("~"))
    file = home / platform.CONFIG_FOLDER / "ctxd" / "config.toml"
    is_moved = os.environ.get("CTXD_HOME")
    return Environment(str(paths.user_config_file() if is_moved else file), str(home / ".config"))


def _notes() -> Path:
    return Path(_usual().config_file).with_name(_FILE_NAME)


def _noted() -> list[Environment]:
    try:
        return [Environment(*fields) for fields in json.loads(_notes().read_bytes())]
    except (OSError, ValueError, TypeError):
        return []
