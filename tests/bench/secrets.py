"""Redaction: what it removes, what it keeps, and what it costs.

planted  Made-up secrets, through a real daemon. One leaks if a reply or a stored file holds it.
clean    Lines redacted in published code, and the speed at which that code is read.
hostile  The slowest of the texts built to be slow, and how its time grows with its size.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path

from ctxd.client import Client, stop_daemon
from ctxd.languages import parse
from ctxd.project import Project
from ctxd.redact import Redactor
from tests.bench import corpora
from tests.redact.hostile import FRAGMENTS, hostile
from tests.redact.planted import generate, leaks


def target(path, label):
    """A notebook's lines are those of its cells, while a label's are those of its JSON."""
    return f"{path}:{1 if path.endswith('.ipynb') else label.line}"


def planted(scratch, args):
    root, cases = scratch / "project", generate(args.seed)
    for case in cases:
        (root / case.path).parent.mkdir(parents=True, exist_ok=True)
        (root / case.path).write_bytes(case.text.encode())
    labels = [(case.path, label) for case in cases for label in case.labels]
    with Client(root) as daemon:
        try:
            daemon.request("ctxd/status", {"wait": True})
            packs = [
                daemon.request("ctxd/context", {"target": target(path, label)})
                for path, label in labels
            ]
            stored = [f.read_bytes() for f in (scratch / "home").rglob("*") if f.is_file()]
        finally:
            stop_daemon(root)
    seen = json.dumps(packs, ensure_ascii=False) + b"\n".join(stored).decode(errors="replace")
    seen = seen.lower()
    right = {True: [], False: []}
    for (path, label), pack in zip(labels, packs, strict=True):
        is_right = not leaks(label.text, seen) if label.is_secret else label.text in pack["text"]
        right[label.is_secret].append(is_right)
        if args.verbose and not is_right:
            print(f"  {'leaked' if label.is_secret else 'lost'} {path}:{label.line}")
    for name, verdicts in zip(("removed", "kept"), right.values(), strict=True):
        print(f"{name} {sum(verdicts) / len(verdicts):.3f} of {len(verdicts)}")


def clean(_, args):
    redactor = Redactor()
    lines = redacted = size = seconds = 0
    for name in corpora.names("search"):
        for path, source in _indexed(corpora.fetch(name)):
            text_at = parse(path, source).text_at
            start = time.process_time()
            found = redactor.redact(source, path, text_at).found
            seconds += time.process_time() - start
            lines, size = lines + source.count(b"\n"), size + len(source)
            redacted += len({redaction.line for redaction in found})
            for redaction in found if args.verbose else ():
                print(f"  {name} {path}:{redaction.line} {redaction.kind}")
    print(f"{redacted} of {lines:,} lines redacted: {redacted / lines * 100_000:.1f} per 100,000")
    print(f"{size / seconds / 1e6:.0f} MB per CPU second")


def _indexed(root):
    with Project(root) as project:
        project.wait_until_current()
        paths = project.index.files()
    return [(path, (root / path).read_bytes()) for path in paths]


def slowest(*_):
    redactor = Redactor()

    def seconds(fragment, size):
        source, start = hostile(fragment, size), time.process_time()
        redactor.redact(source)
        return time.process_time() - start

    worst = max(FRAGMENTS, key=lambda fragment: seconds(fragment, 50_000))
    small, large = seconds(worst, 50_000), seconds(worst, 500_000)
    print(f"{worst!r}: {0.5 / large:.2f} MB per CPU second, {large / small:.1f}x the time for 10x")


PARTS = {"planted": planted, "clean": clean, "hostile": slowest}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", nargs="?", choices=PARTS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the places")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CTXD_HOME"] = os.path.join(scratch, "home")
        for name in [args.part] if args.part else PARTS:
            PARTS[name](Path(scratch).resolve(), args)


if __name__ == "__main__":
    main()
