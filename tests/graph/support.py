"""Asking all that the graph can answer."""

import io

import msgspec

from ctxd.graph import builder, cache, writer
from ctxd.graph.jobs import Order, Report
from ctxd.graph.walk import Walk
from ctxd.graph.worker import Worker
from ctxd.index import jobs


def one_file_per_batch(monkeypatch):
    """Each file gets a batch of its own, so that no lookup is noted thanks to a neighbour.

    The jobs run in this process, where the size of a batch can be set. Gives the files resolved.
    """
    resolved = []

    def ask(graph, _, job):
        resolved.extend(getattr(job, "paths", ()))
        out = io.BytesIO()
        order = Order(job, *graph._index.library_settings)
        Worker(graph._file.parent).answer(msgspec.msgpack.encode(order), out)
        out.seek(0)
        report = msgspec.msgpack.decode(jobs.receive(out), type=Report)
        assert not report.failure
        return report

    monkeypatch.setattr(builder.Graph, "_ask", ask)
    monkeypatch.setattr("ctxd.graph.worker.deadline", lambda _: io.BytesIO())
    monkeypatch.setattr("ctxd.graph.worker.gc.collect", lambda: None)
    monkeypatch.setattr(writer, "BATCH_BYTES", 1)
    return resolved


def vouched(snapshot, paths):
    return {path for path, _ in cache.StoredLinks(snapshot).of_files(paths)}


def answers(snapshot, paths, *, cold=False):
    """The links of each file, and the references to each definition."""
    walk = Walk(snapshot)
    if cold:
        walk._stored._batches = None
    found = {}
    for path in paths:
        if top := walk.definition(f"{path}\n"):
            found[path] = walk._links_in(path), walk.outgoing(top.key)
            for definition in top.file.inside(top):
                references = walk.resolver.references(definition)
                found[definition.key] = references, walk.incoming(definition.key)
    return found, walk.resolver.stops
