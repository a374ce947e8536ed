import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxd.errors import BadConfig
from ctxd.languages import parse
from ctxd.model import Redaction
from ctxd.redact import RedactingStream, Redactor
from tests.redact.hostile import FRAGMENTS, hostile
from tests.redact.planted import Values, generate, leaks

VALUES = Values(0)
TOKEN = VALUES.fill("ghp" + "_{a36}")
ROWS = [VALUES.secret("row") for _ in range(25)] + [VALUES.secret("tail")]
HEADER, FOOTER = (VALUES.harmless(f"{edge} RSA PRIVATE KEY") for edge in ("BEGIN", "END"))
KEY = "\n".join([HEADER, *ROWS, FOOTER, ""])


def redact(text, path="", **settings):
    source = text.encode()
    return Redactor(**settings).redact(source, path, parse(path, source).text_at).data.decode()


@pytest.mark.parametrize("seed", range(3))
def test_planted_secrets_go_and_their_look_alikes_stay(seed):
    right = {True: [], False: []}
    for case in generate(seed):
        lines = redact(case.text, case.path).split("\n")
        for number, text, is_secret in case.labels:
            line = lines[number - 1]
            right[is_secret].append(not leaks(text, line.lower()) if is_secret else text in line)
    assert all(sum(verdicts) / len(verdicts) >= 0.97 for verdicts in right.values())


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("a.py", 'connect(user="kim", password="«otterpickle»", port=5432)'),
        ("a.py", 'url = "postgres://kim:«p@ss-w0rd»@db:5432/shop?sslmode=require"'),
        ("a.py", "f(api_key=api_key, token=token, password=hunter22)"),
        ("a.py", 'user, password = "loader", "«otterpickle»"'),
        ("a.py", 'headers = {"Authorization": "Bearer «k3Jx9QmZ71pLw0»"}'),
        ("a.py", 'link = f"/reset?token={token2}&password={hunter22}"'),
        ("a.js", "session({ secret: ['«otterpickle»', '«mapleheron»'], name: 'sid' })"),
        ("a.py", 'PASSWORDS = [\n    "«otter2pickle»",  # old\n    "«maple7heron»",\n]'),
        ("a.js", "jwt.sign({ id: 1 }, '«Maple77Heron»'); app.use(cookieParser('«otterpickle»'))"),
        ("a.py", 'jwt.encode(claims, "«shhhhh»", "HS256"); jwt.decode(token, key, "HS256")'),
        ("a.ts", "basicAuth({ users: { admin: '«Maple77Heron»' }, realm: 'backstage' })"),
        (
            "a.js",
            "users = {\n  // x\n  a: '«otter»', b: '«heron»',\n\n  c: '«maple»'\n}\nbasicAuth",
        ),
        ("a.go", 'r.Use(gin.BasicAuth(gin.Accounts{"kim": "«otterpickle»"}))'),
        ("a.php", "new HttpBasicAuthentication(['users' => ['kim' => '«otterpickle»']]);"),
        ("a.py", 'USERS = {"kim": "«Maple77Heron»", "lee": "editor", "ito": "ito7@example.com"}'),
        ("a.sh", "export DB_PASSWORD=«hunter22»; mysql -p«otterpickle» shop"),
        ("a.yaml", "password: «otterpickle»  # rotate\nsecretName: shop-tls"),
        ("a.toml", 'password =\N{NO-BREAK SPACE}"«otterpickle.»"'),
        ("locales/lv.json", '{"password": "Parole", "token": "«k3Jx9QmZ71pLw0»"}'),
        ("a.ini", "password = «Größe2031»\nпароль = «Выдра2031»\npwd = '«Blue Otter 77!»'"),
        ("a.md", "Das Passwort lautet «Otter2031!». 密码是«Mango77x»，谢谢。"),
        ("a.csv", 'Staff\nname,password,team\n"Ito, K",«otterpickle»,platform7\n'),
        ("a.log", "\x1b[2mpassword\x1b[0m=\x1b[35m«otterpickle»\x1b[0m \x1b[2muser\x1b[0m=kim"),
        ("a.py", 'red = "\x1b[31m"; password = "«hunter22»"; f(password=hunter22)'),
        ("a.txt", 'The vault passphrase is "«otter mango comet willow»".'),
        ("a.py", 'senha_banco = "«otterpickle»"; password_strength = "unbreakable"'),
        ("a.log", "next=%2Fin%3Fpassword%3D«hunter22»%26page%3D2"),
        ("a.yaml", "passwords:\n  kim: «hunter22»\n  lee: «MangoOtter7»\nhost: platform77"),
        ("a.js", 'passwords = {kim: "«hunter22»", lee: "«MangoOtter77»"}\nhost = "platform77"'),
        ("a.py", 'smtppass = "«otterpickle»"; bypass = "cache"; lowpass = "butter"'),
        ("a.py", 'ssl = {"password": options.get("password"), "ssl_version": 2}'),
        ("a.log", "GET /in?user=kim&password=«hunter22»&next=/home HTTP/1.1\r\n"),
        ("a.py", 'conf.set("fs.azure.account.key.corp.blob.test", "«k3Jx9QmZ71pLw0»")'),
        ("a.xml", "<name>fs.azure.account.key.corp.test</name>\n<value>«k3Jx9QmZ71pLw0»</value>"),
        ("a.json", '{"db.password.prod": "«hunter22»", "db.password.file": "secrets2"}'),
        ("a.js", 't("password.reset.done", "Done"); get("auth.token.header", "X-Auth2")'),
        ("a.yaml", "GRAPH_AUTH: kim/«otterpickle»\nAPI_AUTH: https://id.test/authorize"),
        ("a.env", "PROXY_AUTH=kim:«otterpickle»\nKEY_AUTH=keys/service.json"),
        ("a.md", "| Login | OS |\n|--|---|\n| a / «MangoOtter10» | b / Server2019 |"),
        ("a.md", "| Login | Team |\n|---|---|\n| KimOtter1985 | a |\n| `b` / `«Mango77x»` | c |"),
        (
            "a.py",
            'Client(sid, "«4325fd517b60488042bbe275f82df0ce»"); Client("a", "stagingreplica")',
        ),
        ("a.py", 'client.commit("shop", "4325fd517b60488042bbe275f82df0ce")'),
        ("a.sh", "nmcli dev wifi connect Office password «otterpickle» hidden yes"),
        ("a.sh", "nmcli con mod Office wifi-sec.psk «otterpickle»; nmcli con up Office"),
        ("a.sh", "wpa_passphrase 'Our Office' «otterpickle» > wpa.conf"),
        ("a.js", 'k = {d: "«vNqwS3aEpXLYMxde8ao4sz»", kty: "EC", x: "f83OJ3D2xF1Bg8vub9tLe1"}'),
        ("a.json", '{"k": "vNqwS3aEpXLYMxde8ao4sz"}'),
    ],
)
def test_only_the_value_is_replaced(path, template):
    pieces = template.replace("»", "«").split("«")
    expected = "[REDACTED]".join(pieces[::2])
    assert redact("".join(pieces), path) == expected
    assert redact(expected, path) == expected


def test_windows_line_ends_change_nothing():
    for case in generate(0):
        text = case.text.replace("\n", "\r\n")
        assert redact(text, case.path) == redact(case.text, case.path).replace("\n", "\r\n")


def test_findings_give_lines_and_kinds():
    source = f"x = 1\npassword = 'hunter22'\n\nuse('{TOKEN}')\n".encode()
    assert Redactor().redact(source).found == [Redaction(2, "password"), Redaction(4, "token")]


def test_a_private_key_loses_every_row_and_keeps_its_armour():
    assert redact(KEY).splitlines() == [HEADER, *["[REDACTED]"] * len(ROWS), FOOTER]


def test_a_private_key_that_is_cut_short_is_redacted_to_its_end():
    cut = KEY[: KEY.index(ROWS[3]) + 9]
    assert Redactor().redact_text(cut).splitlines() == [HEADER, *["[REDACTED]"] * 4]


def test_a_token_is_found_after_an_unclosed_quote():
    assert TOKEN not in redact(f'a = "oops\nb = "{TOKEN}"\n', "a.py")


def test_a_long_value_goes_whole():
    value = VALUES.fill("{a20000}")
    for template in ("secret: {}\n", 'secret = "{}"\n'):
        assert redact(template.format(value), "a.txt") == template.format("[REDACTED]")


def test_a_pattern_adds_secrets_but_leaves_code_alone():
    patterns = [r"ACME_\d+", r"door (?P<secret>\d+)", "x*"]
    source = 'ACME_1 = "ACME_2"  # door 4711'
    assert redact(source, "a.py", patterns=patterns) == 'ACME_1 = "[REDACTED]"  # door [REDACTED]'


def test_a_pattern_cannot_shield_a_secret_by_taking_its_name():
    assert "hunter22" not in redact("password = 'hunter22'", patterns=["password", "="])


def test_a_pattern_matches_across_the_windows_that_it_is_run_in():
    assert "ACME" not in redact("ACME-123456 " * 2000, patterns=[r"ACME-\d{6}"])


def test_a_bad_pattern_is_refused_without_being_quoted():
    with pytest.raises(BadConfig, match=r"Pattern 2 of redact\.patterns") as error:
        Redactor(["fine", "(?=hunter22)"])
    assert "hunter22" not in str(error.value)


def test_only_a_whole_value_is_allowed_through():
    text = "password: hunter22\npassword: hunter223\n"
    assert redact(text, allow=["hunter22"]) == "password: hunter22\npassword: [REDACTED]\n"


@pytest.mark.parametrize("lines_per_block", [1, 2, 7, 1000])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("", f"start\n{KEY}name: DB_PASSWORD\nvalue: otterpickle\nend {TOKEN}"),
        ("a.csv", "name,password\n" + f"{'k' * 90},otterpickle\n" * 120),
    ],
)
def test_a_stream_gives_what_the_whole_text_would(path, text, lines_per_block):
    lines = text.encode().splitlines(keepends=True)
    stream = RedactingStream(Redactor(), path)
    starts = range(0, len(lines), lines_per_block)
    blocks = [stream.redact(b"".join(lines[n : n + lines_per_block])) for n in starts]
    whole = Redactor().redact(text.encode(), path)
    assert b"otterpickle" not in whole.data
    assert b"".join(block.data for block in blocks) == whole.data
    assert [found for block in blocks for found in block.found] == whole.found


@pytest.mark.parametrize("fragment", FRAGMENTS)
def test_hostile_text_keeps_its_lines(fragment):
    source = hostile(fragment, 3000)
    assert Redactor().redact(source).data.count(b"\n") == source.count(b"\n")


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*FRAGMENTS, TOKEN, "hunter22"]) | st.text(max_size=4)))
def test_any_text_keeps_its_lines_and_stays_valid_utf8(pieces):
    text = "".join(pieces)
    assert redact(text, patterns=["é."]).count("\n") == text.count("\n")
