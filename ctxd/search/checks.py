"""What `ctxd doctor` asks of search."""

from ctxd.config import Settings
from ctxd.index.reports import Check
from ctxd.index.snapshot import Snapshot
from ctxd.index.terms import has_words
from ctxd.search.engine import search
from ctxd.search.passage_index import PassageIndex
from ctxd.search.request import SearchRequest


def run(snapshot: Snapshot, settings: Settings) -> list[Check]:
    return [_query_plan(snapshot), _finds_a_name(snapshot, settings)]


def _query_plan(snapshot: Snapshot) -> Check:
    plan = PassageIndex(snapshot.db).plan()
    # FTS5 names its plan with an M where it looks words up rather than reading every row.
    if any("VIRTUAL TABLE INDEX" in step and ":M" in step for step in plan):
        return Check("query plan", True, "searches use the full-text index")
    return Check("query plan", False, "; ".join(plan), "Reinstall ctxd, with its own apsw.")


def _finds_a_name(snapshot: Snapshot, settings: Settings) -> Check:
    rows = snapshot.db.execute("SELECT name FROM passages WHERE kind != 'block' LIMIT 50")
    name = next(filter(has_words, [name for (name,) in rows]), None)
    if name is None:
        return Check("search", True, "no definition is indexed")
    if search(snapshot, settings, SearchRequest(name)).items:
        return Check("search", True, f"finds {name}")
    return Check(
        "search",
        False,
        f"does not find {name}",
        "Check that [ranking.weights] in .mcpconfig are not all 0, then run `ctxd index`.",
    )
