"""A real git repository for a test, untouched by the machine's own git settings."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

_ENVIRONMENT = {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.devnull} | {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in [
        ("NAME", "Ada"),
        ("EMAIL", "ada@example.com"),
        ("DATE", "2024-05-06T12:00Z"),
    ]
}


class Git:
    def __init__(self, root: Path):
        self.root = root

    def __call__(self, *arguments, check=True):
        if not shutil.which("git"):
            pytest.skip("needs git")
        command = ["git", *map(str, arguments)]
        environment = os.environ | _ENVIRONMENT
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True)
        assert not check or done.returncode == 0, done.stderr
        return done.stdout.decode().strip()

    def commit(self, message):
        """Commit everything, in a new repository if need be."""
        if not (self.root / ".git").exists():
            self("init")
        self("add", "--all", "--force")
        self("commit", "--message", message)
        return self("rev-parse", "HEAD")
