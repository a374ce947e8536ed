"""Where the CPU time of a cold index goes, beside the least that any tree-sitter indexer needs.

The total and the start-up come from real daemons. The stages come from running the product's own
indexing code in this process, with a stopwatch around each.
"""

import gc
import importlib
import time
from collections import Counter
from contextlib import ExitStack
from unittest.mock import patch

from tree_sitter import Language, Parser

from ctxd import languages
from ctxd.index import ingest, passages
from ctxd.index.jobs import Job, Policy
from ctxd.index.store import IndexStore
from ctxd.languages.code import Code
from ctxd.languages.prose import Prose
from ctxd.redact import Redactor
from tests.bench.peers.tools import Ctxd
from tests.bench.startup import cpu_seconds

STAGES = [
    ("Parsing", languages, "parse"),
    ("Facts", Code, "facts"),
    ("Facts", Prose, "facts"),
    ("Redaction", Redactor, "redact"),
    ("Passages", passages, "cut"),
    ("Storing", IndexStore, "put"),
    ("Storing", IndexStore, "commit"),
]


def breakdown(tool, language, sources, folder):
    """CPU seconds by stage. `sources` are the paths in `language`; `folder` is for scratch."""
    total = _cold_index(tool)
    with tool.session() as session:
        paths = session.request("ctxd/files")["files"]
    tool.stop()
    spent = {**_stages(tool.root, paths, folder / "store"), "Start-up": _start_up(folder / "tiny")}
    floor = _floor(language, [tool.root / path for path in paths if path in sources])
    return {
        **spent,
        "The rest: reading, compressing, pipes": total - sum(spent.values()),
        "Whole cold index": total,
        "tree-sitter alone": floor,
    }


def _cold_index(tool):
    tool.forget()
    before = cpu_seconds(tool.root)
    tool.index()
    return cpu_seconds(tool.root) - before


def _start_up(root):
    root.mkdir()
    (root / "one.py").write_text("def one(): pass\n")
    with Ctxd(root) as tool:
        return _cold_index(tool)


def _floor(language, files):
    wheel = importlib.import_module(f"tree_sitter_{language}")
    grammar = wheel.language_typescript if language == "typescript" else wheel.language
    parser, sources = Parser(Language(grammar())), [file.read_bytes() for file in files]
    started = time.process_time()
    for source in sources:
        parser.parse(source)
    return time.process_time() - started


def _stages(root, paths, folder):
    spent = Counter({stage: 0.0 for stage, *_ in STAGES})
    policy = Policy(str(root), (), (), max_file_bytes=1 << 30)  # `paths` are within the real limit
    store = IndexStore(folder, policy)
    with ExitStack() as stack:
        stack.callback(store.close)
        stack.callback(gc.enable)
        gc.disable()  # a worker hardly ever collects
        for stage, owner, name in STAGES:
            stopwatch = _counting(getattr(owner, name), spent, stage)
            stack.enter_context(patch.object(owner, name, stopwatch))
        for path in paths:
            store.put(path, ingest.ingest(Job(policy, path, to_store=True)))
        store.commit()
    return spent


def _counting(function, spent, stage):
    def counted(*args, **options):
        started = time.process_time()
        try:
            return function(*args, **options)
        finally:
            spent[stage] += time.process_time() - started

    return counted
