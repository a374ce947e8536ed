"""The files that a map is of, and all that is read for it."""

from ctxd import search
from ctxd.graph.walk import Walk
from ctxd.index.snapshot import Snapshot
from ctxd.languages.catalog import CODE
from ctxd.languages.docs import summary
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.search.priors import SUNK
from ctxd.survey.maps.data import Place
from ctxd.survey.maps.entries import entries_in
from ctxd.survey.maps.usage import Usage, files_below, likely_users, spread


class Region:
    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self.snapshot, self.path = snapshot, path
        self.is_file = bool(path) and not path.endswith("/")
        self.walk = Walk(snapshot)
        self.usage = Usage(snapshot, self.walk)
        self.gaps: list[str] = []
        everything = files_below(snapshot, "")
        if self.is_file:
            self.languages = {path: snapshot.require(path).language}
        else:
            self.languages = {p: kind for p, kind in everything.items() if p.startswith(path)}
        code = [file for file, language in self.languages.items() if language in CODE]
        self.own = dict.fromkeys([p for p in code if _is_own(p[len(path) :])] or code)
        outside = [p for p, kind in everything.items() if kind in CODE and p not in self.languages]
        prefix = f"{path}\n" if self.is_file else path
        self._read(list(self.own), outside if code else [], prefix)
        entries = entries_in(snapshot, self.walk, prefix, self.own)
        # A script that other code imports is a module like any other.
        used = {
            p for user, held in self.usage.used_files.items() if not is_test(user) for p in held
        }
        self.entries = [
            e for e in entries if not (e.kind == "main" and e.line == 1 and e.path in used)
        ]

    def place(self, definition: Definition, users: int) -> Place:
        path, symbol = definition.path, definition.symbol
        said = summary(self.snapshot.lines(path), symbol) if symbol.doc_start else ""
        name = symbol.qualified_name
        return Place(path, symbol.line, name, symbol.end_line, symbol.kind, users, said)

    def _read(self, inside: list[str], outside: list[str], prefix: str) -> None:
        read = [*spread(inside), *likely_users(self.snapshot, prefix, outside)]
        self.usage.read(read)
        if len(read) < (total := len(inside) + len(outside)):
            self.gaps.append(
                f"Uses are counted in {len(read):,} of {total:,} files, so the numbers may be too"
                " low and a rare dependency may be missing."
            )


def _is_own(path: str) -> bool:
    """Not a test, an example, a tool's script, or code that was borrowed or generated."""
    # Far down, "samples" or "example" is only part of a package's name.
    top = "/".join([*path.split("/")[:-1][:2], "file"])
    standing = search.prior_of_path(path, with_tests=False)
    is_apart = standing <= SUNK or search.prior_of_path(top, with_tests=False) < 1
    return not is_apart and "/." not in f"/{path}"
