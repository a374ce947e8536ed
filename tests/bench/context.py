"""Score packs against what compilers resolved, from outside, through `ctxd lsp`.

    python -m tests.bench.context [-v] [--at-least SCORE] [CORPUS ...]

Each case is a sampled function. Its language's own tools, which docs/benchmarks.md lists, resolved
what it uses and who calls it. What they left open counts neither for nor against.
"""

import argparse
import os
import re
import statistics
import tempfile
import time
from collections import Counter
from contextlib import contextmanager

from ctxd.context import DEFAULT_MAX_CHARS
from tests.bench import corpora
from tests.support import Cli, LspClient, RpcError, Tree

CALLERS_OWED = 5  # or all of them, where there are fewer
LINE_SLACK = 3  # tools differ on whether a definition starts at its decorator or at its name


def is_among(found, keys):
    """Whether an item's metadata is one of the key's definitions."""
    name = found["name"].replace("::", ".").rpartition(".")[2]
    return any(
        found["path"] == path and abs(found["line"] - line) <= (name == key["name"]) * LINE_SLACK
        for key in keys
        for path, line in [(key["path"], key["line"]), *key.get("alt", ())]
    )


def judge(case, items):
    """For uses and for callers: how many are wanted, and which are missed and which wrong."""
    uses = [item["metadata"] for item in items if item["role"] == "uses"]
    callers = [item["metadata"] for item in items if item["role"] in ("caller", "test")]
    inside = range(case["start_line"], case["end_line"] + 1)
    wrong_uses = [
        use
        for use in uses
        if not is_among(use, [case, *case["uses"], *case["also_ok"]])
        and use["name"].rpartition(".")[2] not in case["unresolved"]
        and not (use["path"] == case["path"] and use["line"] in inside)
    ]
    allowed = [case, *case["callers"], *case["possible_callers"]]
    wrong_callers = [caller for caller in callers[:CALLERS_OWED] if not is_among(caller, allowed)]
    owed = min(CALLERS_OWED, len(case["callers"]))
    unseen = missing(case["callers"], callers)
    still_owed = max(0, owed - (len(case["callers"]) - len(unseen)))
    return {
        "uses": (len(case["uses"]), missing(case["uses"], uses), wrong_uses),
        "callers": (owed, unseen[:still_owed], wrong_callers),
    }


def missing(keys, found):
    return [key for key in keys if not any(is_among(item, [key]) for item in found)]


def delivered(root, case, pack):
    """The items that a model really gets: the pack fits, holds the function, and quotes each."""
    text = pack["text"]
    body = lines_of(root, case["path"])[case["line"] - 1 : case["end_line"]]
    if len(text) > DEFAULT_MAX_CHARS or sum(row.strip() in text for row in body) < 0.9 * len(body):
        return []

    def is_quoted(metadata):
        return lines_of(root, metadata["path"])[metadata["line"] - 1].strip()[:60] in text

    return [i for i in pack["items"] if i["type"] == "code" and is_quoted(i["metadata"])]


def lines_of(root, path):
    return (root / path).read_text(encoding="utf-8", errors="replace").split("\n")


def ask(editor, case):
    """A case's pack, and the milliseconds that it took."""
    head = lines_of(editor.root, case["path"])[case["line"] - 1]
    name = re.search(rf"(?<!\w){re.escape(case['name'])}(?!\w)", head)
    params = Tree(editor.root).at(case["path"], case["line"], name.start() if name else 0)
    started = time.perf_counter()
    try:
        pack = editor.request("ctxd/context", params)
    except RpcError as error:
        print(f"  {case['path']}:{case['line']} failed: {error}")
        pack = {"text": "", "items": []}
    return pack, (time.perf_counter() - started) * 1000


@contextmanager
def cold_editor(root):
    """An editor on a daemon that starts with no index."""
    with tempfile.TemporaryDirectory(prefix="ctxd-") as home:
        os.environ["CTXD_HOME"] = home
        try:
            with LspClient(root) as editor:
                yield editor
        finally:
            Cli(root)("stop")


def score(name, verbose):
    root, tally, times, sizes = corpora.fetch(name), Counter(), [], []
    started = time.perf_counter()
    with cold_editor(root) as editor:
        editor.settle()
        index_seconds = time.perf_counter() - started
        for case in corpora.cases(name, "context"):
            pack, milliseconds = ask(editor, case)
            times.append(milliseconds)
            sizes.append(len(pack["text"]))
            for role, (wanted, missed, wrong) in judge(case, delivered(root, case, pack)).items():
                tally[role, "wanted"] += wanted
                tally[role, "found"] += wanted - len(missed)
                tally[role, "wrong"] += len(wrong)
                if verbose and (missed or wrong):
                    missed, wrong = ([key["name"] for key in keys] for keys in (missed, wrong))
                    print(f"  {case['path']}:{case['line']} {role}: missed {missed}, wrong {wrong}")
    row = {}
    for role in ("uses", "callers"):
        found = tally[role, "found"]
        row[f"{role}_recall"] = found / max(1, tally[role, "wanted"])
        row[f"{role}_precision"] = found / max(1, found + tally[role, "wrong"])
    return row | {
        "chars": statistics.mean(sizes),
        "index_s": index_seconds,
        "p50_ms": statistics.median(times),
        "p95_ms": statistics.quantiles(times, n=20)[-1],
    }


def show(name, row):
    figures = (f"{key} {value:.{3 if value <= 1 else 1}f}" for key, value in row.items())
    print(f"{name:18} {'  '.join(figures)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", nargs="*", metavar="CORPUS", default=corpora.names("context"))
    parser.add_argument("-v", "--verbose", action="store_true", help="list each mistake")
    parser.add_argument("--at-least", type=float, default=0, help="fail on any lower score")
    args = parser.parse_args()
    rows = []
    for name in args.corpora:
        rows.append(score(name, args.verbose))
        show(name, rows[-1])
    show("mean", {figure: statistics.mean(row[figure] for row in rows) for figure in rows[0]})
    scores = [v for row in rows for k, v in row.items() if k.endswith(("recall", "precision"))]
    if min(scores) < args.at_least:
        raise SystemExit(f"A score fell below {args.at_least}. Run with -v to list the mistakes.")


if __name__ == "__main__":
    main()
