"""Commands that run when a mode is entered or left.

They come from the user's own config alone, run without a shell, and never hold up a request.
"""

import logging
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec

from ctxd import platform
from ctxd.errors import BadConfig
from ctxd.explain.conversation import Switch

TIMEOUT_SECONDS = 60

logger = logging.getLogger(__name__)


class Hook(msgspec.Struct, forbid_unknown_fields=True):
    enter: list[str] = []
    exit: list[str] = []


def load_hooks(tables: dict[str, Any]) -> dict[str, Hook]:
    try:
        return msgspec.convert(tables, dict[str, Hook])
    except msgspec.ValidationError as error:
        raise BadConfig(
            f"A hook in your config.toml is not valid: {error}.",
            'Under [hooks.MODE], write enter = ["program", "argument"], and likewise exit.',
        ) from None


class HookRunner:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._queue = ThreadPoolExecutor(1, "hooks")  # one at a time keeps exit before enter

    def run(self, hooks: dict[str, Hook], conversation: str, switch: Switch) -> None:
        environment = {
            "CTXD_CONVERSATION": conversation,
            "CTXD_FROM_MODE": switch.from_,
            "CTXD_TO_MODE": switch.to,
            "CTXD_TRIGGER": switch.trigger,
        }
        commands = {
            f"hooks.{switch.from_}.exit": hooks.get(switch.from_, Hook()).exit,
            f"hooks.{switch.to}.enter": hooks.get(switch.to, Hook()).enter,
        }
        for name, command in commands.items():
            if command:
                self._queue.submit(self._run, name, command, environment)

    def close(self) -> None:
        self._queue.shutdown(wait=False, cancel_futures=True)

    def _run(self, name: str, command: list[str], environment: dict[str, str]) -> None:
        quiet = subprocess.DEVNULL
        try:
            status = subprocess.run(
                platform.located(command),
                env={**os.environ, **environment, "CTXD_ROOT": str(self._root)},
                cwd=Path.home(),  # in the project, a relative name could find the project's program
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
                timeout=TIMEOUT_SECONDS,
            ).returncode
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            logger.warning("%s failed: %s", name, type(error).__name__)
        else:
            if status:
                logger.warning("%s failed: exit status %d", name, status)
