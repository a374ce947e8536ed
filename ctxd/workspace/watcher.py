"""Hints that something on disk has changed.

A hint is only a path, file or folder, and "" means that anything may have changed. Whoever takes
one looks at the disk, so hints may repeat or arrive out of order. Some never arrive: scans find
those changes.
"""

import os
import selectors
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import PurePath
from typing import TYPE_CHECKING

from ctxd import platform

if TYPE_CHECKING:
    from inotify_simple import INotify
    from watchdog.events import FileSystemEvent
    from watchdog.observers.api import BaseObserver

Notice = Callable[[str], None]

_OVERFLOW = -1  # the descriptor of the event by which inotify says that it has lost others


class Watcher:
    """Watches the folders that it is given. One thread at a time may call it."""

    def __init__(self, root: str, notice: Notice) -> None:
        self._source = (_Inotify if platform.LINUX else _WholeTree)(root, notice)
        self._failures: dict[str, str] = {}

    def watch(self, folder: str) -> None:
        """Call it before listing the folder, so that no change falls between the two."""
        try:
            self._source.watch(folder)
            self._failures.pop(folder, None)
        except OSError as error:
            self._failures[folder] = error.strerror or str(error)

    def forget(self, folder: str) -> None:
        self._source.forget(folder)
        self._failures.pop(folder, None)

    def flush(self) -> bool:
        """Hand over the hint of every save so far, if the system can. Any thread may call this."""
        return self._source.flush() and not self._failures

    def close(self) -> None:
        self._source.close()

    @property
    def watches(self) -> int:
        return len(self._source)

    @property
    def problem(self) -> str | None:
        causes = list(self._failures.values())
        return f"{len(causes):,} folder(s) cannot be watched: {causes[0]}." if causes else None


class _Inotify:
    """One watch per folder in scope. watchdog's recursive observer would watch ignored ones too."""

    def __init__(self, root: str, notice: Notice) -> None:
        self._root = root
        self._notice = notice
        self._inotify: INotify | None = None
        self._descriptors: dict[str, int] = {}
        # A folder that has moved keeps its descriptor, and has two paths until one is forgotten.
        self._folders: dict[int, set[str]] = {}
        self._lock = threading.Lock()
        self._reading = threading.Lock()  # held from taking events until they are handed over
        self._running = ExitStack()

    def __len__(self) -> int:
        return len(self._descriptors)

    def watch(self, folder: str) -> None:
        from inotify_simple import flags

        # Not MODIFY: it comes in the middle of a save, and with each line of an open log.
        changes = flags.CLOSE_WRITE | flags.ATTRIB | flags.CREATE | flags.DELETE
        moves = flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF | flags.DELETE_SELF
        inotify = self._inotify or self._start()
        with self._lock:  # or the folder's first event could come before its path is known
            path = os.path.join(self._root, folder)
            descriptor = inotify.add_watch(path, changes | moves | flags.DONT_FOLLOW)
            self._folders.setdefault(descriptor, set()).add(folder)
        if self._descriptors.get(folder) != descriptor:
            self.forget(folder)  # the path may have meant another folder before
            self._descriptors[folder] = descriptor

    def forget(self, folder: str) -> None:
        if self._inotify is None or (descriptor := self._descriptors.pop(folder, None)) is None:
            return
        with self._lock, suppress(OSError):  # the watch of a deleted folder is gone already
            self._folders[descriptor].remove(folder)
            if not self._folders[descriptor]:
                del self._folders[descriptor]
                self._inotify.rm_watch(descriptor)

    def flush(self) -> bool:
        """The kernel queues an event before the save that causes it returns."""
        with self._reading:
            if (inotify := self._inotify) is None or inotify.closed:
                return False
            for event in inotify.read(timeout=0):
                self._on_event(event.wd, event.name)
            return True

    def close(self) -> None:
        self._running.close()
        self._inotify = None

    def _start(self) -> "INotify":
        from inotify_simple import INotify

        inotify = self._inotify = INotify()
        stop, stopped = socket.socketpair()
        self._running.enter_context(stop)
        threading.Thread(target=self._read, args=(inotify, stopped), daemon=True).start()
        return inotify

    def _read(self, inotify: "INotify", stopped: socket.socket) -> None:
        with stopped, selectors.DefaultSelector() as selector:
            selector.register(inotify, selectors.EVENT_READ)
            selector.register(stopped, selectors.EVENT_READ)
            while all(key.fileobj is inotify for key, _ in selector.select()):
                self.flush()
        with self._reading:
            inotify.close()

    def _on_event(self, descriptor: int, name: str) -> None:
        with self._lock:
            folders = [""] if descriptor == _OVERFLOW else list(self._folders.get(descriptor, ()))
        for folder in folders:
            self._notice(f"{folder}/{name}".strip("/"))


class _WholeTree:
    """macOS and Windows watch a whole tree for the price of one folder."""

    def __init__(self, root: str, notice: Notice) -> None:
        self._root = root
        self._notice = notice
        self._observer: BaseObserver | None = None

    def __len__(self) -> int:
        return 1 if self._observer else 0

    def watch(self, folder: str) -> None:
        from watchdog.events import FileSystemEventHandler
        from watchdog.observers import Observer

        if folder or (self._observer and all(e.is_alive() for e in self._observer.emitters)):
            return
        self.close()
        handler = FileSystemEventHandler()
        handler.on_any_event = self._on_event  # type: ignore[method-assign]
        observer = Observer()
        observer.schedule(handler, self._root, recursive=True)
        observer.start()
        self._observer = observer

    def forget(self, folder: str) -> None:
        """The root's watch covers every folder, wanted or not."""

    def flush(self) -> bool:
        """These systems report a change a moment later, and cannot be hurried."""
        return False

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer = None

    def _on_event(self, event: "FileSystemEvent") -> None:
        merely_read = event.event_type in ("opened", "closed_no_write", "accessed")
        if merely_read or (event.is_directory and event.event_type == "modified"):
            return
        for path in filter(None, (event.src_path, event.dest_path)):
            with suppress(ValueError):  # moved out of the tree
                self._notice("/".join(PurePath(os.fsdecode(path)).relative_to(self._root).parts))
