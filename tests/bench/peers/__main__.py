"""Time, memory and disk of ctxd beside codegraph, as Markdown tables and a chart.

Times are wall times: over `ctxd lsp` and codegraph's MCP server, or of their commands. Packs and
searches in words stand against `codegraph_explore`. The rows `lookup`, `glob` and `edit` use
`codegraph_search`, which gives locations without code. `impact`, `map` and `review` stand against
`codegraph affected`, and the graph and the first pack against its cold index.
Memory is the resident size of all processes, launchers included.
"""

import argparse
from pathlib import Path

from tests.bench import clones, corpora
from tests.bench.peers import chart, cpu, report
from tests.bench.peers.rows import ROWS, compare
from tests.bench.peers.tools import CODEGRAPH_VERSION, Codegraph, Ctxd, scratch
from tests.bench.peers.workload import Workload

CHOICES = [*ROWS, "cpu"]
PEER = f"codegraph {CODEGRAPH_VERSION}"


def measure(name, keys, runs):
    """Prints one corpus's tables, and gives its label and results."""
    source, language = clones.fetch(name), clones.CLONES[name].language
    workload = Workload(source, corpora.SUFFIXES[language].split()[0])
    lines = sum((source / path).read_bytes().count(b"\n") for path in workload.sizes)
    print(f"### {name}: {lines:,} lines of {language}\n", flush=True)
    results = []
    with scratch() as folder, Ctxd(clones.copy(source, folder / "ours")) as ours:
        if rows := [row for key, row in ROWS.items() if key in keys]:
            theirs = Codegraph(clones.copy(source, folder / "theirs"))
            results = compare(ours, theirs, workload, rows, runs)
            report.print_comparison(results)
        if "cpu" in keys:
            report.print_cpu(cpu.breakdown(ours, language, workload.sizes, folder))
    return f"{name}, {lines / 1000:,.0f}k lines", results


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.peers", description=__doc__)
    add = parser.add_argument
    add("clones", nargs="*", default=list(clones.CLONES), help="default: %(default)s")
    add("--only", nargs="+", choices=CHOICES, default=CHOICES, metavar="ROW", help="%(choices)s")
    add("--runs", type=int, default=3, help="default: %(default)s")
    add("--chart", type=Path, metavar="FILE.svg", help="draw the results")
    args = parser.parse_args()
    if unknown := set(args.clones) - set(clones.CLONES):
        parser.error(f"no clone {min(unknown)}; choose from {', '.join(clones.CLONES)}")
    if args.runs < 1:
        parser.error("--runs must be 1 or more")
    print(f"ctxd and {PEER} on {report.machine()}. Runs: {args.runs}.\n")
    results = dict(measure(name, args.only, args.runs) for name in args.clones)
    if args.chart:
        args.chart.write_text(chart.draw(results, PEER), encoding="utf-8")


if __name__ == "__main__":
    main()
