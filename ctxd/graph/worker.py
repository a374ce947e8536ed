"""A process that writes the graph: one job comes in at a time, and a report on it goes out."""

import gc
import sys
from contextlib import closing
from pathlib import Path
from typing import IO

import apsw
import msgspec

from ctxd.graph import store, writer
from ctxd.graph.jobs import Order, Plan, Report
from ctxd.index import jobs
from ctxd.index import store as index_store
from ctxd.index.library_documents import LibraryDocuments
from ctxd.index.process import WorkerProcess
from ctxd.index.serving import deadline, serve
from ctxd.index.stored import StoredSources
from ctxd.libraries import Libraries

CPU_SECONDS_PER_BATCH = 60.0

_decode = msgspec.msgpack.Decoder(Order).decode


class Worker:
    """Opens the databases anew for each job, since either may have been replaced."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._parser = WorkerProcess()  # for libraries' files
        self._sources: tuple[index_store.Version, StoredSources] | None = None

    def answer(self, message: bytes, out: IO[bytes]) -> None:
        try:
            with (
                closing(store.connect(self._folder / store.FILE_NAME)) as graph,
                closing(self._open_index()) as index,
            ):
                report = self._run(_decode(message), graph, index)
        except apsw.Error as error:
            is_damaged = isinstance(error, (*index_store.DAMAGE, apsw.SQLError))
            report = Report(failure=str(error), is_damaged=is_damaged)
        self._parser.stop()
        jobs.send(out, report)
        gc.collect()

    def _run(self, order: Order, graph: apsw.Connection, index: apsw.Connection) -> Report:
        job, libraries = order.job, Libraries(order.libraries)
        if isinstance(job, Plan):
            return writer.plan(graph, index, libraries)
        version = index_store.version_of(index)
        if version.revision != job.revision:
            return Report(is_outdated=True)
        if self._sources is None or self._sources[0] != version:
            documents = LibraryDocuments(order.policy, self._parse)
            self._sources = version, StoredSources(index, libraries, documents)
        sources = self._sources[1]
        sources.db, sources.libraries = index, libraries
        with deadline(CPU_SECONDS_PER_BATCH):
            return writer.resolve(graph, index, sources, job)

    def _parse(self, job: jobs.Job) -> jobs.Outcome:
        [outcome] = self._parser.run([job])
        return outcome

    def _open_index(self) -> apsw.Connection:
        file = self._folder / index_store.FILE_NAME
        index = apsw.Connection(str(file), flags=apsw.SQLITE_OPEN_READONLY)
        index.set_busy_timeout(store.BUSY_MILLISECONDS)
        return index


def _prepare() -> None:
    gc.freeze()
    gc.disable()  # a batch makes hardly any garbage until it ends


if __name__ == "__main__":
    serve(_prepare, Worker(Path(sys.argv[1])).answer)
