"""What real generators draw is redacted whole, wherever it is put."""

import base64
import random
import string
import uuid

import pytest

from ctxd.redact import PLACEHOLDER, Redactor
from tests.redact.planted import BASE62, WORDS

DJANGO = string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)"
WORDPRESS = BASE62 + "!@#$%^&*()-_ []{}<>~`+=,.;:/?|"


def drawn(alphabet, length, prefix=""):
    return lambda rng: prefix + "".join(rng.choices(alphabet, k=length))


def chosen(rng):
    word, year = rng.choice(WORDS.split()).title(), rng.randint(1950, 2030)
    return rng.choice([f"{year}{word}", f"{word}{year}", f"{word}{{x}}{year}", f"{word}...{year}"])


GENERATORS = {
    "django": drawn(DJANGO, 50),
    "django startproject": drawn(DJANGO, 50, "django-insecure-"),
    "wordpress": drawn(WORDPRESS, 64),
    "terraform": drawn(BASE62 + "!@#$%&*()-_=+[]{}<>:?", 16),
    "bitwarden": drawn(BASE62 + "!@#$%^&*", 14),
    "keepass": drawn(BASE62 + "!#$%&()*+,-./:;<=>?@[]^_{|}~", 20),
    "pwgen": drawn(BASE62, 12),
    "azure": drawn(BASE62 + "~._-", 40),
    "aws": drawn(BASE62 + "+/", 40),
    "token_urlsafe": drawn(BASE62 + "-_", 22),
    "rails": drawn("0123456789abcdef", 128),
    "openssl": lambda rng: base64.b64encode(rng.randbytes(rng.choice([10, 16, 32]))).decode(),
    "laravel": lambda rng: "base64:" + base64.b64encode(rng.randbytes(32)).decode(),
    "uuid": lambda rng: str(uuid.UUID(bytes=rng.randbytes(16))),
    "a person": chosen,
}
QUOTED = [
    ("settings.py", "SECRET_KEY = '{}'\n"),
    ("wp-config.php", "define( 'AUTH_KEY',  '{}' );\n"),
    ("app.json", '{{"dbPassword": "{}", "port": 1}}\n'),
    ("values.yaml", 'db:\n  password: "{}"\n'),
]
BARE = [("app.properties", "db.password={}\nport=1\n"), ("", "+SECRET_KEY={}\n")]


def missed(generate, places, count, seed=0):
    rng, redactor = random.Random(seed), Redactor()
    for number in range(count):
        path, template = places[number % len(places)]
        text = template.format(generate(rng))
        if redactor.redact(text.encode(), path).data.decode().split() != _gone(template, text):
            yield text


def _gone(template, text):
    """A value keeps the spaces at its ends."""
    before, after = template.format("\0").split("\0")
    value = text[len(before) : -len(after)]
    return (before + value.replace(value.strip(), PLACEHOLDER) + after).split()


@pytest.mark.parametrize("name", GENERATORS)
def test_none_in_a_thousand_gets_through(name):
    places = QUOTED if name == "wordpress" else QUOTED + BARE
    assert list(missed(GENERATORS[name], places, 1000)) == []


@pytest.mark.parametrize("name", ["LOGGED_IN_KEY", "NONCE_SALT", "SECURE_AUTH_SALT", "CIPHER_KEY"])
def test_each_of_wordpress_names_counts(name):
    places = [("wp-config.php", f"define('{name}', '{{}}');\n")]
    assert list(missed(GENERATORS["wordpress"], places, 250)) == []


@pytest.mark.parametrize(
    "value",
    [
        *("${DB_PASSWORD}", "${{ secrets.S3_KEY2 }}", "{{ .Values.db.password | b64enc }}"),
        *("$(cat /run/secrets/db2)", "%(db_password)s", "{password}", "<your-password>", "$PW_2"),
        *("<%= ENV['DB_PW'] %>", "#{ENV.fetch('PW')}", "${user}:${password}", "%s:%s@%s:%d/%s"),
        *("********", "sk-...", "sk_live_xxxxxxxxxxxx", "${PREFIX}_password", "${DB_PW:?required}"),
        *("^(?=.*[A-Z])(?=.*\\d).{8,}$", "/run/secrets/db", "30days", "${env:DB_PW}", "{0}:{1}"),
    ],
)
def test_a_whole_placeholder_stays(value):
    text = f'password: "{value}"\n'.encode()
    assert Redactor().redact(text, "a.yaml").data == text
