import random

import pytest

from ctxd.errors import BadRequest
from ctxd.workspace.defaults import looks_binary
from ctxd.workspace.text import WITHHELD, Reading, codec_named, decode, read, read_stream

FRENCH = "# Le café est déjà prêt, à côté de la fenêtre.\n"
CHINESE = "# 订单支付失败，请稍后重试或者联系我们的客户服务中心\n"


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        *((FRENCH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        ("# Die Größe der Datei wird für jeden Käufer geprüft.\n", "cp1252"),
        ("# 支払いに失敗しました\n", "shift_jis"),
        (CHINESE, "gbk"),
        ("# 支払いに失敗しました \\ ~\n", "shift_jis"),
        ("# Ошибка оплаты заказа\n", "cp1251"),
        ("# การชำระเงินล้มเหลว กรุณาลองใหม่\n", "cp874"),
        ("# a +AGkAdA- b ~{<:Ky2;S{#,NpJ)l6HK!#~}\n", "ascii"),
        ("", "utf-8"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(comment, encoding, line_end):
    code = "def f(): pass\n"
    for text in (comment, comment + code, *(comment + (code + comment) * n for n in (1, 500))):
        assert decode(text.replace("\n", line_end).encode(encoding)) == text


def test_a_late_character_decides_the_encoding():
    text = "x = 1\n" * 100_000 + "# é\n"
    assert decode(text.encode()) == text


def test_a_stream_may_be_cut_within_a_character():
    data, reading = CHINESE.encode(), Reading()
    assert "".join(read_stream([data[:7], data[7:]], None, reading)) == CHINESE
    assert reading == Reading("utf-8")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_stream_may_show_its_encoding_after_much_ascii(encoding):
    blocks = [b"1,Smith and sons\n" * 4000] * 40 + [FRENCH.encode(encoding)]
    reading = Reading()
    assert "".join(read_stream(blocks, None, reading)).endswith(FRENCH)
    assert reading == Reading(encoding, is_guess=encoding != "utf-8")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("# 订单支付失败请重试\n", "gbk"), (FRENCH * 500, "cp1252")],
    ids=["gbk", "cp1252"],
)
def test_what_the_detector_takes_for_a_rare_code_page_is_withheld_not_garbled(text, encoding):
    assert set(decode(text.encode(encoding)).splitlines()) <= {text.splitlines()[0], WITHHELD}


def test_a_stray_byte_costs_its_line_alone():
    data = (CHINESE * 3).encode() + b"# \xa9 2009\nx = 1\n"
    assert decode(data) == f"{CHINESE * 3}{WITHHELD}\nx = 1\n"
    assert read(data)[1] == Reading("utf-8", unread_lines=1)


def test_a_replacement_character_that_the_file_holds_is_text():
    assert read("bad = '\ufffd'\n".encode()) == ("bad = '\ufffd'\n", Reading())


@pytest.mark.parametrize("encoding", ["big5", "utf-16-le", "utf-16-be"])
def test_a_stated_encoding_settles_it(encoding):
    assert read("# 密碼\n".encode(encoding), encoding) == ("# 密碼\n", Reading(encoding))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_outranks_what_is_stated(encoding):
    assert read(FRENCH.encode(encoding), "cp1251")[0] == FRENCH


@pytest.mark.parametrize("name", ["klingon", "base64", "idna", "a\0"])
def test_what_is_no_character_set_is_refused(name):
    with pytest.raises(BadRequest, match="no encoding"):
        codec_named(name)


def test_binary_data_is_known():
    assert looks_binary(read(random.Random(0).randbytes(3000))[0])
    assert looks_binary(read(bytes(range(256)) * 8)[0])


@pytest.mark.parametrize("text", ["\x1b[31mE\x1b[0m\n", "%PDF- opens it\n", "\f\n", "", CHINESE])
def test_odd_text_is_not_binary(text):
    assert not looks_binary(decode(text.encode()))
