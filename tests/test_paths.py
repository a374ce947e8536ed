from pathlib import Path

import pytest

from ctxd.errors import NoRoot
from ctxd.paths import find_root


@pytest.fixture
def home(tree, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tree.root))
    return tree


def test_the_nearest_marker_wins(tree):
    tree.add("#- .git\n#- a/.mcpconfig\n#- a/b/c.py\n#- d/e.py\n")
    assert find_root(tree.root / "a/b") == tree.root / "a"
    assert find_root(tree.root / "d") == tree.root
    assert find_root(tree.root / "d", given=True) == tree.root / "d"


def test_a_repository_of_dotfiles_does_not_make_home_a_project(home):
    home.add("#- .git\n#- shop/a.py\n")
    assert find_root(home.root / "shop") == home.root / "shop"


def test_home_and_the_top_folder_are_too_wide(home):
    for folder in (home.root, Path(home.root.anchor)):
        with pytest.raises(NoRoot, match="--root"):
            find_root(folder)
