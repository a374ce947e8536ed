"""Checks that ctxd installs without a compiler on each system: `python -m tests.wheels`.

It is not enough that wheels exist: an installer takes the newest version that is allowed, and
compiles it if it has no wheel. So the versions that it would take must be those with wheels.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from uv import find_uv_bin

UV = find_uv_bin()  # it reads `sysconfig`, which is not safe to start from several threads
PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
SYSTEMS = [
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "aarch64-pc-windows-msvc",
    "x86_64-pc-windows-msvc",
    "aarch64-manylinux_2_28",
    "x86_64-manylinux_2_28",
]
# faust-cchardet has no wheel there, and the README says so.
NEEDS_COMPILER = {(system, "3.15") for system in SYSTEMS if "linux" in system}
# Later uploads are ignored, so only a change to ctxd changes the result. Move it at each release.
AS_OF = "2027-01-04T00:00:00Z"


class Unresolved(Exception):
    pass


def resolve(system, python, *options):
    command = [UV, "pip", "compile", PROJECT, "--quiet", "--no-header", "--no-annotate"]
    target = ["--python-platform", system, "--python-version", python, "--exclude-newer", AS_OF]
    macos = "15.0" if python == "3.15" else "13.0"  # google-re2 has no older wheel for 3.15
    variables = {"MACOSX_DEPLOYMENT_TARGET": macos, "UV_HTTP_RETRIES": "6"}
    done = subprocess.run(
        [*command, *target, "--python", sys.executable, "--system-certs", *options],
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        raise Unresolved(done.stderr.strip())
    return set(done.stdout.split())


def problem(target):
    try:
        with_wheels = resolve(*target, "--only-binary", ":all:")
        compiled = resolve(*target) - with_wheels
    except Unresolved as error:
        return f"{target}: {error}"
    return compiled and f"{target}: no wheel of {', '.join(sorted(compiled))}. Cap it there."


if __name__ == "__main__":
    targets = sorted(set(product(SYSTEMS, PYTHONS)) - NEEDS_COMPILER)
    with ThreadPoolExecutor(4) as pool:
        problems = list(filter(None, pool.map(problem, targets)))
    if problems:
        sys.exit("\n".join(problems))
    print(f"Wheels suffice for {len(targets)} pairs of a system and a Python.")
