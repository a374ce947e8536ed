"""The ignore files that are private to the user: `info/exclude` and `core.excludesFile`."""

import os
import time
from collections.abc import Hashable
from functools import lru_cache
from pathlib import Path

from ctxd import environments
from ctxd.environments import Environment
from ctxd.workspace.git import Repository, version_of

_RECHECK_SECONDS = 60  # for a change in a file that git's config includes


def private_files(repository: Repository) -> list[Path]:
    """The one with the last word first. Unlike a `.gitignore`, these may be links."""
    files = [repository.common_dir / "info" / "exclude"]
    for environment in environments.known():
        files.append(_users_file(repository, environment, _stamp(repository, environment)))
    return list(dict.fromkeys(Path(os.path.realpath(file)) for file in files))


@lru_cache(maxsize=256)
def _users_file(repository: Repository, environment: Environment, _stamp: Hashable) -> Path:
    variables = {
        "XDG_CONFIG_HOME": environment.xdg_config_home,
        "GIT_CONFIG_GLOBAL": environment.git_config_global or None,
    }
    named = repository.path_setting("core.excludesFile", variables)
    return repository.top / named if named else Path(environment.xdg_config_home, "git", "ignore")


def _stamp(repository: Repository, environment: Environment) -> Hashable:
    configs = (
        repository.common_dir / "config",
        repository.git_dir / "config.worktree",
        Path(environment.git_config_global or os.path.expanduser("~/.gitconfig")),
        Path(environment.xdg_config_home, "git", "config"),
    )
    return time.monotonic() // _RECHECK_SECONDS, *map(version_of, configs)
