import pytest

from ctxd.workspace.editorconfig import charset_of

TOP = """
root = true
[*]
charset = utf-8-bom
[legacy/**.{java,c}]
Charset: GBK  ; as the vendor sent it
[legacy/new/*]
charset = unset
[*.bat]
indent_style = tab
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_nearest_file_and_its_last_matching_section_decide(tmp_path, encoding, line_end):
    (tmp_path / ".editorconfig").write_text(TOP, encoding, newline=line_end)
    for folder, text in {"near": "[*.txt]\ncharset=latin1", "apart": "root=true"}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / ".editorconfig").write_text(text)
    expected = {
        "a.bat": "utf-8",
        "legacy/A.java": "gbk",
        "legacy/deep/a.c": "gbk",
        "legacy/new/a.c": None,
        "near/deep/a.txt": "iso8859-1",
        "near/a.py": "utf-8",
        "apart/a.py": None,
    }
    assert {path: charset_of(str(tmp_path), path) for path in expected} == expected
