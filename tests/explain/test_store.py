from contextlib import closing

import apsw
import pytest

from ctxd.errors import CtxdError
from ctxd.explain.store import MIGRATIONS, ConversationStore

# As the first release wrote it. If this stops loading, add a migration; do not edit it.
FIRST_FORMAT = b"""{"id": "c", "updated": 5.0, "mode": "explain", "locked": true, "quiet_turns": 0,
"suggestion": "", "modes": {"explain": {"name": "explain", "origin": "built-in", "description": "",
"prompt": "{focus}", "tone": "plain", "length": 800, "shares": {"uses": 1.0}, "sources": [],
"triggers": [], "ends": [], "fields": {}, "variants": {}}}, "switches": [{"from": "test",
"to": "explain", "trigger": "lock", "reason": "you locked it", "time": 4.0, "suppressed": ""}],
"turns": [{"id": "t", "question": "Why?", "mode": "test", "path": "a.py", "line": 1, "name": "f",
"time": 3.0, "answer": "Because.", "quoted": ["a.py"], "unsaved": false, "cache_key": "",
"had_diff": false}]}"""


def test_the_first_format_still_opens(tmp_path):
    with closing(apsw.Connection(str(tmp_path / "c.db"))) as db:
        db.execute(MIGRATIONS[0])
        db.pragma("user_version", 1)
        db.execute("INSERT INTO conversations VALUES ('c', 5, ?)", [FIRST_FORMAT])
    with closing(ConversationStore(tmp_path / "c.db")) as store:
        assert store.conversation("c").turns[0].answer == "Because."


def test_a_damaged_file_is_named_and_packs_do_without_it(engine):
    (engine.project.data_dir / "conversations.db").write_bytes(b"not a database" * 100)
    assert "diff" in engine.explainer.recipe("review", None).shares
    with pytest.raises(CtxdError, match=r"conversations\.db is damaged"):
        engine.ask()
