"""Wall time, memory and the delay of an edit, measured in one way for any tool."""

import math
import threading
import time
from contextlib import contextmanager, suppress

import psutil

MB = 1e6
LONGEST_EDIT_SECONDS = 60
PAUSE_SECONDS = 3  # between a user's steps


def timed(action, *args):
    started = time.perf_counter()
    action(*args)
    return time.perf_counter() - started


def p95(values):
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]


def memory(tool):
    """Resident bytes of all that this process has started, and of the tool's daemon and workers."""
    processes = set(psutil.Process().children(recursive=True))
    with suppress(psutil.NoSuchProcess):
        if pid := tool.daemon_pid():
            daemon = psutil.Process(pid)
            processes |= {daemon, *daemon.children(recursive=True)}
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


@contextmanager
def watching_memory(tool, every):
    """Gives a list that grows by one reading `every` so many seconds."""
    readings, done = [], threading.Event()

    def watch():
        while not done.wait(every):
            readings.append(memory(tool))

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield readings
    finally:
        done.set()
        thread.join()


@contextmanager
def edited(file, data):
    original = file.read_bytes()
    try:
        file.write_bytes(data)
        yield
    finally:
        file.write_bytes(original)


def time_edits(look, file, additions):
    """The seconds from saving each addition until `look` finds it."""
    seconds = []
    for name, source in additions:
        time.sleep(PAUSE_SECONDS)
        with edited(file, file.read_bytes() + source):
            seconds.append(timed(_wait_until_found, look, name))
    return seconds


def _wait_until_found(look, name):
    started = time.perf_counter()
    while not look(name):
        waited = time.perf_counter() - started
        assert waited < LONGEST_EDIT_SECONDS, f"{name} was saved, and never found"
        time.sleep(max(0.001, waited / 30))  # asking without a pause would slow the indexer
