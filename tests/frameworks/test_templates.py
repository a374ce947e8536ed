"""A reference is "path:line", with a "?" if it is only by name. Each project has a decoy."""

import pytest

from ctxd import graph


@pytest.fixture
def check_references(open_project, tree):
    def check(files, expect):
        with open_project(files).snapshot() as snapshot:
            resolver = graph.resolver(snapshot)
            focus = resolver.enclosing(tree.cursor.path, tree.cursor.line)[-1]
            found = [r for r in resolver.references(focus) if r.how != "import"]
            for reference in (r for r in found if r.link != "framework"):
                written = snapshot.lines(reference.path)[reference.line - 1].encode()
                assert written[reference.column :][:1].isalpha()
        assert len({reference[:3] for reference in found}) == len(found)
        shown = {f"{r.path}:{r.line}{'?' * (r.link == 'name')}" for r in found}
        assert shown == set(expect.split())

    return check


CART = """
    #- cart.ts
    export class Cart { to$0tal() { return 1; } }
    export class Poll { total() { return 2; } }
"""


def test_vue_markup_sees_scripts_props_and_loops(check_references):
    check_references(
        CART
        + """
    #- List.vue
    <template>
      <!-- {{ own.total() }} -->
      <p :title="own.total()">total() {{ poll.total() }}</p>
      <li v-for="(own, n) in polls" @click="n++; own.total()" />
      <Row v-for="cart of carts" :key="cart.total()" #default="{ row }">
        {{ row.total() }}
      </Row>
      <b>é {{ own.total() < 2 }}</b>
    </template>
    <script setup lang="ts">
    import { Cart, Poll } from "./cart";
    const own = <Cart>load(), poll = new Poll(), polls = [poll];
    defineProps<{ carts: Cart[] }>();
    </script>
    """,
        "List.vue:3 List.vue:5 List.vue:6? List.vue:8",
    )


def test_vue_markup_calls_the_methods_of_its_options(check_references):
    check_references(
        """
        #- Form.vue
        <template><form @submit.prevent="fetch" /></template>
        <script>
        export default { methods: {
          fe$0tch() {
            return fetch("/a");
          },
        } };
        </script>
        """,
        "Form.vue:1 Form.vue:5?",
    )


def test_a_tag_refers_to_its_component(check_references):
    check_references(
        """
        #- ui/UserCard.vue
        <template><p>$0</p></template>
        #- old/UserCard.vue
        <template><p /></template>
        #- Page.vue
        <script setup>
        import UserCard from "./ui/UserCard.vue";
        </script>
        <template>
          <user-card />
        </template>
        #- Old.vue
        <script setup>import UserCard from "./old/UserCard.vue";</script>
        <template><UserCard /></template>
        """,
        "Page.vue:5",
    )


def test_vue_events_reach_the_handlers_of_that_component(check_edges):
    check_edges(
        """
        #- Editor.vue
        <script setup>
        const emit = defineEmits(["saveAll"]);
        function finish() { emit("saveAll"); }
        </script>
        <template><p /></template>
        #- Other.vue
        <template><p /></template>
        #- Page.vue
        <script setup>
        import Editor from "./Editor.vue";
        import Other from "./Other.vue";
        function store() {}
        function decoy() {}
        </script>
        <template><Editor @save-all="store" @close="decoy" /><Other @save-all="decoy" /></template>
        """,
        "event",
        "finish>store",
    )


def test_svelte(check_references):
    check_references(
        CART
        + """
    #- List.svelte
    <script lang="ts">
      import { Cart, Poll } from "./cart";
      let carts: Cart[] = [], poll = new Poll();
    </script>
    <p>It's {poll.total()}</p>
    {#each carts as cart, n (cart.id)}
      {@const same = cart}
      <b on:click={() => same.total()} />
    {:else}{#await load() then found}{found.total()}{/await}
    {/each}
    <style>p { total: total() }</style>
    """,
        "List.svelte:8 List.svelte:9?",
    )


NUXT = """
    #- nuxt.config.ts
    export default defineNuxtConfig({ imports: { dirs: ["./composables/extra"] } });
    #- app/pages/me.vue
    <template>
      <BaseButton :label="shown()" />
      <Button />
    </template>
    #- server/api/me.ts
    export default () => shown();
    #- server/utils/names.ts
    export function shown() {}
    #- app/composables/unscanned/names.ts
    export function shown() {}
"""


@pytest.mark.parametrize("folder", ["composables", "utils", "composables/extra"])
def test_nuxt_imports_functions(check_references, folder):
    files = f"{NUXT}    #- app/{folder}/names.ts\n    export function sh$0own() {{}}\n"
    check_references(files, "app/pages/me.vue:2")


def test_nuxt_names_a_component_after_its_folders(check_references):
    files = f"{NUXT}    #- app/components/base/Button.vue\n    <template><b>$0</b></template>\n"
    check_references(files, "app/pages/me.vue:2 app/pages/me.vue:3?")


def test_angular(check_references):
    check_references(
        CART
        + """
    #- list.ts
    import { Component } from "@angular/core";
    import { Cart, Poll } from "./cart";
    @Component({ templateUrl: "./list.html" })
    export class List { carts: Cart[]; poll: Poll; later: Observable<Cart>; }
    @Component({
      template: `<p>{{ poll.total() }}</p>
        <b (click)="cart?.total()"></b>`,
    })
    export class Inline { cart: Cart; poll: Poll; }
    #- list.html
    <li *ngFor="let poll of carts; trackBy: id" [title]="poll.total()"></li>
    {{ poll.total() }}
    @for (one of carts; track one.id) { {{ one.total() | number }} }
    @if (later | async; as found) { <b>{{ found.total() }}</b> }
    <ng-template let-row>{{ row.total() }}</ng-template>
    #- templates/other.html
    {% if cart.total %}{% endif %}
    """,
        "list.ts:7 list.html:1 list.html:3 list.html:4 list.html:5?",
    )


@pytest.mark.parametrize(("pipe", "tag", "line"), [("$0", "", 1), ("", "$0", 2)])
def test_angular_pipes_and_selectors(check_references, pipe, tag, line):
    check_references(
        f"""
        #- parts.ts
        @Pipe({{ name: "money" }})
        export class Money {{
          trans{pipe}form(n) {{}}
        }}
        @Pipe({{ name: "short" }})
        export class Short {{ transform(n) {{}} }}
        @Component({{ selector: "app-row", template: "" }})
        export class R{tag}ow {{}}
        #- a.component.html
        {{{{ n | money: 2 }}}}
        <app-row />
        <app-rows>{{{{ money | short }}}}</app-rows>
        """,
        f"a.component.html:{line}",
    )


DJANGO = """
    #- shop/models.py
    from django.db import models
    class Order(models.Model):
        def to$0tal(self): ...
    class Poll(models.Model):
        def total(self): ...
    #- shop/views.py
    from django.shortcuts import render
    from django.views.generic import DetailView
    from shop.models import Order
    def extras(): return {"newest": Order.objects.first()}
    def orders(request):
        context = {"orders": Order.objects.all()}
        return render(request, "shop/list.html", context)
    def home(request): return render(request, "home.html", extras())
    class One(DetailView):
        model = Order
        template_name = "shop/one.html"
    #- shop/templates/shop/list.html
    {# {{ order.total }} #} total
    {% for order in orders.all %}{{ order.total|floatformat:2 }}
    {% include "shop/row.html" with row=order %}{% endfor %}
    {{ order.total }}
    #- shop/templates/shop/row.html
    {{ row.total }}
    #- shop/templates/shop/one.html
    {% if object.total > 2 %}{% endif %}
    #- templates/home.html
    {{ newest.total }}
    #- blog/templates/blog/list.html
    {{ orders }}
"""


def test_django_templates_know_what_views_pass(check_references):
    folder = "shop/templates/shop"
    check_references(
        DJANGO,
        f"{folder}/list.html:2 {folder}/list.html:4? {folder}/row.html:1 {folder}/one.html:1"
        " templates/home.html:1",
    )


def test_django_views_render_templates(check_edges):
    check_edges(
        DJANGO,
        "template",
        "orders>shop/templates/shop/list.html:1 One>shop/templates/shop/one.html:1"
        " home>templates/home.html:1 extras>templates/home.html:1 "
        "shop/templates/shop/list.html:1>shop/templates/shop/row.html:1",
    )


@pytest.mark.parametrize(
    ("mark", "use"),
    [
        ("register.filter", "{{ a|default:1|masked }}"),
        ('register.filter(name="hide")', "{{ a|hide:2 }}"),
        ("register.simple_tag", "{% masked a as b %}"),
        ('app.template_filter("hide")', "{{ a | hide(2) }}"),
    ],
)
def test_tags_and_filters(check_references, mark, use):
    check_references(
        f"""
        #- tags.py
        register = template.Library()
        @{mark}
        def mas$0ked(text): ...
        #- templates/a.html
        {use}
        {{{{ masked }}}} {{{{ hide }}}}
        """,
        "templates/a.html:1",
    )


def test_flask_leaves_out_a_template_that_is_in_doubt(check_edges):
    check_edges(
        """
        #- app.py
        from flask import render_template
        def home(): return render_template("home.html", user=1)
        def lost(): return render_template("list.html")
        #- templates/home.html
        {{ user }}
        #- a/templates/list.html
        #- b/templates/list.html
        """,
        "template",
        "home>templates/home.html:1",
    )


def test_a_template_links_to_a_route_by_its_name(check_edges):
    check_edges(
        """
        #- app.py
        from flask import Flask
        app = Flask(__name__)
        @app.route("/")
        def home(): ...
        @app.route("/a")
        def about(): ...
        #- templates/a.html
        <a href="{{ url_for('home') }}">{{ "about" }}</a>
        """,
        "request",
        "templates/a.html:1>home",
    )


def test_a_pack_shows_the_lines_that_use_what_is_passed(cli, tree):
    tree.add(
        """
        #- app.py
        from flask import render_template
        def home(): return render_template("home.html", user=1)
        #- templates/home.html
        <h1>Some words about the user, which are long enough to be left out</h1>
        <p>{{ settings.user }} and {{ url("/a user") }} are something else</p>
        <p>{{ user.name }}</p>
        """
    )
    items = cli.json("context", "home")["items"]
    (shown,) = (item["content"] for item in items if item["metadata"].get("link") == "framework")
    assert shown == "... (lines 1-2)\n<p>{{ user.name }}</p>"


SPRING = """
    #- shop/Order.java
    package shop;
    public class Order { public int get$0Total() { return 1; } }
    #- shop/Orders.java
    package shop;
    @Controller
    class Orders {
      @GetMapping("/a") String list(Model model) { fill(model); return "orders/list"; }
      void fill(Model model) { List<Order> all = find(); model.addAttribute("orders", all); }
      @GetMapping("/b") @ResponseBody String text() { return "orders/list"; }
      @GetMapping("/c") ModelAndView one(Order found) {
        ModelAndView view = new ModelAndView("orders/one");
        view.addObject(found);
        return view;
      }
    }
    #- resources/templates/orders/list.html
    <tr th:each="order : ${orders}" th:text="${order.total + 1}">total</tr>
    <p>[[${order.total}]]</p>
    #- resources/templates/orders/one.html
    <form th:object="${order}"><input th:field="*{total}"></form>
"""


def test_thymeleaf_reads_properties_through_getters(check_references):
    folder = "resources/templates/orders"
    check_references(SPRING, f"{folder}/list.html:1 {folder}/list.html:2? {folder}/one.html:1")


def test_a_property_is_listed_once(check_references):
    files = '#- A.kt\nclass A {\n  val to$0tal = 1\n}\n#- a.html\n<p th:text="${a.total}" />\n'
    check_references(files, "a.html:1?")


def test_spring_handlers_and_their_helpers_have_views(check_edges):
    view = "resources/templates/orders/{}.html:1".format
    expect = f"Orders.list>{view('list')} Orders.fill>{view('list')} Orders.one>{view('one')}"
    check_edges(SPRING, "template", expect)


def test_a_kotlin_handler_has_its_view(check_edges):
    check_edges(
        """
        #- Vets.kt
        @Controller
        class Vets {
            @GetMapping("/a")
            fun list(model: MutableMap<String, Any>): String { return "vets" }
            fun title(): String = "vets"
        }
        #- templates/vets.html
        """,
        "template",
        "Vets.list>templates/vets.html:1",
    )


RAZOR = """
    #- Models/Order.cs
    namespace Shop.Models;
    public class Order {
        public int To$0tal() => 1;
        public Poll Poll { get; }
    }
    public class Poll { public int Total() => 2; }
    #- Controllers/OrdersController.cs
    class OrdersController : Controller {
        IActionResult Index() => View(Load());
        IActionResult Failed() => View("Error");
    }
    #- Views/_ViewImports.cshtml
    @using Shop.Models
    #- Views/Orders/Index.cshtml
    @model List<Order>
    <a href="mailto:a@Model.Total()">@* @Model[0].Total() *@</a>
    @foreach (var order in Model)
    {
        var poll = order.Poll;
        <p>It's <br> @poll.Total()</p>
        if (order.Total() < 2) { <b>@order.Total()</b> } else {
            @:none of @(order.Total() + 1)
        }
    }
    @ViewBag.Last.Total()
    #- Views/Polls/Index.cshtml
    #- Views/Shared/Error.cshtml
    #- Row.razor
    @inject Shop.Models.Order Current
    <button @onclick="() => Current.Total()" />
    @code {
        int Twice() => 2 * Current.Total();
    }
"""


def test_razor(check_references):
    view = "Views/Orders/Index.cshtml"
    check_references(RAZOR, f"{view}:7 {view}:8 {view}:11? Row.razor:2 Row.razor:4")


def test_actions_render_their_controllers_views(check_edges):
    check_edges(
        RAZOR,
        "template",
        "OrdersController.Index>Views/Orders/Index.cshtml:1"
        " OrdersController.Failed>Views/Shared/Error.cshtml:1",
    )


def test_express(check_references, check_edges):
    files = """
        #- app.js
        const express = require("express");
        class Cart {
          to$0tal() {}
        }
        function show(req, res) { res.render("carts/show", { cart: new Cart() }); }
        #- views/carts/show.ejs
        <% if (cart) { %>
          <%= cart.total() %> total()
        <% } %>
        #- views/polls/show.ejs
    """
    check_references(files, "views/carts/show.ejs:2")
    check_edges(files, "template", "show>views/carts/show.ejs:1")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.html.erb",
            "<%# @a.total %><% tap do %>\n<%= Cart.new.total -%>\n<%= @a.total %><% end %>",
        ),
        ("a.html.haml", "- if Poll.new.total\n  %p{id: Cart.new.total} total\n  .a Is #{@a.total}"),
        (
            "a.html.slim",
            "- if Poll.new.total\n  p.a = Cart.new.total\n  a href=url(@a.total) total",
        ),
    ],
)
def test_ruby_templates(check_references, path, text):
    classes = "#- cart.rb\nclass Cart\n def to$0tal; end\nend\nclass Poll\n def total; end\nend\n"
    check_references(f"{classes}#- {path}\n{text}\n", f"{path}:2 {path}:3?")


PHP = """
    #- Cart.php
    <?php
    class Cart {
        function get$0Total() {}
    }
    class Poll { function getTotal() {} }
"""


def test_go_templates_are_read_by_name(check_references):
    check_references(
        """
        #- cart.go
        package shop
        type Cart struct{}
        func (c Cart) To$0tal() int { return 1 }
        #- templates/a.html
        {{/* .Total */}} {{ "a.Total" }}
        {{ range .Carts }}{{ printf "%d" .Total }}{{ end }}
        """,
        "templates/a.html:2?",
    )


def test_blade(check_references):
    check_references(
        PHP
        + """
    #- a.blade.php
    @php $cart = new Cart(); $poll = new Poll(); @endphp {{-- $cart->getTotal() --}}
    @if($cart->getTotal() > count(['a)'])) {{ $poll->getTotal() }} @endif
    @foreach ($rows as $row) <x-row :sum="$row->getTotal()" /> @endforeach
    {!! $poll->getTotal() !!} @{{ $cart->getTotal() }}
    """,
        "a.blade.php:2 a.blade.php:3?",
    )


def test_twig(check_references):
    check_references(
        PHP
        + """
    #- Carts.php
    <?php
    function show($twig) { return $twig->render('a.html.twig', ['cart' => new Cart()]); }
    #- templates/a.html.twig
    {{ cart.total|round }} total
    {{ other.total }}
    """,
        "templates/a.html.twig:1 templates/a.html.twig:2?",
    )
