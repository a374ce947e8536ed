import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ctxd.captures import Memory, store
from ctxd.config import Captures, Settings, UserConfig
from ctxd.errors import NotFound
from ctxd.storage.database import Unreadable
from ctxd.storage.projects import data_dir


def listed(memory):
    return [entry.id for entry in memory.entries(None, 100).items]


def test_resume_gives_the_latest_of_each_kind_in_2_kb_and_the_rest_is_searchable(memory, keep):
    memory.remember("The oldest note is about otters")
    memory.remember("Keep retries in the client", "decision")
    for n in range(60):
        memory.remember(f"Note {n}: " + "détail " * 20)
    memory.record("a", "cart.py:4 Cart.total", "Why round twice?")
    keep("ok", name="pytest -q")
    digest = memory.resume()
    assert len(digest.encode()) < 2000
    for part in ("Keep retries", "Note 59", "Cart.total", "Why round twice?", "[c1] pytest -q"):
        assert part in digest
    assert "otter" not in digest
    assert "[m1] note: The oldest note" in memory.resume("otter")


def test_a_conversation_has_its_own_trail_and_can_be_forgotten(memory):
    memory.record("a", "first")
    memory.record("b", "second")
    memory.remember("shared", conversation="b")
    assert "second" not in memory.resume(conversation="a")
    memory.forget_conversation("b")
    assert [entry.text for entry in memory.entries(None, 9).items] == ["shared", "first"]


def test_what_is_deleted_leaves_the_disk(memory, keep, ctxd_home):
    kept, note = keep("a quokka"), memory.remember("another quokka")
    stays = memory.remember("a wombat")
    with pytest.raises(NotFound, match="Nothing was deleted"):
        memory.forget([note, "m99"])
    assert memory.forget([note, kept.id]) == 2
    assert listed(memory) == [stays]
    assert not any(b"quokka" in f.read_bytes() for f in ctxd_home.rglob("*") if f.is_file())
    assert keep("next").id == "c2"


def test_captures_expire_once_unused_and_notes_never(memory, keep, monkeypatch):
    note, _, used = memory.remember("stays"), keep("one"), keep("two")
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 10 * 86_400)
    used.search("two")
    monkeypatch.setattr(time, "time", lambda: now + 20 * 86_400)
    assert listed(memory) == [used.id, note]


def test_over_the_quota_the_least_lately_used_go_but_never_the_latest(tree, keep):
    keep("small")
    large = keep("".join(f"line {n}\n" for n in range(40_000)))
    tight = Settings(user=UserConfig(captures=Captures(max_megabytes=1)))
    assert listed(Memory(tree.root, lambda: tight)) == [large.id]


def test_notes_survive_a_migration_and_an_older_release_leaves_them_alone(memory, monkeypatch):
    memory.remember("from the first release")
    with monkeypatch.context() as later:
        later.setattr(store, "MIGRATIONS", (*store.MIGRATIONS, "ALTER TABLE entries ADD pinned"))
        assert "from the first release" in memory.resume()
    with pytest.raises(Unreadable, match="newer ctxd"):
        memory.resume()


def test_a_damaged_file_is_reported_and_kept(memory, tree):
    file = data_dir(tree.root) / "memory.db"
    file.write_text("not a database" * 99)
    with pytest.raises(Unreadable, match="damaged"):
        memory.remember("lost?")
    assert file.read_text().startswith("not a database")


def test_writers_at_once_lose_nothing(memory, keep):
    with ThreadPoolExecutor(6) as pool:
        ids = [
            *pool.map(lambda n: keep(f"{n}").id if n % 2 else memory.remember(f"{n}"), range(12))
        ]
    assert sorted(listed(memory)) == sorted(set(ids))
    assert len(set(ids)) == 12


def test_savings_count_requests_and_replies_and_can_be_negative(memory, keep):
    keep("tiny")
    assert memory.net_savings().saved_bytes == -len("ctxd capture output")
    big = keep("a line\n" * 9000)
    before = memory.net_savings().saved_bytes
    reply = big.answer("SELECT 1")
    assert before - memory.net_savings().saved_bytes == len(f"ctxd query c2 SELECT 1{reply}")


def test_modes_get_the_records_about_a_function_or_else_digests(memory, keep):
    assert memory.recent_captures("total") == ""
    keep("INFO up\nERROR computeTotal overflowed\n", name="server")
    assert "ERROR computeTotal overflowed" in memory.recent_captures("computeTotal")
    assert "[c1] server" in memory.recent_captures("other")
