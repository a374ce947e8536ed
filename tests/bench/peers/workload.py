"""What both tools are asked. It is drawn from the sources by a fixed seed, never picked."""

import itertools
import random
import re
import string
import subprocess
from collections import Counter
from pathlib import PurePosixPath
from typing import NamedTuple

from ctxd import languages
from ctxd.languages.docs import doc_text
from ctxd.languages.paths import is_test
from ctxd.model import CALLABLE_KINDS

SEED = 9
FILES_READ = 400
LARGEST_FILE = 200_000  # bytes; larger ones are mostly generated
FEWEST_WORDS, MOST_WORDS = 4, 10
COMMON = 8
NEW_FUNCTION = {
    ".py": "def {}():\n    return {}",
    ".ts": "export function {}() {{ return {}; }}",
    ".go": "func {}() int {{ return {} }}",
    ".rs": "fn {}() -> i32 {{ {} }}",
    ".java": "class Added {{ int {}() {{ return {}; }} }}",
    ".c": "int {}(void) {{ return {}; }}",
}
CALLER = "user"  # ends the name of a new function's caller


class Function(NamedTuple):
    path: str
    line: int
    name: str
    qualified_name: str
    words: str  # the start of its documentation, which stands for a search in words
    end: int

    @property
    def folder(self):
        return PurePosixPath(self.path).parent


class Workload:
    """`functions` and `described` are endless, and repeat only when the sample is used up."""

    def __init__(self, root, suffix):
        self._random = random.Random(SEED)
        self._root, self._suffix = root, suffix
        files = (root / path for path in _own_files(root) if path.endswith(suffix))
        self.sizes = {file.relative_to(root).as_posix(): file.stat().st_size for file in files}
        paths = sorted(path for path, size in self.sizes.items() if size < LARGEST_FILE)
        functions, mentions = _read(root, self._random.sample(paths, min(FILES_READ, len(paths))))
        self._random.shuffle(functions)
        described = [f for f in functions if len(f.words.split()) >= FEWEST_WORDS]
        by_name = {function.name: function for function in functions}
        names = sorted(by_name, key=lambda name: (-mentions[name], name))
        words = Counter(word for function in described for word in function.words.lower().split())
        frequent = [word for word, _ in words.most_common(3 * COMMON) if len(word) > 3]

        self.functions = itertools.cycle(functions)
        self.described = itertools.cycle(reversed(described))
        self.common = [by_name[name] for name in names[:COMMON]]
        self.common_words = [*names[:COMMON], *frequent, " ".join(frequent)]
        code = (path for path in paths if not is_test(path))
        self.path_to_edit = min(code, key=lambda path: abs(self.sizes[path] - 20_000))

    def addition(self):
        """A name that no project has, and source that defines it and a caller."""
        name = "".join(self._random.choices(string.ascii_lowercase, k=12))
        define = NEW_FUNCTION[self._suffix].format
        return name, f"\n{define(name, 1)}\n\n{define(name + CALLER, f'{name}()')}\n".encode()

    def change(self):
        """A file outside the tests, and its text with one more statement in a function."""
        function = next(f for f in self.functions if f.end > f.line + 3 and not is_test(f.path))
        lines = (self._root / function.path).read_bytes().split(b"\n")
        last = lines[function.end - 1]
        at = function.end - last.strip().startswith(b"}")
        lines.insert(at, last[: len(last) - len(last.lstrip())] + b"print(1)")
        return function.path, b"\n".join(lines)


def _own_files(root):
    if (root / ".git").exists():
        return subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True).split("\0")
    return [file.relative_to(root).as_posix() for file in root.rglob("*") if file.is_file()]


def _read(root, paths):
    """The functions in these files, and how many of the files mention each name."""
    functions, mentions = [], Counter()
    for path in paths:
        text = (root / path).read_text(encoding="utf-8", errors="replace")
        parsed, lines = languages.parse(path, text.encode()), text.split("\n")
        for symbol in parsed.facts().symbols:
            if symbol.kind in CALLABLE_KINDS:
                words = " ".join(re.findall("[A-Za-z]+", doc_text(lines, symbol))[:MOST_WORDS])
                names = symbol.name, symbol.qualified_name
                functions.append(Function(path, symbol.line, *names, words, symbol.end_line))
        mentions.update(parsed.mentions)
    return functions, mentions
