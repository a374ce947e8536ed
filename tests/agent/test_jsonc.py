import json
import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from ctxd.agent.jsonc import JsoncFile, Malformed

QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)

STRING = r'"(?:[^"\\]|\\.)*"'
KEYS = st.sampled_from(["hooks", "servers", "a", "é", "a//b", 'q"', ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a/*,}"\\é\u2028\n', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
GAPS = st.sampled_from(["", "", " ", "\n  ", "\r\n\t", " /* x, } */ ", ' // "y": {\n'])


@st.composite
def documents(draw):
    """A value, and its text with comments, spaces and trailing commas anywhere."""
    value = draw(st.dictionaries(KEYS, VALUES, max_size=4))
    tokens = re.findall(
        rf"{STRING}|[\w.-]+|\S", json.dumps(value, ensure_ascii=draw(st.booleans()))
    )
    text = ""
    for before, token in zip(["{", *tokens], tokens, strict=False):
        has_comma = token in "]}" and before not in "[{" and draw(st.booleans())
        text += draw(GAPS) + "," * has_comma + token
    return value, (text + draw(GAPS)).encode()


def loaded(data):
    plain = re.sub(rf"({STRING})|//[^\n]*|/\*.*?\*/", lambda found: found[1] or "", data.decode())
    return json.loads(re.sub(rf"({STRING})|,(?=\s*[]}}])", lambda found: found[1] or "", plain))


@QUICK
@given(documents())
def test_an_edit_and_its_undoing_change_nothing_else(document):
    value, data = document
    file = JsoncFile(data)
    file.put(["new", "ctxd"], {"args": ["mcp"]})
    file.add(["list", "start"], "ours")
    assert loaded(file.data) == value | {
        "new": {"ctxd": {"args": ["mcp"]}},
        "list": {"start": ["ours"]},
    }
    file.remove(["new", "ctxd"])
    file.discard(["list", "start"], lambda text: text == '"ours"')
    assert loaded(file.data) == value
    assert re.findall(rb"x, }|y\": {", file.data) == re.findall(rb"x, }|y\": {", data)


@QUICK
@given(documents(), KEYS)
def test_any_member_can_be_removed(document, key):
    value, data = document
    file = JsoncFile(data)
    file.remove([key])
    assert loaded(file.data) == {name: inner for name, inner in value.items() if name != key}


@QUICK
@given(
    documents(),
    st.integers(0, 200),
    st.binary(max_size=3)
    | GAPS.map(str.encode)
    | st.sampled_from([b",", b"(", b")", b"}", b"`", b"..."]),
)
def test_a_damaged_file_is_refused_or_only_added_to(document, place, noise):
    place %= len(document[1])
    data = document[1][:place] + noise + document[1][place + 1 :]
    file = JsoncFile(data)
    with suppress(Malformed):
        file.put(["new"], 1)
        assert "new" in file.keys()  # noqa: SIM118 - not a dict
    remaining = iter(file.data)
    assert all(byte in remaining for byte in data.strip())
