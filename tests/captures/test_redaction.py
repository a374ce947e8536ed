import json

import pytest

from ctxd.captures.intake import Intake

PASSWORD = "Tr0ub4" + "dor-x9Qz"
TOKEN = "ghp" + "_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kLm"
KEY_LINE = "MIIEowIBAAKCAQEAu7Qx" + "Zr3kLp9TnVb2Wc5Yd8Fg1Hj4Km7Nq0Rs3Uv6Xy9Ab2De"
KEY = "\n".join(
    ["-----BEGIN RSA PRIVATE" + " KEY-----", *[KEY_LINE] * 25, "-----END RSA PRIVATE KEY-----"]
)

ROWS = {  # the opening, a row, the closing
    "csv": ("id,password,note\n", f'7,{PASSWORD},"uses {TOKEN}, daily"\n', ""),
    "jsonl": ("", json.dumps({"id": 7, "password": PASSWORD, "pem": KEY}) + "\n", ""),
    "json": (
        "[",
        json.dumps({"id": 7, "script": f'a\nDB_PASSWORD="{PASSWORD}"\n'}) + ",",
        '{"id":7}]',
    ),
    "log": ("", f"10:00:00 INFO id=7 password=\x1b[1m{PASSWORD}\x1b[0m\n{KEY}\n", ""),
}


def assert_nowhere(home, *texts):
    stored = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file()).lower()
    for secret in (PASSWORD, TOKEN, KEY_LINE, PASSWORD[:6]):
        assert secret.lower().encode() not in stored
        assert not any(secret in text for text in texts)


@pytest.mark.parametrize("count", [2, 400])
@pytest.mark.parametrize("format", ROWS)
def test_secrets_reach_neither_disk_nor_reply_and_every_record_parses(
    keep, ctxd_home, format, count
):
    opening, row, closing = ROWS[format]
    kept = keep(opening + row * count + closing, format=format)
    assert kept.rows("SELECT count(*) FROM records WHERE id = 7") == [(count + (format == "json"),)]
    assert kept.column("text", "unparsed") == []
    assert "[REDACTED]" in kept.text
    assert_nowhere(ctxd_home, kept.text)


def test_a_pattern_that_swallows_syntax_leaves_the_other_fields(tree, ctxd_home):
    (tree.root / ".mcpconfig").write_text("[redact]\npatterns = ['4111\\d+', 'ACME-\\S{5}']\n")
    file = tree.root / "cards.json"
    file.write_text('[{"id": 1, "card": 41112222, "ref": ["ACME-abc"], "city": "Oslo"}]')
    intake = Intake.at(tree.root)
    captured = intake.file(file, "cards.json")
    rows = intake.memory.query(captured.id, "SELECT * FROM records").rows
    assert rows == [[1, "[REDACTED]", "[REDACTED]", "Oslo"]]


def test_what_did_not_parse_is_redacted_too(keep, ctxd_home):
    kept = keep('{"a":1}\n' * 900 + f'{{"token": "{TOKEN}\n')
    assert "1 unparsed" in kept.text
    assert_nowhere(ctxd_home, kept.text)


def test_names_notes_and_questions_are_redacted(keep, memory, ctxd_home):
    keep("fine", name=f"curl -H 'Authorization: Bearer {TOKEN}'")
    memory.remember(f"The token is {TOKEN}")
    memory.record(TOKEN, question=f"Why does {TOKEN} fail?")
    assert_nowhere(ctxd_home, memory.resume())


def test_a_secret_inside_an_escape_sequence_does_not_pass_through(keep):
    assert keep(f"\x1b]8;;https://example.org/?token={TOKEN}\x07link\x1b]8;;\x07").text == "link"


@pytest.mark.parametrize("entries", [1, 300])
@pytest.mark.parametrize("listed", [False, True])
def test_a_kubernetes_secret_as_kubectl_prints_it(keep, ctxd_home, entries, listed):
    data = {f"entry{n}": PASSWORD for n in range(entries)}
    secret = {"apiVersion": "v1", "data": data, "kind": "Secret", "metadata": {"name": "shop"}}
    document = {"apiVersion": "v1", "items": [secret] * 3, "kind": "List"} if listed else secret
    assert_nowhere(ctxd_home, keep(json.dumps(document, indent=4)).text)
