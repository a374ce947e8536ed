"""Passwords on command lines, where the program decides what a short flag means."""

import re
from collections.abc import Iterator

from ctxd.redact.literals import judge, literal_at
from ctxd.redact.names import Meaning
from ctxd.redact.page import Finding, Page
from ctxd.redact.scanning import Rare

_GAP = r"""(?:[ =]|["'], ?["'])"""  # between two words, on a command line or in a list of them

# What comes just before the password, by program.
_LEADS = {
    r"mysql\w*|mariadb[\w-]*|7za?|(?:un)?rar": r"-p",
    r"sshpass|mongo\w*|login|cqlsh|vncpasswd|twine|security": rf"-[pw]{_GAP}?",
    r"sqlcmd|bcp|osql|isql|mosquitto_\w+|ipmitool|(?:un)?zip": rf"-P{_GAP}?",
    r"redis-\w+|valkey-\w+": rf"-a{_GAP}",
    r"ldap\w+": rf"-w{_GAP}?",
    r"openssl": rf"(?:-k{_GAP}|pass:)",
    r"ConvertTo-SecureString": r"(?:-String )?(?=[\"'])",
    r"snmp[\w-]*": rf"(?:-[cAX]{_GAP}|community )",
    r"(?i:create user|alter user|grant)": r"(?i:identified(?: with \w+)? by) ",
    r"ssh-keygen": rf"-[NP]{_GAP}",
    r"curl|https?": rf"""(?:-[uUa]|--(?:proxy-)?user|--auth){_GAP}?["']?[^\s:]{{0,80}}:""",
    r"lftp|smbclient": rf"""-[uU]{_GAP}?["']?[^\s,%]{{1,80}}[,%]""",
    r"htpasswd": r"-\w*b\w*(?: -\w+)*(?: \S{1,80}){1,2} ",
    r"rabbitmqctl": r"(?:add_user|change_password) \S{1,80} ",
    r"nmcli|mysqladmin": r"(?:password|[\w.-]+\.(?:psk|password)) ",
    r"wpa_passphrase": r"""(?:"[^"\n]{1,40}"|'[^'\n]{1,40}'|[^\s"']{1,40}) """,
    r"net use": r"/(?i:user):\S{1,80} ",
    r"net user": r"[\w.-]{1,80} ",
    r"sqlplus|impdp|expdp": r"\w{1,40}/",
}
_PROGRAM = Rare(rf"""\b(?:{"|".join(_LEADS)})(?:\.exe)?(?: |["'], ?["'](?:\w+["'], ?["'])?-)""")
_OTHER_WORDS = r"(?:\\\n|[^\n|;]){0,300}?[\s\"']"
_PIPE = Rare(r"\| ?(?:sudo -S|(?:sudo )?(?:ch)?passwd|kinit|[\w ./:-]*-stdin)")
_ECHO = re.compile(rb"""(?:echo|printf)(?: -\w+| ['"]?%s['"]?)? (?:["']?[\w-]+:)?""")


def find(page: Page) -> Iterator[Finding]:
    for offset in (*_after_flags(page), *_piped(page)):
        is_flag = page.data[offset : offset + 1] == b"-"
        literal = None if is_flag else literal_at(page, offset)
        if found := judge(page, literal, Meaning.PASSWORD, is_delimited=True):
            yield found


def _after_flags(page: Page) -> Iterator[int]:
    for program in page.scan(_PROGRAM):
        for names, lead in _LEADS.items():
            # Compiled on first use, and then cached by `re`: most projects need few of them.
            if re.match(names.encode(), program[0]):
                pattern = re.compile((_OTHER_WORDS + lead).encode())
                if match := pattern.match(page.data, program.start()):
                    yield match.end()


def _piped(page: Page) -> Iterator[int]:
    for pipe in page.scan(_PIPE):
        if echo := _ECHO.search(page.data, page.line_start(pipe.start()), pipe.start()):
            yield echo.end()
