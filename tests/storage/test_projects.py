import shutil
import time
import zipfile
from pathlib import Path

import pytest

from ctxd import paths, platform
from ctxd.errors import NotFound
from ctxd.storage import identity, projects
from ctxd.storage.projects import adopt, data_dir, left_behind
from tests.support.git import Git

# A data folder as release 0.1 left it after `remember`, `capture` and `explain --conversation`.
FIRST_RELEASE = Path(__file__).with_name("written-by-0.1.zip")


@pytest.fixture
def root(tree):
    return tree.add("#- cart.py\ndef total():\n    return 1\n").root


def leave_first_release_data(root):
    with zipfile.ZipFile(FIRST_RELEASE) as archive:
        archive.extractall(paths.private_dir(paths.data_home() / paths.project_key(root)))


def test_what_the_first_release_stored_opens_and_follows_a_rename(cli, root):
    leave_first_release_data(root)
    assert "Retries stay in the client" in cli("resume").stdout
    moved = root.with_name("moved")
    cli("stop")
    root.rename(moved)
    root.mkdir()
    assert "remembers nothing" in cli("resume").stdout

    assert "Retries stay in the client" in cli("resume", "retries", cwd=moved).stdout
    rows = cli.json("query", "c1", "SELECT id, name FROM records", cwd=moved)["rows"]
    assert rows == [[1, "Zoë"], [2, "René"]]
    (conversation,) = cli.json("conversations", cwd=moved)["conversations"]
    assert (conversation["id"], conversation["title"]) == ("talk", "total")
    assert "[c2]" in cli("capture", input="more\n", cwd=moved).stderr


def test_a_project_that_moved_under_the_first_release_is_adopted(cli, root):
    leave_first_release_data(root.with_name("before"))
    cli("remember", "Written since")
    for note in ("Retries stay", "Written since"):
        cli("adopt", root.with_name("before"))
        assert note in cli("resume").stdout


def test_an_empty_folder_is_followed_too(tmp_path):
    (tmp_path / "a").mkdir()
    folder = data_dir(tmp_path / "a")
    if not identity.folder_id(tmp_path / "a").born:
        pytest.skip("this file system keeps no time of creation")
    assert data_dir((tmp_path / "a").rename(tmp_path / "b")) == folder


def test_a_folder_keeps_its_data_when_its_time_of_creation_comes_or_goes(tmp_path, monkeypatch):
    folders = set()
    for born in (0, 1234, 0):
        monkeypatch.setattr(platform, "birth_time", lambda *_, born=born: born)
        monkeypatch.setattr(identity, "witnesses", lambda _, born=born: {f"edited-{born}"})
        projects._folder_of.cache_clear()
        folders.add(data_dir(tmp_path))
    assert len(folders) == 1


def test_a_copy_starts_afresh_but_a_move_to_another_disk_does_not(root):
    folder = data_dir(root)
    assert data_dir(shutil.copytree(root, root.with_name("copy"))) != folder
    moved = shutil.copytree(root, root.with_name("moved"))
    shutil.rmtree(root)
    assert data_dir(moved) == folder


def test_a_project_restored_in_its_place_keeps_its_data(root):
    folder = data_dir(root)
    backup = shutil.copytree(root, root.with_name("backup"))
    shutil.rmtree(root)
    assert data_dir(backup.rename(root)) == folder


def test_a_new_clone_keeps_the_data_and_so_does_the_one_that_was_set_aside(root, tmp_path):
    git, clone = Git(root), tmp_path / "clone"
    git.commit("Start")
    git("clone", root, clone)
    folder = data_dir(clone)
    aside = clone.rename(tmp_path / "aside")
    git("clone", root, clone)
    assert data_dir(clone) == data_dir(aside) == folder


def test_a_project_in_a_deleted_ones_place_gets_its_data_only_by_asking(root):
    folder = data_dir(root)
    if not identity.folder_id(root).born:
        pytest.skip("this file system keeps no time of creation")
    (folder / "memory.db").touch()
    shutil.rmtree(root)
    time.sleep(0.02)  # a tick of the file system's clock: the inode may be used again
    root.mkdir()
    assert data_dir(root) != folder
    assert left_behind(root) == [root]
    adopt(root, root)
    assert data_dir(root) == folder


def test_there_must_be_something_to_adopt(root):
    with pytest.raises(NotFound, match="keeps nothing"):
        adopt(root, root.with_name("never"))
