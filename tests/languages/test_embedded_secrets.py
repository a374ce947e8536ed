"""A secret is removed wherever it stands in a file of several languages."""

import json

import pytest

SECRET = "hunter2" + "Xk93fLq0"


def cell(*lines, kind="code"):
    return json.dumps({"cells": [{"cell_type": kind, "source": [f"{n}\n" for n in lines]}]})


FILES = {
    "code.ipynb": cell(f'password = "{SECRET}"'),
    "env.ipynb": cell(f"%env DB_PASSWORD={SECRET}"),
    "shell.ipynb": cell("if a:", f"    out = !mysql -u root --password={SECRET}"),
    "first.ipynb": cell(f"!PGPASSWORD={SECRET} psql"),
    "bash.ipynb": cell("%%bash", f"export DB_PASSWORD={SECRET}"),
    "file.ipynb": cell("%%writefile a.yaml", "db:", f"  password: {SECRET}"),
    "prose.ipynb": cell(f"password: {SECRET}", kind="markdown"),
    "damaged.ipynb": f'{{"password": "{SECRET}"',
    "a.vue": f"<template><A :b=\"{{ password: '{SECRET}' }}\" /></template>",
    "script.vue": f'<template><p /></template>\n<script>\nconst password = "{SECRET}"\n</script>',
    "a.svelte": f'<A b={{{{ password: "{SECRET}" }}}} />',
    "a.ts": f"@Component({{ template: `<a [b]=\"{{ password: '{SECRET}' }}\">` }}) class A {{}}",
    "a.razor": f'@code {{ string password = "{SECRET}"; }}',
    "database.yml.erb": f"user: <%= name %>\npassword: {SECRET}",
    "a.haml": f'- password = "{SECRET}"',
    "a.blade.php": f"@php $password = '{SECRET}'; @endphp",
    "a.twig": f"{{% set password = '{SECRET}' %}}",
    "a.conf.j2": f"user = {{{{ name }}}}\npassword = {SECRET}",
    "a.html": f"<p th:with=\"password='{SECRET}'\"></p>",
}


@pytest.mark.parametrize("path", FILES)
def test_neither_text_nor_facts_hold_it(open_project, path):
    with open_project(f"#- {path}\n{FILES[path]}\n").snapshot() as snapshot:
        text = "\n".join(snapshot.lines(path))
        assert "[REDACTED]" in text
        assert SECRET not in text + repr(snapshot.facts(path))
