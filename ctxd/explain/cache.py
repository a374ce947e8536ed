"""Answers by the digest of all that the model was sent. Only the latest are kept."""

import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ctxd import paths

KEPT_ANSWERS = 500


class AnswerCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()

    def get(self, key: str) -> str | None:
        try:
            return (self._folder / key).read_text("utf-8")
        except (OSError, UnicodeDecodeError):
            return None

    def put(self, key: str, answer: str) -> None:
        with self._lock, suppress(OSError):  # a full disk must not cost the answer itself
            unfinished = paths.private_dir(self._folder) / "unfinished"
            unfinished.write_text(answer, "utf-8")
            unfinished.replace(self._folder / key)
            for old in sorted(self._folder.iterdir(), key=os.path.getmtime)[:-KEPT_ANSWERS]:
                old.unlink()

    def forget(self, keys: Iterable[str]) -> None:
        with self._lock:
            for key in filter(None, keys):
                (self._folder / key).unlink(missing_ok=True)
