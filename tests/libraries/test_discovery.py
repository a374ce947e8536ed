"""Stores are found once, and again when something that led to them changes."""

import pytest

from ctxd.config import Installed
from ctxd.libraries import Setup, discovery
from ctxd.libraries.gems import Gems
from tests.libraries.conftest import write
from tests.support import eventually

LOCK = "GEM\n  specs:\n    vault ({})\n"


@pytest.fixture
def discover(tree):
    write(tree.root, {"Gemfile.lock": LOCK.format("1.0")})
    setup = Setup(str(tree.root), True, (), Installed())

    def discover_():
        return discovery.discover(setup, Gems, "")

    eventually(lambda: discover_() is discover_())  # once the files' clock has moved on
    return discover_


def install(home, ruby, version):
    write(home / f".gem/ruby/{ruby}/gems/vault-{version}", {"lib/vault.rb": ""})


def rubies(found):
    return [store.folder.split("/")[-2] for store in found.stores]


def test_a_new_store_and_a_new_lock_are_noticed(discover, tree, home):
    install(home, "3.3", "1.0")
    install(home, "3.4", "2.0")
    assert rubies(discover()) == ["3.3"]
    write(tree.root, {"Gemfile.lock": LOCK.format("2.0")})
    assert rubies(discover()) == ["3.4"]


def test_many_downloads_are_checked_less_often_than_the_project(discover, tree, home, monkeypatch):
    monkeypatch.setattr(discovery, "MANY_PATHS", 0)
    monkeypatch.setattr(discovery, "SECONDS_BETWEEN_CHECKS", 3600)
    write(tree.root, {"Gemfile.lock": LOCK.format("2.0")})
    eventually(lambda: discover() is discover())
    install(home, "3.4", "2.0")
    assert rubies(discover()) == []
    monkeypatch.setattr(discovery, "SECONDS_BETWEEN_CHECKS", -1)
    assert rubies(discover()) == ["3.4"]
