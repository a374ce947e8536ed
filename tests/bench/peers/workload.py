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
from ctxd.model import CALLABLE_KINDS

SEED = 9
FILES_READ = 400
LARGEST_FILE = 200_000  # bytes; larger ones are mostly generated
FEWEST_WORDS, MOST_WORDS = 4, 10
COMMON = 8
NEW_FUNCTION = {
    ".py": "def {}():\n    return 1",
    ".ts": "export function {}() {{ return 1; }}",
    ".js": "function {}() {{ return 1; }}",
    ".go": "func {}() int {{ return 1 }}",
    ".rs": "fn {}() -> i32 {{ 1 }}",
    ".java": "class Added {{ int {}() {{ return 1; }} }}",
    ".c": "int {}(void) {{ return 1; }}",
}


class Function(NamedTuple):
    path: str
    line: int
    name: str
    qualified_name: str
    words: str  # the start of its documentation, which stands for a search in words

    @property
    def folder(self):
        return PurePosixPath(self.path).parent


class Workload:
    """`functions` and `described` are endless, and repeat only when the sample is used up."""

    def __init__(self, root, suffix):
        self._random = random.Random(SEED)
        self._suffix = suffix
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
        self.path_to_edit = min(paths, key=lambda path: abs(self.sizes[path] - 20_000))

    def new_function(self):
        """A name that no project has, and source that defines it."""
        name = "".join(self._random.choices(string.ascii_lowercase, k=12))
        return name, f"\n{NEW_FUNCTION[self._suffix].format(name)}\n".encode()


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
                functions.append(
                    Function(path, symbol.line, symbol.name, symbol.qualified_name, words)
                )
        mentions.update(parsed.mentions)
    return functions, mentions
