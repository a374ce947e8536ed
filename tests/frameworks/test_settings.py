import codecs

import pytest

from ctxd.frameworks.settings import Settings

YAML = """\
---
a:
  note: |
    b: only text
  "b-c" : 'one'  # first
---
a.bC: two
"""
FILES = {
    "app.yml": (YAML, [5, 7], "one"),
    "app.properties": ("! a.b_c=0\nx=a,\\\n  a.b_c=0\na.b_c : one\n", [4], "one"),
    "app.json": ('{"x": [{"bc": 0}], /* "a": {\n*/ "a": {"x": "}",\n"BC": 1}}\n', [3], ""),
}


@pytest.mark.parametrize("path", FILES)
@pytest.mark.parametrize(("mark", "line_end"), [(b"", "\n"), (codecs.BOM_UTF8, "\r\n")])
def test_keys_are_found_on_their_lines(open_project, tree, path, mark, line_end):
    text, lines, default = FILES[path]
    (tree.root / path).write_bytes(mark + text.replace("\n", line_end).encode())
    with open_project().snapshot() as snapshot:
        settings = Settings(snapshot, [path], [])
    assert [setting.line for setting in settings.find("a.bc")] == lines
    assert settings.default("a.bc") == default
    assert not settings.find("a.note.b")
