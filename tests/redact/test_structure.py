"""Secrets that a text's structure marks, also behind the prefixes that tools put on its lines."""

import json

import pytest

from ctxd.redact import RedactingStream, Redactor
from ctxd.redact.json_values import redact_objects


def check(template, path=""):
    """«Marked» text goes, and nothing else does."""
    pieces = template.replace("»", "«").split("«")
    redacted = Redactor().redact("".join(pieces).encode(), path).data.decode()
    assert redacted == "[REDACTED]".join(pieces[::2])


KUBECTL = """\
apiVersion: v1
items:
- apiVersion: v1
  data:
    colour: Ymx1ZWJlcnJ5
  kind: ConfigMap
- apiVersion: v1
  data:
    smtp: «b3R0ZXI=»
    user: «a2lt»
  kind: Secret
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Secret","metadata":{"name":"shop"},"stringData":{"smtp":"«otter»"}}
    name: shop
  type: Opaque
kind: List
"""
MANIFESTS = """\
kind: "Secret"  # by hand
metadata:
  name: {{ include "shop.name" . }}
stringData:
  # the mail server
  smtp: '«otter pickle»'  # rotate
{{- if .Values.db }}
  db: {{ .Values.db | quote }}
  url: ${DB_URL}
{{- end }}
  empty: ""
  app.conf: |
    «[mail]»

    «kind: relay»
  long:
    «b3R0ZXJwaWNrbGU=»
  port: «5432»
---
kind: ConfigMap
data:
  smtp: mail.example.org
---
kind: Secret
data: {a: «b3R0ZXI=», "b": "«a2lt»"}
immutable: true
---
kind: RoleBinding
resources:
  - kind: Secret
    name: shop
data:
  level: high
"""
SECRET = {
    "apiVersion": "v1",
    "data": {"smtp": "«b3R0ZXI=»", "ca.crt": "«/+8A»"},
    "kind": "Secret",
    "metadata": {"name": "shop", "labels": {"data": "plain"}},
}
APPLIED = json.dumps(SECRET, ensure_ascii=False)
LISTED = {
    "items": [
        {"apiVersion": "v1", "data": {"colour": "Ymx1ZWJlcnJ5"}, "kind": "ConfigMap"},
        SECRET | {"metadata": {"annotations": {"applied": APPLIED}}},
        {"data": {"user": "«a2lt»"}, "type": "Opaque"},
    ],
    "data": {"cursor": "VXNlcjoxMg=="},
}
TEXTS = {
    "kubectl": KUBECTL,
    "manifests": MANIFESTS,
    "json": json.dumps(LISTED, ensure_ascii=False) + "\n",
    "indented json": json.dumps(LISTED, ensure_ascii=False, indent=4) + "\n",
    "env": "- name: DB_PASSWORD\n  value: «otterpickle»\n- name: MODE\n  value: fast\n",
    "env in json": '{\n  "name": "API_TOKEN",\n  "value": "«q7hzk2mwp9xr»"\n}\n',
    "block": "db:\n  password: >-\n    «otterpickle»\n  host: platform7\n",
    "next line": "db:\n  password:\n    «otterpickle»\n  host: platform7\n",
    "plist": "<dict>\n<key>Password</key>\n<string>«otterpickle»</string>\n</dict>\n",
    "xml": "<db>\n  <password>\n    «otterpickle7»\n  </password>\n</db>\n",
    "code": 'x = 1\nDB_PASSWORD = (\n    "«otterpickle»"\n)\n',
    "call": 'set(\n  "db.password",\n  "«Otter77pickle»"\n)\n',
    "command": "run \\\n  --password \\\n  «otterpickle7» \\\n  --fast\n",
    "csv": "x\nname,password,team\nkim,«otterpickle»,platform7\nlee,«mangocomet»,web\n",
    "table": "| user | password |\n|---|---|\n| kim | «otterpickle» |\n",
    "prompt": "Enter password:\nConnected\n",
    "empty": "DB_PASSWORD=\nDB_HOST=platform\npassword:\nhost: platform\n",
}
PREFIXES = {
    "none": lambda n: "",
    "added": lambda n: "+",
    "removed": lambda n: "-",
    "plain diff": lambda n: "> ",
    "blame": lambda n: (
        f"{['^1a2b3c4', '9f8e7d6c'][n % 2]} ({['Ada L', 'Bo   '][n % 2]} "
        f"2024-05-06 12:00:00 +0000 {n:2}) "
    ),
    "grep -n": lambda n: f"{n}:",
    "grep -rn -A": lambda n: "k8s/db-1.yaml{0}{1}{0}".format(":-"[n % 2], n),
    "grep -r": lambda n: "deploy/app.yaml:",
    "cat -n": lambda n: f"{n:6}\t",
    "compose": lambda n: "web-1  | ",
    "cri": lambda n: f"2024-05-06T12:00:{n:02}.{n**3}Z stdout F ",
    "kubectl logs": lambda n: "[pod/web-5d8f7/app] ",
    "syslog": lambda n: f"May  6 12:00:{n:02} box app[71]: ",
    "buildkit": lambda n: f"#12 0.{n:03} ",
    "comment": lambda n: "# ",
    "a diff in a log": lambda n: f"build\tplan\t2024-05-06T12:00:{n:02}Z +",
}


@pytest.mark.parametrize("prefix", PREFIXES)
@pytest.mark.parametrize("text", TEXTS)
def test_structure_holds_behind_a_prefix(text, prefix):
    lines = enumerate(TEXTS[text].splitlines(keepends=True), 7)
    check("".join(PREFIXES[prefix](number) + line for number, line in lines))


@pytest.mark.parametrize(
    "text",
    [
        "@@ -1,3 +1,3 @@\n   - name: DB_PASSWORD\n"
        "-    value: «otterpickle»\n+    value: «mangocomet»\n",
        "@@ -6,3 +6,3 @@ data:\n   user: «b3R0ZXJz»\n"
        "-  smtp: «bWFuZ283Nw==»\n+  smtp: «Y29tZXQ3Nw==»\n",
        "@@ -1,4 +1,4 @@\n kind: Secret\n stringData:\n"
        "-  smtp: «otter»\n+  smtp: «mango»\n type: x\n",
        "web | - name: DB_PASSWORD\ndb  | ready\nweb |   value: «otterpickle»\n",
        '{"log":"- name: DB_PASSWORD\\n","n":1}\n{"log":"  value: «otterpickle»\\n","n":2}\n',
        "cat <<EOF | kubectl apply -f -\nkind: Secret\ndata:\n  a: «a2lt»\nEOF\necho done\n",
        'apply({kind: "Secret", stringData: {smtp: "«otter»"}, metadata: {name: "shop"}})\n',
        "CREATE USER ora IDENTIFIED BY «kvF3HmuzX7Qd»;\n",
        "INFO a: - name: DB_PASSWORD  # prod\nWARN b:   value: «otterpickle»\n",
        "- value: «otterpickle»\n  name: DB_PASSWORD\n- value: fast\n  name: MODE\n",
        "kubectl create secret generic db \\\n --from-literal=a=«otter» --from-literal=b=$B\n",
        "secretGenerator:\n- name: db\n  literals:\n  - a=«otter»\n",
        'kind: Secret\ndata:\n  # old: «a2lt»\n  a: {{ "«otter»" | b64enc }}\n',
        "password: «TWFyYmxlNzEheA==»\n",
        '{"Jwt": {\n  "Issuer": "shop",\n  "Key": "«ThisIsOurProdKey2024ForShop»"}}\n',
        "password: «${DB_PW:-hunter22}»\n",
    ],
)
def test_excerpts_and_mixtures(text):
    check(text)


@pytest.mark.parametrize("lines_per_block", [1, 50])
def test_a_secret_longer_than_a_streams_memory(lines_per_block):
    entries = [f"  entry{n}: otter pickle {n}\n" for n in range(500)]
    lines = [b"---\n", b"kind: Secret\n", b"stringData:\n", *map(str.encode, entries)]
    stream = RedactingStream(Redactor())
    for n in range(0, len(lines), lines_per_block):
        assert b"otter" not in stream.redact(b"".join(lines[n : n + lines_per_block])).data


@pytest.mark.parametrize(
    "text",
    [
        "--- PASS: TestLogin/user=kim2 (0.00s)\n    --- PASS: TestIssue4521/Case12b (0.01s)\n",
        "PASS: roundtrip\nPASS: utf8_2byte\nXFAIL: big5\n# PASS:  1520\n# FAIL:  0\n",
        "PASS: roundtrip\n",
        " PASS  src/Login2Form.test.js\n[PASS] Upload42files\nok 3 - PASS: parse2digits\n",
        "pass=1520 fail=3\ntests_pass: 2210\nPass: 4096\nfirst_pass = 'inline'\n",
        "suite,pass,fail\nunit,1520,3\ne2e,2210,0\n",
        "user,pass,fail\nkim,1520,3\n",
        "student,score,pass\nkim,71,passed\nlee,12,nope\n",
        "| Suite | Pass | Skip |\n|---|---|---|\n| unit | 1520 | 2 |\n",
        "USER: admin\nPASS: «otterpickle»\n",
        "user,pass\nkim,«481516»\nlee,«otterpickle»\n",
        "PASS=«otterpickle»\n",
        "PASS: «Otter2031x7»\n",
        "DB_PASS: «481516»\n",
    ],
)
def test_pass_is_a_password_only_where_it_is_no_verdict(text):
    check(text)


def test_objects_stay_valid_and_those_without_a_secret_stay_themselves():
    clean = {"suite": "unit", "pass": 1520}
    assert redact_objects([clean], Redactor())[0] is clean
    [redacted] = redact_objects([{"db": {"password": 481516}, "port": 5432}], Redactor())
    assert redacted == {"db": {"password": "[REDACTED]"}, "port": 5432}
