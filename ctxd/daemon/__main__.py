"""`python -m ctxd.daemon ROOT`: become the daemon of ROOT, unless it has one."""

import logging
import os
import sys
from pathlib import Path

from ctxd import paths
from ctxd.daemon import log
from ctxd.daemon.lock import DaemonLock


def main(root: Path) -> int:
    os.umask(0o077)
    folder = paths.cache_dir(root)
    lock = DaemonLock.take(folder)
    if lock is None:
        return 0
    log.write_to(folder)
    try:
        from ctxd.daemon.server import Server  # only now: a candidate that lost needs none of it

        with lock.room_to_run():
            Server(root, lock).run()
    except Exception:
        logging.getLogger("ctxd.daemon").exception("The daemon failed.")
        return 1
    return 0


if __name__ == "__main__":
    # No wait for threads: one that is stuck in a request must not keep the lock.
    os._exit(main(Path(sys.argv[1])))
