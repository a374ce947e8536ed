import json

import pytest

from ctxd.languages import notebook, parse

CELLS = [
    {"cell_type": "markdown", "source": ["# Title\n", "def prose(): ..."]},
    {"cell_type": "code", "source": ["%%bash\n", 'echo "it\'s"\n', "def shell(): ..."]},
    {
        "outputs": [{"text": ["def printed(): ...\n"], "source": "def output(): ..."}],
        "source": [
            "!pip install \\\n",
            "  x\n",
            "len?\n",
            "def load():\n",
            "    files = !ls\n",
            "    if files:\n",
            "        !rm 'a\n",
            "def train(): ...\n",
            "%time timed()",
        ],
        "cell_type": "code",
    },
]


def joined(cells):
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps({"cells": CELLS}, indent=1),
        json.dumps({"cells": CELLS}),
        json.dumps({"cells": joined(CELLS)}, indent=2, sort_keys=True),
        json.dumps({"worksheets": [{"cells": CELLS}]}),
        json.dumps({"cells": CELLS}, indent=1)[:-30],
    ],
    ids=["jupyter", "one line", "whole strings", "version 3", "cut short"],
)
def test_any_layout_gives_the_same_code(saved):
    script = notebook.as_script(saved.encode())
    parsed, lines = parse("a.ipynb", script), script.decode().split("\n")
    load, train = parsed.facts().symbols
    assert lines[load.line - 1 : load.end_line][1] == "    files = !ls"
    assert (train.name, notebook.cell_at(lines, train.line)) == ("train", "cell 3")
    assert "timed" in parsed.mentions
    assert b"printed" not in script


def test_code_keeps_its_line_in_the_json():
    saved = json.dumps({"cells": CELLS}, indent=1)
    script = notebook.as_script(saved.encode()).decode().split("\n")
    assert '"def load():\\n",' in saved.split("\n")[script.index("def load():")]
