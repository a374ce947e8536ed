"""Small random programs whose files depend on each other in many ways.

A file is a list of slots, each filled with one of its choices. An edit fills one slot anew.
"""

_GAP = ["", "\n", "\n\n"]
_MADE = ["Cart()", "Bag()", "make()", "None", "use(Cart())", "use(Bag())", "thing"]

_PYTHON = [
    _GAP,
    [
        "from a import Cart\n",
        "from b import Cart\n",
        "from pkg import *\n",
        "from pkg.c import *\n",
    ],
    ["from b import Bag, make\n", "from a import Cart as Bag\n", "from pkg import make, Bag\n"],
    ["from a import use\n", "from pkg.d import use\n", ""],
    ["class Cart:\n", "class Bag(Cart):\n", "class Bag:\n"],
    [f"    def __init__(self, thing=None): self.held = {made}\n" for made in _MADE],
    ["    def total(self): return self.held.total()\n", "    def total(self): return self\n", ""],
    _GAP,
    [*(f"def make(): return {made}\n" for made in _MADE), ""],
    ["def use(thing):\n", "def run(thing):\n"],
    [f"    {made}.total()\n" for made in _MADE],
    ["    thing.held = Cart()\n", "    Bag(Cart()).held.total()\n", "    return thing\n", ""],
]
_SCRIPT = [
    _GAP,
    [
        "import {Cart} from './a'\n",
        "import {Bag as Cart} from './b'\n",
        "import {Cart} from '@x'\n",
    ],
    ["export * from './a'\n", "export * from './b'\n", ""],
    ["import {make} from './index'\n", "export function make() { return new Cart() }\n"],
    ["export class Bag { total() {} }\n", "export class Bag extends Cart { total() {} }\n"],
    [f"export function run() {{ {made}.total() }}\n" for made in ("make()", "new Bag()", "x")],
]
_GO = [
    ["package p\n"],
    ["type Cart struct{}\n", "type Bag struct{ Cart }\n", ""],
    ["func (c Cart) Total() {}\n", "func (b Bag) Total() {}\n", ""],
    ["func Run(b Bag) { b.Total() }\n", "func Run(c Cart) { c.Total() }\n"],
]
_ALIASES = [
    [*(f'{{"compilerOptions": {{"paths": {{"@x": ["./{to}"]}}}}}}' for to in "ab"), "{}", "{"]
]
_SLOTS = {"py": _PYTHON, "ts": _SCRIPT, "go": _GO, "json": _ALIASES}

PATHS = [
    *("a.py", "b.py", "e.py", "pkg/__init__.py", "pkg/c.py", "pkg/d.py"),
    *("web/a.ts", "web/b.ts", "web/index.ts", "web/tsconfig.json"),
    *("p/a.go", "p/b.go"),
]


def text(path, random):
    return [random.choice(choices) for choices in _SLOTS[path.rpartition(".")[2]]]


def edited(path, lines, random):
    slot = random.randrange(len(lines))
    return [*lines[:slot], text(path, random)[slot], *lines[slot + 1 :]]
