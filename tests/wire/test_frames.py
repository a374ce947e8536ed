import io
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ctxd.wire.frames import BrokenFrame, Oversized, encode, frame, read_frame


def test_a_stream_that_ends_anywhere_in_a_message_has_simply_ended():
    whole = frame(b'{"id": 1}')
    assert {read_frame(io.BytesIO(whole[:cut])) for cut in range(len(whole))} == {None}


def test_headers_may_come_in_any_case_and_order():
    headers = b"Content-Type: application/vscode-jsonrpc; charset=utf-8\r\ncontent-length:2\n\n"
    assert read_frame(io.BytesIO(headers + b"{}")) == b"{}"


@pytest.mark.parametrize("start", [b"Content-Length: -1\r\n\r\n", b"{}\n", b"x" * 2000])
def test_a_message_without_a_length_is_refused(start):
    with pytest.raises(BrokenFrame):
        read_frame(io.BytesIO(start))


def test_an_oversized_message_is_skipped_but_can_be_answered():
    large = encode({"id": "big", "params": {"id": 5, "text": "x" * 5000}})
    stream = io.BytesIO(frame(large) + frame(b"{}"))
    with pytest.raises(Oversized) as caught:
        read_frame(stream, limit=2000)
    assert (caught.value.request_id, read_frame(stream)) == ("big", b"{}")


QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)
PIECES = [b"Content-Length:", b"Content-Type: x", b"\r\n", b"\n", b" ", b"2", b"9" * 30, b'"id":']


@QUICK
@given(st.lists(st.binary(max_size=3000), max_size=5), st.integers(0, 2000))
def test_a_skipped_message_never_takes_the_next_with_it(bodies, limit):
    stream = io.BytesIO(b"".join(map(frame, bodies)))
    for body in bodies:
        if len(body) > limit:
            with pytest.raises(Oversized):
                read_frame(stream, limit)
        else:
            assert read_frame(stream, limit) == body
    assert read_frame(stream, limit) is None


@QUICK
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=4)), st.sampled_from([None, 5]))
@example([b"Content-Length:", b"9" * 30, b"\n\n"], None)
def test_any_bytes_give_a_message_or_a_known_error(pieces, limit):
    data = b"".join(pieces)
    with suppress(BrokenFrame, Oversized):
        assert (read_frame(io.BytesIO(data), limit) or b"") in data
