"""Loaded by every Python under Wine, whose wait for a file's lock never ends in getting it.

SQLite would report "database is locked" whenever two connections met. This has it poll instead.
"""

import apsw


class PollingConnection(apsw.Connection):
    def set_busy_timeout(self, milliseconds):
        super().set_busy_timeout(milliseconds)
        self.setlk_timeout(0, 0)


apsw.Connection = PollingConnection
