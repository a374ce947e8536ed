from contextlib import closing

import pytest

from ctxd.workspace import watcher
from tests.support import eventually


@pytest.mark.parametrize("kind", ["this platform's", "whole tree"])
def test_saves_moves_and_deletions_give_hints(tree, monkeypatch, kind):
    if kind == "whole tree":
        monkeypatch.setattr(watcher, "_Inotify", watcher._WholeTree)
    tree.add("#- src/a.py\n#- src/b.py\n#- c.py\n")
    hints = set()
    with closing(watcher.Watcher(str(tree.root), hints.add)) as watching:
        watching.watch("")
        watching.watch("src")
        tree.write("src/a.py", "changed")
        (tree.root / "src/b.py").rename(tree.root / "d.py")
        (tree.root / "c.py").unlink()
        (tree.root / "new").mkdir()
        assert eventually(lambda: hints >= {"src/a.py", "src/b.py", "d.py", "c.py", "new"})
        assert watching.problem is None


@pytest.mark.parametrize("forgotten_first", [True, False])
def test_a_renamed_folder_is_watched_under_its_new_name(tree, forgotten_first):
    tree.add("#- old/a.py\n")
    hints = set()
    with closing(watcher.Watcher(str(tree.root), hints.add)) as watching:
        watching.watch("")
        watching.watch("old")
        (tree.root / "old").rename(tree.root / "new")
        if forgotten_first:
            watching.forget("old")
        watching.watch("new")
        watching.forget("old")
        tree.write("new/b.py", "")
        assert eventually(lambda: "new/b.py" in hints)
