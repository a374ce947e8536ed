"""Damaged templates are ordinary input. What they resolve to is tested with the frameworks."""

import random
import re

import pytest

from ctxd.languages import facts, language_of, parse

SAMPLES = {
    "a.vue": """<template><A-b v-for="({ a }, n) in é.list()" #row="{ b }" @go.stop="run(b)" v-tip
        :c>{{ a | f }}</A-b></template>\n<script lang="ts">defineProps<{ a: B }>()</script>""",
    "a.svelte": """<script>let a</script>{#each $a as { b }, n (b.id)}<A use:tip bind:b {...c} />
        {:else}{#await f() then v}{@const w = v}{/await}{/each}{#snippet s(x)}{x.y()}{/snippet}""",
    "a.component.html": """<a-b *ngFor="let a of b | async; let n = index" (c)="d($event)" #e>
        @if (f(); as g) { {{ g?.h[0] }} } @else { @let i = j!.k; }</a-b>""",
    "a.ts": """@Component({ selector: 'a-b', template: `<p [a]="b.c()">\n{{ d }}` }) class A {}""",
    "a.razor": """@using A.B\n@inject C D\n@inherits E\n<F OnGo="G" @onclick="() => H("i")" />
        @foreach (var j in K) { <p>@j.L(1)<br></p> @:m @n\n if (o) { <q /> } else { @* r *@ } }
        @code { RenderFragment S => @<b>@T</b>; int U() { return 1; } }""",
    "a.erb": """<% @a.each do |b| %>\n<%= c(b, d: @e) -%><%# f %>\n<% end %>""",
    "a.ejs": """<% for (const a of b) { %>\n<%= a.c() %><% } %>""",
    "a.haml": """- if a\n  %b.c{d: e(1)}= f do |g|\n    h #{i.j}\n- else\n  -# k\n  l m=n(@o)""",
    "a.blade.php": """@use('A\\B', 'C') @php use D\\E; $f = new E @endphp\n@foreach($g as $h)
        <x-i :j="$h->k()" /> {{ l($h) }} {!! $f->m !!} @endforeach @include('n', ['o' => 1])""",
    "a.j2": """{% for a, b in c.items()|d(e=1) %}{{ a.f[0]|g:"h" }}{% include "i" with j=b %}
        {% endfor %}{# k #}{% macro l(m) %}{% set n = {"o": [m]} %}{% endmacro %}{% p q as r %}""",
    "a.html": """<a th:each="b, c : ${d.e()}" th:with="f=${b.g}" th:object="${f}">
        [[${#h.i(@j.k)}]]<input th:field="*{l.m}"></a>""",
}


@pytest.mark.parametrize("path", SAMPLES)
def test_all_that_is_found_lies_within_the_file(path):
    chance, tokens = random.Random(path), re.findall(r"\w+|\s+|.", SAMPLES[path])
    for loss in [0, *[0.02, 0.1, 0.3] * 30]:
        kept = tokens[: chance.randrange(len(tokens)) if loss == 0.02 else None]
        source = "".join(token for token in kept if chance.random() >= loss).encode()
        found, lines = parse(path, source).facts(), source.split(b"\n")
        assert loss or (found.detail and not found.gaps)
        for symbol in found.symbols:
            assert 1 <= symbol.start_line <= symbol.line <= symbol.end_line <= len(lines)
        for detail in filter(None, [found.detail, *(symbol.detail for symbol in found.symbols)]):
            for mention in facts.decode(detail).table:
                if isinstance(mention, facts.Name | facts.Member) and mention.line:
                    assert mention.column <= len(lines[mention.line - 1])


@pytest.mark.parametrize("path", ["a.j2", "a.razor"])
def test_a_no_break_space_parts_words(path):
    pasted = SAMPLES[path].replace(" ", "\N{NO-BREAK SPACE}")
    plain, other = parse(path, SAMPLES[path].encode()), parse(path, pasted.encode())
    assert len(plain.facts().symbols) == len(other.facts().symbols)
    assert plain.mentions == other.mentions


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("a.html", "<p>{ plain }</p>", "html"),
        ("a.html", "{% if a %}{% endif %}", "jinja"),
        ("templates/a.txt", "{{ a }}", "jinja"),
        ("notes.txt", "{% if a %}", "text"),
        ("src/app/a.html", "{{ a }}", "angular"),
        ("templates/a.html", "{{ .A }}", "gotemplate"),
        ("a.html", "{{#each a}}{{/each}}", "html"),
        ("A.Blade.PHP", "", "blade"),
        ("blade.php", "", "php"),
    ],
)
def test_a_template_is_known_by_its_name_or_its_marks(path, text, language):
    assert language_of(path, text.encode()) == language
