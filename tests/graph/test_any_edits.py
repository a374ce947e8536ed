"""Whatever was edited, stored links give the answers that a fresh resolver does."""

from random import Random

import pytest

from ctxd.graph import resolver_over
from ctxd.graph.cache import StoredLinks
from tests.graph import programs
from tests.graph.support import one_file_per_batch


@pytest.mark.parametrize("seed", range(3))
def test_stored_links_stay_true(tree, open_project, monkeypatch, seed):
    one_file_per_batch(monkeypatch)
    random = Random(seed)
    files = {path: programs.text(path, random) for path in programs.PATHS}
    for path, lines in files.items():
        tree.write(path, "".join(lines))
    project = open_project()
    for _ in range(25):
        project.wait_until_current()
        project.graph.wait()
        with project.snapshot() as snapshot:
            stored = dict(StoredLinks(snapshot).of_files(programs.PATHS))
            for path in (path for path in programs.PATHS if not path.endswith(".json")):
                resolver = resolver_over(snapshot)
                fresh = sorted(resolver.links(path), key=repr)
                assert resolver.stops or sorted(stored[path].every(), key=repr) == fresh
        for path in random.sample(programs.PATHS, 2):
            files[path] = programs.edited(path, files[path], random)
            tree.write(path, "".join(files[path]))
