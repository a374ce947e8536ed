"""What users are told when a file's encoding is in doubt, and how they settle it."""

from ctxd.captures.source import BLOCK_BYTES, Source
from ctxd.workspace.text import WITHHELD

SECRET = "k7wq2zx9mp"
CHINESE = f'def connect():\n    # 测试库密码：{SECRET}\n    return "连接失败"\n'
RUSSIAN = 'def check():\n    # Проверка размера файла\n    return "Ошибка соединения"\n'


def test_a_line_that_cannot_be_read_is_withheld_until_the_charset_is_stated(cli, tree):
    tree.write("old/db.py", CHINESE.encode("gbk"))
    tree.write("old/notes.md", f"# 测试库密码：{SECRET}\n\nconnect first\n".encode("gbk"))
    pack, found = cli("context", "connect").stdout, cli("search", "connect", "--json")
    assert WITHHELD in pack
    assert SECRET not in pack + found.stdout
    for answer in (pack, found.stderr, cli("doctor").stdout):
        assert "old/db.py was read as utf-8 and 2 line(s)" in answer
        assert ".editorconfig" in answer

    tree.write(".editorconfig", "[old/*]\ncharset = gbk\n")
    cli("index")
    pack = cli("context", "connect").stdout
    assert "连接失败" in pack
    assert SECRET not in pack
    assert "was read as" not in pack + cli("doctor").stdout


def test_a_guess_is_named_for_as_long_as_it_is_one(open_project, tree):
    tree.write("a.py", RUSSIAN.encode("cp1251"))
    project = open_project()

    def is_guess():
        project.wait_until_current()
        with project.snapshot() as snapshot:
            assert snapshot.lines("a.py") == RUSSIAN.splitlines()
            return "cp1251, a guess" in "".join(snapshot.encoding_notes(["a.py"]))

    assert is_guess()
    tree.write(".editorconfig", "[*]\ncharset = windows-1251\n")
    assert not is_guess()
    (tree.root / ".editorconfig").unlink()
    assert is_guess()
    tree.write("a.py", RUSSIAN.encode())
    assert not is_guess()


def test_a_capture_says_what_it_could_not_read_and_takes_an_encoding(cli, tree):
    tree.write("out.log", CHINESE.encode("gbk"))
    done = cli("capture", "out.log")
    assert SECRET not in done.stdout
    assert "--encoding" in done.stderr
    assert "连接失败" in cli("capture", "out.log", "--encoding", "GBK").stdout
    assert "no encoding" in cli("capture", "out.log", "--encoding", "x", status=None).stderr
    tree.write(".editorconfig", "[*.log]\ncharset = gbk\n")
    assert "连接失败" in cli("capture", "out.log").stdout


def test_a_line_is_withheld_across_blocks():
    blocks = [b"good\r\nlabel ", b"\xff", b"x" * BLOCK_BYTES * 2, b" secret\nlast"]
    assert list(Source(blocks, "utf-8").lines()) == ["good", WITHHELD, "last"]
