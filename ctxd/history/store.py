"""The database of the log, and bringing it up to HEAD."""

from collections import defaultdict
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

import apsw
import zstandard
from msgspec import Raw, Struct, msgpack

from ctxd.index import store
from ctxd.index.jobs import Policy, digest_of
from ctxd.workspace.git import Checkout, GitFailed, Repository, version_of
from ctxd.workspace.git.edits import Parent, short

FILE_NAME = "history.db"
MOST_COMMITS = 20_000  # read at once; git is asked about lines whose history goes further back
MOST_DROPPED = 5000
SECONDS = 600.0

_SCHEMA = """
CREATE TABLE meta(edition BLOB, stamp TEXT, head TEXT, dropped BLOB);
CREATE TABLE commits(
    number INTEGER PRIMARY KEY,  -- higher than its ancestors'
    id BLOB, author TEXT, date TEXT, message TEXT, size INTEGER
);
CREATE TABLE files(path TEXT PRIMARY KEY, versions BLOB);
CREATE TABLE committed(path TEXT PRIMARY KEY, blob INTEGER) WITHOUT ROWID;
"""


class Version(Struct, array_like=True, gc=False):
    number: int  # of the commit that made it
    blob: int
    parents: Raw  # see `parents_of`


parents_of = msgpack.Decoder(list[Parent]).decode
_decode_versions = msgpack.Decoder(list[Version]).decode


def versions(db: apsw.Connection, path: str) -> list[Version]:
    """The newest first."""
    packed = db.execute("SELECT versions FROM files WHERE path = ?", (path,)).get
    return _decode_versions(zstandard.decompress(packed)) if packed else []


def edition(repository: Repository, policy: Policy) -> bytes:
    """Changes when what was stored no longer counts."""
    depth = version_of(repository.common_dir / "shallow")
    return digest_of(_code_edition() + msgpack.encode([str(repository.git_dir), depth, policy]))


@lru_cache(maxsize=1)
def _code_edition() -> bytes:
    return digest_of(msgpack.encode(store.edition_of("history", "redact", "workspace")))


def update(file: Path, repository: Repository, policy: Policy) -> None:
    stamp, wanted = repr(repository.stamp()), edition(repository, policy)
    if (checkout := repository.head(SECONDS)) is None:
        return
    with suppress(apsw.Error, GitFailed), closing(_connect(file)) as db:
        made_by, earlier, packed = db.execute("SELECT edition, head, dropped FROM meta").get
        dropped = msgpack.decode(packed, type=list[int])
        if made_by == wanted and len(dropped) < MOST_DROPPED:
            _advance(db, checkout, policy, stamp, earlier, dropped)
            return
    store.destroy(file)
    file.touch(mode=0o600)
    with closing(_connect(file)) as db:
        with db:
            db.execute(_SCHEMA)
            db.execute("INSERT INTO meta VALUES (?, '', '', ?)", (wanted, msgpack.encode([])))
        _advance(db, checkout, policy, stamp, "", [])


def _connect(file: Path) -> apsw.Connection:
    db = apsw.Connection(str(file), flags=apsw.SQLITE_OPEN_READWRITE)
    db.set_busy_timeout(10_000)
    return db


def _advance(
    db: apsw.Connection,
    checkout: Checkout,
    policy: Policy,
    stamp: str,
    earlier: str,
    dropped: list[int],
) -> None:
    """From the commit `earlier`. Those that a rebase or a change of branch leaves are dropped."""
    redact = policy.redactor().redact_text
    left = {bytes.fromhex(commit) for commit in checkout.left_behind(earlier)} if earlier else ()
    numbered = dict(db.execute("SELECT id, number FROM commits")) if left else {}
    dropped = sorted({*dropped, *(numbered[commit] for commit in left if commit in numbered)})
    number = db.execute("SELECT coalesce(max(number), 0) FROM commits").get + MOST_COMMITS
    commits = []
    made: defaultdict[str, list[Version]] = defaultdict(list)
    for revision in checkout.revisions(earlier, MOST_COMMITS):
        if edits := [edit for edit in revision.edits if edit]:
            author, message = redact(revision.author), redact(revision.message)
            about = author, revision.date, message, len(revision.edits)
            commits.append((number, bytes.fromhex(revision.id), *about))
        for path, blob, parents in edits:
            made[path].append(Version(number, blob, Raw(msgpack.encode(parents))))
        number -= 1
    committed = [(path, short(blob)) for path, blob in checkout.blobs().items()]
    with db:
        db.executemany("INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?)", reversed(commits))
        for path, newer in made.items():
            packed = zstandard.compress(msgpack.encode(newer + versions(db, path)))
            db.execute("REPLACE INTO files VALUES (?, ?)", (path, packed))
        db.execute("DELETE FROM committed")
        db.executemany("REPLACE INTO committed VALUES (?, ?)", committed)
        state = stamp, checkout.commit, msgpack.encode(dropped)
        db.execute("UPDATE meta SET stamp = ?, head = ?, dropped = ?", state)
