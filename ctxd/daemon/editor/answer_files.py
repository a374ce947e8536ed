"""The files that an editor is shown its answers in.

They may quote unsaved text, so they are their owner's alone and go when the connection does.
"""

import os
import re
import shutil
import tempfile
import threading
from pathlib import Path

from ctxd.errors import Cancelled
from ctxd.paths import private_dir


class AnswerFiles:
    def __init__(self, cache_dir: Path) -> None:
        parent = private_dir(cache_dir / "editor-answers")
        ours = f"{os.getpid()}-"
        for folder in parent.iterdir():
            if not folder.name.startswith(ours):  # left by a daemon that was killed
                shutil.rmtree(folder, ignore_errors=True)
        self._folder = Path(tempfile.mkdtemp(prefix=ours, dir=parent))
        self._written = 0
        self._lock = threading.Lock()

    def write(self, title: str, text: str) -> Path:
        """Always a new file: Helix would show its old buffer for a path that it knows."""
        with self._lock:
            if not self._folder.is_dir():
                raise Cancelled
            self._written += 1
            name = re.sub(r"[^\w.]+", "-", title)[:60]
            file = self._folder / f"{self._written}-{name}.md"
            file.touch(mode=0o600)
            file.write_text(text, encoding="utf-8")
            return file

    def close(self) -> None:
        with self._lock:
            shutil.rmtree(self._folder, ignore_errors=True)
