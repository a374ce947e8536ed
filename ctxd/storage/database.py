"""Opening a file of the user's data, which later releases must still be able to read.

A file's `user_version` is the number of migrations that it has had. Migrations are only ever
appended: one that has shipped is never edited.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from ctxd.errors import CtxdError

_BUSY_MILLISECONDS = 10_000


class Unreadable(CtxdError):
    code = "unreadable"


class CannotWrite(Unreadable):
    """The disk is full, read-only or failing."""


@contextmanager
def open_database(
    file: Path, migrations: Sequence[str], *, create: bool = True
) -> Iterator[apsw.Connection]:
    flags = apsw.SQLITE_OPEN_READWRITE | (apsw.SQLITE_OPEN_CREATE if create else 0)
    with explained(file), closing(apsw.Connection(str(file), flags=flags)) as db:
        db.set_busy_timeout(_BUSY_MILLISECONDS)
        # A deferred transaction that reads first would fail at once if another process writes.
        db.transaction_mode = "IMMEDIATE"
        if db.pragma("user_version") != len(migrations):
            _migrate(db, file, migrations)
        yield db


@contextmanager
def explained(file: Path) -> Iterator[None]:
    """Turns SQLite's failures into errors with a remedy."""
    try:
        try:
            yield
        except apsw.SQLError as error:
            # A full disk ends the transaction, and then `with db` finds no savepoint to go back to.
            cause: BaseException | None = error
            while isinstance(cause, apsw.SQLError):
                cause = cause.__cause__ or cause.__context__
            raise cause if isinstance(cause, apsw.FullError | apsw.IOError) else error from None
    except (apsw.CorruptError, apsw.NotADBError):
        raise Unreadable(f"{file} is damaged.", "Restore it from a backup, or remove it.") from None
    except (apsw.FullError, apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError) as error:
        raise CannotWrite(
            f"{file} cannot be used: {error}.", "Check the disk's free space and the permissions."
        ) from None
    except apsw.BusyError:
        raise Unreadable(f"{file} is locked by another program.", "Try again.") from None


def _migrate(db: apsw.Connection, file: Path, migrations: Sequence[str]) -> None:
    with db:
        version = db.pragma("user_version")
        if version > len(migrations):
            raise Unreadable(f"{file} was written by a newer ctxd.", "Upgrade ctxd to read it.")
        for migration in migrations[version:]:
            db.execute(migration).fetchall()
        db.pragma("user_version", len(migrations))
