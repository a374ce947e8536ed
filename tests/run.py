"""Sets up what the checks need, then runs them all: `python3 tests/run.py`.

Needs only Python 3.11, Node 20 and git. All that it installs lands in `.venv/` and
`vscode-extension/node_modules/`, and is installed again only when its list of packages changes.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXTENSION = ROOT / "vscode-extension"
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")

CHECKS = [
    "ruff check",
    "ruff format --check",
    "mypy",
    "mypy --platform win32",
    "lint-imports",
    "python -m tests.wheels",
    "python -m tests.bench.context --at-least 0.995 rich query-core",
    "npm --prefix vscode-extension run eslint",
    "npm --prefix vscode-extension run prettier",
    "npm --prefix vscode-extension run tsc",
    "pytest --numprocesses auto --ignore tests/editors --ignore tests/real_agents",
    "pytest tests/editors",  # real editors want the machine to themselves
]


def main():
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before pip could say so
        sys.exit("ctxd needs Python 3.11 or later. Run this with a newer Python.")
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    if not shutil.which("python", path=BIN):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    install(ROOT / "pyproject.toml", VENV, "python -m pip install --quiet --editable .[dev]")
    install(EXTENSION / "package-lock.json", EXTENSION / "node_modules", "npm ci --no-audit")

    failed = [check for check in CHECKS if not run(check)]
    if failed:
        sys.exit("\nFailed:\n  " + "\n  ".join(failed))
    print("\nAll checks passed.")


def install(manifest, target, command):
    """Run `command` beside `manifest`, unless `target` was installed from that very manifest."""
    stamp = target / ".installed-from"
    digest = hashlib.sha256(manifest.read_bytes()).hexdigest()
    if stamp.is_file() and stamp.read_text(encoding="ascii") == digest:
        return
    if not run(command, manifest.parent):
        sys.exit(f"Set-up failed at `{command}`. Its output above says why.")
    stamp.write_text(digest, encoding="ascii")


def run(command, folder=ROOT):
    print(f"\n$ {command}", flush=True)
    name, *arguments = command.split()
    program = shutil.which(name) or sys.exit(f"{name} is not on PATH. Install it and try again.")
    return subprocess.run([program, *arguments], cwd=folder).returncode == 0


if __name__ == "__main__":
    main()
