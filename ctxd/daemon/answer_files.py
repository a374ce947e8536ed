"""The files that an editor is shown its answers in.

They may quote unsaved text, so they are their owner's alone and go when the connection does.
"""

import itertools
import re
import shutil
import tempfile
from pathlib import Path

from ctxd.paths import private_dir

_FOLDER = "editor-answers"


class AnswerFiles:
    def __init__(self, cache_dir: Path) -> None:
        self._folder = Path(tempfile.mkdtemp(dir=private_dir(cache_dir / _FOLDER)))
        self._numbers = itertools.count(1)

    def write(self, title: str, text: str) -> Path:
        """Always a new file: Helix would show its old buffer for a path that it knows."""
        name = re.sub(r"[^\w.]+", "-", title)[:60]
        file = self._folder / f"{next(self._numbers)}-{name}.md"
        file.touch(mode=0o600)
        file.write_text(text, encoding="utf-8")
        return file

    def close(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def remove_leftovers(cache_dir: Path) -> None:
    """Those of the daemon before. Call it before any client is served."""
    shutil.rmtree(cache_dir / _FOLDER, ignore_errors=True)
